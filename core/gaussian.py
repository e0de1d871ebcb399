"""A continuous action: the policy outputs μ and log σ, draws a = μ + σ·z, and is scored by its log density.

Gradients are pairs along the first axis: with respect to μ, and to log σ.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks, estimates
from .common.adam import Adam
from .common.arrays import Floats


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


def _policy(mu: ArrayLike, sigma: ArrayLike) -> tuple[Floats, Floats]:
    return checks.array("mu", mu, -1e6, 1e6), checks.array("sigma", sigma, 1e-12, 1e12)


def density(action: Floats, mu: ArrayLike, sigma: ArrayLike) -> Floats:
    centre, width = _policy(mu, sigma)
    return np.exp(-(((action - centre) / width) ** 2) / 2) / (width * math.sqrt(2 * math.pi))


def score(z: Floats, sigma: Floats | float) -> Floats:
    """∇ log π(a) = (z / σ, z² − 1), where z = (a − μ) / σ."""
    return np.array([z / sigma, z**2 - 1])


def expected_reward(joint: Joint, mu: ArrayLike, sigma: ArrayLike) -> Floats:
    """J = c − (μ − a*)² − σ²."""
    centre, width = _policy(mu, sigma)
    return joint.reward(centre) - width**2


def exact_gradient(joint: Joint, mu: ArrayLike, sigma: ArrayLike) -> Floats:
    """∇J = (−2 (μ − a*), −2 σ²). The offset c is nowhere in it."""
    centre, width = np.broadcast_arrays(*_policy(mu, sigma))
    return np.array([-2 * (centre - joint.target), -2 * width**2])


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
    """The same z at each μ, so that the picture moves smoothly. The baseline is b = J."""
    mu, width = _policy(checks.vector("mus", mus)[:, None], sigma)
    checks.budget("mus × samples", len(mu) * checks.count("samples", samples, 2, 10**7), 10**7)
    z = checks.generator(seed).normal(size=(1, samples))
    actions = mu + width * z
    rewards = joint.reward(actions)
    signals = rewards - baseline * expected_reward(joint, mu, sigma)
    return Samples(actions, rewards, signals, score(z, sigma) * signals)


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
    """Adam on μ and log σ, on shared draws. The baseline is the mean reward of the batch's other samples."""
    shape = checks.count("runs", runs, 1, 10**5), checks.count("updates", updates, 1, 10**5)
    checks.budget("runs × updates × batch", runs * updates * checks.count("batch", batch, 2, 10**5), 10**7)
    start = np.array([checks.number("mu", mu, -1000, 1000), math.log(checks.number("sigma", sigma, 1e-6, 1000))])
    noise = checks.generator(seed).normal(size=(*shape, batch))
    uses_baseline = np.array([0.0, 1.0])[:, None, None]

    history = [np.tile(start[:, None, None], (1, 2, runs))]
    adam = Adam(history[0].shape, checks.number("learning_rate", learning_rate, 0, 1))
    for z in noise.transpose(1, 0, 2):
        centre, log_width = history[-1][..., None]
        width = np.exp(log_width)
        rewards = joint.reward(centre + width * z)
        b = uses_baseline * (rewards.sum(-1, keepdims=True) - rewards) / (batch - 1)
        gradient = (score(np.broadcast_to(z, rewards.shape), width) * (rewards - b)).mean(-1)
        updated = history[-1] + adam.step(gradient)
        updated[1] = updated[1].clip(-20, 20)  # keeps σ and 1/σ finite
        history.append(updated)
    mus, log_sigmas = np.moveaxis(np.array(history), 0, -1)
    sigmas = np.exp(log_sigmas)
    return Training(mus, sigmas, -expected_reward(Joint(joint.target), mus, sigmas))
