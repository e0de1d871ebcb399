"""The gradient bandit of Sutton and Barto, Reinforcement Learning (2nd ed.), figure 2.5."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .common import checks, estimates
from .common.arrays import Floats, Ints
from .common.progress import Progress, checkpoints
from .reinforce import reinforce

ARMS = 10
VARIANTS = ((0.1, True), (0.4, True), (0.1, False), (0.4, False))  # step size, and whether a baseline is used


class MeanSoFar:
    """The mean of all rewards so far, the current one included. `used` is [runs]: 1 for this baseline, 0 for none."""

    def __init__(self, used: Floats) -> None:
        self.used, self.total, self.count = used, np.zeros_like(used), 0

    def __call__(self, probs: Floats, reward: Floats) -> Floats:
        self.total += reward
        self.count += 1
        return self.used * self.total / self.count


@dataclass(frozen=True)
class Figure:
    steps: Ints  # [checkpoints]
    best: estimates.Estimate  # [variants, checkpoints], the mean P(best arm)


def figure(
    *, runs: int = 2000, steps: int = 1000, centre: float = 4.0, seed: int = 0, progress: Progress | None = None
) -> Figure:
    """Each run draws its arms' means from N(centre, 1); a reward is N(mean, 1). The variants share their draws."""
    runs = checks.count("runs", runs, 2, 20_000)
    steps = checks.count("steps", steps, 1, 10**5)
    checks.budget("runs × steps", runs * steps)
    checks.number("centre", centre, -1000, 1000)

    random = checks.generator(seed)
    means = np.tile(random.normal(centre, 1, (ARMS, runs)), len(VARIANTS))
    step_size, used = np.repeat(np.array(VARIANTS, dtype=np.float64).T, runs, axis=1)
    column, best_arm = np.arange(means.shape[1]), means.argmax(0)

    def draws() -> Iterator[tuple[Floats, Floats]]:
        for _ in range(steps):
            yield np.tile(random.random(runs), len(VARIANTS)), np.tile(random.normal(size=runs), len(VARIANTS))

    episodes = reinforce(
        np.zeros_like(means),
        draws(),
        pay=lambda arm, noise: means[arm, column] + noise,
        baseline=MeanSoFar(used),
        step=lambda gradient: step_size * gradient,
    )
    kept = {0: np.full(len(column), 1 / ARMS)}
    for step, (*_, probs) in checkpoints(episodes, steps, about=50, progress=progress):
        kept[step] = probs[best_arm, column]
    best = np.array(list(kept.values())).T.reshape(len(VARIANTS), runs, -1)
    return Figure(np.array(list(kept)), estimates.mean(best, 1))
