"""What a baseline does to one sample's gradient, g = (eₐ − π)(r − b), under a softmax policy.

q(a) is an action's mean reward. The bare formulas take actions along the first axis and anything along the rest,
so each serves a single policy, a sweep over b, and every episode of a training run.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks, estimates
from .common.arrays import Floats, Ints
from .common.policy import sample, scores, scores_on


def win_variance(win_probs: Floats) -> Floats:
    """The variance of a reward that is 1 with this chance and otherwise 0."""
    return win_probs * (1 - win_probs)


def value(probs: Floats, reward_means: Floats) -> Floats:
    """V = Σ π(a) q(a). From [actions, …], gives […]."""
    checks.elementwise(probs=probs, reward_means=reward_means)

    return (probs * reward_means).sum(0)


def score_weights(probs: Floats) -> Floats:
    """π(a) ‖eₐ − π‖², where ‖eₐ − π‖² = (1 − π(a))² + the other actions' π². Both are [actions, …]."""
    squares = probs**2
    return probs * ((1 - probs) ** 2 + (squares.sum(0) - squares))


def least_variance(probs: Floats, reward_means: Floats) -> Floats:
    """b* = Σ π(a) ‖eₐ − π‖² q(a) / Σ π(a) ‖eₐ − π‖². From [actions, …], gives […].

    Greensmith, Bartlett and Baxter (2004), "Variance Reduction Techniques for Gradient Estimates in
    Reinforcement Learning".
    """
    checks.elementwise(probs=probs, reward_means=reward_means)

    weights = score_weights(probs) + 1e-300 * probs  # a certain policy has no variance at any b: give V
    return (weights * reward_means).sum(0) / weights.sum(0)


def moments(probs: Floats, signal_means: Floats, reward_variances: Floats) -> tuple[Floats, Floats]:
    """E[g] as [logits, …], and its variance E‖g‖² − ‖E[g]‖² as […]. `signal_means` is q(a) − b."""
    checks.elementwise(probs=probs, signal_means=signal_means, reward_variances=reward_variances)

    mean = probs * (signal_means - value(probs, signal_means))  # a b shared by all actions cancels here
    mean_square = (score_weights(probs) * (signal_means**2 + reward_variances)).sum(0)  # but not here
    return mean, np.maximum(mean_square - (mean**2).sum(0), 0)


def leave_one_out(total: Floats, own: Floats | float, size: Ints | int) -> Floats:
    """b = (Σ r − the sample's own r) / (N − 1): the others' mean reward, which the sample's action cannot move.

    Kool, van Hoof and Welling (2019), "Buy 4 REINFORCE Samples, Get a Baseline for Free!".
    """
    checks.elementwise(total=total, own=own, size=size)

    return (total - own) / (size - 1)


@dataclass(frozen=True)
class Moments:
    mean: Floats  # [logits]
    variance: float  # summed over logits


def gradient_moments(
    probs: ArrayLike, reward_means: ArrayLike, reward_variances: ArrayLike, baseline: ArrayLike
) -> Moments:
    """The exact mean and variance of g. All are [actions]; `baseline` may also be one number."""
    pi = checks.distribution("probs", probs)
    q = checks.vector("reward_means", reward_means, length=len(pi))
    noise = checks.vector("reward_variances", reward_variances, 0, length=len(pi))
    b = checks.per_action("baseline", baseline, actions=len(pi))

    mean, variance = moments(pi, q - b, noise)
    return Moments(mean, float(variance))


def optimal_baseline(probs: ArrayLike, reward_means: ArrayLike) -> float:
    """The b that gives g the least variance. Both are [actions]."""
    pi = checks.distribution("probs", probs)
    q = checks.vector("reward_means", reward_means, length=len(pi))

    return float(least_variance(pi, q))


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

    @property
    def shares(self) -> Floats:
        """chance × gradient, which add up to the mean over the outcomes."""
        return self.chance[:, None] * self.gradient


def outcomes(probs: ArrayLike, win_probs: ArrayLike, baselines: ArrayLike, *, reward_offset: float = 0.0) -> Outcomes:
    """The whole distribution of g = (eₐ − π)(r − b) for arms that pay 1 or 0, at each of several baselines."""
    pi = checks.distribution("probs", probs)
    wins = checks.vector("win_probs", win_probs, 0, 1, length=len(pi))
    b = checks.vector("baselines", baselines)
    offset = checks.number("reward_offset", reward_offset)
    checks.budget("baselines × outcomes × probs", max(len(b), 1) * 2 * len(pi) * len(pi))

    arm, won = np.divmod(np.arange(2 * len(pi)), 2)
    chance = pi[arm] * np.where(won, wins[arm], 1 - wins[arm])
    reward = won + offset
    signal = reward - b[:, None]
    gradient = scores(pi, arm).T * signal[..., None]
    mean, variance = moments(pi[:, None], wins[:, None] + offset - b, win_variance(wins)[:, None])
    return Outcomes(arm, reward, chance, signal, gradient, mean.T, variance)


def batch_gradients(score: Floats, reward: Floats) -> tuple[Floats, Floats]:
    """mean(∇ log π · (r − b)) over the first N samples: with b the mean of all N, and with b that of the others.

    Rewards are 1 or 0. From [samples, batches], gives [N = 2 … samples, batches] twice.
    """
    checks.elementwise(score=score, reward=reward)

    size = np.arange(2, len(reward) + 1)[:, None]
    total = reward.cumsum(0)[1:]
    # All of a batch's winners have the same r − b, as have all its losers, so their scores can be added up first.
    winners, losers = (score * reward).cumsum(0)[1:], (score * (1 - reward)).cumsum(0)[1:]

    included = winners * (1 - total / size) + losers * (0 - total / size)
    left_out = winners * (1 - leave_one_out(total, 1, size)) + losers * (0 - leave_one_out(total, 0, size))
    return included / size, left_out / size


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
    pi = checks.distribution("probs", probs)
    wins = checks.vector("win_probs", win_probs, 0, 1, length=len(pi))
    largest = checks.count("largest", largest, 2, 1000)
    logit = checks.count("logit", logit, 0, len(pi) - 1)
    batches = checks.count("batches", batches, 2, 10**6)
    checks.budget("largest × batches", largest * batches)
    checks.budget("probs × largest × batches", len(pi) * largest * batches, 10**9)

    size = np.arange(2, largest + 1)
    true = float(gradient_moments(pi, wins, win_variance(wins), 0).mean[logit])

    arm_draw, reward_draw = checks.generator(seed).random((2, largest, batches))
    arm = sample(pi, arm_draw)
    reward = (reward_draw < wins[arm]).astype(np.float64)
    included, left_out = batch_gradients(scores_on(logit, pi, arm), reward)
    return BatchBaselines(
        true,
        included=true * (size - 1) / size,
        left_out=np.full(len(size), true),
        included_sampled=estimates.mean(included, 1),
        left_out_sampled=estimates.mean(left_out, 1),
    )
