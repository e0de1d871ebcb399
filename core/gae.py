"""From the TD error to generalised advantage estimation. Every array has one entry per step.

The flags describe the transition out of a step. Terminated: nothing follows. Truncated: a time limit
cut the episode, so the next state still has a value, but the next row belongs to another episode.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks
from .common.arrays import Flags, Floats, Ints


def td_errors(
    rewards: ArrayLike, values: ArrayLike, next_values: ArrayLike, *, gamma: float, terminated: ArrayLike | None = None
) -> Floats:
    """δₜ = rₜ + γ V(sₜ₊₁) − V(sₜ), with V(sₜ₊₁) dropped where the episode terminated. All are [steps].

    Sutton and Barto, Reinforcement Learning (2nd ed.), section 6.1.
    """
    r = checks.vector("rewards", rewards)
    v = checks.vector("values", values, length=len(r))
    v_next = checks.vector("next_values", next_values, length=len(r))
    alive = ~checks.flags("terminated", terminated, length=len(r))
    gamma = checks.number("gamma", gamma, 0, 1)

    return r + gamma * v_next * alive - v


def advantages(
    rewards: ArrayLike,
    values: ArrayLike,
    next_values: ArrayLike,
    *,
    gamma: float,
    lam: float,
    terminated: ArrayLike | None = None,
    truncated: ArrayLike | None = None,
) -> Floats:
    """Âₜ = Σₖ (γλ)ᵏ δₜ₊ₖ = δₜ + γλ Âₜ₊₁, up to the end of the episode. All are [steps].

    Schulman, Moritz, Levine, Jordan and Abbeel (2016), "High-Dimensional Continuous Control Using Generalized
    Advantage Estimation", equation 16.
    """
    gamma = checks.number("gamma", gamma, 0, 1)
    lam = checks.number("lam", lam, 0, 1)

    deltas = td_errors(rewards, values, next_values, gamma=gamma, terminated=terminated)
    goes_on = ~episode_ends(terminated, truncated, len(deltas))
    return discounted_sums(deltas, gamma * lam * goes_on)


def delta_weights(gamma: float, lams: ArrayLike, steps: int) -> Floats:
    """(γλ)ᵏ for k = 0 … steps − 1: how much the δ that lies k steps ahead counts in Â. Gives [lams, steps]."""
    gamma = checks.number("gamma", gamma, 0, 1)
    lam = checks.vector("lams", lams, 0, 1)[:, None]
    steps = checks.count("steps", steps, 0, checks.MOST_VALUES)
    checks.budget("lams × steps", len(lam) * steps, 2 * checks.MOST_VALUES)

    return (gamma * lam) ** np.arange(steps)


def critic_targets(advantages: ArrayLike, values: ArrayLike) -> Floats:
    """Âₜ + V(sₜ), which the critic is fitted to, step by step."""
    a = checks.array("advantages", advantages)
    v = checks.array("values", values)
    checks.elementwise(advantages=a, values=v)

    return a + v


def episode_ends(terminated: ArrayLike | None, truncated: ArrayLike | None, length: int) -> Flags:
    """The steps after which the sum stops, whether the end is real or a time limit."""
    really_ended = checks.flags("terminated", terminated, length=length)
    cut_off = checks.flags("truncated", truncated, length=length)

    return really_ended | cut_off


def mismatches(values: ArrayLike, next_values: ArrayLike, ends: Flags) -> Ints:
    """The steps whose V(s′) is not the next step's V(s), though inside an episode the two are one state."""
    v = checks.vector("values", values)
    v_next = checks.vector("next_values", next_values, length=len(v))
    goes_on = ~checks.flags("ends", ends, length=len(v))

    return np.flatnonzero((v_next[:-1] != v[1:]) & goes_on[:-1])


def discounted_sums(terms: Floats, decays: Floats) -> Floats:
    """Backwards from the last step: sumₜ = termₜ + decayₜ · sumₜ₊₁. All are [steps]."""
    sums, carried = [], 0.0
    for term, decay in zip(reversed(terms.tolist()), reversed(decays.tolist()), strict=True):
        carried = term + decay * carried
        sums.append(carried)
    return np.array(sums[::-1])


@dataclass(frozen=True)
class OneStep:
    target: Floats  # r + γ V(s′), the second opinion
    delta: Floats  # how far it lies above the first, V(s)


def one_step(rewards: ArrayLike, value: float, next_value: float, *, gamma: float, terminated: bool = False) -> OneStep:
    """One transition, for each of several rewards."""
    r = checks.vector("rewards", rewards)
    value = checks.number("value", value)
    next_value = checks.number("next_value", next_value)
    ended = checks.flags("terminated", [terminated], length=1)

    values, next_values, flags = (np.full(len(r), each) for each in (value, next_value, ended))
    delta = td_errors(r, values, next_values, gamma=gamma, terminated=flags)
    return OneStep(delta + value, delta)


@dataclass(frozen=True)
class Breakdown:
    deltas: Floats  # [steps]
    weights: Floats  # [lams, steps], 0 outside the sum
    shares: Floats  # [lams, steps], weight × δ
    advantage: Floats  # [lams]
    last_step: int  # where the sum stops
    finished: bool  # whether it stops at a real end, which makes λ = 1 Monte Carlo


def breakdown(
    rewards: ArrayLike,
    values: ArrayLike,
    next_values: ArrayLike,
    *,
    gamma: float,
    lams: ArrayLike,
    step: int = 0,
    terminated: ArrayLike | None = None,
    truncated: ArrayLike | None = None,
) -> Breakdown:
    """One step's advantage taken apart into each δ's share, for several λ."""
    deltas = td_errors(rewards, values, next_values, gamma=gamma, terminated=terminated)
    lam = checks.vector("lams", lams, 0, 1)
    really_ended = checks.flags("terminated", terminated, length=len(deltas))
    step = checks.count("step", step, 0, len(deltas) - 1)
    checks.budget("lams × steps", len(lam) * len(deltas))

    later_ends = episode_ends(terminated, truncated, len(deltas))[step:]
    last = step + int(later_ends.argmax()) if later_ends.any() else len(deltas) - 1

    weights = np.zeros((len(lam), len(deltas)))
    weights[:, step : last + 1] = delta_weights(gamma, lam, last + 1 - step)
    shares = weights * deltas
    return Breakdown(deltas, weights, shares, shares.sum(1), last, finished=bool(really_ended[last]))
