"""The kinds of setting, and how each is written in a link. A setting's name is its link parameter."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

from pages.text import Words

from . import handwriting

Value = TypeVar("Value")
Scalar = TypeVar("Scalar", int, float)


@dataclass(frozen=True, eq=False)
class Setting(ABC, Generic[Value]):
    name: str
    default: Value

    @abstractmethod
    def read(self, text: str) -> Value:
        """The value in a link, or ValueError."""

    def read_typed(self, text: str) -> Value:
        """The value as a person typed it, or ValueError."""
        return self.read(text)

    @abstractmethod
    def write(self, value: Value) -> str: ...

    @abstractmethod
    def expected(self, words: Words) -> str:
        """What a valid value looks like, for an error message."""


def _write_number(value: float) -> str:
    return repr(value + 0).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Number(Setting[Scalar]):
    """A whole number if its default is one."""

    low: Scalar
    high: Scalar
    step: Scalar

    def read(self, text: str) -> Scalar:
        value = float(text.replace("_", "?")) + 0.0  # Python would read 1_0 as 10, and keep the sign of −0
        if not self.low <= value <= self.high or (isinstance(self.default, int) and not value.is_integer()):
            raise ValueError(text)
        return type(self.default)(value)

    def read_typed(self, text: str) -> Scalar:
        return self.read(repr(handwriting.number(text, whole=isinstance(self.default, int))))

    def write(self, value: Scalar) -> str:
        return _write_number(value)

    def expected(self, words: Words) -> str:
        kind = "whole" if isinstance(self.default, int) else "number"
        return words(f"expected.{kind}", low=self.low, high=self.high)


@dataclass(frozen=True, eq=False)
class Numbers(Setting[tuple[float, ...]]):
    """A list, joined by underscores: commas would be written %2C."""

    each: Number[float] | Number[int]
    fewest: int
    most: int
    sums_to_one: bool = False

    def read(self, text: str) -> tuple[float, ...]:
        return self._checked(tuple(map(self.each.read, re.split("[_,]", text, maxsplit=self.most))))

    def read_typed(self, text: str) -> tuple[float, ...]:
        return self._checked(tuple(map(self.each.read_typed, handwriting.entries(text))))

    def _checked(self, values: tuple[float, ...]) -> tuple[float, ...]:
        if not self.fewest <= len(values) <= self.most or (self.sums_to_one and abs(sum(values) - 1) > 1e-7):
            raise ValueError(values)
        return values

    def write(self, value: tuple[float, ...]) -> str:
        return "_".join(map(_write_number, value))

    def expected(self, words: Words) -> str:
        kind = "distribution" if self.sums_to_one else "list"
        return words(f"expected.{kind}", fewest=self.fewest, most=self.most, each=self.each.expected(words))


def column(name: str, default: tuple[float, ...], low: float, high: float, *, most: int, fewest: int = 1) -> Numbers:
    return Numbers(name, default, Number(name, float(low), float(low), float(high), 0.01), fewest, most)


def flag_column(name: str, default: tuple[int, ...], *, most: int) -> Numbers:
    return Numbers(name, default, Number(name, 0, 0, 1, 1), 1, most)


@dataclass(frozen=True, eq=False)
class Choice(Setting[str]):
    """One of some ids that are the same in every language."""

    options: tuple[str, ...]

    def read(self, text: str) -> str:
        if text.lower() not in (*self.options, self.default):
            raise ValueError(text)
        return text.lower()

    def write(self, value: str) -> str:
        return value

    def expected(self, words: Words) -> str:
        return words("expected.choice", options=", ".join(f"`{option}`" for option in self.options))


@dataclass(frozen=True, eq=False)
class Choices(Setting[tuple[str, ...]]):
    """At least one of some ids, always in the order of `options`."""

    options: tuple[str, ...]

    def read(self, text: str) -> tuple[str, ...]:
        chosen = set(re.split("[_,]", text.lower()))
        if not chosen <= set(self.options):
            raise ValueError(text)
        return tuple(option for option in self.options if option in chosen)

    def write(self, value: tuple[str, ...]) -> str:
        return "_".join(value)

    def expected(self, words: Words) -> str:
        return words("expected.choices", options=", ".join(f"`{option}`" for option in self.options))


@dataclass(frozen=True, eq=False)
class Switch(Setting[bool]):
    def read(self, text: str) -> bool:
        if text.lower() not in ("0", "1", "false", "true"):
            raise ValueError(text)
        return text.lower() in ("1", "true")

    def write(self, value: bool) -> str:
        return str(int(value))

    def expected(self, words: Words) -> str:
        return words("expected.choice", options="`0`, `1`")


@dataclass(frozen=True, eq=False)
class Query(Setting[str]):
    """Another link's parameters, carried inside this one."""

    def read(self, text: str) -> str:
        if not re.fullmatch(r"(\w+=[\w.%+-]*(&|$))*", text, re.ASCII):
            raise ValueError(text)
        return text

    def write(self, value: str) -> str:
        return value

    def expected(self, words: Words) -> str:
        return words("expected.query")


@dataclass(frozen=True, eq=False)
class Letters(Setting[str]):
    """A record of moves, one letter each."""

    alphabet: str
    most: int

    def read(self, text: str) -> str:
        if len(text) > self.most or not set(text.upper()) <= set(self.alphabet):
            raise ValueError(text)
        return text.upper()

    def write(self, value: str) -> str:
        return value

    def expected(self, words: Words) -> str:
        return words("expected.letters", most=self.most, letters=", ".join(self.alphabet))


@dataclass(frozen=True, eq=False)
class Answer(Setting[float | None]):
    """A student's answer to a problem. It is never shared."""

    def read(self, text: str) -> float:
        return _ANY_ANSWER.read(text)

    def read_typed(self, text: str) -> float:
        return _ANY_ANSWER.read_typed(text.rpartition("=")[2])

    def write(self, value: float | None) -> str:
        return "" if value is None else _write_number(value)

    def expected(self, words: Words) -> str:
        return _ANY_ANSWER.expected(words)


_ANY_ANSWER = Number("answer", 0.0, -1e6, 1e6, 1.0)
SEED = Number("seed", 0, 0, 999_999_999, 1)
TORCH = Switch("torch", False)
