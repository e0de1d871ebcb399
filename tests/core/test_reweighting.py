import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import ppo

OLD, F = [0.2, 0.8], [4, -1]
chances = st.floats(0.05, 0.95)


@pytest.mark.parametrize(("first", "mean", "variance", "fresh"), [(0.3, 0.5, 7.5625, 5.25), (0.9, 3.5, 52.5625, 2.25)])
def test_the_worked_values(first, mean, variance, fresh):
    new = [first, 1 - first]
    reused = ppo.reweighted(OLD, new, F)
    assert (reused.mean, reused.variance) == approx((mean, variance))
    assert ppo.reweighted(new, new, F).variance == approx(fresh)
    assert ppo.reweighted(OLD, OLD, F).mean == approx(0)


def test_a_trajectorys_ratio_explodes():
    variances = [ppo.trajectory_ratio_variance(OLD, [0.3, 0.7], steps=steps) for steps in (10, 100)]
    assert variances == [approx(0.8335, abs=5e-5), approx(428.43, abs=5e-3)]
    assert ppo.trajectory_ratio_variance(OLD, [1, 0], steps=10**6) == math.inf


@given(chances, chances, st.integers(0, 5))
def test_a_trajectorys_ratio_by_listing_every_trajectory(old, new, steps):
    old, new = np.array([old, 1 - old]), np.array([new, 1 - new])
    paths = [list(path) for path in product((0, 1), repeat=steps)]
    listed = sum(old[path].prod() * (new[path].prod() / old[path].prod() - 1) ** 2 for path in paths)
    assert ppo.trajectory_ratio_variance(old, new, steps=steps) == approx(listed, abs=1e-9)
    assert ppo.reweighted(old, new, F).mean == approx(new @ F)


def test_an_action_that_the_old_policy_never_took():
    assert ppo.reweighted([0, 0.2, 0.8], [0, 0.3, 0.7], [9, 4, -1]).variance == approx(7.5625)
    with pytest.raises(ValueError, match="old_probs"):
        ppo.reweighted([0, 1], [0.5, 0.5], F)
