"""A group of answers to one prompt as its own baseline, as in the training of language models.

RLOO: Kool, van Hoof and Welling (2019), "Buy 4 REINFORCE Samples, Get a Baseline for Free!".
GRPO: Shao and others (2024), "DeepSeekMath". Its two biases: Liu and others (2025), "Understanding R1-Zero-Like
Training: A Critical Perspective".
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import baseline
from .common import checks, estimates
from .common.arrays import Floats
from .common.checks import InputError

METHODS = ("mean", "leave_one_out", "grpo")
LARGEST_GROUP = 2048


def deviation(rewards: Floats) -> Floats:
    """Each group's standard deviation, with N − 1 as in PyTorch."""
    return rewards.std(-1, ddof=1, keepdims=True)


def within_groups(rewards: Floats, method: str) -> Floats:
    """Each answer's advantage. A group lies along the last axis, and one whose rewards are all equal gives zeros."""
    r = rewards - rewards[..., :1]  # changes no advantage, and makes equal rewards cancel exactly
    centred = r - r.mean(-1, keepdims=True)

    match method:
        case "mean":
            return centred
        case "leave_one_out":
            return r - baseline.leave_one_out(r.sum(-1, keepdims=True), r, r.shape[-1])
        case "grpo":
            return centred / np.where(deviation(r) > 0, deviation(r), 1)
    raise InputError("method", f"must be one of {', '.join(METHODS)}, not {method!r}")


def advantages(rewards: ArrayLike, *, method: str) -> Floats:
    """One group's advantages, from [answers]."""
    r = checks.vector("rewards", rewards)
    checks.count("rewards (their number)", len(r), 2, checks.MOST_VALUES)

    return within_groups(r, method)


def gradient_scale(p: ArrayLike, *, size: int, method: str) -> Floats:
    """The mean estimate over the true gradient p (1 − p), where p is the chance of a right answer.

    The estimate is the group's mean of (r − p) · advantage. Advantages add up to 0, so with k right answers that is
    k / N times a right answer's advantage, and k is binomial.
    """
    chance = checks.array("p", p, 0, 1)[..., None]
    n = checks.count("size", size, 2, LARGEST_GROUP)
    checks.budget("p × size", chance.size * n)

    k = np.arange(1, n)  # with none right or all right, there is no signal
    estimate = k / n * within_groups((np.arange(n) < k[:, None]) * 1.0, method)[:, 0]
    log_ways = np.array([math.log(math.comb(n, right)) for right in k])
    log_right, log_wrong = np.log(np.maximum([chance, 1 - chance], 1e-300))
    # One p and one 1 − p are left out of the binomial: that is the division by the true gradient.
    return np.exp(log_ways + (k - 1) * log_right + (n - k - 1) * log_wrong) @ estimate


def no_signal(p: ArrayLike, *, size: int) -> Floats:
    """The share of groups whose answers are all right or all wrong: pᴺ + (1 − p)ᴺ."""
    chance = checks.array("p", p, 0, 1)
    n = checks.count("size", size, 2, LARGEST_GROUP)

    return chance**n + (1 - chance) ** n


def sampled_scale(p: float, *, size: int, method: str, groups: int = 1000, seed: int = 0) -> estimates.Estimate:
    """`gradient_scale` by experiment."""
    chance = checks.number("p", p, 1e-6, 1 - 1e-6)
    n = checks.count("size", size, 2, LARGEST_GROUP)
    checks.budget("size × groups", n * checks.count("groups", groups, 2, 10**6))

    r = (checks.generator(seed).random((groups, n)) < chance) * 1.0
    score = r - chance  # ∇ log π, on the right answer's logit
    return estimates.mean((score * within_groups(r, method)).mean(1) / (chance * (1 - chance)))


def mean_gradient(rewards: ArrayLike, lengths: ArrayLike, *, b: float = 0.5) -> Floats:
    """On the logits of equally likely answers, when each one's r − b is divided by its length. All are [answers]."""
    r = checks.vector("rewards", rewards)
    checks.count("rewards (their number)", len(r), 2, checks.MOST_VALUES)
    tokens = checks.vector("lengths", lengths, 1, length=len(r))
    b = checks.number("b", b)

    return baseline.gradient_moments(np.full(len(r), 1 / len(r)), (r - b) / tokens, np.zeros(len(r)), 0).mean
