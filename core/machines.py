"""Two slot machines, pulled by hand, and a learner who watches: the smallest REINFORCE there is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks
from .common.arrays import Floats, Ints
from .common.policy import sample, softmax
from .reinforce import reinforce

WIN_PROBS = np.array([0.3, 0.7])
BASELINE = 0.5  # halfway between a loss and a win, so that every pull moves the policy
MOST_PULLS = 200


@dataclass(frozen=True)
class Play:
    rewards: Floats  # [pulls]
    probs: Floats  # [pulls + 1, machines], the start included
    pulls: Ints  # [machines]
    wins: Ints  # [machines]


def _draws(seed: int) -> Floats:
    """For each pull, one draw for the learner's choice and one for the machine's luck."""
    return checks.generator(seed).random((2, MOST_PULLS))


def play(pulled: ArrayLike, *, step_size: float = 0.4, seed: int = 0) -> Play:
    """Learn from these pulls, each 0 for the first machine or 1 for the second."""
    checks.budget("pulled (its length)", len(checks.vector("pulled", pulled)), MOST_PULLS)
    arms = checks.flags("pulled", pulled, length=np.size(pulled)).astype(np.intp)
    step_size = checks.number("step_size", step_size, 0, 2)

    logits = np.zeros((2, 1))
    episodes = list(
        reinforce(
            logits,
            zip(arms[:, None] * 1.0, _draws(seed)[1, :, None], strict=False),  # a draw of 0 or 1 forces that arm
            pay=lambda arm, luck: (luck < WIN_PROBS[arm]) * 1.0,
            baseline=lambda probs, reward: np.full(1, BASELINE),
            step=lambda gradient: step_size * gradient,
        )
    )
    rewards = np.array([reward[0] for _, reward, _, _ in episodes])
    probs = np.array([softmax(logits), *(after for *_, after in episodes)])[..., 0]
    return Play(rewards, probs, np.bincount(arms, minlength=2), np.bincount(arms[rewards == 1], minlength=2))


def choose(pulled: ArrayLike, *, count: int, step_size: float = 0.4, seed: int = 0) -> list[int]:
    """These pulls, then up to `count` more that the policy draws for itself."""
    play(pulled, step_size=step_size, seed=seed)
    count = checks.count("count", count, 0, MOST_PULLS)

    arms = np.asarray(pulled, dtype=int).tolist()
    for draw in _draws(seed)[0, len(arms) :][:count]:
        arms.append(int(sample(play(arms, step_size=step_size, seed=seed).probs[-1], draw)))
    return arms
