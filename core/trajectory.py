"""The probability of one trajectory: p(τ) = p(s₀) · Π π(aₜ|sₜ) · p(sₜ₊₁|sₜ,aₜ).

Sutton and Barto, Reinforcement Learning (2nd ed.), section 5.5.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks
from .common.arrays import Flags, Floats


def factors(initial: float, action_probs: ArrayLike, transition_probs: ArrayLike) -> Floats:
    """The factors in the order they happen: start, action, transition, … From [steps], gives [1 + 2 × steps]."""
    start = checks.number("initial", initial, 0, 1)
    actions = checks.vector("action_probs", action_probs, 0, 1)
    transitions = checks.vector("transition_probs", transition_probs, 0, 1, length=len(actions))

    return np.append(start, np.column_stack([actions, transitions]))


def probability(initial: float, action_probs: ArrayLike, transition_probs: ArrayLike) -> float:
    """p(τ) = p(s₀) · Π π(aₜ|sₜ) · p(sₜ₊₁|sₜ,aₜ). Both lists are [steps]."""
    return float(np.prod(factors(initial, action_probs, transition_probs)))


def log_probability(initial: float, action_probs: ArrayLike, transition_probs: ArrayLike) -> float:
    """log p(τ) = Σ log(factor), which stays exact long after the product has underflowed to 0."""
    return float(_log(factors(initial, action_probs, transition_probs)).sum())


def _log(probs: Floats) -> Floats:
    with np.errstate(divide="ignore"):  # a factor of 0 is legal, and its log is −∞
        return np.log(probs)


@dataclass(frozen=True)
class Running:
    """Factors along the last axis, with the product and the sum of logs up to each."""

    factors: Floats

    @property
    def product(self) -> Floats:
        return np.cumprod(self.factors, -1)

    @property
    def log(self) -> Floats:
        return np.cumsum(_log(self.factors), -1)

    @property
    def policy_part(self) -> Floats:
        """The only part that depends on θ."""
        return np.prod(self.factors[..., 1::2], -1)

    @property
    def environment_part(self) -> Floats:
        return np.prod(self.factors[..., ::2], -1)


def sweep(
    initial: float, action_probs: ArrayLike, transition_probs: ArrayLike, *, step: int, values: ArrayLike
) -> Running:
    """One row for each of `values` put in place of the action's probability at `step`."""
    row = factors(initial, action_probs, transition_probs)
    step = checks.count("step", step, 0, len(row) // 2 - 1)
    choices = checks.vector("values", values, 0, 1)
    checks.budget("values × steps", len(choices) * len(row))

    rows = np.tile(row, (len(choices), 1))
    rows[:, 1 + 2 * step] = choices
    return Running(rows)


@dataclass(frozen=True)
class Underflow:
    """Entry n − 1 is for n equal factors."""

    float32: Floats
    float64: Floats
    log: Floats

    @property
    def logs_of_products(self) -> Floats:
        """The log taken too late, after multiplying: [float32 and float64, factors]."""
        return _log(np.array([self.float32, self.float64]))

    @property
    def float32_is_stuck(self) -> Flags:
        """Where the product is so small that multiplying rounds back to it, and it never reaches 0."""
        return (np.diff(self.float32, prepend=np.inf) == 0) & (self.float32 > 0)


def underflow(factor: float, count: int) -> Underflow:
    """The same product in single precision, in double precision, and as a sum of logs."""
    factor = checks.number("factor", factor, 0, 1)
    count = checks.count("count", count, 1, 10**6)

    equal_factors = np.full(count, factor)
    return Underflow(
        float32=np.cumprod(equal_factors, dtype=np.float32).astype(np.float64),
        float64=np.cumprod(equal_factors),
        log=np.cumsum(_log(equal_factors)),
    )
