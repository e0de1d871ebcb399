"""The usual ways to get GAE wrong, each as the advantages that it would give.

A mistake yields one array for each form in which people write it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from . import gae, ppo
from .common import checks
from .common.arrays import Flags, Floats
from .rollout import Rollout

Mistake = Callable[[Rollout, float, float], Iterator[Floats]]


def _ahead(flags: Flags) -> Flags:
    return np.append(flags[1:], False)


def _next_rows_value(rollout: Rollout) -> Floats:
    """values[t + 1], which after an episode's end belongs to the reset state."""
    return np.append(rollout.values[1:], rollout.next_values[-1:])


def truncation_as_terminal(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    yield replace(rollout, terminated=rollout.ends).right_advantages(gamma=gamma, lam=lam)


def leaking_sum(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    """δ is right, but the sum stops only at a termination, or nowhere."""
    for stops in (rollout.terminated, np.zeros_like(rollout.ends)):
        yield gae.discounted_sums(rollout.deltas(gamma=gamma), gamma * lam * ~stops)


def reset_value(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    next_values = np.where(rollout.truncated, _next_rows_value(rollout), rollout.next_values)
    yield replace(rollout, next_values=next_values).right_advantages(gamma=gamma, lam=lam)


def flag_one_step_ahead(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    """Flags that describe the step out of t, read as if they marked the first state of a new episode."""
    early = replace(rollout, terminated=_ahead(rollout.terminated), truncated=_ahead(rollout.truncated))
    yield early.right_advantages(gamma=gamma, lam=lam)
    yield replace(early, next_values=_next_rows_value(rollout)).right_advantages(gamma=gamma, lam=lam)


def sum_masked_early(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    """δ is right, but the sum is cut one step before each end: as well as at the end, or instead."""
    for stops in (_ahead(rollout.ends) | rollout.ends, _ahead(rollout.ends)):
        yield gae.discounted_sums(rollout.deltas(gamma=gamma), gamma * lam * ~stops)


def no_mask(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    yield gae.advantages(rollout.rewards, rollout.values, rollout.next_values, gamma=gamma, lam=lam)
    yield gae.advantages(rollout.rewards, rollout.values, _next_rows_value(rollout), gamma=gamma, lam=lam)


def returns(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    """The critic's targets Â + V, or the plain discounted returns, with or without a bootstrap."""
    yield rollout.right_advantages(gamma=gamma, lam=lam) + rollout.values
    yield gae.discounted_sums(rollout.rewards, gamma * ~rollout.ends)
    cut_off = (rollout.truncated | (np.arange(len(rollout.ends)) == len(rollout.ends) - 1)) & ~rollout.terminated
    yield gae.discounted_sums(rollout.rewards + gamma * rollout.next_values * cut_off, gamma * ~rollout.ends)


def normalised(rollout: Rollout, gamma: float, lam: float) -> Iterator[Floats]:
    """NumPy's standard deviation divides by n, and PyTorch's by n − 1."""
    scaled = ppo.normalise(rollout.right_advantages(gamma=gamma, lam=lam))
    yield scaled
    yield scaled * np.sqrt(1 - 1 / len(scaled))


KNOWN: dict[str, Mistake] = {
    mistake.__name__: mistake
    for mistake in (
        truncation_as_terminal,
        leaking_sum,
        reset_value,
        flag_one_step_ahead,
        sum_masked_early,
        no_mask,
        returns,
        normalised,
    )
}
MOVE_THE_ENDS = ("leaking_sum", "flag_one_step_ahead", "sum_masked_early", "no_mask")
EXAMPLES = ("right", *KNOWN, "wrong_gamma", "wrong_lambda")


def example(name: str, *, gamma: float, lam: float) -> Rollout:
    """Twelve steps with a time limit and a real end, and the advantages that this mistake gives."""
    if name not in EXAMPLES:
        raise checks.InputError("name", f"must be one of {', '.join(EXAMPLES)}")
    step = np.arange(12)
    values = np.array([3, 3.5, 4, 4.5, 2, 2.5, 2, 1, 2.5, 3, 3.5, 3])
    next_values = np.array([3.5, 4, 4.5, 5, 2.5, 2, 1, 1.5, 3, 3.5, 3, 4])
    rewards = np.array([1, 0, 1, 1, 0, 1, -1, 2, 1, 0, 1, 0], dtype=np.float64)
    rollout = Rollout(rewards, values, next_values, terminated=step == 7, truncated=step == 3)
    if name in KNOWN:
        return replace(rollout, advantages=next(KNOWN[name](rollout, gamma, lam)))
    gamma = other_than(gamma) if name == "wrong_gamma" else gamma
    lam = other_than(lam) if name == "wrong_lambda" else lam
    return replace(rollout, advantages=rollout.right_advantages(gamma=gamma, lam=lam))


def other_than(rate: float) -> float:
    """A γ or λ that is clearly not this one."""
    return round(rate - 0.1 if rate >= 0.5 else rate + 0.1, 6)
