import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import gradient, mdp

POLICY, SLOPE = [0.5, 0.25], [0.198625, 0.0444375]
# Two steps, 4 added to every reward, six steps.
VARIANCES = {
    "return": (0.477714, 34.817464, 9.836144),
    "to_go": (0.313745, 21.937620, 4.299985),
    "return_minus_j": (0.204202, 0.204202, 2.086708),
    "to_go_minus_v": (0.133086, 0.133086, 0.957840),
    "td_error": (0.081843, 0.081843, 0.229262),
    "advantage": (0.017611, 0.017611, 0.049509),
}
policies = st.lists(st.floats(0.01, 0.99), min_size=2, max_size=2)


def by_autograd(first, steps=2, offset=0.0):
    """J by backward induction, with no trajectory listed."""
    theta = torch.logit(torch.tensor(first, dtype=torch.float64)).requires_grad_()
    pi, v = torch.stack([theta.sigmoid(), 1 - theta.sigmoid()], 1), torch.zeros(2, dtype=torch.float64)
    for _ in range(steps):
        v = (pi * (torch.tensor(mdp.TRANSITION) @ (torch.tensor(mdp.REWARD) + offset + v))).sum(1)
    j = torch.tensor(mdp.START) @ v
    j.backward()
    return j.item(), theta.grad.numpy()


def test_the_worked_gradient_by_enumeration_finite_differences_and_autograd():
    j, slope = by_autograd(POLICY)
    assert j == approx(0.8385) == gradient.derive(POLICY).expected_return
    assert slope == approx(SLOPE)
    assert gradient.moments(POLICY, weight="return").mean == approx(SLOPE)
    assert gradient.finite_difference(POLICY) == approx(SLOPE)


@pytest.mark.parametrize("weight", VARIANCES)
def test_the_ladders_variances(weight):
    cases = {}, {"reward_offset": 4}, {"steps": 6}
    assert [gradient.moments(POLICY, weight=weight, **case).variance for case in cases] == approx(
        VARIANCES[weight], abs=5e-7
    )


@given(policies, st.integers(1, 4), st.floats(-5, 5))
def test_every_weight_has_the_true_gradient_as_its_mean(first, steps, offset):
    means, variances = gradient.ladder(first, reward_offset=offset, steps=steps)
    assert means == approx(np.tile(by_autograd(first, steps, offset)[1], (6, 1)), abs=1e-9)
    assert variances[2:] == approx(gradient.ladder(first, steps=steps)[1][2:], abs=1e-9)


@given(policies)
def test_every_line_of_the_derivation_is_the_true_slope(first):
    assert gradient.derive(first).lines == approx([by_autograd(first)[1][0]] * 5, abs=1e-8)


def test_the_example_trajectorys_term_by_hand():
    proof, at = gradient.derive(POLICY), mdp.EXAMPLE
    assert proof.grad_p[at] == approx(0.6 * (0.5 * 0.5) * 0.8 * 0.25 * 0.4)
    assert [proof.grad_log_p[at], *proof.scores[at]] == approx([0.5, 0.5, 0])


def test_a_certain_policy_has_no_gradient():
    certain = gradient.moments([1, 0], weight="return")
    assert (*certain.mean, certain.variance) == (0, 0, 0)


def test_a_logit_of_log_three_is_three_chances_in_four():
    assert gradient.probability_of([0, math.log(3)]) == approx([0.5, 0.75])


def test_samples_have_the_exact_mean_and_spread():
    size, single = 200_000, gradient.one_episode(POLICY)
    sampled = gradient.sampled(POLICY, sizes=[size])
    assert (abs(sampled.value[0] - SLOPE) < 2 * sampled.margin[0]).all()
    deviations = sampled.margin[0] * math.sqrt(size) / 1.96
    assert deviations[0] == approx(single.deviation, rel=0.01)
    assert (deviations**2).sum() == approx(VARIANCES["return"][0], rel=0.02)
    assert (single.chances.sum(), single.chances @ single.values) == approx((1, SLOPE[0]))


def test_more_episodes_leave_the_earlier_ones_unchanged():
    assert gradient.sampled(POLICY, sizes=[20, 500]).value[0] == approx(gradient.sampled(POLICY, sizes=[20]).value[0])
