"""Calling a student's function with the kind of arrays that it was written for, and reading what it returns."""

import inspect
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..common.arrays import Floats
from .cases import Case

ARGUMENTS = ("rewards", "values", "next_values", "terminated", "truncated", "gamma", "lam")
Function = Callable[..., Any]


class NoResult(Exception):
    """The function gave no advantages. The message says what it did."""


@dataclass(frozen=True)
class Style:
    container: str = "NumPy arrays"
    flags: type = bool  # `~flags` needs bool, and in PyTorch `1 - flags` needs float
    position: int = 0  # of the advantages, if it returns (advantages, returns) or the like
    rewards: type = float

    def __str__(self) -> str:
        return f"{self.container}, with flags of type {self.flags.__name__}"

    def pack(self, array: np.ndarray) -> Any:
        if self.container == "torch tensors":
            return sys.modules["torch"].tensor(array.astype(np.float32) if array.dtype == float else array)
        return array.tolist() if self.container == "lists" else array


def styles() -> Iterator[Style]:
    """A function that is written for tensors has imported torch already."""
    containers = ["NumPy arrays", *(["torch tensors"] if sys.modules.get("torch") else []), "lists"]
    return (Style(container, flags, at) for container, flags, at in product(containers, (bool, float), (0, 1)))


def call(gae: Function, case: Case, style: Style) -> Floats:
    steps = case.steps
    numbers: list[np.ndarray] = [steps.rewards.astype(style.rewards), steps.values.copy(), steps.next_values.copy()]
    arrays: list[np.ndarray] = [*numbers, steps.terminated.astype(style.flags), steps.truncated.astype(style.flags)]
    arguments = dict(zip(ARGUMENTS, (*map(style.pack, arrays), case.gamma, case.lam), strict=True))
    try:
        with warnings.catch_warnings(action="ignore"):  # most would be about a style that it was not written for
            result = gae(**arguments) if _takes_them_by_name(gae) else gae(*arguments.values())
    except Exception as error:
        raise NoResult(f"It raised {_described(error)}") from error

    if isinstance(result, tuple) and len(result) > 1 and all(map(_is_array, result)):
        result = result[style.position]
    return _as_advantages(result, len(steps))


def _is_array(thing: Any) -> bool:
    return isinstance(thing, list) or getattr(thing, "ndim", 0) > 0


def _takes_them_by_name(gae: Function) -> bool:
    try:
        signature = inspect.signature(gae)
        signature.bind(**dict.fromkeys(ARGUMENTS))
    except (TypeError, ValueError):
        return False
    return signature.parameters.keys() >= set(ARGUMENTS)


def _described(error: Exception) -> str:
    """With the deepest line of the student's own file."""
    what, (_, *frames) = f"{type(error).__name__}: {error}", traceback.extract_tb(error.__traceback__)
    if not frames:
        return f"{what}\nIt is called as gae({', '.join(ARGUMENTS)})."
    frame = [each for each in frames if each.filename == frames[0].filename][-1]
    return f"{what}\nat line {frame.lineno} of {frame.filename}" + (f":\n    {frame.line}" if frame.line else "")


def _plain(result: Any) -> Any:
    """A tensor may be on a GPU, or part of a graph."""
    if hasattr(result, "detach"):
        return result.detach().cpu().tolist()
    return [_plain(each) for each in result] if isinstance(result, list | tuple) else result


def _as_advantages(result: Any, length: int) -> Floats:
    if result is None:
        raise NoResult("It returned None. Is the `return` missing?")
    try:
        advantages = np.array(_plain(result), dtype=np.float64)
    except (TypeError, ValueError):
        raise NoResult(f"It returned a {type(result).__name__} that is not an array of numbers.") from None
    if advantages.shape != (length,):
        raise NoResult(f"It returned shape {advantages.shape}, but one advantage for each step is shape ({length},).")
    if not (np.abs(advantages) < 1e30).all():
        raise NoResult(f"It returned numbers that are nan, infinite or huge: {advantages[:6].tolist()}.")
    return advantages
