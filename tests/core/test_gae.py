import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import gae, tradeoff

rate, amount = st.floats(0, 1), st.floats(-10, 10)
rollouts = st.lists(st.tuples(amount, amount, amount, st.booleans(), st.booleans()), min_size=1, max_size=12)


def test_the_opening_example():
    assert gae.td_errors([2], [6], [5], gamma=0.9) == approx([0.5])
    assert gae.one_step([2], 6, 5, gamma=0.9).target == approx([6.5])
    assert gae.one_step([2], 6, 5, gamma=0.9, terminated=True).delta == approx([-4])


@pytest.mark.parametrize(
    ("next_values", "terminated", "truncated", "expected"),
    [
        ((2, 5, 2), (0, 0, 1), (0, 1, 0), (2.375, 3.5, -1)),
        ((2, 2, 2), (0, 1, 0), None, (0.35, -1, 0.8)),
        ((2, 2, 2), (0, 0, 1), None, (0.9575, 0.35, -1)),
    ],
)
def test_episode_ends(next_values, terminated, truncated, expected):
    flags = {"terminated": terminated, "truncated": truncated}
    assert gae.advantages([1, 1, 1], [2, 2, 2], next_values, gamma=0.9, lam=0.5, **flags) == approx(expected)


@pytest.mark.parametrize(("flag", "expected"), [("terminated", 1.9), ("truncated", 5.95)])
def test_lambda_one_is_monte_carlo_only_if_the_episode_ends(flag, expected):
    advantages = gae.advantages([1, 1], [3, 7], [7, 5], gamma=0.9, lam=1, **{flag: [0, 1]})
    assert gae.critic_targets(advantages, [3, 7])[0] == approx(expected)


@given(rollouts, rate)
def test_lambda_zero_is_the_td_error(rows, gamma):
    *steps, terminated, truncated = zip(*rows, strict=True)
    advantages = gae.advantages(*steps, gamma=gamma, lam=0, terminated=terminated, truncated=truncated)
    assert advantages == approx(gae.td_errors(*steps, gamma=gamma, terminated=terminated))


@given(st.lists(st.tuples(amount, amount), min_size=1, max_size=12), rate)
def test_lambda_one_on_a_finished_episode_is_the_return_minus_the_value(rows, gamma):
    rewards, values = zip(*rows, strict=True)
    last = np.arange(len(rows)) == len(rows) - 1
    returns = [sum(gamma**k * reward for k, reward in enumerate(rewards[t:])) for t in range(len(rows))]
    advantages = gae.advantages(rewards, values, [*values[1:], 99], gamma=gamma, lam=1, terminated=last)
    assert advantages == approx(np.subtract(returns, values), abs=1e-9)


@given(rollouts, rate, rate)
def test_the_weighted_sum_equals_the_backward_loop(rows, gamma, lam):
    *steps, terminated, truncated = zip(*rows, strict=True)
    shared = {"gamma": gamma, "terminated": terminated, "truncated": truncated}
    summed = [gae.breakdown(*steps, lams=[lam], step=t, **shared).shares.sum() for t in range(len(rows))]
    assert gae.advantages(*steps, lam=lam, **shared) == approx(summed, abs=1e-9)


def test_the_worked_bias_and_variance():
    errors = tradeoff.exact(tradeoff.Chain(), [0, 0.5, 0.95, 1])
    assert errors.bias_squared == approx([8.8209, 2.92092, 0.17243, 0], abs=5e-6)
    assert errors.variance == approx([1, 1.32455, 7.91643, 16.63458], abs=5e-6)


@pytest.mark.parametrize(("change", "best"), [({}, 72), ({"critic_error": 0}, 0), ({"reward_noise": 0}, 100)])
def test_the_best_lambda(change, best):
    assert tradeoff.exact(tradeoff.Chain(**change), np.linspace(0, 1, 101)).best == best


@pytest.mark.parametrize("chain", [tradeoff.Chain(), tradeoff.Chain(3, 0.8, 2, 1), tradeoff.Chain(horizon=1)])
def test_sampled_errors_agree_with_the_exact_ones(chain):
    exact, sampled = tradeoff.exact(chain, [0, 0.6, 1]), tradeoff.sampled(chain, [0, 0.6, 1], critics=20_000)
    for name in ("bias_squared", "variance", "total"):
        estimate = getattr(sampled, name)
        assert (abs(estimate.value - getattr(exact, name)) < 2 * estimate.margin).all()
        assert (estimate.margin < 0.03 * exact.total).all()


def test_the_weights_fall_by_gamma_lambda_at_each_step():
    assert gae.delta_weights(0.5, [0, 0.5, 1], 3).tolist() == [[1, 0, 0], [1, 0.25, 0.0625], [1, 0.5, 0.25]]


@pytest.mark.parametrize(
    ("step", "weights", "last_step", "finished"),
    [(0, [1, 0.45, 0, 0, 0], 1, False), (2, [0, 0, 1, 0, 0], 2, True), (3, [0, 0, 0, 1, 0.45], 4, False)],
)
def test_a_breakdown_says_where_and_why_the_sum_stops(step, weights, last_step, finished):
    flags = {"terminated": [0, 0, 1, 0, 0], "truncated": [0, 1, 0, 0, 0]}
    parts = gae.breakdown([1] * 5, [2] * 5, [2, 5, 2, 2, 2], gamma=0.9, lams=[0.5], step=step, **flags)
    assert parts.deltas == approx([0.8, 3.5, -1, 0.8, 0.8])
    assert parts.weights[0] == approx(weights)
    assert parts.advantage == approx([np.dot(weights, [0.8, 3.5, -1, 0.8, 0.8])])
    assert (parts.last_step, parts.finished) == (last_step, finished)


def test_a_breakdown_is_of_the_first_step_unless_told_otherwise():
    assert gae.breakdown([1, 1], [3, 7], [7, 5], gamma=0.9, lams=[0, 1]).advantage == approx([4.3, 2.95])


def test_either_flag_ends_an_episode():
    assert gae.episode_ends([0, 1, 0, 1], [0, 0, 1, 1], 4).tolist() == [False, True, True, True]
    assert gae.episode_ends(None, None, 2).tolist() == [False, False]


def test_a_next_value_must_be_the_next_steps_value_except_across_an_end():
    assert gae.mismatches([1, 2, 3, 4, 5], [2, 9, 9, 5, 9], np.arange(5) == 2).tolist() == [1]
    assert gae.mismatches([1], [9], np.array([False])).tolist() == []
