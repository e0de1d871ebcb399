"""Mistakes that are made to the loop's result: it is stored as integers, normalised, or scaled."""

from collections.abc import Iterator

import numpy as np

from .. import precision
from ..common.arrays import Flags, Floats, Ints
from ..steps import Rollout, stretch_of
from .comparison import Comparison
from .loop import RIGHT, Loop

MISTAKES = ("integer_array", "normalised", "normalised_per_episode", "standardised_returns", "rescaled")
RETURNS = (
    Loop(value="0", next_value="0", decay="γ"),
    Loop(value="0", next_value="0", decay="γ", after_time_limit="next_value", after_last_row="next_value"),
    Loop(result="Â + V"),
)
LARGEST_CONSTANT = 0.01  # that people add to the standard deviation, so as not to divide by 0
FEWEST_TO_FIT = 6  # rows; fewer can fit a free scale and shift by luck


def that_fit(numbers: Comparison) -> list[str]:
    if _stored_as_integers(numbers):
        return ["integer_array"]
    steps, theirs = numbers.bench.steps, numbers.theirs
    whole = numbers.bench.columns["last of all"]

    found = []
    if _is_standardised(numbers, theirs, numbers.right, whole):
        found.append("normalised")
    elif any(_is_standardised(numbers, theirs, numbers.right, stops) for stops in _groupings(steps)):
        found.append("normalised_per_episode")
    # REINFORCE's habit, after which an actor-critic may still subtract the values.
    if any(
        _is_standardised(numbers, each, numbers.bench.run(returns), stops)
        for each in (theirs, theirs + steps.values)
        for stops in (whole, *_groupings(steps))
        if _is_centred(numbers, each, stops)
        for returns in RETURNS
    ):
        found.append("standardised_returns")
    return found or _scaled(numbers)


def _stored_as_integers(numbers: Comparison) -> bool:
    """Cut towards 0, either at the end or at every step, so that the next one builds on what is left."""
    theirs, bench = numbers.theirs, numbers.bench
    if (theirs != theirs.round()).any():
        return False
    deltas, decays = RIGHT.terms(bench.columns, bench.gamma, bench.lam)
    slack = np.maximum(numbers.slack.right - precision.rounding(theirs), 1e-5)  # their digits were cut, not rounded
    return any(
        ((np.trunc(uncut - slack) <= theirs) & (theirs <= np.trunc(uncut + slack)))[numbers.judged].all()
        for uncut in (numbers.right, deltas + decays * np.roll(theirs, -1))
    )


def _groupings(steps: Rollout) -> Iterator[Flags]:
    """Where each episode ends, and where each environment does."""
    if (steps.ends | steps.last_rows).sum() > 1:
        yield steps.ends | steps.last_rows
    if steps.envs is not None:
        yield steps.last_rows


def _group_means(numbers: Floats, stops: Flags) -> Floats:
    group: Ints = np.cumsum(stops) - stops
    return (np.bincount(group, numbers) / np.bincount(group))[group]


def _standardised(raw: Floats, stops: Flags, ddof: int, constant: float = 1e-8) -> tuple[Floats, Floats]:
    """(x − mean) / (sd + constant) within each group, and that sd. NumPy's has ddof = 0, and PyTorch's 1."""
    first, last = stretch_of(stops)
    size, centred = last - first + 1, raw - _group_means(raw, stops)
    spread = np.sqrt(_group_means(centred**2, stops) * size / np.maximum(size - ddof, 1))
    return centred / (spread + constant), spread


def _is_centred(numbers: Comparison, theirs: Floats, stops: Flags) -> bool:
    return bool(np.abs(_group_means(theirs, stops)).max() <= numbers.slack.row.max() + 1e-4)


def _is_standardised(numbers: Comparison, theirs: Floats, raw: Floats, stops: Flags) -> bool:
    """With any small constant, beside the standard deviation or under its root."""
    if not _is_centred(numbers, theirs, stops):
        return False
    # A trusted row holds their number and not the raw one, so its group cannot be standardised again.
    known = _group_means(~numbers.judged * 1.0, stops) == 0
    if np.count_nonzero(theirs[known]) < 2:
        return False
    written = precision.rounding(numbers.theirs)
    carried_in = np.abs(numbers.slack.right - written).max() * (2 + np.abs(theirs))
    if theirs is not numbers.theirs:  # the values have been added, with their own rounding
        written = numbers.slack.right
    for ddof in (0, 1):
        plain, spread = _standardised(raw, stops, ddof)
        slack = written + np.minimum(carried_in / (spread + 1e-8), 0.1) + 1e-5
        largest = np.argmax(np.abs(theirs) * known)
        extra = np.clip(spread[largest] * (plain[largest] / theirs[largest] - 1), 0, LARGEST_CONSTANT)
        under_root = np.sqrt(spread**2 + extra * (2 * spread[largest] + extra)) - spread
        for constant in (0, extra, under_root):
            if (np.abs(plain * spread / (spread + constant + 1e-30) - theirs) <= slack)[known].all():
                return True
    return False


def scale_and_shift(numbers: Comparison, rows: Flags) -> tuple[float, float]:
    """If theirs is a Â + b, then theirsₜ − γλ theirsₜ₊₁ = a δₜ + b (1 − γλ), and least squares finds a and b."""
    deltas, decays = RIGHT.terms(numbers.bench.columns, numbers.bench.gamma, numbers.bench.lam)
    target = numbers.theirs - decays * np.roll(numbers.theirs, -1)
    scale, shift = np.linalg.lstsq(np.column_stack([deltas, 1 - decays])[rows], target[rows], rcond=None)[0]
    return float(scale), float(shift)


def looks_normalised(theirs: Floats) -> bool:
    return bool(abs(theirs.mean()) < 0.01 and 0.9 < theirs.std() < 1.01)


def _scaled(numbers: Comparison) -> list[str]:
    """Any other scale and shift. This also finds advantages that were normalised with rows which cannot be judged."""
    if np.unique(numbers.theirs[numbers.judged]).size < FEWEST_TO_FIT:
        return []
    scale, shift = scale_and_shift(numbers, numbers.judged)
    if abs(scale) < 1e-9 or not numbers.unscaled(1, 0).differs.any():  # a fit's wider slack would pass them as they are
        return []
    if (undone := numbers.unscaled(scale, shift)).wrong_rows.any() or undone.differs.any():
        return []
    return ["normalised" if scale > 0 and looks_normalised(numbers.theirs) else "rescaled"]
