"""PPO on the short corridor, put together from `gae` and `ppo`. Runs lie side by side on the first axis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import corridor, gae, ppo
from .common import checks, estimates
from .common.adam import Adam
from .common.arrays import Flags, Floats, Ints

LARGEST_LOGIT = 20.0  # a collapsed policy stops 2e-9 short of 0 or 1, where J and every ratio are still finite
COLLAPSED = 0.01  # this near to 0 or 1, an episode takes hundreds of steps


@dataclass(frozen=True)
class Recipe:
    start: float = 0.1  # P(right) before training
    baseline: bool = True  # a tabular critic; without it V = 0
    lam: float = 0.95
    clip: bool = True
    epsilon: float = 0.2
    epochs: int = 30
    normalise: bool = True
    learning_rate: float = 0.1
    steps: int = 256
    batches: int = 20
    seed: int = 0

    def __post_init__(self) -> None:
        checks.number("start", self.start, 1e-6, 1 - 1e-6)
        checks.number("lam", self.lam, 0, 1)
        checks.number("epsilon", self.epsilon, 0)
        checks.number("learning_rate", self.learning_rate, 0, 100)
        checks.count("steps", self.steps, 1, 10_000)
        updates = checks.count("epochs", self.epochs, 1, 1000) * checks.count("batches", self.batches, 1, 1000)
        checks.budget("epochs × batches", updates, 100_000)

    @property
    def band(self) -> float:
        """No clip is a clip too wide to reach."""
        return self.epsilon if self.clip else checks.LARGEST


@dataclass(frozen=True)
class Batch:
    """One batch of every run: [runs, steps], and [runs] for the policy before and after it."""

    states: Ints
    actions: Ints  # 1 is right
    terminated: Flags
    values: Floats
    next_values: Floats
    deltas: Floats
    advantages: Floats
    weights: Floats  # the advantages as the objective sees them, normalised or not
    p_old: Floats
    p_new: Floats


def ratios(actions: Ints, p_new: Floats, p_old: Floats) -> Floats:
    return np.where(actions, ppo.ratio(p_new, p_old)[..., None], ppo.ratio(1 - p_new, 1 - p_old)[..., None])


def _sigmoid(logit: Floats) -> Floats:
    return 1 / (1 + np.exp(-logit))


@dataclass(frozen=True)
class Training:
    recipe: Recipe
    batches: tuple[Batch, ...]

    @property
    def p(self) -> Floats:
        """P(right), as [runs, batches + 1]."""
        return np.array([self.batches[0].p_old, *(batch.p_new for batch in self.batches)]).T

    @property
    def returns(self) -> Floats:
        """The exact J of each policy, as [runs, batches + 1]."""
        return corridor.expected_return(self.p)

    @property
    def collapsed(self) -> int:
        return int(has_collapsed(self.p[:, -1]).sum())


def has_collapsed(p: Floats) -> Flags:
    return np.minimum(p, 1 - p) < COLLAPSED


def train(recipe: Recipe, *, runs: int = 20) -> Training:
    """Collect a batch, estimate advantages, climb the clipped objective, refit the critic; repeat.

    Run i takes the same draws under every recipe with this seed and batch size, so comparisons are paired.
    """
    work = checks.count("runs", runs, 1, 10_000) * recipe.steps * recipe.batches
    checks.budget("runs × steps × batches", work, 5 * 10**6)
    checks.budget("runs × steps × batches × epochs", work * recipe.epochs, 10**9)
    logit = np.full(runs, np.log(recipe.start / (1 - recipe.start)))
    adam = Adam(logit.shape, recipe.learning_rate)
    critic: Floats = np.zeros((runs, corridor.GOAL + 1))
    state = np.zeros(runs, np.intp)
    batches = []

    for index in range(recipe.batches):
        p_old = _sigmoid(logit)
        draws = checks.generator(recipe.seed, index).random((runs, recipe.steps))
        actions = (draws < p_old[:, None]).astype(np.intp)
        states, next_states = corridor.walk(state, actions)
        state = next_states[:, -1] % corridor.GOAL
        terminated = next_states == corridor.GOAL
        values, next_values = (np.take_along_axis(critic, visited, 1) for visited in (states, next_states))
        deltas, advantages = _advantages(values, next_values, terminated, recipe.lam)
        weights = ppo.normalise(advantages) if recipe.normalise else advantages

        pooled_actions, pooled_weights = _pool(actions, weights)
        for _ in range(recipe.epochs):
            p = _sigmoid(logit)
            r = ratios(pooled_actions, p, p_old)
            score = pooled_actions - p[:, None]  # ∇ log π(a) with respect to the logit
            gradient = (ppo.clipped_slope(r, pooled_weights, epsilon=recipe.band) * r * score).sum(1)
            logit = (logit + adam.step(gradient)).clip(-LARGEST_LOGIT, LARGEST_LOGIT)

        if recipe.baseline:
            critic = _refit(critic, states, targets=gae.critic_targets(advantages, values))
        batches.append(
            Batch(states, actions, terminated, values, next_values, deltas, advantages, weights, p_old, _sigmoid(logit))
        )
    return Training(recipe, tuple(batches))


def _advantages(values: Floats, next_values: Floats, terminated: Flags, lam: float) -> tuple[Floats, Floats]:
    """δ and Â. The runs go end to end as one rollout, each truncated where its batch ends."""
    truncated = np.zeros_like(terminated)
    truncated[:, -1] = True
    rollout = np.full(values.size, corridor.STEP_REWARD), values.ravel(), next_values.ravel()
    deltas = gae.td_errors(*rollout, gamma=1, terminated=terminated.ravel())
    advantages = gae.advantages(*rollout, gamma=1, lam=lam, terminated=terminated.ravel(), truncated=truncated.ravel())
    return deltas.reshape(values.shape), advantages.reshape(values.shape)


def _pool(actions: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Samples with one action and one sign of Â share a ratio and a branch of the min, so four stand for them all.

    The objective summed over the four equals its mean over the batch.
    """
    signed = np.maximum(weights, 0), np.minimum(weights, 0)
    pooled = [(part * (actions == action)).mean(-1) for action in (0, 1) for part in signed]
    return np.array([0, 0, 1, 1]), np.stack(pooled, -1)


def _refit(critic: Floats, states: Ints, *, targets: Floats) -> Floats:
    """Each visited state's value becomes the mean of its targets: the least-squares fit for a table."""
    visits = states[:, None] == np.arange(critic.shape[1])[:, None]
    counts = visits.sum(-1)
    return np.where(counts > 0, (visits * targets[:, None]).sum(-1) / np.maximum(counts, 1), critic)


@dataclass(frozen=True)
class Surrogates:
    """What each batch predicts for J at each candidate p: [batches, candidates]."""

    unclipped: Floats
    clipped: Floats


def surrogates(training: Training, candidates: ArrayLike, *, run: int = 0) -> Surrogates:
    """J(p_old) + steps per episode × (L(p) − L(p_old)). `candidates` is one row for all batches, or a row for each.

    Normalising is undone, so that the surrogate is in units of return and can lie over J.
    """
    checks.count("run", run, 0, len(training.p) - 1)
    p = checks.array("candidates", candidates, 0, 1)
    batches = training.batches
    actions, weights = _pool(*(np.array([getattr(b, name)[run] for b in batches]) for name in ("actions", "weights")))
    if training.recipe.normalise:
        weights = weights * np.array([batch.advantages[run].std() for batch in batches])[:, None]
    p_old = training.p[run, :-1, None]
    start = corridor.expected_return(p_old)
    episode_length = start / corridor.STEP_REWARD

    def predicted(epsilon: float) -> Floats:
        objective = ppo.clipped_objective(ratios(actions, p, p_old), weights[:, None], epsilon=epsilon).sum(-1)
        return start + episode_length * (objective - weights.sum(-1, keepdims=True))

    return Surrogates(predicted(checks.LARGEST), predicted(training.recipe.epsilon))


def final_objective(training: Training, *, batch: int, run: int = 0) -> tuple[Floats, Floats, Floats]:
    """Each step's ratio, objective and slope after the batch's last epoch."""
    chosen = training.batches[checks.count("batch", batch, 0, len(training.batches) - 1)]
    r = ratios(chosen.actions, chosen.p_new, chosen.p_old)[checks.count("run", run, 0, len(training.p) - 1)]
    weights, epsilon = chosen.weights[run], training.recipe.band
    return r, ppo.clipped_objective(r, weights, epsilon=epsilon), ppo.clipped_slope(r, weights, epsilon=epsilon)


@dataclass(frozen=True)
class Contest:
    """Two recipes on the same seeds."""

    returns: estimates.Estimate  # [reference and changed, batches + 1], the median J
    collapsed: tuple[int, int]
    gap: estimates.Estimate  # the median of changed − reference, in the final J


def contest(reference: Recipe, changed: Recipe, *, runs: int = 20) -> Contest:
    if changed.batches != reference.batches:
        raise checks.InputError("batches", "must be the same in both recipes")
    first = train(reference, runs=runs)
    second = first if changed == reference else train(changed, runs=runs)
    return Contest(
        returns=estimates.median(np.array([first.returns, second.returns]), 1),
        collapsed=(first.collapsed, second.collapsed),
        gap=estimates.median(second.returns[:, -1] - first.returns[:, -1]),
    )
