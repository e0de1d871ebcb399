"""A script of the project's own, as a Streamlit component."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

ONCE_CURRENT = Path(__file__).with_name("once_current.js").read_text("utf-8")


class Component:
    """An HTML file beside the script is its markup."""

    def __init__(self, name: str, script: Path) -> None:
        markup = script.with_suffix(".html")
        self.name = name
        self.script = script.read_text("utf-8").replace("export default", "const component =") + ONCE_CURRENT
        self.markup = markup.read_text("utf-8") if markup.exists() else None

    def mount(self, key: str, data: object, **callbacks: Callable[[], None]) -> Any:
        registered = st.session_state.setdefault("components", {})
        if self.name not in registered:
            registered[self.name] = st.components.v2.component(
                self.name, html=self.markup, js=self.script, isolate_styles=False
            )
        return registered[self.name](key=key, data=data, **callbacks)


def compact(data: object) -> bytes:
    """For large data: as Streamlit's JSON, each minus sign would take six bytes."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()
