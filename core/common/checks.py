"""Argument checks, so that the other modules can read like their formulas."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Flags, Floats

# Far above any reward or value, and small enough that squares and sums stay finite.
LARGEST = 1e100


class InputError(ValueError):
    """An argument that the maths cannot take."""

    def __init__(self, argument: str, problem: str) -> None:
        super().__init__(f"{argument} {problem}")
        self.argument = argument


def number(name: str, value: object, low: float = -LARGEST, high: float = LARGEST) -> float:
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(name, f"must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)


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
    return result


def vector(
    name: str, values: ArrayLike, low: float = -LARGEST, high: float = LARGEST, *, length: int | None = None
) -> Floats:
    result = array(name, values, low, high)
    if result.ndim != 1:
        raise InputError(name, f"must be a flat list, not of shape {result.shape}")
    if length is not None and len(result) != length:
        raise InputError(name, f"must have {length} entries, not {len(result)}")
    return result


def distribution(name: str, values: ArrayLike, *, length: int | None = None) -> Floats:
    probs = vector(name, values, 0, 1, length=length)
    if not math.isclose(probs.sum(), 1, abs_tol=1e-6):  # admits a float32 softmax
        raise InputError(name, f"must sum to 1, not {probs.sum():g}")
    return probs / probs.sum()


def flags(name: str, values: ArrayLike | None, *, length: int) -> Flags:
    if values is None:
        return np.zeros(length, dtype=bool)
    result = vector(name, values, 0, 1, length=length)
    if ((result != 0) & (result != 1)).any():
        raise InputError(name, "must hold only 0 and 1, or False and True")
    return result == 1


def generator(seed: int, *stream: int) -> np.random.Generator:
    """A private source of draws: nothing in `core` touches a shared random state."""
    return np.random.default_rng([count("seed", seed, 0, 2**64), *stream])


def budget(names: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(names, f"is {size:,}, above the limit of {limit:,}")
