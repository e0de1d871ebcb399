"""Monte Carlo against TD: how many real rewards to wait for before the critic guesses the rest.

The world is a chain of steps that each pay 1 on average, plus noise.
Sutton and Barto, Reinforcement Learning (2nd ed.), section 7.1.
"""

from dataclasses import dataclass

import numpy as np

from .common import checks
from .common.arrays import Floats

STEPS, EPISODES = 10, 40


@dataclass(frozen=True)
class Lookahead:
    """Entry n − 1 waits for n rewards: G⁽ⁿ⁾ = r₀ + γ r₁ + … + γⁿ V(sₙ). At n = STEPS it is the real return."""

    truth: float  # the mean return
    discounted: Floats  # [episodes, steps], γᵏ rₖ
    seen: Floats  # [episodes, n], the sum of the first n of those
    guessed: Floats  # [n], γⁿ V(sₙ)
    bias: Floats  # [n], exact
    deviation: Floats  # [n], the exact standard deviation

    @property
    def estimates(self) -> Floats:
        return self.seen + self.guessed


def n_step_returns(*, gamma: float, noise: float, critic_excess: float, seed: int = 0) -> Lookahead:
    """The critic's values are the true ones times 1 + `critic_excess`."""
    gamma = checks.number("gamma", gamma, 0, 1)
    noise = checks.number("noise", noise, 0, 1e6)
    critic_excess = checks.number("critic_excess", critic_excess, -1e6, 1e6)

    discounts = gamma ** np.arange(STEPS)
    discounted = discounts * (1 + noise * checks.generator(seed).standard_normal((EPISODES, STEPS)))
    truth = discounts.cumsum()[-1]
    still_to_come = truth - discounts.cumsum()
    return Lookahead(
        float(truth),
        discounted,
        seen=discounted.cumsum(1),
        guessed=(1 + critic_excess) * still_to_come,
        bias=critic_excess * still_to_come + 0.0,
        deviation=noise * np.sqrt((discounts**2).cumsum()),
    )
