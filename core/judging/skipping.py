"""Rows that are no steps: masked ones, and those that a vector environment spends on a reset."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..common.arrays import Flags
from ..steps import Rollout, following, preceding, stretch_of
from .reading import Reading, breaks


def without_masked_rows(reading: Reading) -> Iterator[Reading]:
    steps, masked = reading.steps, reading.steps.masked
    if masked is None or not masked.any():
        yield reading
        return
    ignored = reading.but("mask_ignored", 0, masked=None)
    if any(np.array_equal(masked, flags) for flags in (steps.ends, steps.terminated)):  # it is 1 − done
        yield ignored
        return

    skipping = without(reading, masked).but("masked", masked.sum())
    yield skipping
    yield ignored
    # Other code masks only the loss, and its sums run through numbers that it has since overwritten.
    before_masked = (following(masked, steps.last_rows, False) & ~steps.ends)[~masked]
    if (before_masked & ~skipping.steps.trusted).any() and before_masked.mean() <= 0.5:
        yield skipping.trusting("before_masked", before_masked)


def without(reading: Reading, skipped: Flags) -> Reading:
    """The step before a skipped stretch leads straight to what the stretch led to."""
    steps, kept = reading.steps, np.flatnonzero(~skipped)
    _, stretch_end = stretch_of(steps.ends | steps.last_rows | ~np.roll(skipped, -1))
    # Padding leads nowhere, so the step before it keeps its own next value.
    source = np.where((steps.ends | ~steps.last_rows)[stretch_end], stretch_end, np.arange(len(steps)))
    bridged = (source != np.arange(len(steps))) & ~steps.ends[source]
    next_values = np.where(bridged, np.roll(steps.values, -1)[source], steps.next_values[source])

    flags = {"terminated": steps.terminated[source], "truncated": steps.truncated[source]}
    joined = replace(steps, next_values=next_values, unknown=steps.trusted[source], masked=None, **flags)  # type: ignore[arg-type]
    return Reading(joined, reading.rows).take(kept)


def reset_rows(steps: Rollout) -> Flags:
    """Gymnasium's vector environments spend the row after an end on the reset, which pays nothing and ends nothing."""
    after_ends = preceding(steps.ends, steps.last_rows, False)
    # The end before an environment's first row is not in the file.
    unused = False if steps.advantages is None else steps.advantages == 0
    first_rows = np.roll(steps.last_rows, 1) & (unused if steps.starts is None else steps.starts)
    is_idle = (steps.rewards == 0) & ~steps.ends
    from_final_state = ~np.roll(breaks(steps) & steps.time_limits, 1) if after_ends.any() else True
    resets = (after_ends | (first_rows & is_idle)) & (is_idle & from_final_state)[after_ends].all()
    return resets & (not resets.all())
