"""A world small enough to list: two states, two actions, two steps, 32 trajectories."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks, estimates
from .common.arrays import Floats, Ints
from .common.policy import sample

START = np.array([0.6, 0.4])  # p(s₀)
TRANSITION = np.array([[[0.2, 0.8], [0.9, 0.1]], [[0.4, 0.6], [0.7, 0.3]]])  # p(s′ | s, a), as [s, a, s′]
REWARD = np.array([0.0, 1.0])  # paid on arriving in a state
STEPS = 2
MOST_STEPS = 8  # each one makes four times as many trajectories


def all_paths(steps: int) -> Ints:
    """Every trajectory of this length, as rows of s₀, a₀, s₁, a₁, s₂, …"""
    length = 1 + 2 * checks.count("steps", steps, 1, MOST_STEPS)

    return np.indices((2,) * length).reshape(length, -1).T


PATHS = all_paths(STEPS)
RETURNS = REWARD[PATHS[:, 2::2]].sum(1)
EXAMPLE = PATHS.tolist().index([0, 0, 1, 0, 0])  # the calculator's opening trajectory


def policy_table(first_action_probs: ArrayLike) -> Floats:
    """π(a | s) as [s, a], from the first action's probability in each state."""
    first = checks.vector("first_action_probs", first_action_probs, 0, 1, length=len(START))

    return with_second_action(first)


def with_second_action(first: Floats) -> Floats:
    """From […, s], gives […, s, a]."""
    return np.stack([first, 1 - first], -1)


@dataclass(frozen=True)
class Enumeration:
    factors: Floats  # [trajectories, 5]
    reach: Floats  # [trajectories, 5], the probability of getting that far along each
    probs: Floats  # [trajectories]
    total: float  # Σ p
    expected_return: float  # J = Σ p · G


def path_factors(policy: Floats, paths: Ints = PATHS) -> Floats:
    """p(s₀), π(a₀|s₀), p(s₁|s₀,a₀), … along every trajectory. From […, s, a], gives […, *paths.shape]."""
    state, action, next_state = paths[:, :-1:2], paths[:, 1::2], paths[:, 2::2]
    factors = np.empty(policy.shape[:-2] + paths.shape)
    factors[..., 0] = START[paths[:, 0]]
    factors[..., 1::2] = policy[..., state, action]
    factors[..., 2::2] = TRANSITION[state, action, next_state]
    return factors


def enumerate_all(first_action_probs: ArrayLike) -> Enumeration:
    """J = Σ p(τ) G(τ) over every trajectory, where p(τ) is the product of its factors."""
    policy = policy_table(first_action_probs)

    factors = path_factors(policy)
    reach = np.cumprod(factors, 1)
    probs = reach[:, -1]
    return Enumeration(factors, reach, probs, total=float(probs.sum()), expected_return=float(probs @ RETURNS))


def values(policy: Floats, steps: int, reward_offset: float = 0.0) -> tuple[Floats, Floats]:
    """The mean reward still to come, worked backwards from the end: V as [t, s], and Q as [t, s, a]."""
    steps = checks.count("steps", steps, 1, MOST_STEPS)
    reward_offset = checks.number("reward_offset", reward_offset)

    v, q = np.zeros((steps + 1, len(START))), np.zeros((steps, *policy.shape))
    for t in reversed(range(steps)):
        q[t] = TRANSITION @ (REWARD + reward_offset + v[t + 1])
        v[t] = (policy * q[t]).sum(1)
    return v, q


def play(policy: Floats, draws: Floats) -> Ints:
    """Sampled trajectories, as rows like those of PATHS. `draws` is uniform, as [1 + 2 × steps, episodes]."""
    arrival = TRANSITION.reshape(-1, len(START)).T  # p(s′ | s, a), with a column for each s and a
    path = [sample(START, draws[0])]
    for action_draw, state_draw in zip(draws[1::2], draws[2::2], strict=True):
        state = path[-1]
        action = sample(policy.T.take(state, 1), action_draw)
        path += [action, sample(arrival.take(2 * state + action, 1), state_draw)]
    return np.array(path).T


def sampled_return(first_action_probs: ArrayLike, *, samples: int, seed: int = 0) -> estimates.Estimate:
    """Play the episodes and take the plain mean of G: likely trajectories already turn up more often.

    A table of policies, one to a row, all take the same draws.
    """
    first = checks.rows("first_action_probs", first_action_probs, 0, 1, length=len(START))
    samples = checks.count("samples", samples, 2, 10**6)
    checks.budget("policies × samples", first.size // len(START) * samples)

    draws = checks.generator(seed).random((1 + 2 * STEPS, samples))
    policies = with_second_action(np.atleast_2d(first))
    returns = np.array([REWARD.take(play(policy, draws).T[2::2]).sum(0) for policy in policies])
    return estimates.mean(returns.reshape(*first.shape[:-1], samples), -1)


@dataclass(frozen=True)
class Weighting:
    exact: float  # Σ p · G
    weighted_twice: float  # Σ p² · G, where the mean of p · G over samples settles
    sizes: list[int]
    plain_mean: estimates.Estimate
    weighted_mean: estimates.Estimate


def weighting(probs: ArrayLike, returns: ArrayLike, *, samples: int, seed: int = 0) -> Weighting:
    """The mean of sampled returns, with and without weighting them by p a second time."""
    p = checks.distribution("probs", probs)
    g = checks.vector("returns", returns, length=len(p))
    samples = checks.count("samples", samples, 10, 10**6)

    drawn = checks.generator(seed).choice(len(p), samples, p=p)
    sizes = estimates.growing_sizes(samples)
    return Weighting(
        exact=float(p @ g),
        weighted_twice=float(p**2 @ g),
        sizes=sizes,
        plain_mean=estimates.growing_mean(g[drawn], sizes),
        weighted_mean=estimates.growing_mean(p[drawn] * g[drawn], sizes),
    )
