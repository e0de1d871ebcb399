"""What a page declares: its settings, its views, its challenges and its problems."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .screen import Screen
from .state.link import GUESS, OWN_SETTINGS, PANEL, QUIZ, Command, Consequences, Schema, no_consequences
from .state.settings import Answer, Choice, Number, Numbers, Setting
from .state.values import Changes, Values

View = Callable[[Screen], None]
Solution = tuple[str, dict[str, object]]  # the right option, and the numbers that the explanation quotes


@dataclass(frozen=True, eq=False)
class Challenge:
    """A prediction. `pose` draws only what the question gives; `view` then shows what happens at `settings`."""

    name: str
    options: tuple[str, ...]
    settings: Changes
    pose: View
    view: View
    solve: Callable[[Values], Solution]

    @cached_property
    def values(self) -> Values:
        return Values().with_changes(self.settings)

    @cached_property
    def solution(self) -> Solution:
        return self.solve(self.values)


@dataclass(frozen=True, eq=False)
class Exercise:
    """A kind of problem from `core.exercises`, set at the end of `view`."""

    kind: str
    view: View

    @cached_property
    def number(self) -> Number[int]:
        return Number(f"{self.kind}_problem", 1, 1, 999_999, 1)

    @cached_property
    def answer(self) -> Answer:
        return Answer(f"{self.kind}_answer", None)


def nearest(value: Any, /, **options: Any) -> str:
    """The option whose number is closest to what `core` found."""
    return min(options, key=lambda name: abs(options[name] - value))


@dataclass(frozen=True, eq=False)
class Lesson:
    """A view's function name is its id in the link and its section in the text. The first view opens the page."""

    settings: tuple[Setting[Any], ...]
    views: tuple[View, ...]
    challenges: tuple[Challenge, ...] = ()
    same_length: tuple[Numbers, ...] = ()  # the columns of the page's table
    consequences: Consequences = no_consequences
    exercises: tuple[Exercise, ...] = ()
    commands: Mapping[str, Command] = field(default_factory=dict)

    @cached_property
    def view(self) -> Choice:
        names = tuple(view.__name__ for view in self.views)
        return Choice("view", names[0], names)

    @cached_property
    def quiz(self) -> Choice:
        return Choice(QUIZ, "", tuple(challenge.name for challenge in self.challenges))

    @cached_property
    def guess(self) -> Choice:
        return Choice(GUESS, "", tuple(dict.fromkeys(o for challenge in self.challenges for o in challenge.options)))

    @cached_property
    def schema(self) -> Schema:
        by_hand = (setting for each in self.exercises for setting in (each.number, each.answer))
        everything = (self.view, *self.settings, *by_hand, self.quiz, self.guess, OWN_SETTINGS, PANEL)
        return Schema(everything, self.same_length, self.consequences, self.commands)
