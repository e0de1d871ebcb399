"""What λ trades: the error of Â₀ + V(s₀) as an estimate of Q, over repeated episodes on a chain.

Rewards carry noise of standard deviation σ. The critic is off by eₖ at state k, independently from state
to state, and is exact at the terminal state. Its error at s₀ is only a baseline and biases nothing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import gae
from .common import checks, estimates
from .common.arrays import Floats

MOST_LAMS = 10_001


@dataclass(frozen=True)
class Chain:
    horizon: int = 20
    gamma: float = 0.99
    reward_noise: float = 1.0
    critic_error: float = 3.0

    def __post_init__(self) -> None:
        checks.count("horizon", self.horizon, 1, 1000)
        checks.number("gamma", self.gamma, 0, 1)
        checks.number("reward_noise", self.reward_noise, 0, 1e6)
        checks.number("critic_error", self.critic_error, 0, 1e6)


@dataclass(frozen=True)
class Errors:
    bias_squared: Floats  # [lams], averaged over critics
    variance: Floats  # [lams]

    @property
    def total(self) -> Floats:
        return self.bias_squared + self.variance

    @property
    def best(self) -> int:
        """The index of the λ with the least total error."""
        return int(self.total.argmin())


def exact(chain: Chain, lams: ArrayLike) -> Errors:
    """bias = Σ γ (1 − λ) (γλ)ᵏ⁻¹ eₖ for k = 1 … T − 1, and variance = σ² Σ (γλ)²ᵏ for k = 0 … T − 1."""
    lam = checks.vector("lams", lams, 0, 1)
    checks.budget("lams (their number)", len(lam), MOST_LAMS)

    weights = gae.delta_weights(chain.gamma, lam, chain.horizon)
    # eₖ enters δₖ₋₁ as γ eₖ and δₖ as −eₖ, so all but 1 − λ of it cancels.
    error_weights = chain.gamma * (1 - lam[:, None]) * weights[:, :-1]
    return Errors(
        bias_squared=chain.critic_error**2 * (error_weights**2).sum(1),
        variance=chain.reward_noise**2 * (weights**2).sum(1),
    )


@dataclass(frozen=True)
class SampledErrors:
    bias_squared: estimates.Estimate
    variance: estimates.Estimate
    total: estimates.Estimate


def sampled(chain: Chain, lams: ArrayLike, *, critics: int = 400, episodes: int = 4, seed: int = 0) -> SampledErrors:
    """Draw critics, play a few episodes with each, and measure. The true rewards and values are all 0."""
    lam = checks.vector("lams", lams, 0, 1)
    critics = checks.count("critics", critics, 2, 10**6)
    episodes = checks.count("episodes", episodes, 2, 10**6)
    checks.budget("lams (their number)", len(lam), MOST_LAMS)
    checks.budget("critics × episodes × horizon", critics * episodes * chain.horizon)
    checks.budget("critics × episodes × lams", critics * episodes * len(lam))

    random = checks.generator(seed)
    critic = chain.critic_error * random.normal(size=(critics, 1, chain.horizon + 1)).repeat(episodes, 1)
    critic[..., -1] = 0
    rewards = chain.reward_noise * random.normal(size=(critics, episodes, chain.horizon))

    deltas = gae.td_errors(rewards.ravel(), critic[..., :-1].ravel(), critic[..., 1:].ravel(), gamma=chain.gamma)
    weights = gae.delta_weights(chain.gamma, lam, chain.horizon)
    advantage = np.einsum("cet,lt->cel", deltas.reshape(rewards.shape), weights)  # [critics, episodes, lams]
    error = advantage + critic[..., :1]

    variance = error.var(1, ddof=1)
    bias_squared = error.mean(1) ** 2 - variance / episodes  # the square of a noisy mean overshoots by this much
    return SampledErrors(*(estimates.mean(part) for part in (bias_squared, variance, bias_squared + variance)))
