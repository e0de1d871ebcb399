"""The usual ways to get GAE wrong. Each is some parts of the loop, changed; the commonest form comes first."""

from dataclasses import replace
from itertools import product

import numpy as np

from . import ppo
from .common import checks
from .judging import afterwards
from .judging.loop import Bench, Loop
from .steps import Rollout


def forms(**choices: str | tuple[str, ...]) -> list[Loop]:
    """Every combination of these choices, with the other parts right."""
    options = [(each,) if isinstance(each, str) else each for each in choices.values()]
    return [Loop(**dict(zip(choices, chosen, strict=True))) for chosen in product(*options)]


EITHER_NEXT = ("next_value", "value[t+1]")  # the two differ only after an episode's end


def flags_read_at(when: str) -> list[Loop]:
    """With the two flags, with one `done` for both, or with `terminated` alone."""
    masks = (("terminated", "ended"), ("ended", "ended"), ("terminated", "terminated"))
    return [each for drop, stop in masks for each in forms(drop=drop + when, stop=stop + when, next_value=EITHER_NEXT)]


DISCOUNTED_RETURNS = {"value": "0", "next_value": "0", "decay": "γ"}

IN_THE_LOOP: dict[str, list[Loop]] = {
    # The wrong value after a time limit, or after the last row
    "truncation_as_terminal": forms(drop="ended"),
    "reset_value": forms(after_time_limit="value[t+1]"),
    "own_value_at_time_limit": forms(after_time_limit="value"),
    "last_row_not_bootstrapped": forms(after_last_row="0"),
    "last_row_wrong_value": forms(after_last_row=("value", "value[0]", "next env's value[0]")),
    "last_row_skipped": forms(after_last_row="skipped"),
    # The wrong mask, in δ, in the sum, or in both
    "leaking_sum": forms(stop=("terminated", "never", "truncated")),
    "unmasked_delta": forms(drop="never", next_value=EITHER_NEXT) + forms(drop="terminated, but not at the last row"),
    "time_limit_ignored": forms(stop="terminated", after_time_limit="value[t+1]"),
    "no_mask": forms(drop="never", stop="never", next_value=EITHER_NEXT),
    "flags_swapped": forms(drop="truncated", stop=("ended", "truncated"), next_value=EITHER_NEXT),
    "mask_inverted": forms(drop=("not terminated", "not ended"), stop=("not ended", "not terminated", "ended"))
    + forms(stop="not ended"),
    "envs_mixed": forms(seam="last of all", after_last_row=("", "next env's value[0]")),
    # An array off by one step
    "flag_one_step_ahead": flags_read_at("[t+1]"),
    "flag_one_step_behind": flags_read_at("[t-1]") + flags_read_at("[t-1], but right at the last row"),
    "sum_masked_early": forms(stop=("ended[t] or ended[t+1]", "ended[t+1]")),
    "masks_out_of_step": forms(stop="ended[t-1]")
    + forms(drop=("terminated[t+1]", "terminated[t-1]", "ended[t+1]", "ended[t-1]"), next_value=EITHER_NEXT),
    "rewards_off_by_one": forms(reward=("reward[t+1]", "reward[t-1]")),
    "values_off_by_one": forms(
        value=("value[t+1]", "next_value"), next_value=("next_value[t+1]", "next_value", "value")
    )
    + forms(value="value[t-1]", next_value=("value", "next_value"))
    + forms(next_value=("value", "next_value[t+1]")),
    # The wrong order
    "forward_loop": forms(direction="forwards", seam="first", stop=("ended[t-1]", "ended", "never")),
    "reversed_result": forms(result=("env", "episode", "all")),
    # The wrong decay
    "decay_without_gamma": forms(decay="λ"),
    "delta_without_gamma": forms(discount="1"),
    # Something other than advantages: the critic's targets, or plain returns with or without a bootstrap
    "returns": forms(result="Â + V")
    + forms(**DISCOUNTED_RETURNS, after_time_limit=("", "next_value"), after_last_row=("", "next_value")),
}
RATES = ("wrong_gamma", "wrong_lambda", "wrong_both")
KNOWN = (*IN_THE_LOOP, *afterwards.MISTAKES, *RATES)
EXAMPLES = (
    *("right", "truncation_as_terminal", "leaking_sum", "reset_value", "flag_one_step_ahead", "sum_masked_early"),
    *("no_mask", "returns", "normalised", "wrong_gamma", "wrong_lambda"),
)


def example(name: str, *, gamma: float, lam: float) -> Rollout:
    """Twelve steps with a time limit and a real end, and the advantages that this mistake gives."""
    if name not in EXAMPLES:
        raise checks.InputError("name", f"must be one of {', '.join(EXAMPLES)}")
    gamma, lam = checks.number("gamma", gamma, 0, 1), checks.number("lam", lam, 0, 1)

    step = np.arange(12)
    values = np.array([3, 3.5, 4, 4.5, 2, 2.5, 2, 1, 2.5, 3, 3.5, 3])
    next_values = np.array([3.5, 4, 4.5, 5, 2.5, 2, 1, 1.5, 3, 3.5, 3, 4])
    rewards = np.array([1, 0, 1, 1, 0, 1, -1, 2, 1, 0, 1, 0], dtype=np.float64)
    steps = Rollout(rewards, values, next_values, terminated=step == 7, truncated=step == 3)
    if name in IN_THE_LOOP:
        return replace(steps, advantages=Bench(steps, gamma, lam).run(IN_THE_LOOP[name][0]))
    gamma = other_than(gamma) if name == "wrong_gamma" else gamma
    lam = other_than(lam) if name == "wrong_lambda" else lam
    right = steps.right_advantages(gamma=gamma, lam=lam)
    return replace(steps, advantages=ppo.normalise(right) if name == "normalised" else right)


def other_than(rate: float) -> float:
    """A γ or λ that is clearly not this one."""
    return round(rate - 0.1 if rate >= 0.5 else rate + 0.1, 6)
