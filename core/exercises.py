"""Problems to work by hand, and their marking. A slip is the answer that a common mistake gives."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from . import actor_critic, baseline, gae, gradient, groups, mdp, ppo, trajectory
from .common import checks
from .common.checks import InputError
from .common.policy import scores_on

Pick = Callable[..., float]  # one of its arguments, at random
TENTHS = (0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9)
CLOSE = 0.05  # as a share of the answer; slips lie more than twice as far from it, and from each other


@dataclass(frozen=True)
class Problem:
    answer: float
    numbers: dict[str, float]  # those that are given, and those met while working it out
    slips: dict[str, float]


def _probability(pick: Pick) -> Problem:
    start, pi0, env0, pi1, env1 = pick(0.2, 0.4, 0.5), pick(*TENTHS), pick(0.5, 0.8), pick(*TENTHS), pick(0.5, 0.9)
    answer = trajectory.probability(start, [pi0, pi1], [env0, env1])
    return Problem(
        answer,
        {"start": start, "pi0": pi0, "env0": env0, "pi1": pi1, "env1": env1},
        {
            "added": start + pi0 + env0 + pi1 + env1,
            "no_start": answer / start,
            "policy_only": pi0 * pi1,
            "no_last": answer / env1,
        },
    )


def _gradient(pick: Pick) -> Problem:
    """The episode B L B R B, for room B's θ. Both arrivals pay the same."""
    pi, paid = pick(*TENTHS), pick(1, 2, 3, 4)
    policy, path = mdp.policy_table([0.5, pi]), np.array([[1, 0, 1, 1, 1]])
    left, right = gradient.scores(policy, path)[1, 0]
    whole = 2 * paid
    return Problem(
        gradient.estimate(policy, path, reward_offset=paid - 1)[1, 0],
        {"pi": pi, "whole": whole, "left": left, "right": right},
        {"no_return": left + right, "first_only": left * whole, "sign": (left - right) * whole},
    )


def _baseline(pick: Pick) -> Problem:
    """The second action of an episode, weighted by its reward to go minus V."""
    before, reward, after, v, score = pick(1, 2, 3), pick(1, 2, 4), pick(1, 3, 5), pick(2, 3, 5, 7), pick(*TENTHS)
    to_go = reward + after
    return Problem(
        score * (to_go - v),
        {"before": before, "reward": reward, "after": after, "v": v, "score": score, "to_go": to_go},
        {
            "whole_return": score * (before + to_go - v),
            "no_baseline": score * to_go,
            "one_reward": score * (reward - v),
            "no_score": to_go - v,
        },
    )


def _bandit(pick: Pick) -> Problem:
    """A pull of the first arm, and the gradient that it gives the second arm's logit."""
    pi, reward, b = pick(*TENTHS), pick(0, 1), pick(*TENTHS)
    probs = np.array([1 - pi, pi])
    score = scores_on(1, probs, np.array(0))
    return Problem(
        baseline.outcomes(probs, [0.5, 0.5], [b]).gradient[0, int(reward), 1],
        {"pi": pi, "reward": reward, "b": b, "score": float(score)},
        {"other_arm": (1 - pi) * (reward - b), "no_baseline": -pi * reward, "sign": pi * (reward - b)},
    )


def _delta(pick: Pick) -> Problem:
    r, v, next_v, gamma = pick(1, 3, 4), pick(3, 4, 7, 8), pick(2, 4, 6, 8), pick(0.5, 0.8, 0.9)
    step = gae.one_step([r], v, next_v, gamma=gamma)
    return Problem(
        step.delta[0],
        {"r": r, "v": v, "next_v": next_v, "gamma": gamma, "target": step.target[0]},
        {
            "no_discount": r + next_v - v,
            "target_only": step.target[0],
            "sign": -step.delta[0],
            "swapped": r + gamma * v - next_v,
        },
    )


def _advantage(pick: Pick) -> Problem:
    deltas, gamma, lam = np.array([pick(-2, -1, 1, 2, 3, 4) for _ in range(3)]), pick(0.8, 0.9), pick(0.5, 0.75)

    def summed(decay: float) -> float:
        return gae.discounted_sums(deltas, np.full(3, decay))[0]

    _, once, twice = gae.delta_weights(gamma, [lam], 3)[0]
    return Problem(
        summed(once),
        {f"delta{k}": each for k, each in enumerate(deltas)}
        | {"gamma": gamma, "lam": lam, "once": once, "twice": twice},
        {
            "no_lambda": summed(gamma),
            "no_gamma": summed(lam),
            "no_powers": deltas[0] + once * deltas[1:].sum(),
            "first_weighted": once * summed(once),
        },
    )


def _objective(pick: Pick) -> Problem:
    old, epsilon, advantage = pick(0.2, 0.4, 0.5), pick(0.1, 0.2), pick(-5, -3, -2, 2, 3, 5)
    new = round(old * pick(0.5, 0.6, 1.5, 1.6), 10)
    r = ppo.ratio(new, old)
    unclipped, clipped = map(float, ppo.terms(r, advantage, epsilon=epsilon))
    given = {"old": old, "new": new, "epsilon": epsilon, "advantage": advantage}
    worked = {"r": float(r), "held": float(ppo.clipped_ratio(r, epsilon)), "unclipped": unclipped, "clipped": clipped}
    answer = float(ppo.clipped_objective(r, advantage, epsilon=epsilon))
    return Problem(
        answer,
        given | worked,
        {
            "larger": max(unclipped, clipped),
            "upside_down": float(ppo.clipped_objective(ppo.ratio(old, new), advantage, epsilon=epsilon)),
            "loss": -answer,
        },
    )


def _critic(pick: Pick) -> Problem:
    v, advantage = pick(*TENTHS), pick(-0.9, -0.6, -0.5, -0.3, 0.4, 0.5, 0.7)
    target, change = float(gae.critic_targets(advantage, v)), actor_critic.CRITIC_STEP * advantage
    numbers = {"v": v, "advantage": advantage, "target": target}
    return Problem(v + change, numbers, {"whole_way": target, "change_only": change, "sign": v - change})


def _group(pick: Pick) -> Problem:
    """Sizes are those for which N − 1 divides into a short decimal."""
    size = int(pick(5, 6, 9, 11))
    right = int(pick(*range(2, size)))
    rewards = np.arange(size) < right
    own, *_, wrong = groups.advantages(rewards, method="leave_one_out")
    numbers = {"size": size, "right": right, "others": size - 1, "others_right": right - 1, "b": 1 - own}
    included = groups.advantages(rewards, method="mean")[0]
    return Problem(own, numbers, {"included": included, "baseline_only": 1 - own, "wrong_answer": wrong})


KINDS = {
    each.__name__.removeprefix("_"): each
    for each in (_probability, _gradient, _baseline, _bandit, _delta, _advantage, _objective, _critic, _group)
}


def pose(kind: str, *, seed: int = 0) -> Problem:
    """Numbers are drawn again until the answer is not 0 and every slip can be told from it and from the others."""
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError("kind", f"must be one of {', '.join(KINDS)}, not {kind!r}")
    draws = checks.generator(seed)

    while True:
        problem = KINDS[kind](lambda *options: options[draws.integers(len(options))])
        pairs = combinations((problem.answer, *problem.slips.values()), 2)
        if abs(problem.answer) > 1e-3 and not any(math.isclose(*pair, rel_tol=2 * CLOSE) for pair in pairs):
            return problem


def _is_a_rounding(typed: float, exact: float) -> bool:
    """Whether `typed` is `exact` to two significant digits or more. A half may go either way."""
    leading = math.floor(math.log10(abs(exact))) if exact else -99
    return any(
        math.isclose(round(typed, places), typed) and abs(typed - exact) <= 0.500001 * 10.0**-places
        for places in range(1 - leading, 10 - leading)
    )


def mark(problem: Problem, typed: float) -> str:
    """Gives "right", the name of a slip, "close" or "wrong"."""
    typed = checks.number("typed", typed)

    for name, value in {"right": problem.answer, **problem.slips}.items():
        if _is_a_rounding(typed, value):
            return name
    return "close" if math.isclose(typed, problem.answer, rel_tol=CLOSE) else "wrong"
