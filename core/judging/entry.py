"""Where an error enters, which can be said even when no known mistake fits."""

from dataclasses import dataclass

import numpy as np

from ..steps import following, preceding
from .comparison import Comparison

PLACES = ("everywhere", "inside", "time_limits", "terminations", "last_rows", "before_ends", "after_ends", "elsewhere")


@dataclass(frozen=True)
class Entry:
    places: tuple[str, ...]  # of PLACES
    count: int  # of rows that break the recursion
    row: int  # the first of them
    expected: float  # δₜ + γλ Âₜ₊₁ there, with their own Âₜ₊₁


def of_the_error(numbers: Comparison) -> Entry | None:
    """None if no single row is off by more than rounding, and the error only builds up."""
    steps, wrong = numbers.bench.steps, numbers.wrong_rows
    if not wrong.any():
        return None
    gamma, lam, row = numbers.bench.gamma, numbers.bench.lam, int(wrong.argmax())
    expected = steps.deltas(gamma=gamma) + gamma * lam * steps.goes_on * np.roll(numbers.theirs, -1)
    return Entry(_places(numbers), int(wrong.sum()), row, float(expected[row]))


def _places(numbers: Comparison) -> tuple[str, ...]:
    steps, wrong = numbers.bench.steps, numbers.wrong_rows
    last, inside = steps.last_rows, steps.goes_on
    far_from_ends = numbers.ordinary if numbers.ordinary.any() else inside
    if wrong[inside].sum() > 1 and wrong[far_from_ends].mean() > 0.5:
        return ("everywhere",) if wrong[~inside].any() else ("inside",)

    kinds = {
        "time_limits": steps.time_limits,
        "terminations": steps.terminated,
        "last_rows": last,
        "before_ends": following(steps.ends, last, False),
        "after_ends": preceding(steps.ends, last, False),
    }
    kind_of_row = np.select(list(kinds.values()), list(kinds), "elsewhere")
    return tuple(place for place in PLACES if place in kind_of_row[wrong])
