"""REINFORCE on a bandit, for many runs side by side. Arrays are [arms, runs] or [runs]."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .common.arrays import Floats, Ints
from .common.policy import sample, softmax

# The arm pulled, its reward, the baseline subtracted, and the policy after the update.
Episode = tuple[Ints, Floats, Floats, Floats]
Progress = Callable[[float], object]


def reinforce(
    logits: Floats,
    draws: Iterable[tuple[Floats, Floats]],
    *,
    pay: Callable[[Ints, Floats], Floats],
    baseline: Callable[[Floats, Floats], Floats],
    step: Callable[[Floats], Floats],
) -> Iterator[Episode]:
    """θ ← θ + step(∇ log π(a) · (r − b)), one pull per episode."""
    arms = np.arange(len(logits))[:, None]
    probs = softmax(logits)
    for arm_draw, reward_draw in draws:
        arm = sample(probs, arm_draw)
        reward = pay(arm, reward_draw)
        b = baseline(probs, reward)
        score = (arms == arm) - probs  # eₐ − π
        logits = logits + step(score * (reward - b))
        probs = softmax(logits)
        yield arm, reward, b, probs


def checkpoints(
    episodes: Iterable[Episode], total: int, every: int, progress: Progress | None
) -> Iterator[tuple[int, Floats]]:
    """The policy at every so many episodes and at the last: all that a large study has to keep."""
    for done, (*_, probs) in enumerate(episodes, 1):
        if done % every == 0 or done == total:
            if progress:
                progress(done / total)
            yield done, probs
