"""Right code that gives the same numbers as a mistake, wherever the file does not rule it out."""

import numpy as np

from .. import mistakes, precision
from .comparison import Comparison
from .excuses import may_be_cut_off
from .reading import breaks

KINDS = (
    "bootstrap_in_reward",
    "first_step_flags",
    "last_step_flags",
    "only_time_limits",
    "file_ends_early",
    "other_rates",
    "normalised_on_purpose",
)


def about(mistake: str, numbers: Comparison) -> str | None:
    """The kind of right code that this mistake cannot be told from."""
    steps = numbers.bench.steps
    first_step_flags = steps.starts is not None

    if mistake == "truncation_as_terminal" and _reward_may_hold_the_bootstrap(numbers):
        return "bootstrap_in_reward"
    # Values that jump at the flag show that it marks an episode's last step.
    if mistake == "flag_one_step_ahead" and not first_step_flags and not (breaks(steps) & steps.ends).any():
        return "first_step_flags"
    if mistake == "flag_one_step_behind" and steps.layout == "cleanrl" and _final_flag_repeats_the_last(numbers):
        return "last_step_flags"
    if mistake == "unmasked_delta" and (first_step_flags or steps.linked) and _resets_take_a_row(numbers):
        return "only_time_limits"
    if mistake in mistakes.RATES:
        return "other_rates"
    if mistake == "normalised":
        return "normalised_on_purpose"
    return "file_ends_early" if _last_rows_may_fit_by_chance(numbers) else None


def _reward_may_hold_the_bootstrap(numbers: Comparison) -> bool:
    """Not if the rewards at the time limits are ones that other steps pay too, while r − γ V(s′) is not."""
    steps = numbers.bench.steps
    limits, usual = steps.time_limits, steps.rewards[~steps.time_limits].round(3)
    without_it = steps.rewards - numbers.bench.gamma * steps.next_values
    as_paid, once_removed = (bool(np.isin(each[limits].round(3), usual).all()) for each in (steps.rewards, without_it))
    return once_removed or not as_paid


def _final_flag_repeats_the_last(numbers: Comparison) -> bool:
    """If the flags were stored after each step, the final one is the last row's over again."""
    steps = numbers.bench.steps
    assert steps.starts is not None
    return bool((steps.starts == steps.terminated)[steps.last_rows & numbers.judged].all())


def _resets_take_a_row(numbers: Comparison) -> bool:
    """Then the row after an end holds the final state, whose value a time limit should keep."""
    steps = numbers.bench.steps
    return not np.roll(steps.rewards, -1)[steps.ends & ~steps.last_rows].any()


def _last_rows_may_fit_by_chance(numbers: Comparison) -> bool:
    """A rollout that went on gives its last row any Â at all, so among short numbers a few rows can fit by chance."""
    rows = numbers.wrong_rows
    if not rows.any() or (rows & ~may_be_cut_off(numbers.bench.steps)).any():
        return False
    if numbers.bench.lam == 1:  # Â + V is then a sum of rewards, and 0 is a likely one
        return True
    grain = np.maximum(numbers.slack.row, precision.rounding(numbers.bench.steps.values))
    chances = (grain / np.maximum(np.abs(numbers.theirs - numbers.right), grain))[rows]
    return bool(chances.prod() > 1e-3)
