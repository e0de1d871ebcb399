"""The page's stylesheet and palette."""

import re
from functools import cache
from pathlib import Path

import streamlit as st

from pages.text import Words
from pages.ui.charts.marks import DASHES
from pages.ui.state.component import Component

FOLDER = Path(__file__).parent
# Streamlit would fetch an emoji or Material icon for the tab from an outside host.
ICON = (FOLDER / "icon.svg").read_text("utf-8")
UPLOADER_TEXTS = ("upload", "upload_hint", "too_large")

STYLESHEETS = ("page.css", "widgets.css", "course.css", "drawings.css", "room.css", "phone.css")
# Only a component can see the theme in use. This one hands its colours, and the language, to the whole page.
PALETTE = Component("palette", FOLDER / "palette.js")
COLOURS = {tone: f"{tone}-text" for tone in DASHES} | {"primary": "primary", "paper": "background", "ink": "text"}


@cache
def _stylesheet(language: str, presenting: bool) -> str:
    texts = "".join(f'--{key}:"{Words(language)(f"uploader.{key}")}";' for key in UPLOADER_TEXTS)
    tones = "".join(
        f'.{tone},.katex [style*="color:{tone}"],.katex [style*="color: {tone}"]{{color:var(--{tone})!important}}'
        for tone in DASHES
    )
    rules = "".join((FOLDER / name).read_text("utf-8") for name in STYLESHEETS + ("presenting.css",) * presenting)
    compact = " ".join(re.sub(r"/\*.*?\*/", "", rules, flags=re.DOTALL).split())
    return f"<style>:root{{{texts}}}{tones}{compact}</style>"


def apply(language: str, *, presenting: bool) -> None:
    st.html(_stylesheet(language, presenting))
    PALETTE.mount("unseen-palette", {"colours": COLOURS, "language": Words(language)("language_tag")})
