import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from core import actor_critic, gridworld
from core.actor_critic import METHODS, Recipe
from core.common.policy import softmax
from core.gridworld import World


def episodes_of(batch):
    ends = np.flatnonzero(batch.terminated | batch.truncated) + 1
    return np.split(np.arange(len(batch.states)), ends[:-1])


def by_definition(batch, critic, recipe):
    """Each step's weight and the critic's target, one episode and one sum at a time."""
    weights, targets = [], []
    for steps in episodes_of(batch):
        r, v = batch.rewards[steps], critic[batch.states[steps]]
        deltas = r + np.where(batch.terminated[steps], 0, critic[batch.next_states[steps]]) - v
        for t in range(len(steps)):
            advantage = sum(recipe.lam**k * delta for k, delta in enumerate(deltas[t:]))
            plain = {"return": r.sum(), "to_go": r[t:].sum(), "baseline": r[t:].sum() - v[t]}
            weights.append(plain.get(recipe.method, advantage))
            targets.append(r[t:].sum() if recipe.method in plain else advantage + v[t])
    return torch.tensor(weights), torch.tensor(targets)


@pytest.mark.parametrize("method", METHODS)
def test_one_update_of_the_actor_and_the_critic_agrees_with_autograd(method):
    draws, recipe = np.random.default_rng(0), Recipe(method, lam=0.7, step_size=0.6, episodes=6)
    logits, critic = draws.normal(size=(4, 12)), draws.normal(size=12)
    batch = actor_critic.collect(softmax(logits), World(), draws.random((1, 6, 50, 2)))
    assert batch.truncated.any() and batch.terminated.any()
    weights, targets = by_definition(batch, critic, recipe)
    states, actions = torch.tensor(batch.states), torch.tensor(batch.actions)

    theta, v = torch.tensor(logits, requires_grad=True), torch.tensor(critic, requires_grad=True)
    actor_steps, old = torch.optim.SGD([theta], lr=0.6), theta.log_softmax(0)[actions, states].detach()
    for _ in range(4 if method == "ppo" else 1):
        log_pi = theta.log_softmax(0)[actions, states]
        r = (log_pi - old).exp()
        objective = torch.min(r * weights, r.clamp(0.8, 1.2) * weights) if method == "ppo" else log_pi * weights
        actor_steps.zero_grad()
        (-objective.sum() / 6).backward()
        actor_steps.step()
    ((v[states] - targets) ** 2 / 2 / states.bincount()[states]).sum().backward()

    own_weights, own_targets = actor_critic.estimate(batch, critic, recipe)
    assert actor_critic.improve(logits, batch, own_weights, recipe) == approx(theta.detach().numpy())
    assert actor_critic.refit(critic, batch, own_targets) == approx(critic - 0.3 * v.grad.numpy())


def test_played_episodes_earn_the_exact_value():
    policy = softmax(np.array([2.0, 2, -1, -1])[:, None].repeat(12, 1))
    world, draws = World(0.3, 0.1), np.random.default_rng(0).random((1, 20_000, 50, 2))
    batch = actor_critic.collect(policy, world, draws)
    assert batch.rewards.sum() / 20_000 == approx(gridworld.values(policy.T[None], world)[0, 0], abs=0.03)


@pytest.mark.parametrize(
    ("method", "lam", "median"),
    [("return", 0.8, -0.78), ("to_go", 0.8, 0.19), ("baseline", 0.8, 0.28), ("gae", 0.8, 0.66), ("gae", 0, 0.67)],
)
def test_an_independent_trials_medians(method, lam, median):
    few = actor_critic.race(Recipe(method, lam), Recipe(), World(), runs=300).median[0, -1]
    assert abs(few.value - median) <= 2 * few.margin + 0.005
    many = actor_critic.race(Recipe(method, lam, episodes=8), Recipe(), World(), runs=40).median[0, -1]
    assert 0.64 <= many.value <= 0.68


def test_the_film_is_the_races_first_run_and_its_critic_nears_the_truth():
    film, race = actor_critic.film(Recipe(seed=3), World()), actor_critic.race(Recipe(seed=3), Recipe("ppo"), World())
    assert film.returns == approx(race.returns[0, 0])
    assert film.guesses[-20:, 0].mean() == approx(film.values[-20:, 0].mean(), abs=0.15)
    follows = film.updates[1:] == film.updates[:-1]
    assert (film.states[1:] == np.where(follows, film.next_states[:-1], gridworld.START)).all()


def test_a_method_ties_with_itself():
    race = actor_critic.race(Recipe(updates=5), Recipe(updates=5), World())
    assert not race.ahead.any()


@settings(max_examples=15)
@given(st.sampled_from(METHODS), st.sampled_from([5, 1000]), st.sampled_from([0, 0.2]), st.sampled_from([0, 0.2, 100]))
def test_a_policy_that_stops_arriving_is_a_result(method, step_size, slip, cost):
    recipe, world = Recipe(method, step_size=step_size, updates=15), World(slip, cost)
    race = actor_critic.race(recipe, Recipe(updates=15), world, runs=8)
    assert (race.returns <= gridworld.best_return(world) + 1e-9).all()
    assert not np.isnan([race.median.value, race.median.low, race.median.high]).any()
    assert np.isfinite(actor_critic.film(recipe, world).deltas).all()
