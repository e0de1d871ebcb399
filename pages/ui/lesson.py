"""What a page declares: its settings, its views and its challenges."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from .settings import Choice, Numbers, Setting

if TYPE_CHECKING:
    from .screen import Screen

Value = TypeVar("Value")
Changes = Mapping[Setting[Any], Any]
Solution = tuple[str, dict[str, object]]  # the right option, and the numbers that the explanation quotes

PANEL = Choice("show", "", ("code", "data"))


@dataclass(frozen=True)
class Values:
    """A page's settings. Only those that differ from their default are held."""

    changed: dict[Setting[Any], Any] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return self.changed.get(setting, setting.default)

    def with_changes(self, changes: Changes) -> Values:
        merged = self.changed | dict(changes)
        return Values({setting: value for setting, value in merged.items() if value != setting.default})


@dataclass(frozen=True, eq=False)
class Challenge:
    """A prediction. `solve` gets the very settings that the student is then shown."""

    name: str
    view: Callable[[Screen], None]
    settings: Changes
    options: tuple[str, ...]
    solve: Callable[[Values], Solution]

    @cached_property
    def solution(self) -> Solution:
        return self.solve(Values().with_changes(self.settings))


def nearest(value: Any, /, **options: Any) -> str:
    """The option whose number is closest to what `core` found."""
    return min(options, key=lambda name: abs(options[name] - value))


def side_of(difference: Any, below: str, level: str, above: str) -> str:
    return level if abs(difference) < 1e-12 else above if difference > 0 else below


@dataclass(frozen=True, eq=False)
class Lesson:
    """A view's function name is its id in the link and its section in the text. The first view opens the page."""

    settings: tuple[Setting[Any], ...]
    views: tuple[Callable[[Screen], None], ...]
    challenges: tuple[Challenge, ...] = ()
    same_length: tuple[Numbers, ...] = ()  # the columns of the page's table

    @cached_property
    def view(self) -> Choice:
        names = tuple(view.__name__ for view in self.views)
        return Choice("view", names[0], names)

    @cached_property
    def quiz(self) -> Choice:
        return Choice("quiz", "", tuple(challenge.name for challenge in self.challenges))

    @cached_property
    def guess(self) -> Choice:
        return Choice("guess", "", tuple(dict.fromkeys(o for challenge in self.challenges for o in challenge.options)))

    @cached_property
    def parameters(self) -> dict[str, Setting[Any]]:
        return {setting.name: setting for setting in (self.view, *self.settings, self.quiz, self.guess, PANEL)}
