"""REINFORCE on a bandit, for many runs side by side. Arrays are [arms, runs] or [runs]."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .common.arrays import Floats, Ints
from .common.policy import sample, softmax

# The arm pulled, its reward, the baseline subtracted, and the policy after the update.
Episode = tuple[Ints, Floats, Floats, Floats]


def reinforce(
    logits: Floats,
    draws: Iterable[tuple[Floats, Floats]],
    *,
    pay: Callable[[Ints, Floats], Floats],
    baseline: Callable[[Floats, Floats], Floats],
    step: Callable[[Floats], Floats],
) -> Iterator[Episode]:
    """θ ← θ + step(∇ log π(a) · (r − b)), one pull per episode.

    Williams (1992), "Simple Statistical Gradient-Following Algorithms for Connectionist Reinforcement Learning".
    `logits` is [arms, runs], and each episode's two draws are [runs].
    """
    one_hot = np.eye(len(logits))
    probs = softmax(logits)
    for arm_draw, reward_draw in draws:
        arm = sample(probs, arm_draw)
        reward = pay(arm, reward_draw)
        b = baseline(probs, reward)
        score = one_hot.take(arm, axis=1) - probs  # eₐ − π
        logits = logits + step(score * (reward - b))
        probs = softmax(logits)
        yield arm, reward, b, probs
