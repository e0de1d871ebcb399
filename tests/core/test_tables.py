"""A function that takes a table of cases gives each row what it gives that row alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import gradient, mdp, ppo, proof
from core.common import estimates

chances = st.floats(0.02, 0.98)
tables = st.lists(st.tuples(chances, chances), min_size=1, max_size=4).map(np.array)


def close(numbers):
    return pytest.approx(np.array(numbers), rel=1e-7, abs=1e-9)


@given(tables)
def test_the_derivation(policies):
    together = gradient.derive(policies)
    for name in ("expected_return", "probs", "grad_p", "grad_log_p", "scores", "lines"):
        assert getattr(together, name) == close([getattr(gradient.derive(row), name) for row in policies])
    assert gradient.finite_difference(policies) == close([gradient.finite_difference(row) for row in policies])


@given(tables, st.integers(0, 99))
def test_sampled_returns(policies, seed):
    together = mdp.sampled_return(policies, samples=30, seed=seed)
    alone = [mdp.sampled_return(row, samples=30, seed=seed) for row in policies]
    assert together.value == close([each.value for each in alone])
    assert together.high == close([each.high for each in alone])


@given(tables)
def test_reweighting(pairs):
    old, new = (np.column_stack([first, 1 - first]) for first in pairs.T)
    together = ppo.reweighted(old, new, [3, -1])
    assert together.mean == close(new @ [3, -1])
    assert together.variance == close((new**2 / old) @ [9, 1] - (new @ [3, -1]) ** 2)


@given(tables)
def test_proofs(baselines):
    for together, row in zip(proof.evaluate_each([0.3, 0.7], baselines, logit=1), baselines, strict=True):
        alone = proof.evaluate([0.3, 0.7], row, logit=1)
        assert together.lines == close(alone.lines)
        assert together.lines[0] == close(0.21 * (row[1] - row[0]))


@given(st.integers(0, 99), st.sampled_from([0, 1e6]))
def test_a_growing_mean(seed, offset):
    samples, sizes = np.random.default_rng(seed).normal(offset, size=(50, 2)), [2, 7, 50]
    together = estimates.growing_mean(samples, sizes)
    alone = [estimates.mean(samples[:size]) for size in sizes]
    assert together.value == close([each.value for each in alone])
    assert together.high - together.value == pytest.approx(np.array([e.high - e.value for e in alone]), rel=1e-6)
