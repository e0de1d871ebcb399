"""PPO on the short corridor, put together from `gae` and `ppo`. Runs lie side by side on the first axis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import corridor, gae, ppo
from .common import checks, estimates
from .common.adam import Adam
from .common.arrays import Flags, Floats, Ints
from .common.checks import InputError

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
        epochs = checks.count("epochs", self.epochs, 1, 1000)
        batches = checks.count("batches", self.batches, 1, 1000)
        checks.budget("epochs × batches", epochs * batches, 100_000)

    @property
    def band(self) -> float:
        """The ε that training uses."""
        return self.epsilon if self.clip else ppo.NO_CLIP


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
    """Collect a batch, estimate its advantages, improve the policy, refit the critic; repeat.

    Schulman and others (2017), "Proximal Policy Optimization Algorithms", algorithm 1.
    Run i takes the same draws under every recipe with this seed and batch size, so comparisons are paired.
    """
    runs = checks.count("runs", runs, 1, 10_000)
    _check_size(recipe, runs)

    logit = np.full(runs, np.log(recipe.start / (1 - recipe.start)))
    adam = Adam(logit.shape, recipe.learning_rate)
    critic: Floats = np.zeros((runs, corridor.GOAL + 1))
    state = np.zeros(runs, np.intp)
    batches = []

    for index in range(recipe.batches):
        p_old = _sigmoid(logit)
        draws = checks.generator(recipe.seed, index).random((runs, recipe.steps))

        states, actions, next_states, terminated = collect(p_old, state, draws)
        values, next_values, deltas, advantages = estimate(critic, states, next_states, terminated, lam=recipe.lam)
        weights = ppo.normalise(advantages) if recipe.normalise else advantages
        logit = improve(logit, actions, weights, adam, epochs=recipe.epochs, epsilon=recipe.band)
        if recipe.baseline:
            critic = refit(critic, states, targets=gae.critic_targets(advantages, values))

        state = next_states[:, -1] % corridor.GOAL  # the next batch carries on from here
        batches.append(
            Batch(states, actions, terminated, values, next_values, deltas, advantages, weights, p_old, _sigmoid(logit))
        )
    return Training(recipe, tuple(batches))


def collect(p: Floats, start: Ints, draws: Floats) -> tuple[Ints, Ints, Ints, Flags]:
    """Walk the corridor, going right with chance p. `p` and `start` are [runs]; the rest is [runs, steps]."""
    actions = (draws < p[:, None]).astype(np.intp)
    states, next_states = corridor.walk(start, actions)
    return states, actions, next_states, next_states == corridor.GOAL


def estimate(
    critic: Floats, states: Ints, next_states: Ints, terminated: Flags, *, lam: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """V(s), V(s′), δ and Â for every step, each [runs, steps]. `critic` is a table of values, [runs, states]."""
    values = np.take_along_axis(critic, states, 1)
    next_values = np.take_along_axis(critic, next_states, 1)

    # The runs go end to end as one rollout, each truncated where its batch ends.
    truncated = np.zeros_like(terminated)
    truncated[:, -1] = True
    rollout = np.full(values.size, corridor.STEP_REWARD), values.ravel(), next_values.ravel()
    deltas = gae.td_errors(*rollout, gamma=1, terminated=terminated.ravel())
    advantages = gae.advantages(*rollout, gamma=1, lam=lam, terminated=terminated.ravel(), truncated=truncated.ravel())
    return values, next_values, deltas.reshape(values.shape), advantages.reshape(values.shape)


def improve(logit: Floats, actions: Ints, weights: Floats, adam: Adam, *, epochs: int, epsilon: float) -> Floats:
    """Climb the batch's mean clipped objective, one step per epoch. `logit` is [runs]; the batch is [runs, steps]."""
    actions, weights = _pool(actions, weights)
    old = _action_probs(actions, _sigmoid(logit))
    for _ in range(epochs):
        p = _sigmoid(logit)
        r = ppo.ratio(_action_probs(actions, p), old)
        score = actions - p[:, None]  # ∇ log π(a) with respect to the logit
        gradient = ppo.clipped_gradient(r, weights, score, epsilon=epsilon).sum(1)
        logit = (logit + adam.step(gradient)).clip(-LARGEST_LOGIT, LARGEST_LOGIT)
    return logit


def refit(critic: Floats, states: Ints, *, targets: Floats) -> Floats:
    """Each visited state's value becomes the mean of its targets Â + V: the least-squares fit for a table.

    `critic` is [runs, states]; `states` and `targets` are [runs, steps].
    """
    visits = states[:, None] == np.arange(critic.shape[1])[:, None]  # [runs, states, steps]
    counts = visits.sum(-1)
    mean_targets = (visits * targets[:, None]).sum(-1) / np.maximum(counts, 1)
    return np.where(counts > 0, mean_targets, critic)


def _check_size(recipe: Recipe, runs: int) -> None:
    steps = runs * recipe.steps * recipe.batches
    checks.budget("runs × steps × batches", steps, 5 * 10**6)
    checks.budget("runs × steps × batches × epochs", steps * recipe.epochs, 10**9)


def _sigmoid(logit: Floats) -> Floats:
    return 1 / (1 + np.exp(-logit))


def _action_probs(actions: Ints, p: Floats) -> Floats:
    """π(a): p for a step right, and 1 − p for a step left. From […, steps] and […], gives […, steps]."""
    return np.where(actions, p[..., None], 1 - p[..., None])


def _ratios(actions: Ints, p_new: Floats, p_old: Floats) -> Floats:
    return ppo.ratio(_action_probs(actions, p_new), _action_probs(actions, p_old))


def _pool(actions: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Samples with one action and one sign of Â share a ratio and a branch of the min, so four stand for them all.

    The objective summed over the four equals its mean over the batch.
    """
    signed = np.maximum(weights, 0), np.minimum(weights, 0)
    pooled = [(part * (actions == action)).mean(-1) for action in (0, 1) for part in signed]
    return np.array([0, 0, 1, 1]), np.stack(pooled, -1)


@dataclass(frozen=True)
class Surrogates:
    """What each batch predicts for J at each candidate p: [batches, candidates]."""

    unclipped: Floats
    clipped: Floats


def surrogates(training: Training, candidates: ArrayLike, *, run: int = 0) -> Surrogates:
    """J(p_old) + steps per episode × (L(p) − L(p_old)). `candidates` is one row for all batches, or a row for each.

    Normalising is undone, so that the surrogate is in units of return and can lie over J.
    """
    batches = training.batches
    run = checks.count("run", run, 0, len(training.p) - 1)
    p = np.atleast_2d(checks.array("candidates", candidates, 0, 1))
    if p.shape[:-1] not in ((1,), (len(batches),)):
        raise InputError("candidates", f"must be one row, or a row for each of {len(batches)} batches, not {p.shape}")
    checks.budget("batches × candidates", len(batches) * p.shape[1], 10**6)

    p = np.broadcast_to(p, (len(batches), p.shape[1]))
    actions, weights = _pool(
        np.array([batch.actions[run] for batch in batches]), np.array([batch.weights[run] for batch in batches])
    )
    if training.recipe.normalise:
        weights = weights * np.array([batch.advantages[run].std() for batch in batches])[:, None]
    p_old = training.p[run, :-1, None]
    start = corridor.expected_return(p_old)
    episode_length = start / corridor.STEP_REWARD

    def predicted(epsilon: float) -> Floats:
        objective = ppo.clipped_objective(_ratios(actions, p, p_old), weights[:, None], epsilon=epsilon).sum(-1)
        return start + episode_length * (objective - weights.sum(-1, keepdims=True))

    return Surrogates(unclipped=predicted(ppo.NO_CLIP), clipped=predicted(training.recipe.epsilon))


def final_objective(training: Training, *, batch: int, run: int = 0) -> tuple[Floats, Floats, Floats]:
    """Each step's ratio, objective and slope after the batch's last epoch."""
    batch = checks.count("batch", batch, 0, len(training.batches) - 1)
    run = checks.count("run", run, 0, len(training.p) - 1)

    chosen = training.batches[batch]
    r = _ratios(chosen.actions, chosen.p_new, chosen.p_old)[run]
    weights, epsilon = chosen.weights[run], training.recipe.band
    return r, ppo.clipped_objective(r, weights, epsilon=epsilon), ppo.clipped_slope(r, weights, epsilon=epsilon)


@dataclass(frozen=True)
class Contest:
    """Two recipes on the same seeds."""

    returns: estimates.Estimate  # [reference and changed, batches + 1], the median J
    collapsed: tuple[int, int]
    gap: estimates.Estimate  # the median of changed − reference, in the final J


def contest(reference: Recipe, changed: Recipe, *, runs: int = 20) -> Contest:
    """Train both recipes on the same draws, and compare them run by run."""
    runs = checks.count("runs", runs, 6, 10_000)  # fewer give no interval for a median
    if changed.batches != reference.batches:
        raise InputError("batches", "must be the same in both recipes")
    for recipe in (reference, changed):
        _check_size(recipe, runs)

    first = train(reference, runs=runs)
    second = first if changed == reference else train(changed, runs=runs)
    return Contest(
        returns=estimates.median(np.array([first.returns, second.returns]), 1),
        collapsed=(first.collapsed, second.collapsed),
        gap=estimates.median(second.returns[:, -1] - first.returns[:, -1]),
    )
