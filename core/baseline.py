"""What a baseline does to one sample's gradient, g = (eₐ − π)(r − b), under a softmax policy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks, estimates
from .common.arrays import Floats, Ints
from .common.policy import sample, scores


@dataclass(frozen=True)
class Moments:
    mean: Floats  # [logits]
    variance: float  # summed over logits


def gradient_moments(
    probs: ArrayLike, reward_means: ArrayLike, reward_variances: ArrayLike, baseline: ArrayLike
) -> Moments:
    """The exact mean and variance of g. `baseline` is a number, or one per action."""
    pi = checks.distribution("probs", probs)
    q = checks.vector("reward_means", reward_means, length=len(pi))
    noise = checks.vector("reward_variances", reward_variances, 0, length=len(pi))
    mean, variance = moments(pi, q - per_action(baseline, len(pi)), noise)
    return Moments(mean, float(variance))


def optimal_baseline(probs: ArrayLike, reward_means: ArrayLike) -> float:
    """The b that gives g the least variance."""
    pi = checks.distribution("probs", probs)
    return float(least_variance(pi, checks.vector("reward_means", reward_means, length=len(pi))))


def per_action(baseline: ArrayLike, actions: int) -> Floats:
    b = checks.array("baseline", baseline)
    return np.full(actions, b) if b.ndim == 0 else checks.vector("baseline", b, length=actions)


# The next five take actions along the first axis and broadcast over the rest, so one formula serves
# a single policy, a sweep over b, and every episode of a training run.


def win_variance(win_probs: Floats) -> Floats:
    """The variance of a reward that is 1 with this chance and otherwise 0."""
    return win_probs * (1 - win_probs)


def value(probs: Floats, reward_means: Floats) -> Floats:
    """V = Σ π(a) q(a)."""
    return np.add.reduce(probs * reward_means)


def score_weights(probs: Floats) -> Floats:
    """π(a) ‖eₐ − π‖², where ‖eₐ − π‖² = (1 − π(a))² + the other actions' π²."""
    squares = probs * probs
    return probs * ((1 - probs) ** 2 + (np.add.reduce(squares) - squares))


def least_variance(probs: Floats, reward_means: Floats) -> Floats:
    """b* = Σ π(a) ‖eₐ − π‖² q(a) / Σ π(a) ‖eₐ − π‖²."""
    weights = score_weights(probs) + 1e-300 * probs  # a certain policy has no variance at any b: give V
    return np.add.reduce(weights * reward_means) / np.add.reduce(weights)


def moments(probs: Floats, signal_means: Floats, reward_variances: Floats) -> tuple[Floats, Floats]:
    """E[g], and E‖g‖² − ‖E[g]‖², where signal_means is q(a) − b."""
    mean = probs * (signal_means - value(probs, signal_means))
    mean_square = (score_weights(probs) * (signal_means**2 + reward_variances)).sum(0)
    return mean, np.maximum(mean_square - (mean**2).sum(0), 0)


def _win_or_lose(probs: ArrayLike, win_probs: ArrayLike) -> tuple[Floats, Floats]:
    pi = checks.distribution("probs", probs)
    return pi, checks.vector("win_probs", win_probs, 0, 1, length=len(pi))


@dataclass(frozen=True)
class Outcomes:
    """Everything that one pull can give: each arm, lost and then won. Rows are baselines."""

    arm: Ints  # [outcomes]
    reward: Floats  # [outcomes]
    chance: Floats  # [outcomes]
    signal: Floats  # [baselines, outcomes], r − b
    gradient: Floats  # [baselines, outcomes, logits]
    mean: Floats  # [baselines, logits]
    variance: Floats  # [baselines]


def outcomes(probs: ArrayLike, win_probs: ArrayLike, baselines: ArrayLike, *, reward_offset: float = 0.0) -> Outcomes:
    """The whole distribution of g for arms that pay 1 or 0, at each of several baselines."""
    pi, wins = _win_or_lose(probs, win_probs)
    b, offset = checks.vector("baselines", baselines), checks.number("reward_offset", reward_offset)
    arm, won = np.divmod(np.arange(2 * len(pi)), 2)
    chance = pi[arm] * np.where(won, wins[arm], 1 - wins[arm])
    reward = won + offset
    signal = reward - b[:, None]
    mean, variance = moments(pi[:, None], wins[:, None] + offset - b, win_variance(wins)[:, None])
    return Outcomes(arm, reward, chance, signal, signal[..., None] * scores(pi)[arm], mean.T, variance)


@dataclass(frozen=True)
class BatchBaselines:
    """The mean gradient on one logit, by batch size, when b is the mean reward of a batch."""

    true: float
    included: Floats  # b averages the whole batch, the sample itself too
    left_out: Floats  # b averages the other samples
    included_sampled: estimates.Estimate
    left_out_sampled: estimates.Estimate


def batch_baselines(
    probs: ArrayLike, win_probs: ArrayLike, *, largest: int, logit: int, batches: int = 4000, seed: int = 0
) -> BatchBaselines:
    """For N = 2 … largest. A sample's own reward is 1/N of the batch mean, so (N − 1)/N of the gradient is left."""
    pi, wins = _win_or_lose(probs, win_probs)
    checks.budget("largest × batches", checks.count("largest", largest, 2, 1000) * batches, 10**7)
    arm_draw, reward_draw = checks.generator(seed).random((2, largest, checks.count("batches", batches, 2, 10**6)))
    arm = sample(pi, arm_draw)
    reward = (reward_draw < wins[arm]) * 1.0
    score = scores(pi)[arm, checks.count("logit", logit, 0, len(pi) - 1)]

    size = np.arange(2, largest + 1)[:, None]
    own, score_sum, reward_sum = (np.cumsum(terms, 0)[1:] for terms in (score * reward, score, reward))
    included = (own - score_sum * reward_sum / size) / size
    left_out = (own - (score_sum * reward_sum - own) / (size - 1)) / size

    true = float(gradient_moments(pi, wins, win_variance(wins), 0).mean[logit])
    kept = (size[:, 0] - 1) / size[:, 0]
    return BatchBaselines(
        true, true * kept, np.full_like(kept, true), estimates.mean(included, 1), estimates.mean(left_out, 1)
    )
