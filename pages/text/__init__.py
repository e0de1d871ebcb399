"""The words of the app: one folder per language, and `formulas/` for what reads the same in all of them.

A `formula` is LaTeX, one to a line. A `live` line is HTML with placeholders. A symbol keeps its colour everywhere.
"""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .filling import fill

FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/common.toml")))
FALLBACK = "en"


def _flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, entry in table.items():
        if isinstance(entry, dict):
            yield from _flatten(entry, f"{prefix}{key}.")
        else:
            yield prefix + key, entry.strip("\n")


@cache
def catalogue(language: str) -> dict[str, str]:
    """Every text of a language by its dotted key, which starts with the file's name."""
    paths = (path for folder in ("formulas", language) for path in (FOLDER / folder).glob("*.toml"))
    return dict(pair for path in paths for pair in _flatten(tomllib.loads(path.read_text("utf-8")), f"{path.stem}."))


@dataclass(frozen=True)
class Words:
    """Looks a key up in the open view, then in its page, then in what all pages share."""

    language: str
    page: str = "common"
    view: str = ""

    def get(self, key: str) -> str | None:
        texts = catalogue(self.language)
        scopes = f"{self.page}.{self.view}.", f"{self.page}.", "common.", ""
        return next((texts[scope + key] for scope in scopes if scope + key in texts), None)

    def __call__(self, key: str, /, **values: object) -> str:
        template = self.get(key)
        if template is None:
            raise KeyError(f"no text for {key!r} in {self}")
        return fill(template, values) if values else template
