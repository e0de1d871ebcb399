"""The page's stylesheet, with the palette that .streamlit/config.toml states."""

import re
from functools import cache
from pathlib import Path

import streamlit as st

from ..text import Words
from .marks import DASHES

FOLDER = Path(__file__).parent
# Streamlit would fetch an emoji or Material icon for the tab from an outside host.
ICON = (FOLDER / "icon.svg").read_text("utf-8")
UPLOADER_TEXTS = ("upload", "upload_hint", "too_large")


@cache
def _stylesheet(language: str, presenting: bool) -> str:
    options = {tone: f"{tone}TextColor" for tone in DASHES} | {"primary": "primaryColor", "paper": "backgroundColor"}
    palette = "".join(
        f"--{name}:light-dark({st.get_option(f'theme.light.{option}')},{st.get_option(f'theme.dark.{option}')});"
        for name, option in options.items()
    )
    texts = "".join(f'--{key}:"{Words(language)(f"uploader.{key}")}";' for key in UPLOADER_TEXTS)
    tones = "".join(
        f'.{tone},.katex [style*="color:{tone}"],.katex [style*="color: {tone}"]{{color:var(--{tone})!important}}'
        for tone in DASHES
    )
    rules = "".join((FOLDER / name).read_text("utf-8") for name in ("style.css", "presenting.css")[: 1 + presenting])
    compact = " ".join(re.sub(r"/\*.*?\*/", "", rules, flags=re.DOTALL).split())
    return f"<style>:root{{{palette}{texts}}}{tones}{compact}</style>"


def apply(language: str, *, presenting: bool) -> None:
    st.html(_stylesheet(language, presenting))
    # Screen readers pick their voice by this, and browsers their Chinese font.
    script = f"<script>document.documentElement.lang = '{Words(language)('language_tag')}'</script>"
    st.container(key="script").html(script, unsafe_allow_javascript=True)
