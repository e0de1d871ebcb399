"""The bandit experiment: arms that pay 1 or 0, a one-layer policy, Adam, and a choice of baselines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .baseline import least_variance, value
from .common import checks
from .common.adam import Adam
from .common.arrays import Floats, Ints
from .common.checks import InputError
from .common.policy import softmax
from .reinforce import Episode, reinforce

Method = str | float  # "none", "running", "value", "optimal", or a fixed b

NAMED_METHODS = ("none", "running", "value", "optimal")
MOST_VALUES = 10**8  # methods × runs × episodes × arms
BLOCK = 50  # episodes drawn at a time


@dataclass(frozen=True)
class Experiment:
    """Paired methods share each run's start and random draws, so only the baseline differs between them."""

    win_probs: Sequence[float]
    methods: Sequence[Method] = ("none", "running")
    runs: int = 5
    episodes: int = 500
    learning_rate: float = 0.01
    reward_offset: float = 0.0
    averaging_step: float = 0.05
    paired: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        arms = len(checks.vector("win_probs", self.win_probs, 0, 1))
        checks.count("win_probs (its length)", arms, 2, 100)
        checks.count("methods (their number)", len(self.methods), 1, 10)
        for method in self.methods:
            if not isinstance(method, str):
                checks.number("baseline", method, -1e6, 1e6)
            elif method not in NAMED_METHODS:
                raise InputError("baseline", f'must be "none", "running", "value", "optimal" or a number: {method!r}')
        runs = checks.count("runs", self.runs, 1, 200_000)
        episodes = checks.count("episodes", self.episodes, 0, 100_000)
        checks.budget("runs × episodes × arms", len(self.methods) * runs * (episodes + 1) * arms, MOST_VALUES)
        checks.number("learning_rate", self.learning_rate, 0, 1000)
        checks.number("reward_offset", self.reward_offset, -1e6, 1e6)
        checks.number("averaging_step", self.averaging_step, 0, 1)

    @property
    def reward_means(self) -> Floats:
        return np.add(self.win_probs, self.reward_offset, dtype=np.float64)

    def starts(self) -> Floats:
        """Each run's weights and biases, uniform in (−1, 1), as [2, arms, methods × runs]."""
        return 2 * self._uniform(0, (2, len(self.win_probs))) - 1

    def draws(self) -> Iterator[tuple[Floats, Floats]]:
        """Per episode, the draw that picks the arm and the draw that decides the win, each [methods × runs]."""
        for block, first in enumerate(range(0, self.episodes, BLOCK), 1):
            arm_draws, reward_draws = self._uniform(block, (2, BLOCK))[:, : self.episodes - first]
            yield from zip(arm_draws, reward_draws, strict=True)

    def _uniform(self, block: int, shape: tuple[int, int]) -> Floats:
        # Runs are the slowest axis of each block, so more runs or more episodes leave the earlier ones unchanged.
        streams = range(1 if self.paired else len(self.methods))
        drawn = [checks.generator(self.seed, stream, block).random((self.runs, *shape)) for stream in streams]
        side_by_side = drawn * len(self.methods) if self.paired else drawn
        return np.concatenate([each.transpose(1, 2, 0) for each in side_by_side], axis=2).copy()


def running_average(b: Floats, reward: Floats, step: Floats) -> Floats:
    """b ← b + step · (r − b): a mean that forgets old rewards. All are [runs].

    Sutton and Barto, Reinforcement Learning (2nd ed.), section 2.5.
    """
    return b + step * (reward - b)


class Baselines:
    """Each run's b, by its method. "none" and a fixed number are running averages whose step is 0."""

    def __init__(self, experiment: Experiment) -> None:
        self.methods, runs = experiment.methods, experiment.runs
        self.uses = {name: np.repeat([method == name for method in self.methods], runs) for name in NAMED_METHODS}
        self.average = np.repeat([0.0 if isinstance(method, str) else float(method) for method in self.methods], runs)
        self.step = experiment.averaging_step * self.uses["running"]
        self.reward_means = experiment.reward_means[:, None]

    def __call__(self, probs: Floats, reward: Floats) -> Floats:
        b = self.average
        if "value" in self.methods:
            b = np.where(self.uses["value"], value(probs, self.reward_means), b)
        if "optimal" in self.methods:
            b = np.where(self.uses["optimal"], least_variance(probs, self.reward_means), b)
        if "running" in self.methods:  # updated only after b is chosen, so b never depends on the arm just pulled
            self.average = running_average(self.average, reward, self.step)
        return b


def train(experiment: Experiment, bonuses: Floats | None = None) -> tuple[Floats, Iterator[Episode]]:
    """The starting policies, as [arms, methods × runs], and the episodes that follow.

    With `bonuses`, the runs are repeated with each added to every reward: [arms, bonuses, methods × runs].
    """
    if bonuses is not None and {"value", "optimal"} & set(experiment.methods):
        raise InputError("bonuses", 'cannot be combined with "value" or "optimal", which a bonus would not affect')

    weight, bias = experiment.starts()
    logits = weight + bias  # a linear layer on the constant input 1
    win_probs = np.array(experiment.win_probs, dtype=np.float64)
    offset = np.array(float(experiment.reward_offset))
    if bonuses is not None:
        logits, offset = logits[:, None].repeat(len(bonuses), 1), offset + bonuses[:, None]

    def pay(arm: Ints, draw: Floats) -> Floats:
        return (draw < win_probs[arm]) + offset

    # Weight and bias get the same gradient and so the same step: their sum, the logit, moves twice as far.
    adam = Adam(logits.shape, 2 * experiment.learning_rate)
    episodes = reinforce(logits, experiment.draws(), pay=pay, baseline=Baselines(experiment), step=adam.step)
    return softmax(logits), episodes


@dataclass(frozen=True)
class Simulation:
    probs: Floats  # [runs, episodes + 1, arms], the start included


def simulate(
    win_probs: ArrayLike,
    *,
    baseline: Method = "none",
    runs: int = 5,
    episodes: int = 500,
    learning_rate: float = 0.01,
    reward_offset: float = 0.0,
    averaging_step: float = 0.05,
    seed: int = 0,
) -> Simulation:
    """Train with one baseline. Calls with the same seed are paired, and run i does not depend on `runs`."""
    wins = checks.vector("win_probs", win_probs, 0, 1).tolist()
    experiment = Experiment(wins, [baseline], runs, episodes, learning_rate, reward_offset, averaging_step, seed=seed)

    start, rest = train(experiment)
    probs = np.empty((episodes + 1, *start.shape))
    probs[0] = start
    for episode, (_, _, _, after) in enumerate(rest, 1):
        probs[episode] = after
    return Simulation(probs.transpose(2, 0, 1))
