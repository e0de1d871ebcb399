"""Argument checks, so that the other modules can read like their formulas."""

import math
from functools import lru_cache
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Flags, Floats

# Far above any reward or value, and small enough that squares and sums stay finite.
LARGEST = 1e100
MOST_VALUES = 10**7  # in one table: 80 MB


class InputError(ValueError):
    """An argument that the maths cannot take."""

    def __init__(self, argument: str, problem: str) -> None:
        super().__init__(f"{argument} {problem}")
        self.argument = argument


def number(name: str, value: object, low: float = -LARGEST, high: float = LARGEST) -> float:
    if isinstance(value, (np.ndarray, np.generic)) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, (int, float)) or not low <= value <= high:
        raise InputError(name, f"must be a number from {low:g} to {high:g}, not {value!r}")
    return value + 0.0  # turns −0.0 into 0.0


def count(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(name, f"must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def array(name: str, values: ArrayLike, low: float = -LARGEST, high: float = LARGEST) -> Floats:
    try:
        result = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(name, "must hold numbers only") from None
    if result.size and not (low <= result.min() and result.max() <= high):  # NaN fails both
        raise InputError(name, f"must hold numbers from {low:g} to {high:g}")
    return result + 0.0  # turns −0.0, which passes for 0 but divides like a negative number, into 0.0


def vector(
    name: str, values: ArrayLike, low: float = -LARGEST, high: float = LARGEST, *, length: int | None = None
) -> Floats:
    result = array(name, values, low, high)
    if result.ndim != 1:
        raise InputError(name, f"must be a flat list, not of shape {result.shape}")
    if length is not None and len(result) != length:
        raise InputError(name, f"must have {length} entries, not {len(result)}")
    return result


def rows(name: str, values: ArrayLike, low: float = -LARGEST, high: float = LARGEST, *, length: int) -> Floats:
    """A flat list, or a table of such lists."""
    result = array(name, values, low, high)
    if result.ndim not in (1, 2) or result.shape[-1] != length:
        raise InputError(name, f"must have {length} entries, or rows of {length}, not the shape {result.shape}")
    return result


def summing_to_one(name: str, probs: Floats) -> Floats:
    """Along the last axis."""
    totals = probs.sum(-1, keepdims=True)
    if (off := np.abs(totals - 1) > 1e-6).any():  # admits a float32 softmax
        raise InputError(name, f"must sum to 1, not {totals[off][0]:g}")
    return probs / totals


def distribution(name: str, values: ArrayLike, low: float = 0, *, length: int | None = None) -> Floats:
    return summing_to_one(name, vector(name, values, low, 1, length=length))


def per_action(name: str, values: ArrayLike, *, actions: int) -> Floats:
    """One number for each action, or a single one that stands for them all."""
    result = array(name, values)
    return np.full(actions, result) if result.ndim == 0 else vector(name, result, length=actions)


def flags(name: str, values: ArrayLike | None, *, length: int) -> Flags:
    if values is None:
        return np.zeros(length, dtype=bool)
    result = vector(name, values, 0, 1, length=length)
    if ((result != 0) & (result != 1)).any():
        raise InputError(name, "must hold only 0 and 1, or False and True")
    return result == 1


def elementwise(**arrays: ArrayLike) -> None:
    """The arrays must pair off entry by entry. Smaller ones may be repeated, but only to the shape of the largest.

    NumPy would turn shapes [n] and [n, 1] into an n × n table without a word.
    """
    shapes = tuple([np.asarray(values).shape for values in arrays.values()])
    if misfit := _misfit(shapes):
        (name, shape), (other, full) = ((list(arrays)[index], shapes[index]) for index in misfit)
        raise InputError(name, f"of shape {shape} does not pair off with {other} of shape {full}")


@lru_cache(maxsize=256)  # a training loop asks about the same shapes at every step
def _misfit(shapes: tuple[tuple[int, ...], ...]) -> tuple[int, int] | None:
    """The positions of a shape that cannot be repeated to fill the largest, and of the largest."""
    largest = max(shapes, key=lambda shape: (len(shape), 0 in shape, math.prod(shape)))
    for shape in shapes:
        if any(size not in (1, full) for size, full in zip(shape[::-1], largest[::-1], strict=False)):
            return shapes.index(shape), shapes.index(largest)
    return None


def generator(seed: int, *stream: int) -> np.random.Generator:
    """A private source of draws: nothing in `core` touches a shared random state."""
    return np.random.default_rng([count("seed", seed, 0, 2**64), *stream])


def budget(names: str, size: int, limit: int = MOST_VALUES) -> None:
    if size > limit:
        raise InputError(names, f"is {size:,}, above the limit of {limit:,}")
