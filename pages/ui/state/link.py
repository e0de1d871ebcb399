"""Reading a link into a page's values."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pages.text import LANGUAGES, Words
from pages.text.filling import as_text

from .settings import Choice, Numbers, Query, Setting, Switch
from .values import Changes, Values


class _Language(Choice):
    def read(self, text: str) -> str:
        """zh-CN and zh_Hans are zh."""
        return super().read(re.sub(r"(?<=.)[-_].*", "", text))


LANGUAGE = _Language("lang", "", LANGUAGES)  # empty: follow the browser
PRESENT = Switch("present", False)
PERSONAL: tuple[Setting[Any], ...] = (LANGUAGE, PRESENT)  # they follow a visitor from page to page, and are not shared
QUIZ, GUESS = "quiz", "guess"  # their options are each lesson's own
PANEL = Choice("show", "", ("code", "data"))
OWN_SETTINGS = Query("back", "")  # what an answered challenge has set aside

# Given the values before and after an edit, what else must change for them to stay consistent.
Consequences = Callable[[Values, Values], Changes]
# What a drawn button does with its text. Unlike a Streamlit button's, each tap counts, however fast or offline.
Command = Callable[[Values, str], Changes]


def no_consequences(before: Values, after: Values) -> Changes:
    return {}


@dataclass(frozen=True)
class Problem:
    """A part of a link that cannot be used. With no text, it is lists of unequal length."""

    settings: tuple[Setting[Any], ...]
    text: str | None = None

    def message(self, words: Words) -> str:
        if self.text is None:
            return words("link.ragged", names=", ".join(f"`{each.name}`" for each in self.settings))
        (setting,) = self.settings
        return words("link.bad_value", name=setting.name, typed=as_text(self.text), wanted=setting.expected(words))


@dataclass(frozen=True)
class Schema:
    """What one page's link can hold."""

    settings: tuple[Setting[Any], ...] = ()
    same_length: tuple[Numbers, ...] = ()
    consequences: Consequences = no_consequences
    commands: Mapping[str, Command] = field(default_factory=dict)

    @cached_property
    def parameters(self) -> dict[str, Setting[Any]]:
        return {setting.name: setting for setting in (*self.settings, *PERSONAL)}

    def read(self, query: Mapping[str, str]) -> tuple[Values, list[Problem]]:
        given, problems = {}, []
        for name, text in query.items():
            if setting := self.parameters.get(name):
                try:
                    given[setting] = setting.read(text)
                except ValueError:
                    problems.append(Problem((setting,), text))
        values = Values().with_changes(given)
        if self._is_ragged(values):  # a list that the link leaves out may be able to follow one that it gives
            values = values.with_changes(self.consequences(Values(), values)).with_changes(given)
        if self._is_ragged(values):
            return values.without(*self.same_length), [*problems, Problem(self.same_length)]
        return values, problems

    def _is_ragged(self, values: Values) -> bool:
        return len({len(values[column]) for column in self.same_length}) > 1
