"""One visitor's settings, kept in step with the address bar.

A run that a control started trusts the session, because on a slow network the address that comes with it can be
a move behind. Any other run (a fresh visit, a reload, Back) trusts the address.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ..text import FALLBACK, LANGUAGES, Words
from ..text.filling import as_text
from .lesson import Changes, Lesson, Values
from .settings import Choice, Setting, Switch

LANGUAGE = Choice("lang", "", LANGUAGES)  # empty: follow the browser
PRESENT = Switch("present", False)


@dataclass
class Visit:
    shared: Values = field(default_factory=Values)  # language and presenting, which follow from page to page
    pages: dict[str, Values] = field(default_factory=dict)
    page: str = ""
    moved: bool = False  # a control started this run
    _resets: Counter[str] = field(default_factory=Counter)
    links: dict[str, Any] = field(default_factory=dict)  # this run's st.Page objects, to link to

    @property
    def language(self) -> str:
        return self.shared[LANGUAGE] or _language_of(st.context.locale or "") or FALLBACK

    @property
    def values(self) -> Values:
        return self.pages[self.page]

    @property
    def resets(self) -> int:
        """Widgets that hold something outside the settings put this in their key, so that a reset renews them."""
        return self._resets[self.page]

    def change(self, changes: Changes) -> None:
        self.pages[self.page] = self.values.with_changes(changes)
        self.touch()

    def change_everywhere(self, changes: Changes) -> None:
        self.shared = self.shared.with_changes(changes)
        self.touch()

    def start_from(self, changes: Changes) -> None:
        """Everything else on the page goes back to its default."""
        self.pages[self.page] = Values()
        self._resets[self.page] += 1
        self.change(changes)

    def touch(self) -> None:
        """The callback of a control that changes no setting."""
        self.moved = True

    def query(self) -> dict[str, str]:
        return query_of(self.values.changed | self.shared.changed)


def current() -> Visit:
    return st.session_state.setdefault("visit", Visit())


def query_of(changes: Changes) -> dict[str, str]:
    return {setting.name: setting.write(value) for setting, value in changes.items()}


def _language_of(tag: str) -> str:
    """zh-CN and zh_Hans are zh."""
    language = tag.lower().replace("_", "-").partition("-")[0]
    return language if language in LANGUAGES else ""


def follow_language(visit: Visit) -> None:
    """Comes before `arrive`, because the navigation needs its titles before it can tell which page is open."""
    if not visit.moved and (language := _language_of(st.query_params.get(LANGUAGE.name, ""))):
        visit.shared = visit.shared.with_changes({LANGUAGE: language})


def arrive(visit: Visit, page: str, lesson: Lesson | None) -> list[str]:
    """Settle this run's settings and the address. Returns a message for each part of the link that is unusable."""
    query = st.query_params.to_dict()
    problems: list[str] = []
    parameters = lesson.parameters if lesson else {}
    if not visit.moved or page != visit.page:
        words = Words(visit.language)
        if _language_of(query.get(LANGUAGE.name, "")):
            query[LANGUAGE.name] = visit.language
        shared, problems = _read(query, {setting.name: setting for setting in (LANGUAGE, PRESENT)}, words)
        if page == visit.page:
            shared.setdefault(PRESENT, False)
        visit.shared = visit.shared.with_changes(shared)
        # The navigation's links are bare, and then the page comes back as it was left.
        if page == visit.page or page not in visit.pages or not parameters.keys().isdisjoint(query):
            changes, page_problems = _read(query, parameters, words)
            problems += page_problems + _drop_ragged_table(changes, lesson, words)
            visit.pages[page] = Values().with_changes(changes)
    visit.page = page
    if not problems:  # a faulty link stays, so that it can be mended
        publish(visit)
    visit.moved = False
    return problems


def publish(visit: Visit) -> None:
    """Write the settings into the address bar."""
    visit.moved = False
    if visit.query() != st.query_params.to_dict():
        st.query_params.from_dict(visit.query())


def _read(
    query: Mapping[str, str], parameters: Mapping[str, Setting[Any]], words: Words
) -> tuple[dict[Setting[Any], Any], list[str]]:
    changes, problems = {}, []
    for name, text in query.items():
        if setting := parameters.get(name):
            try:
                changes[setting] = setting.read(text)
            except ValueError:
                problems.append(words("link.bad_value", name=name, typed=as_text(text), wanted=setting.expected(words)))
    return changes, problems


def _drop_ragged_table(changes: dict[Setting[Any], Any], lesson: Lesson | None, words: Words) -> list[str]:
    columns = lesson.same_length if lesson else ()
    if len({len(changes.get(column, column.default)) for column in columns}) <= 1:
        return []
    for column in columns:
        changes.pop(column, None)
    return [words("link.ragged", names=", ".join(f"`{column.name}`" for column in columns))]
