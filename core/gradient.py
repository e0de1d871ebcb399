"""The policy gradient theorem, ∇J = E[Σₜ ∇ log π(aₜ|sₜ) · G], on the world of `mdp`.

The policy has one parameter for each state: θ, the logit of the first action.
Sutton, McAllester, Singh and Mansour (2000), "Policy Gradient Methods for Reinforcement Learning with Function
Approximation". The six weights follow Schulman et al. (2016), "High-Dimensional Continuous Control Using Generalized
Advantage Estimation", equation 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import mdp
from .baseline import Moments
from .common import checks, estimates
from .common.arrays import Floats, Ints
from .common.checks import InputError

WEIGHTS = ("return", "to_go", "return_minus_j", "to_go_minus_v", "td_error", "advantage")
RAREST = 1e-9  # the log-derivative trick divides by p(τ), and a certain action has no logit
NUDGE = 1e-4


def probability_of(logit: ArrayLike) -> Floats:
    """π = e^θ / (e^θ + 1): a softmax whose other logit stays at 0."""
    theta = checks.array("logit", logit, -700, 700)

    return 1 / (1 + np.exp(-theta))


def scores(policy: Floats, paths: Ints) -> Floats:
    """∇ log π(aₜ|sₜ), as […, parameters, trajectories, steps], from […, s, a].

    In the parameter's own state it is 1 − π for the first action and −π for the other. Elsewhere it is 0.
    """
    state, action = paths[:, :-1:2], paths[:, 1::2]
    own_state = np.arange(len(mdp.START))[:, None, None] == state
    return own_state * ((action == 0) - policy[..., None, state, 0])


def reward_to_go(rewards: Floats) -> Floats:
    """Gₜ = rₜ + rₜ₊₁ + …, along the last axis."""
    return rewards[..., ::-1].cumsum(-1)[..., ::-1]


def whole_return(rewards: Floats) -> Floats:
    """G, the same at every step along the last axis."""
    return np.broadcast_to(rewards.sum(-1, keepdims=True), rewards.shape)


def weights(name: str, policy: Floats, paths: Ints, reward_offset: float) -> Floats:
    """What multiplies each step's ∇ log π, as [trajectories, steps]."""
    state, action, next_state = paths[:, :-1:2], paths[:, 1::2], paths[:, 2::2]
    rewards = mdp.REWARD[next_state] + reward_offset
    if name == "return":  # the theorem's own, which needs no values
        return whole_return(rewards)

    t = np.arange(state.shape[1])
    v, q = mdp.values(policy, len(t), reward_offset)
    match name:
        case "to_go":
            return reward_to_go(rewards)
        case "return_minus_j":
            return whole_return(rewards) - mdp.START @ v[0]
        case "to_go_minus_v":
            return reward_to_go(rewards) - v[t, state]
        case "td_error":
            return rewards + v[t + 1, next_state] - v[t, state]
        case "advantage":
            return q[t, state, action] - v[t, state]
    raise InputError("weight", f"must be one of {', '.join(WEIGHTS)}, not {name!r}")


def estimate(policy: Floats, paths: Ints, weight: str = "return", reward_offset: float = 0.0) -> Floats:
    """g = Σₜ ∇ log π(aₜ|sₜ) · weightₜ: what one episode says that ∇J is. Gives [parameters, trajectories]."""
    return (scores(policy, paths) * weights(weight, policy, paths, reward_offset)).sum(-1)


def moments(first_action_probs: ArrayLike, *, weight: str, reward_offset: float = 0.0, steps: int = 2) -> Moments:
    """The exact mean and variance of g, over every trajectory. The variance is summed over both parameters."""
    policy = mdp.policy_table(first_action_probs)
    reward_offset = checks.number("reward_offset", reward_offset, -1e6, 1e6)
    paths = mdp.all_paths(steps)

    p = mdp.path_factors(policy, paths).prod(1)
    g = estimate(policy, paths, weight, reward_offset)
    mean = g @ p
    return Moments(mean, float(((g - mean[:, None]) ** 2 @ p).sum()))


def ladder(first_action_probs: ArrayLike, *, reward_offset: float = 0.0, steps: int = 2) -> tuple[Floats, Floats]:
    """The mean, as [weights, parameters], and the variance, as [weights], under each of WEIGHTS."""
    rungs = [moments(first_action_probs, weight=each, reward_offset=reward_offset, steps=steps) for each in WEIGHTS]
    return np.array([each.mean for each in rungs]), np.array([each.variance for each in rungs])


def finite_difference(first_action_probs: ArrayLike) -> Floats:
    """(J(θ + h) − J(θ − h)) / 2h for each parameter. It needs no theorem, but it needs the exact J."""
    first = checks.rows("first_action_probs", first_action_probs, RAREST, 1 - RAREST, length=len(mdp.START))

    def j(theta: Floats) -> Floats:
        return mdp.path_factors(mdp.with_second_action(probability_of(theta))).prod(-1) @ mdp.RETURNS

    theta, nudges = np.log(first / (1 - first))[..., None, :], NUDGE * np.eye(len(mdp.START))
    return (j(theta + nudges) - j(theta - nudges)) / (2 * NUDGE)


@dataclass(frozen=True)
class Derivation:
    """For the first state's θ. A table of policies, one to a row, adds a first axis to each."""

    expected_return: Floats
    probs: Floats  # [trajectories], as are the next two
    grad_p: Floats
    grad_log_p: Floats
    scores: Floats  # [trajectories, steps]
    lines: Floats  # [5], each an expression for ∇J


def derive(first_action_probs: ArrayLike) -> Derivation:
    """Each line of the theorem's proof, worked out by itself."""
    first = checks.rows("first_action_probs", first_action_probs, RAREST, 1 - RAREST, length=len(mdp.START))

    policy, returns = mdp.with_second_action(first), mdp.RETURNS
    p = mdp.path_factors(policy).prod(-1)
    grad_p = _product_rule(policy)
    grad_log_p = grad_p / p
    score = scores(policy, mdp.PATHS)[..., 0, :, :]
    lines = [
        finite_difference(first)[..., 0],  # ∇ Σ p G
        grad_p @ returns,  # = Σ ∇p G
        (p * grad_log_p) @ returns,  # = Σ p ∇ log p G
        (p * score.sum(-1)) @ returns,  # = Σ p Σₜ ∇ log π G
        np.average(estimate(policy, mdp.PATHS)[..., 0, :], -1, weights=p),  # = E[Σₜ ∇ log π G]
    ]
    return Derivation(p @ returns, p, grad_p, grad_log_p, score, np.stack(lines, -1))


def _product_rule(policy: Floats) -> Floats:
    """∇p(τ) with no logs: each factor's derivative in turn, times all the other factors."""
    slope = np.multiply.outer(policy[..., 0, :].prod(-1), [[1, -1], [0, 0]])  # dπ/dθ = ± π (1 − π), in the first state
    factors, slopes = mdp.path_factors(policy), mdp.path_factors(slope)
    places = np.arange(factors.shape[-1])
    return np.sum([np.where(places == action, slopes, factors).prod(-1) for action in places[1::2]], 0)


@dataclass(frozen=True)
class OneEpisode:
    """Every value that one episode's g can take for the first state's θ."""

    values: Floats
    chances: Floats
    deviation: float  # the standard deviation


def one_episode(first_action_probs: ArrayLike) -> OneEpisode:
    policy = mdp.policy_table(first_action_probs)

    p, g = mdp.path_factors(policy).prod(1), estimate(policy, mdp.PATHS)[0]
    values, which = np.unique(g.round(12) + 0.0, return_inverse=True)
    return OneEpisode(values, (which == np.arange(len(values))[:, None]) @ p, float(np.sqrt((g - g @ p) ** 2 @ p)))


def sampled(first_action_probs: ArrayLike, *, sizes: ArrayLike, seed: int = 0) -> estimates.Estimate:
    """The mean of g over the first N episodes played, for each N in `sizes`. Gives [sizes, parameters]."""
    policy = mdp.policy_table(first_action_probs)
    counts = checks.vector("sizes", sizes, 2, 10**6)
    checks.count("sizes (their number)", len(counts), 1, 1000)
    if (counts % 1).any():
        raise InputError("sizes", "must hold whole numbers")

    draws = checks.generator(seed).random((int(counts.max()), 1 + 2 * mdp.STEPS)).T
    return estimates.growing_mean(estimate(policy, mdp.play(policy, draws)).T, counts.astype(int).tolist())
