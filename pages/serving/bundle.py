"""Streamlit's scripts and stylesheets, as its build lists them."""

import json
from collections.abc import Iterator
from pathlib import Path

import streamlit as st

FOLDER = Path(st.__file__).parent / "static"
CHUNKS = json.loads((FOLDER / "manifest.json").read_text("utf-8"))
ENTRY = CHUNKS["index.html"]
TEXT_FILES = {
    file
    for chunk in CHUNKS.values()
    for file in (chunk["file"], *chunk.get("css", ()))
    if file.endswith((".js", ".css"))
}
# Streamlit would fetch each only when it first draws one, a round trip after the one before.
ON_EVERY_LESSON = (
    "BidiComponent",
    "Html",
    "ArrowVegaLiteChart",
    "rehype-katex",
    "Button",
    "ButtonGroup",
    "MenuButton",
    "Slider",
)


def _with_imports(key: str) -> Iterator[str]:
    if key != "index.html" and key not in ENTRY["imports"]:
        yield CHUNKS[key]["file"]
        for imported in CHUNKS[key].get("imports", ()):
            yield from _with_imports(imported)


_KEYS = {chunk.get("name"): key for key, chunk in CHUNKS.items()}
NEEDED_NEXT = tuple(dict.fromkeys(file for name in ON_EVERY_LESSON for file in _with_imports(_KEYS[name])))
