"""An actor and a critic learn the grid world, by any rung of the lessons' ladder.

Sutton and Barto, Reinforcement Learning (2nd ed.), section 13.5. Both are tables. Runs lie side by side, each with its
own copy of the cells: run i's cell s is entry i × CELLS + s.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import gae, gradient, gridworld, ppo
from .common import checks, estimates
from .common.arrays import Flags, Floats, Ints
from .common.checks import InputError
from .common.estimates import Estimate
from .common.policy import sample, scores, softmax
from .common.progress import Progress, checkpoints
from .gridworld import CELLS, World

METHODS = ("return", "to_go", "baseline", "gae", "ppo")
ACTIONS = len(gridworld.DIRECTIONS)
LONGEST_EPISODE = 50  # after which it is truncated
CRITIC_STEP = 0.3
EPOCHS, EPSILON = 4, 0.2  # PPO's
LARGEST_LOGIT = 30.0  # so that no probability rounds to 0


@dataclass(frozen=True)
class Recipe:
    method: str = "gae"
    lam: float = 0.8
    step_size: float = 1.0
    episodes: int = 1  # per update
    updates: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise InputError("method", f"must be one of {', '.join(METHODS)}, not {self.method!r}")
        checks.number("lam", self.lam, 0, 1)
        checks.number("step_size", self.step_size, 0, 1000)
        checks.count("episodes", self.episodes, 1, 100)
        checks.count("updates", self.updates, 1, 10_000)
        checks.generator(self.seed)


@dataclass(frozen=True)
class Batch:
    """The steps of every episode, end to end. All are [steps], but for `played`."""

    played: Flags  # [episodes, steps], which marks these steps in a table with a row for each episode
    states: Ints
    actions: Ints
    rewards: Floats
    next_states: Ints
    terminated: Flags
    truncated: Flags


def collect(policy: Floats, world: World, draws: Floats) -> Batch:
    """Play every episode to its end or to the time limit. `draws` is [runs, episodes, steps, 2]."""
    runs, episodes = draws.shape[:2]
    action_draws, slip_draws = draws.reshape(runs * episodes, -1, 2).T
    turns = gridworld.TURNS[sample(world.turn_probs, slip_draws)]
    own_cells = CELLS * np.arange(runs).repeat(episodes)

    path, chosen = [np.full(runs * episodes, gridworld.START)], []
    for action_draw, turn in zip(action_draws, turns, strict=True):
        chosen.append(sample(policy[:, own_cells + path[-1]], action_draw))
        path.append(gridworld.NEIGHBOUR[path[-1], (chosen[-1] + turn) % ACTIONS])
        if gridworld.PAYOFF[path[-1]].all():
            break

    cells = np.array(path).T
    payoffs = gridworld.PAYOFF[cells]
    played, ends = payoffs[:, :-1] == 0, payoffs[:, 1:] != 0
    out_of_time = ~ends & (np.arange(len(chosen)) == len(chosen) - 1)
    states = cells + own_cells[:, None]
    steps = states[:, :-1], np.array(chosen).T, payoffs[:, 1:] - world.step_cost, states[:, 1:], ends, out_of_time
    return Batch(played, *(each[played] for each in steps))


def estimate(batch: Batch, critic: Floats, recipe: Recipe) -> tuple[Floats, Floats]:
    """Each step's weight for the actor, and its target for the critic."""
    v, v_next = critic[batch.states], critic[batch.next_states]
    if recipe.method in ("gae", "ppo"):
        ends = {"terminated": batch.terminated, "truncated": batch.truncated}
        advantages = gae.advantages(batch.rewards, v, v_next, gamma=1, lam=recipe.lam, **ends)
        return advantages, gae.critic_targets(advantages, v)

    rewards = np.zeros(batch.played.shape)
    rewards[batch.played] = batch.rewards
    whole, to_go = gradient.whole_return(rewards)[batch.played], gradient.reward_to_go(rewards)[batch.played]
    return {"return": whole, "to_go": to_go, "baseline": to_go - v}[recipe.method], to_go


def improve(logits: Floats, batch: Batch, weights: Floats, recipe: Recipe) -> Floats:
    """θ ← θ + α × the episodes' mean of Σₜ ∇ log π · weight. PPO repeats that on its clipped objective."""
    old = softmax(logits)[batch.actions, batch.states]
    for _ in range(EPOCHS if recipe.method == "ppo" else 1):
        policy = softmax(logits)
        pushes = scores(policy[:, batch.states], batch.actions)
        if recipe.method == "ppo":
            r = ppo.ratio(policy[batch.actions, batch.states], old)
            pushes = ppo.clipped_gradient(r, weights, pushes, epsilon=EPSILON)
        else:
            pushes = pushes * weights
        by_cell = np.array([np.bincount(batch.states, each, logits.shape[1]) for each in pushes])
        logits = (logits + recipe.step_size * by_cell / recipe.episodes).clip(-LARGEST_LOGIT, LARGEST_LOGIT)
    return logits


def refit(critic: Floats, batch: Batch, targets: Floats) -> Floats:
    """Each visited state's value moves part of the way towards the mean of its targets."""
    visits = np.bincount(batch.states, minlength=len(critic))
    errors = np.bincount(batch.states, targets - critic[batch.states], len(critic))
    return critic + CRITIC_STEP * errors / np.maximum(visits, 1)


def train(recipe: Recipe, world: World, runs: int) -> Iterator[tuple[Floats, Floats, Batch, Floats]]:
    """After 0, 1, 2, … updates: the policy and the critic, the batch that they then play, and its weights.

    Run i takes the same draws under every method, so comparisons are paired.
    """
    logits: Floats = np.zeros((ACTIONS, runs * CELLS))
    critic: Floats = np.zeros(runs * CELLS)
    for update in range(recipe.updates + 1):
        draws = checks.generator(recipe.seed, update).random((runs, recipe.episodes, LONGEST_EPISODE, 2))
        policy = softmax(logits)
        batch = collect(policy, world, draws)
        weights, targets = estimate(batch, critic, recipe)
        yield policy, critic, batch, weights
        logits = improve(logits, batch, weights, recipe)
        critic = refit(critic, batch, targets)


@dataclass(frozen=True)
class Film:
    """One run. The first three are [updates + 1, cells, …], and the rest are [steps], for all its batches in turn."""

    policies: Floats
    guesses: Floats
    values: Floats  # exact
    updates: Ints  # how many came before each step
    states: Ints
    actions: Ints
    rewards: Floats
    next_states: Ints
    deltas: Floats
    weights: Floats

    @property
    def returns(self) -> Floats:
        """The exact J of each policy."""
        return self.values[:, gridworld.START]


def film(recipe: Recipe, world: World) -> Film:
    checks.budget("episodes × updates", recipe.episodes * recipe.updates, 10**5)

    by_action, critics, batches, weights = zip(*train(recipe, world, runs=1), strict=True)
    policies, guesses = np.array(by_action).swapaxes(1, 2), np.array(critics)
    updates = np.arange(len(batches)).repeat([len(each) for each in weights])
    states, actions, rewards, next_states, terminated = (
        np.concatenate([getattr(batch, name) for batch in batches])
        for name in ("states", "actions", "rewards", "next_states", "terminated")
    )
    v, v_next = guesses[updates, states], guesses[updates, next_states]
    deltas = gae.td_errors(rewards, v, v_next, gamma=1, terminated=terminated)
    steps = updates, states, actions, rewards, next_states, deltas, np.concatenate(weights)
    return Film(policies, guesses, gridworld.values(policies, world), *steps)


@dataclass(frozen=True)
class Race:
    """Medians and shares, because one policy that almost never ends would swamp a mean."""

    returns: Floats  # [2, runs, updates + 1], exact
    median: Estimate  # [2, updates + 1]
    ahead: Ints  # [2, updates + 1], in how many of the pairs each is ahead
    lead: Estimate  # [updates + 1], the second's share of the pairs that are not tied
    lost: Ints  # [2, updates + 1], how many runs are worse off than they began


def race(first: Recipe, second: Recipe, world: World, *, runs: int = 40, progress: Progress | None = None) -> Race:
    runs = checks.count("runs", runs, 6, 10_000)
    if first.updates != second.updates:
        raise InputError("updates", "must be the same in both recipes")
    checks.budget("runs × episodes × updates", runs * max(first.episodes, second.episodes) * first.updates, 10**6)

    both = zip(train(first, world, runs), train(second, world, runs), strict=True)
    by_update = []
    for _, pair in checkpoints(both, first.updates + 1, about=first.updates + 1, progress=progress):
        policies = np.hstack([policy for policy, *_ in pair]).T.reshape(-1, CELLS, ACTIONS)
        by_update.append(gridworld.values(policies, world)[:, gridworld.START])
    returns = np.array(by_update).T.reshape(2, runs, -1)

    ahead = (returns > returns[::-1] + estimates.DUST).sum(1)
    lead = estimates.stack([estimates.share(wins, max(wins + losses, 1)) for losses, wins in ahead.T])
    lost = (returns < returns[..., :1] - estimates.DUST).sum(1)
    return Race(returns, estimates.median(returns, 1), ahead, lead, lost)
