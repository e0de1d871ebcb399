"""Baselines compared: a few runs in full detail, or many runs in summary."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .bandit import MOST_VALUES, Experiment, train
from .baseline import moments, win_variance
from .common import checks, estimates
from .common.arrays import Flags, Floats, Ints
from .common.estimates import Estimate
from .common.progress import Progress, checkpoints

SMALL_EXPERIMENT = 5  # the number of seeds that a course usually shows


def best_arm(experiment: Experiment) -> int:
    """The arm whose probability is plotted; of equals, the last."""
    return int(np.flatnonzero(experiment.reward_means == experiment.reward_means.max())[-1])


def _prefers_worse(experiment: Experiment, probs: Floats) -> Flags:
    return experiment.reward_means[probs.argmax(0)] < experiment.reward_means.max()


def paired_gaps(best: Floats) -> Floats:
    """The last method's P(best arm) minus the first's, run by run. From [methods, runs, …], gives [runs, …].

    Luck that a pair of runs shares cancels in their difference, so few pairs can show a small effect.
    """
    return best[-1] - best[0]


@dataclass(frozen=True)
class Comparison:
    experiment: Experiment
    probs: Floats  # [methods, runs, episodes + 1, arms]
    arms: Ints  # [methods, runs, episodes]
    rewards: Floats  # [methods, runs, episodes]
    baselines: Floats  # [methods, runs, episodes]

    @property
    def signals(self) -> Floats:
        """r − b, which scales each update."""
        return self.rewards - self.baselines

    @property
    def against_signal(self) -> Flags:
        """Where the pulled arm's probability went the other way, which Adam's memory of earlier pulls can cause."""
        change = np.take_along_axis(np.diff(self.probs, axis=2), self.arms[..., None], -1)[..., 0]
        return estimates.sign(change) * estimates.sign(self.signals) < 0

    @property
    def best(self) -> Floats:
        """P(best arm), as [methods, runs, episodes + 1]."""
        return self.probs[..., best_arm(self.experiment)]

    @property
    def gaps(self) -> Floats:
        """As [runs, episodes + 1]."""
        return paired_gaps(self.best)

    @property
    def gap(self) -> Estimate:
        return estimates.mean(self.gaps)

    @property
    def variances(self) -> Floats:
        """The exact variance of each episode's gradient at that episode's policy and b: [methods, runs, episodes]."""
        probs = np.moveaxis(self.probs[:, :, :-1], -1, 0)
        wins = np.reshape(self.experiment.win_probs, (-1, 1, 1, 1))
        return moments(probs, wins + self.experiment.reward_offset - self.baselines, win_variance(wins))[1]


def compare(experiment: Experiment) -> Comparison:
    """Train every method and keep every episode."""
    episodes = checks.count("episodes", experiment.episodes, 1, 100_000)
    checks.budget("runs × episodes", len(experiment.methods) * experiment.runs * episodes)

    start, rest = train(experiment)
    arms, rewards, baselines, probs = zip(*rest, strict=True)

    def by_run(by_episode: tuple[np.ndarray, ...]) -> np.ndarray:
        table = np.moveaxis(np.array(by_episode), -1, 0)
        return table.reshape(len(experiment.methods), experiment.runs, *table.shape[1:])

    return Comparison(experiment, by_run((start, *probs)), by_run(arms), by_run(rewards), by_run(baselines))


@dataclass(frozen=True)
class Study:
    episodes: Ints  # [checkpoints]
    best: Estimate  # [methods, checkpoints], the mean P(best arm)
    final: Floats  # [methods, runs], P(best arm) at the end, worst run first
    misled: Estimate  # [methods], the share of runs that end up preferring a worse arm
    gap: Estimate  # the last method's final P(best arm) minus the first's
    small_wins: Estimate  # the share of 5-seed experiments in which the last method ends higher


def study(experiment: Experiment, progress: Progress | None = None) -> Study:
    """Train on many seeds, keeping about a hundred checkpoints."""
    runs = checks.count("runs", experiment.runs, SMALL_EXPERIMENT, 200_000)

    arm = best_arm(experiment)
    probs, rest = train(experiment)
    kept = {0: probs[arm]}
    for episode, (*_, probs) in checkpoints(rest, experiment.episodes, about=100, progress=progress):
        kept[episode] = probs[arm].copy()
    best = np.array(list(kept.values())).T.reshape(-1, runs, len(kept))

    final = best[..., -1]
    misled_runs = _prefers_worse(experiment, probs).reshape(-1, runs).sum(1)
    gaps = paired_gaps(final)
    small_gaps = gaps[: runs - runs % SMALL_EXPERIMENT].reshape(-1, SMALL_EXPERIMENT).mean(1)
    return Study(
        episodes=np.array(list(kept)),
        best=estimates.mean(best, 1),
        final=np.sort(final),
        misled=estimates.stack([estimates.share(count, runs) for count in misled_runs]),
        gap=estimates.mean(gaps),
        small_wins=estimates.share(int((small_gaps > 0).sum()), len(small_gaps)),
    )


def small_experiments(experiment: Experiment) -> Floats:
    """Each run's final P(best arm), five runs to an experiment: [methods, experiments, 5]."""
    if experiment.runs % SMALL_EXPERIMENT:
        raise checks.InputError("runs", f"must be a multiple of {SMALL_EXPERIMENT}, not {experiment.runs}")

    probs, rest = train(experiment)
    for *_, after in rest:
        probs = after
    return probs[best_arm(experiment)].reshape(len(experiment.methods), -1, SMALL_EXPERIMENT)


@dataclass(frozen=True)
class Shifted:
    episodes: Ints  # [checkpoints]
    best: Floats  # [methods, bonuses, runs, checkpoints], P(best arm)
    misled: Ints  # [methods, bonuses], how many runs end up preferring a worse arm


def with_bonuses(experiment: Experiment, bonuses: ArrayLike) -> Shifted:
    """The same runs, from the same starts and draws, with each bonus added to every reward."""
    added = checks.vector("bonuses", bonuses, -1e6, 1e6)
    methods, arm = len(experiment.methods), best_arm(experiment)
    checks.count("bonuses (their number)", len(added), 1, 100)
    size = len(added) * methods * experiment.runs * len(experiment.win_probs) * max(experiment.episodes, 1)
    checks.budget("bonuses × runs × episodes × arms", size, MOST_VALUES)

    probs, rest = train(experiment, added)
    kept = {0: probs[arm]}
    for episode, (*_, probs) in checkpoints(rest, experiment.episodes, about=10, progress=None):
        kept[episode] = probs[arm].copy()
    best = np.array(list(kept.values())).reshape(len(kept), len(added), methods, -1).transpose(2, 1, 3, 0)
    misled = _prefers_worse(experiment, probs).reshape(len(added), methods, -1).sum(-1).T
    return Shifted(np.array(list(kept)), best, misled)
