from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import groups

methods = st.sampled_from(groups.METHODS)


@pytest.mark.parametrize(
    ("method", "right", "wrong"), [("mean", 0.75, -0.25), ("leave_one_out", 1, -1 / 3), ("grpo", 1.5, -0.5)]
)
def test_the_worked_advantages(method, right, wrong):
    assert groups.advantages([1, 0, 0, 0], method=method) == approx([right, wrong, wrong, wrong])


@pytest.mark.parametrize(
    ("p", "grpo", "silent"), [(0.5, 1.73581, 0.00781), (0.1, 2.17735, 0.43047), (0.02, 2.40699, 0.85076)]
)
def test_the_worked_scales(p, grpo, silent):
    scales = [groups.gradient_scale(p, size=8, method=method) for method in ("leave_one_out", "mean", "grpo")]
    assert [*scales, groups.no_signal(p, size=8)] == approx([1, 0.875, grpo, silent], abs=5e-6)


def test_dividing_by_length_spares_a_long_wrong_answer():
    assert groups.mean_gradient([1, 1, 0, 0], [1] * 4) == approx([0.125, 0.125, -0.125, -0.125])
    assert groups.mean_gradient([1, 1, 0, 0], [1, 4, 1, 4]) == approx([0.125, 0.03125, -0.125, -0.03125])


@given(st.floats(0.01, 0.99), st.integers(2, 6), methods)
def test_the_scale_by_listing_every_group(p, size, method):
    listed = sum(
        np.where(r, p, 1 - p).prod() * np.mean((r - p) * groups.advantages(r, method=method))
        for r in map(np.array, product((0, 1), repeat=size))
    )
    assert groups.gradient_scale(p, size=size, method=method) == approx(listed / (p * (1 - p)))


@given(st.floats(-1e6, 1e6), st.integers(2, 50), methods)
def test_equal_rewards_give_exactly_no_signal(reward, size, method):
    assert not groups.advantages([reward] * size, method=method).any()


@pytest.mark.parametrize("p", [0, 1e-9, 0.5, 1])
def test_the_ends_and_the_largest_group_stay_exact(p):
    assert groups.gradient_scale(p, size=groups.LARGEST_GROUP, method="leave_one_out") == approx(1)
    assert groups.gradient_scale(p, size=2, method="grpo") == approx(0.5**0.5)


@pytest.mark.parametrize("method", groups.METHODS)
def test_sampling_agrees(method):
    sampled = groups.sampled_scale(0.1, size=8, method=method, groups=100_000)
    assert abs(sampled.value - groups.gradient_scale(0.1, size=8, method=method)) < 2 * sampled.margin < 0.04
