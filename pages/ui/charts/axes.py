"""A chart's axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Axis:
    """The limits travel as data, so they can follow a setting without a new spec and never follow the knob."""

    title: str | None
    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks at whole numbers only
    names: tuple[str, ...] = ()  # in place of the ticks 0, 1, 2, …
    hidden: bool = False
    ticks_up_to: float | None = None

    def fraction(self, value: float) -> float:
        low, at, high = (
            np.log([self.low, max(value, self.low), self.high]) if self.log else (self.low, value, self.high)
        )
        return float(np.clip((at - low) / (high - low), 0, 1))


def fitted(title: str | None, *arrays: ArrayLike, headroom: float = 0.08, **options: Any) -> Axis:
    """An axis that holds every finite value of these arrays, with a little to spare."""
    values = np.concatenate([np.ravel(np.asarray(array, dtype=np.float64)) for array in arrays])
    finite = values[np.isfinite(values)]
    low, high = float(finite.min()), float(finite.max())
    span = high - low if high - low > 1e-9 else 1.0
    return Axis(title, low - 0.08 * span * (low != 0 or high == 0), high + headroom * span, **options)


def categories(title: str | None, names: Sequence[str]) -> Axis:
    return Axis(title, -0.6, len(names) - 0.4, names=tuple(names))
