"""What a sample says about a mean or a median, with a 95% interval."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .checks import InputError, elementwise

CONFIDENCE = 0.95
DUST = 1e-12


@dataclass(frozen=True)
class Estimate:
    value: Floats
    low: Floats
    high: Floats

    def __getitem__(self, index: Any) -> "Estimate":
        return Estimate(self.value[index], self.low[index], self.high[index])

    def at_least(self, floor: float) -> "Estimate":
        return Estimate(*np.maximum([self.value, self.low, self.high], floor))

    @property
    def margin(self) -> Floats:
        return (self.high - self.low) / 2

    def side_of(self, truth: Floats | float) -> Ints:
        """+1 where the whole interval lies above `truth`, −1 where below, 0 where it holds it."""
        elementwise(estimate=self.value, truth=truth)

        return sign(np.clip(truth, self.low, self.high) - truth)


def sign(difference: ArrayLike) -> Ints:
    """−1, 0 or +1. Rounding dust counts as 0."""
    return np.sign(np.where(np.abs(difference) > DUST, difference, 0)).astype(np.intp)


@lru_cache(maxsize=512)
def t_critical(freedom: int) -> float:
    """The t with P(|T| ≤ t) = 95%. With t = √ν tan θ, the density of θ is proportional to cos θ ^ (ν − 1)."""
    edges = np.linspace(0, min(math.pi / 2, 8 / math.sqrt(freedom)), 2001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * mass[-1], mass, edges[1:]))


def mean(samples: Floats, axis: int = 0) -> Estimate:
    size = samples.shape[axis]
    if size < 2:
        raise InputError("samples", "must number at least 2 to give an interval")

    return _interval(samples.mean(axis), samples.std(axis, ddof=1), size)


def _interval(centre: Floats, deviation: Floats, size: ArrayLike) -> Estimate:
    """x̄ ± t·s/√n."""
    t = np.reshape([t_critical(n - 1) for n in np.ravel(size).tolist()], np.shape(size))
    margin = t * deviation / np.sqrt(size)
    return Estimate(centre, centre - margin, centre + margin)


def growing_sizes(largest: int) -> list[int]:
    """Sample sizes from 10 upwards, evenly spaced on a log axis."""
    return np.unique(np.geomspace(10, largest, 61).round().astype(int)).tolist()


def growing_mean(samples: Floats, sizes: list[int]) -> Estimate:
    """The mean of the first n samples, for each n in `sizes`."""
    if not 2 <= min(sizes) <= max(sizes) <= len(samples):
        raise InputError("sizes", "must run from 2 to the number of samples")

    n = np.reshape(sizes, (-1,) + (1,) * (samples.ndim - 1))
    offsets = samples - samples[0]  # so that the sums lose no digits, and equal samples give exactly 0
    total, squares = (each.cumsum(0)[n.ravel() - 1] for each in (offsets, offsets**2))
    return _interval(samples[0] + total / n, np.sqrt(np.maximum(squares - total**2 / n, 0) / (n - 1)), n)


def stack(separate: list[Estimate]) -> Estimate:
    return Estimate(*np.stack([(each.value, each.low, each.high) for each in separate], axis=1))


def median(samples: Floats, axis: int = 0) -> Estimate:
    """The median, between the order statistics that the sign test cannot reject. Heavy tails do not move it."""
    size = samples.shape[axis]
    if size < 6:
        raise InputError("samples", "must number at least 6 to give an interval for the median")

    below = np.arange(1, size)
    log_ways = np.append(0, np.cumsum(np.log((size + 1 - below) / below)))  # log C(n, k): C(n, k) itself overflows
    tail = np.cumsum(np.exp(log_ways - size * math.log(2)))
    outer = int((tail <= (1 - CONFIDENCE) / 2).sum()) - 1
    ordered = np.sort(samples, axis)
    low, high = np.moveaxis(ordered, axis, 0)[[outer, -1 - outer]]
    return Estimate(np.median(samples, axis), low, high)


def share(successes: int, trials: int) -> Estimate:
    """A proportion with Wilson's interval, which keeps a width at 0% and 100%."""
    z = t_critical(10**6)
    centre = (successes + z**2 / 2) / (trials + z**2)
    margin = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    return Estimate(*np.clip([successes / trials, centre - margin, centre + margin], 0, 1))


def spread(samples: Floats, axis: int = 0) -> Estimate:
    """The mean, between the lowest and the highest sample."""
    return Estimate(samples.mean(axis), samples.min(axis), samples.max(axis))
