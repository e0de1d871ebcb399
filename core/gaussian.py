"""A continuous action: the policy outputs μ and log σ, draws a = μ + σ·z, and is scored by its log density.

Gradients are pairs along the first axis: with respect to μ, and to log σ.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .baseline import leave_one_out
from .common import checks, estimates
from .common.adam import Adam
from .common.arrays import Flags, Floats

LARGEST_LOG_SIGMA = 20.0  # either way from 0: keeps σ and 1/σ finite


@dataclass(frozen=True)
class Joint:
    """One joint whose reward is c − (a − a*)²."""

    target: float = 1.0  # a*
    offset: float = 0.0  # c

    def __post_init__(self) -> None:
        checks.number("target", self.target, -1000, 1000)
        checks.number("offset", self.offset, -1000, 1000)

    def reward(self, action: Floats) -> Floats:
        return self.offset - (action - self.target) ** 2


def _checked(mu: ArrayLike, sigma: ArrayLike) -> tuple[Floats, Floats]:
    mu = checks.array("mu", mu, -1e6, 1e6)
    sigma = checks.array("sigma", sigma, 1e-12, 1e12)
    checks.elementwise(mu=mu, sigma=sigma)
    return mu, sigma


def _pair(on_mu: Floats, on_log_sigma: Floats) -> Floats:
    return np.array(np.broadcast_arrays(on_mu, on_log_sigma))


def density(action: Floats, mu: ArrayLike, sigma: ArrayLike) -> Floats:
    """π(a) = exp(−z² / 2) / (σ √(2π)), where z = (a − μ) / σ, for each action."""
    action = checks.array("action", action)
    mu, sigma = _checked(mu, sigma)
    checks.elementwise(action=action, mu=mu, sigma=sigma)

    z = (action - mu) / sigma
    return np.exp(-(z**2) / 2) / (sigma * math.sqrt(2 * math.pi))


def score(z: Floats, sigma: Floats | float) -> Floats:
    """∇ log π(a) = (z / σ, z² − 1), where z = (a − μ) / σ. From […], gives [2, …].

    Sutton and Barto, Reinforcement Learning (2nd ed.), section 13.7.
    """
    checks.elementwise(z=z, sigma=sigma)

    return _pair(z / sigma, z**2 - 1)


def expected_reward(joint: Joint, mu: ArrayLike, sigma: ArrayLike) -> Floats:
    """J = c − (μ − a*)² − σ², for each policy."""
    mu, sigma = _checked(mu, sigma)

    return joint.reward(mu) - sigma**2


def exact_gradient(joint: Joint, mu: ArrayLike, sigma: ArrayLike) -> Floats:
    """∇J = (−2 (μ − a*), −2 σ²). The offset c is nowhere in it. From […], gives [2, …]."""
    mu, sigma = _checked(mu, sigma)

    return _pair(-2 * (mu - joint.target), -2 * sigma**2)


@dataclass(frozen=True)
class Samples:
    actions: Floats  # [mus, samples]
    rewards: Floats  # [mus, samples]
    signals: Floats  # [mus, samples], reward − b
    pushes: Floats  # [2, mus, samples], each sample's gradient

    @property
    def gradient(self) -> estimates.Estimate:
        return estimates.mean(self.pushes, -1)


def draw(joint: Joint, mus: ArrayLike, sigma: float, *, samples: int, baseline: bool, seed: int = 0) -> Samples:
    """Draw a = μ + σ·z and push along ∇ log π(a) · (r − b), with b = J or 0.

    Every μ takes the same z, so that the picture moves smoothly.
    """
    mu = checks.vector("mus", mus, -1e6, 1e6)[:, None]
    sigma = checks.number("sigma", sigma, 1e-12, 1e12)
    samples = checks.count("samples", samples, 2, 10**7)
    checks.budget("mus × samples", len(mu) * samples)

    z = checks.generator(seed).normal(size=(1, samples))
    actions = mu + sigma * z
    rewards = joint.reward(actions)
    b = expected_reward(joint, mu, sigma) if baseline else 0.0
    signals = rewards - b
    return Samples(actions, rewards, signals, pushes=score(z, sigma) * signals)


def batch_gradient(joint: Joint, mu: Floats, sigma: Floats, z: Floats, *, uses_baseline: Flags | bool) -> Floats:
    """mean(∇ log π(a) · (r − b)) over a batch, where b is the mean reward of the batch's other samples, or 0.

    `z` is […, batch] and the others are […, 1]. Gives [2, …].
    """
    checks.elementwise(z=z, mu=mu, sigma=sigma, uses_baseline=uses_baseline)

    rewards = joint.reward(mu + sigma * z)
    b = uses_baseline * leave_one_out(rewards.sum(-1, keepdims=True), rewards, z.shape[-1])
    return (score(z, sigma) * (rewards - b)).mean(-1)


@dataclass(frozen=True)
class Training:
    """Arrays are [without and with a baseline, runs, updates + 1]."""

    mu: Floats
    sigma: Floats
    shortfall: Floats  # c − J, which is 0 for the perfect policy

    @property
    def gain(self) -> estimates.Estimate:
        """How much nearer to perfect the baseline is, run by run, after each update."""
        return estimates.median(self.shortfall[0] - self.shortfall[1])


def train(
    joint: Joint,
    *,
    mu: float,
    sigma: float,
    runs: int = 20,
    updates: int = 300,
    batch: int = 8,
    learning_rate: float = 0.02,
    seed: int = 0,
) -> Training:
    """Adam on μ and log σ, once without a baseline and once with, on the same draws."""
    mu = checks.number("mu", mu, -1000, 1000)
    sigma = checks.number("sigma", sigma, 1e-6, 1000)
    runs = checks.count("runs", runs, 1, 10**5)
    updates = checks.count("updates", updates, 1, 10**5)
    batch = checks.count("batch", batch, 2, 10**5)
    checks.number("learning_rate", learning_rate, 0, 1)
    checks.budget("runs × updates × batch", runs * updates * batch)

    noise = checks.generator(seed).normal(size=(runs, updates, batch))
    uses_baseline = np.array([False, True])[:, None, None]
    theta = np.array([np.full((2, runs), mu), np.full((2, runs), math.log(sigma))])  # [μ and log σ, 2, runs]
    adam, history = Adam(theta.shape, learning_rate), [theta]
    for z in noise.transpose(1, 0, 2):
        mus, log_sigmas = theta[..., None]
        gradient = batch_gradient(joint, mus, np.exp(log_sigmas), np.array([z, z]), uses_baseline=uses_baseline)
        theta = theta + adam.step(gradient)
        theta[1] = theta[1].clip(-LARGEST_LOG_SIGMA, LARGEST_LOG_SIGMA)
        history.append(theta)

    mus, log_sigmas = np.moveaxis(np.array(history), 0, -1)
    sigmas = np.exp(log_sigmas)
    return Training(mus, sigmas, shortfall=-expected_reward(Joint(joint.target), mus, sigmas))
