from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from core import corridor, gae, ppo, training
from core.training import Recipe


def test_worked_returns():
    assert corridor.expected_return([0.5, 0.05, 0.95]) == approx([-12, -82.1053, -44.2105], abs=5e-5)
    assert corridor.state_values(0.5) == approx([-12, -10, -6])
    assert corridor.expected_return([0, 1e-320, 1]).tolist() == [-np.inf] * 3


def test_the_optimum():
    grid = np.linspace(0.5, 0.7, 200_001)
    assert [corridor.BEST_P, grid[corridor.expected_return(grid).argmax()]] == approx([0.585786] * 2, abs=1e-6)
    assert corridor.expected_return(corridor.BEST_P) == approx(-11.656854, abs=5e-7)


@given(st.floats(0.001, 0.999))
def test_the_closed_form_solves_the_bellman_equations(p):
    assert corridor.expected_return(p) == approx(corridor.state_values(p)[0])


def test_a_walk_follows_the_corridor():
    states, following = corridor.walk(np.array([0]), np.array([[0, 1, 1, 1, 0, 1, 1]]))
    assert states.tolist() == [[0, 0, 1, 0, 1, 2, 0]]
    assert following.tolist() == [[0, 1, 0, 1, 2, 3, 1]]


def test_ppo_learns_and_the_clip_matters():
    result = training.contest(Recipe(), Recipe(clip=False), runs=100)
    assert result.returns.value[0, -1] == approx(-11.8, abs=0.15)
    assert result.gap.high < -1


@pytest.mark.parametrize("recipe", [Recipe(), Recipe(clip=False, epochs=5), Recipe(normalise=False, baseline=False)])
def test_updates_match_pytorch_on_the_unpooled_batch(recipe):
    logit = torch.tensor(np.log(recipe.start / (1 - recipe.start)), requires_grad=True)
    adam = torch.optim.Adam([logit], lr=recipe.learning_rate, maximize=True)
    for batch in training.train(recipe, runs=3).batches[:4]:
        rollout = np.full(recipe.steps, -1), batch.values[2], batch.next_values[2]
        assert batch.deltas[2] == approx(-1 + batch.next_values[2] - batch.values[2])
        assert batch.advantages[2] == approx(
            gae.advantages(*rollout, gamma=1, lam=0.95, terminated=batch.terminated[2])
        )
        actions, weights = torch.tensor(batch.actions[2] * 1.0), torch.tensor(batch.advantages[2])
        if recipe.normalise:
            weights = (weights - weights.mean()) / (weights.std(correction=0) + 1e-8)
        old = torch.distributions.Bernoulli(logits=logit).log_prob(actions).detach()
        for _ in range(recipe.epochs):
            r = (torch.distributions.Bernoulli(logits=logit).log_prob(actions) - old).exp()
            adam.zero_grad()
            torch.min(r * weights, r.clamp(1 - recipe.band, 1 + recipe.band) * weights).mean().backward()
            adam.step()
        assert batch.p_new[2] == approx(logit.sigmoid().item(), abs=1e-9)


@pytest.mark.parametrize("lam", [0.5, 0.95, 1])
@pytest.mark.parametrize("p", [0.5, 0.3])
def test_the_critic_of_a_fixed_policy_learns_the_exact_values(p, lam):
    last = training.train(Recipe(start=p, lam=lam, learning_rate=0, epochs=1, steps=2000, batches=30), runs=8).batches[
        -1
    ]
    learned = [last.values[last.states == state].mean() for state in range(3)]
    assert learned == approx(corridor.state_values(p), rel=0.1)
    assert not last.next_values[last.terminated].any()


def test_refitting_takes_each_states_mean_target_and_keeps_the_unvisited():
    critic = np.array([[9.0, 9, 9], [7, 7, 7]])
    refitted = training.refit(critic, np.array([[0, 2, 0], [1, 1, 1]]), targets=np.array([[1.0, 5, 2], [1, 2, 6]]))
    assert refitted.tolist() == [[1.5, 9, 5], [7, 3, 7]]


def test_a_worked_estimate_stops_at_the_goal_and_at_each_runs_last_step():
    critic = np.array([[-6.0, -4, -3, 0], [0, 0, 0, 0]])
    draws = np.array([[0.1, 0.1, 0.9], [0.9, 0.9, 0.1]])
    states, actions, next_states, terminated = training.collect(np.array([0.5, 0.5]), np.array([2, 0]), draws)
    assert actions.tolist() == [[1, 1, 0], [0, 0, 1]]
    _, _, deltas, advantages = training.estimate(critic, states, next_states, terminated, lam=0.5)
    assert deltas.tolist() == [[2, 1, 0], [-1, -1, -1]]
    assert advantages.tolist() == [[2, 1, 0], [-1.75, -1.5, -1]]


def test_without_a_baseline_every_value_is_zero():
    assert not np.any([batch.values for batch in training.train(Recipe(baseline=False, batches=3), runs=2).batches])


def test_each_batch_carries_on_from_the_last_with_fresh_draws():
    first, second = training.train(Recipe(start=0.5, learning_rate=0, steps=20, batches=2), runs=30).batches
    assert not first.states[:, 0].any()
    arrived = corridor.NEXT_STATE[first.states[:, -1], first.actions[:, -1]]
    assert second.states[:, 0].tolist() == np.where(arrived == corridor.GOAL, 0, arrived).tolist()
    assert (first.actions == second.actions).mean() == approx(0.5, abs=0.1)


def test_a_contest_reports_each_recipes_own_runs():
    recipes = Recipe(batches=3), Recipe(batches=3, clip=False, learning_rate=1)
    result = training.contest(*recipes, runs=7)
    ends = np.array([training.train(recipe, runs=7).p[:, -1] for recipe in recipes])
    returns = corridor.expected_return(ends)
    assert result.returns.value[:, -1] == approx(np.median(returns, 1))
    assert result.gap.value == approx(np.median(returns[1] - returns[0]))
    assert result.collapsed == tuple(((ends < 0.01) | (ends > 0.99)).sum(1))
    assert result.collapsed[0] < result.collapsed[1]


def test_a_policy_collapses_on_either_side():
    assert training.has_collapsed(np.array([0.009, 0.011, 0.989, 0.991])).tolist() == [True, False, False, True]


def test_a_runs_path_begins_at_the_start_and_only_its_end_counts_as_collapsed():
    result = training.train(Recipe(start=0.3, batches=3), runs=2)
    assert result.p[:, 0] == approx(0.3)
    assert np.array_equal(result.p[:, :-1].T, [batch.p_old for batch in result.batches])
    *earlier, last = result.batches
    assert replace(result, batches=(*earlier, replace(last, p_new=np.array([0.5, 0.999])))).collapsed == 1


@pytest.mark.parametrize("normalise", [True, False])
def test_each_surrogate_meets_j_at_its_own_batchs_policy(normalise):
    result = training.train(Recipe(normalise=normalise, batches=4), runs=2)
    predicted = training.surrogates(result, result.p[1, :-1, None], run=1)
    assert predicted.unclipped[:, 0] == approx(result.returns[1, :-1])
    assert predicted.clipped[:, 0] == approx(result.returns[1, :-1])


def test_recipes_share_their_draws_only_if_they_share_a_seed():
    recipes = Recipe(batches=1), Recipe(batches=1, clip=False), Recipe(batches=1, seed=1)
    standard, changed, reseeded = (training.train(each, runs=1).batches[0].actions.tolist() for each in recipes)
    assert standard == changed != reseeded


def test_a_run_is_the_same_however_many_there_are():
    assert training.train(Recipe(), runs=1).p[0] == approx(training.train(Recipe(), runs=4).p[0])


def test_with_enough_data_the_surrogate_is_tangent_to_j():
    result = training.train(Recipe(start=0.3, lam=1, steps=10_000, batches=2, learning_rate=0), runs=40)
    slopes = []
    for run in range(40):
        at, beside = training.surrogates(result, [0.3, 0.31], run=run).unclipped[1]
        assert at == approx(corridor.expected_return(0.3))
        slopes.append((beside - at) / 0.01)
    assert np.mean(slopes) == approx(np.diff(corridor.expected_return([0.2999, 0.3001]))[0] / 0.0002, rel=0.1)


def test_the_clipped_surrogate_is_the_batchs_mean_objective_rescaled():
    result = training.train(Recipe(), runs=1)
    batch = result.batches[3]
    _, objective, _ = training.final_objective(result, batch=3)
    start = corridor.expected_return(batch.p_old[0])
    expected = start - start * batch.advantages[0].std() * objective.mean()
    assert training.surrogates(result, batch.p_new).clipped[3, 0] == approx(expected)
    assert batch.weights[0] == approx(ppo.normalise(batch.advantages[0]))


@settings(max_examples=25)
@given(
    st.builds(
        Recipe,
        start=st.sampled_from([1e-6, 0.5, 1 - 1e-6]),
        baseline=st.booleans(),
        lam=st.sampled_from([0, 1]),
        clip=st.booleans(),
        normalise=st.booleans(),
        learning_rate=st.sampled_from([1, 100]),
        steps=st.sampled_from([1, 64]),
        batches=st.just(6),
    )
)
def test_a_collapse_is_a_finite_result(recipe):
    result = training.train(recipe, runs=3)
    assert np.isfinite(result.returns).all()
    assert np.isfinite(training.surrogates(result, [0, 0.5, 1]).clipped).all()
