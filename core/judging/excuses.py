"""Rows that break the recursion only because the file lacks something that right code had."""

from ..common.arrays import Flags
from ..steps import Rollout
from .environments import evenly_spaced, is_even
from .reading import Reading, values_are_silent

# The notes that count trusted rows
LEFT_UNJUDGED = ("cut_off", "before_masked", "bootstrapped_ends", "zero_at_time_limits")


def may_be_cut_off(steps: Rollout) -> Flags:
    return steps.last_rows & ~steps.ends


def as_cut_off(reading: Reading, wrong_rows: Flags) -> Reading | None:
    cut_off = may_be_cut_off(reading.steps)
    return reading.trusting("cut_off", cut_off) if (wrong_rows & cut_off).any() else None


def trusting_the_wrong_rows(reading: Reading, wrong_rows: Flags) -> Reading | None:
    """A reading that leaves out every row that breaks the recursion, if right code can account for all of them."""
    steps, cut_off = reading.steps, may_be_cut_off(reading.steps)
    if not wrong_rows.any():
        return None
    if not (wrong_rows & ~cut_off).any():
        return as_cut_off(reading, wrong_rows)
    # Code that does not keep the state that a time limit reached may give that step no advantage at all.
    if steps.advantages is not None and not (wrong_rows & ~(steps.time_limits & (steps.advantages == 0))).any():
        return reading.trusting("zero_at_time_limits", wrong_rows)
    return _unseen(reading, wrong_rows)


def _unseen(reading: Reading, wrong_rows: Flags) -> Reading | None:
    """Seams and time limits that the file's own columns could not have shown."""
    steps, cut_off = reading.steps, may_be_cut_off(reading.steps)
    if steps.envs is None and values_are_silent(steps):
        seams = evenly_spaced(wrong_rows)
        if is_even(seams) and seams[-1] and 3 * seams.sum() <= len(seams) and (wrong_rows & ~steps.ends)[:-1].any():
            # If only the seams went unseen, the sum simply stops at them. If the rollout went on, that is unknown too.
            went_on = steps.linked or wrong_rows[-1] or steps.ends[-1]
            return reading.with_seams("stacked", seams, unknown=steps.trusted | (seams & went_on))
    # One flag cannot tell a time limit from an end, and code that can may have added a value that the file lacks.
    if steps.starts is not None and not (wrong_rows & ~steps.ends & ~cut_off).any():
        return reading.trusting("bootstrapped_ends", wrong_rows)
    return None
