"""The session's working copy of what one browser tab shows. The tab owns it, and `tab.py` can rebuild it from there."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from pages.text import FALLBACK

from .link import LANGUAGE, PERSONAL, Problem, Schema
from .settings import Numbers, Setting
from .values import Changes, Values, with_entry

Result = TypeVar("Result")
Box = tuple[Setting[Any], int | None]  # somewhere to type: a setting, or one entry of a list


@dataclass
class Shown:
    """What one of Streamlit's widgets stands at in the browser."""

    generation: int
    value: Any
    initial: Any


@dataclass
class Kept:
    """A result that is worked out again only when its inputs change."""

    inputs: tuple[object, ...] | None = None
    result: Any = None

    def given(self, inputs: tuple[object, ...], work: Callable[[], Result]) -> Result:
        if inputs != self.inputs:
            self.result, self.inputs = work(), inputs
        return self.result


@dataclass
class Submission:
    """A visitor's own data, which no link holds, and what a move need not work out from it again."""

    content: bytes | None = field(repr=False)  # None once its steps are all that is needed
    file_name: str | None = None
    steps: Kept = field(default_factory=Kept)
    diagnosis: Kept = field(default_factory=Kept)
    marks: Kept = field(default_factory=Kept)  # of a whole class, kept with its first file


@dataclass
class Visit:
    page: str = ""
    schema: Schema = field(default_factory=Schema)
    values: Values = field(default_factory=Values)
    problems: list[Problem] = field(default_factory=list)
    refused: dict[Box, str] = field(default_factory=dict)  # typed text that is no valid value
    submissions: dict[tuple[str, str], Submission] = field(default_factory=dict)  # by page, and by way in
    turned_away: bool = False  # whether the server had no room for the latest submission
    resets: int = 0
    last_step: int | None = None  # of the path, to return to from a view off it
    wants_to_share: bool = False
    widgets: dict[str, Shown] = field(default_factory=dict)
    heard: int = 0  # the number of the tab's latest report
    page_links: dict[str, Any] = field(default_factory=dict)  # this run's st.Page objects
    _opened_with: str = ""
    _waiting: list[tuple[str, Callable[[], object]]] = field(default_factory=list)

    @property
    def language(self) -> str:
        try:
            return self.values[LANGUAGE] or LANGUAGE.read(st.context.locale or "") or FALLBACK
        except ValueError:
            return FALLBACK

    @property
    def query(self) -> str:
        """A faulty link stays as it is until something moves, so that it can be mended."""
        return self._opened_with if self.problems else urlencode(self.values.query())

    def open(self, page: str, schema: Schema, query: str) -> None:
        self.page, self.schema, self._opened_with, self.refused = page, schema, query, {}
        self.values, self.problems = schema.read(dict(parse_qsl(query, keep_blank_values=True)))
        self._waiting.clear()

    def change(self, changes: Changes) -> None:
        edited = self.values.with_changes(changes)
        before, self.values = self.values, edited.with_changes(self.schema.consequences(self.values, edited))
        self.problems = []
        self.refused = {box: text for box, text in self.refused.items() if _at(before, box) == _at(self.values, box)}

    def start_from(self, changes: Changes) -> None:
        """Everything else on the page goes back to its default."""
        personal = {setting: self.values[setting] for setting in PERSONAL}
        self.values, self.problems, self.refused = Values().with_changes({**changes, **personal}), [], {}

    def reset(self, *kept: Setting[Any]) -> None:
        self.start_from({setting: self.values[setting] for setting in kept})
        self.submissions = {key: each for key, each in self.submissions.items() if key[0] != self.page}
        self.resets, self.turned_away = self.resets + 1, False

    def enter(self, setting: Setting[Any], index: int | None, text: str) -> None:
        """Take what was typed in a box, or keep it there to be mended."""
        self.refused.pop((setting, index), None)
        try:
            if index is None:
                value = setting.read_typed(text)
                if setting in self.schema.same_length[1:] and len(value) != len(self.values[setting]):
                    raise ValueError("only the first list sets the length of the others")
                self.change({setting: value})
            elif isinstance(setting, Numbers) and 0 <= index < len(self.values[setting]):
                self.change({setting: with_entry(self.values[setting], index, setting.each.read_typed(text))})
        except ValueError:
            self.refused[setting, index] = text

    def later(self, move: Callable[[], object]) -> Callable[[], None]:
        """A callback for a widget. Its move waits until the tab's report, which was made first, has been heard."""
        page = self.page
        return lambda: self._waiting.append((page, move))

    @property
    def has_moves_waiting(self) -> bool:
        return bool(self._waiting)

    def make_moves(self) -> None:
        while self._waiting:
            page, move = self._waiting.pop(0)
            if page == self.page:
                move()


def _at(values: Values, box: Box) -> object:
    setting, index = box
    return values[setting] if index is None else values[setting][index : index + 1]


def current() -> Visit:
    return st.session_state.setdefault("visit", Visit())
