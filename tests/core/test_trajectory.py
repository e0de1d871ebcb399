import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import mdp, trajectory

chance = st.floats(0, 1)


def test_opening_example():
    assert trajectory.probability(0.6, [0.5, 0.25], [0.8, 0.4]) == approx(0.024)
    assert trajectory.log_probability(0.6, [0.5, 0.25], [0.8, 0.4]) == approx(math.log(0.024))


def test_a_trajectory_of_no_steps_is_its_start():
    assert trajectory.probability(0.6, [], []) == 0.6


def test_the_product_underflows_and_the_log_does_not():
    tenths = [0.1] * 162
    assert trajectory.probability(1, tenths, tenths) == 0.0
    assert trajectory.log_probability(1, tenths, tenths) == approx(-746.0376, abs=5e-5)
    result = trajectory.underflow(0.1, 324)
    assert result.float64[322] > 0 == result.float64[323]
    assert result.float32[44] > 0 == result.float32[45]


def test_a_factor_of_zero_is_legal():
    assert trajectory.probability(0.6, [0, 1], [0.5, 0.5]) == 0
    assert trajectory.log_probability(0.6, [0, 1], [0.5, 0.5]) == -math.inf


@given(st.lists(st.tuples(*[st.floats(0.01, 1)] * 3), min_size=1, max_size=8))
def test_the_environment_drops_out_of_a_ratio(steps):
    old, new, transitions = zip(*steps, strict=True)
    ratio = trajectory.probability(0.3, new, transitions) / trajectory.probability(0.3, old, transitions)
    assert ratio == approx(math.prod(new) / math.prod(old))


def test_a_sweep_replaces_one_action():
    swept = trajectory.sweep(0.6, [0.5, 0.25], [0.8, 0.4], step=1, values=[0.25, 1])
    assert swept.product[0] == approx([0.6, 0.3, 0.24, 0.06, 0.024])
    assert swept.product[1, -1] == approx(0.096)
    assert swept.log[0] == approx(np.log([0.6, 0.3, 0.24, 0.06, 0.024]))
    assert swept.policy_part == approx([0.125, 0.5])
    assert swept.environment_part == approx([0.192, 0.192])


def test_a_single_trajectory_splits_into_the_policys_part_and_the_environments():
    running = trajectory.Running(trajectory.factors(0.6, [0.5, 0.25], [0.8, 0.4]))
    assert (running.policy_part, running.environment_part) == approx((0.125, 0.192))
    assert (running.product[-1], running.log[-1]) == approx((0.024, math.log(0.024)))


def test_the_small_world_contains_the_opening_example():
    world = mdp.enumerate_all([0.5, 0.25])
    assert len({tuple(path) for path in mdp.PATHS}) == len(world.probs) == 32
    assert world.factors[mdp.EXAMPLE] == approx([0.6, 0.5, 0.8, 0.25, 0.4])
    assert world.reach[mdp.EXAMPLE] == approx([0.6, 0.3, 0.24, 0.06, 0.024])


@given(chance, chance)
def test_enumeration_sums_to_one_and_matches_backward_induction(in_a, in_b):
    policy, values = np.array([[in_a, 1 - in_a], [in_b, 1 - in_b]]), np.zeros(2)
    for _ in range(2):
        values = (policy * (mdp.TRANSITION @ (mdp.REWARD + values))).sum(1)
    world = mdp.enumerate_all([in_a, in_b])
    assert world.total == approx(1)
    assert world.expected_return == approx(mdp.START @ values)


@pytest.mark.parametrize("policy", [(0.5, 0.25), (0.0, 1.0)])
def test_the_sampled_interval_holds_the_exact_return_19_times_in_20(policy):
    exact = mdp.enumerate_all(policy).expected_return
    held = [mdp.sampled_return(policy, samples=300, seed=seed).side_of(exact) == 0 for seed in range(600)]
    assert np.mean(held) == approx(0.95, abs=0.03)


def test_samples_need_no_weights():
    result = mdp.weighting([0.25, 0.75], [4, 0], samples=200_000)
    assert (result.exact, result.weighted_twice) == (1, 0.25)
    assert (result.sizes[0], result.sizes[-1]) == (10, 200_000)
    assert result.plain_mean.value[-1] == approx(1, abs=0.02)
    assert result.weighted_mean.value[-1] == approx(0.25, abs=0.005)


def test_a_float32_product_can_stick_above_zero():
    # The least float32 is 2⁻¹⁴⁹. Times 0.75 it rounds back to itself; times 0.25 it rounds to 0.
    sticking, vanishing = trajectory.underflow(0.75, 500), trajectory.underflow(0.25, 500)
    assert sticking.float32_is_stuck[-1]
    assert not sticking.float32_is_stuck[sticking.float64 > 2.0**-140].any()
    assert not vanishing.float32_is_stuck.any()


def test_a_log_taken_after_the_product_is_right_until_the_product_underflows():
    result = trajectory.underflow(0.1, 324)
    assert result.log == approx(np.arange(1, 325) * math.log(0.1))
    assert result.logs_of_products[:, 29] == approx(30 * math.log(0.1))
    assert result.logs_of_products[:, 99] == approx([-math.inf, 100 * math.log(0.1)])
