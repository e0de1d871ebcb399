from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import baseline, proof, torch_reference
from core.common import policy

WINS, NOISE = [0.3, 0.7], [0.21, 0.21]


@st.composite
def bandits(draw):
    arms = draw(st.integers(2, 5))
    weights = np.array(draw(st.lists(st.floats(0.02, 1), min_size=arms, max_size=arms)))
    return weights / weights.sum(), np.array(draw(st.lists(st.floats(0, 1), min_size=arms, max_size=arms)))


def variance(p, b):
    return baseline.gradient_moments([1 - p, p], WINS, NOISE, b).variance


@pytest.mark.parametrize(
    ("p", "mean", "variances"),
    [
        (0.5, 0.1, (0.23, 0.105, 0.105, 1.23)),
        (0.9, 0.036, (0.058608, 0.056232, 0.0378, 0.533808)),
        (0.95, 0.019, (0.029678, 0.032262, 0.01995, 0.288078)),
    ],
)
def test_the_worked_table(p, mean, variances):
    best = baseline.optimal_baseline([1 - p, p], WINS)
    assert best == approx(0.7 - 0.4 * p)
    for b, expected in zip((0, 0.3 + 0.4 * p, best, 2), variances, strict=True):
        assert baseline.gradient_moments([1 - p, p], WINS, NOISE, b).mean == approx([-mean, mean])
        assert variance(p, b) == approx(expected, abs=1e-9)


@pytest.mark.parametrize(("p", "sign"), [(11 / 12 - 0.001, -1), (11 / 12, 0), (11 / 12 + 0.001, 1)])
def test_the_value_is_worse_than_nothing_above_eleven_twelfths(p, sign):
    assert np.sign(round(variance(p, 0.3 + 0.4 * p) - variance(p, 0), 12)) == sign


@given(bandits(), st.floats(-3, 3), st.floats(-1, 1))
def test_moments_match_enumeration(bandit, b, extra):
    probs, wins = bandit
    per_action = b + extra * np.arange(len(probs))
    pulls = list(product(range(len(probs)), (0, 1)))
    chances = np.array([probs[arm] * (wins[arm] if won else 1 - wins[arm]) for arm, won in pulls])
    gradients = np.array([(np.eye(len(probs))[arm] - probs) * (won - per_action[arm]) for arm, won in pulls])
    moments = baseline.gradient_moments(probs, wins, wins * (1 - wins), per_action)
    assert moments.mean == approx(chances @ gradients, abs=1e-12)
    assert moments.variance == approx((chances @ (gradients - chances @ gradients) ** 2).sum(), abs=1e-12)


@given(bandits())
def test_the_mean_ignores_b_and_the_variance_is_least_at_the_optimum(bandit):
    best = baseline.optimal_baseline(*bandit)
    pulls = baseline.outcomes(*bandit, [best, best - 0.01, best + 0.01, 7])
    assert pulls.variance.argmin() == 0
    assert pulls.chance.sum() == approx(1)
    for row in range(4):
        assert pulls.chance @ pulls.gradient[row] == approx(pulls.mean[0], abs=1e-12)


def test_a_certain_policy_has_a_finite_optimum_and_no_variance():
    assert baseline.optimal_baseline([0, 1], WINS) == approx(0.7)
    assert variance(1, 5) == 0


def test_the_four_outcomes():
    without, with_half = baseline.outcomes([0.5, 0.5], WINS, [0, 0.5]).signal
    assert without.tolist() == [0, 1, 0, 1]
    assert with_half.tolist() == [-0.5, 0.5, -0.5, 0.5]


def test_the_batch_mean_shrinks_the_gradient_and_leaving_out_restores_it():
    result = baseline.batch_baselines([0.5, 0.5], WINS, largest=4, logit=1, batches=200_000)
    assert result.included == approx([0.05, 0.2 / 3, 0.075])
    assert result.left_out == approx([0.1] * 3)
    assert result.true == approx(0.1)
    assert result.included_sampled.value == approx(result.included, abs=0.002)
    assert result.left_out_sampled.value == approx(result.left_out, abs=0.003)


@given(bandits(), st.floats(-5, 5) | st.floats(-1e9, 1e9))
def test_every_line_of_the_proof_is_zero(bandit, b):
    result = proof.evaluate(bandit[0], b, logit=1)
    assert result.broken_line is None
    assert not result.lines.any()
    assert torch_reference.baseline_term(bandit[0], b) == approx(0, abs=1e-13 * max(abs(b), 10))


@given(bandits(), st.floats(0.02, 1))
def test_an_action_dependent_baseline_breaks_the_line_that_takes_b_out(bandit, extra):
    probs = bandit[0]
    b = 0.5 + extra * (np.arange(len(probs)) == 1)
    result = proof.evaluate(probs, b, logit=1)
    assert result.broken_line == 2
    assert result.lines[0] == approx(torch_reference.baseline_term(probs, b)[1])


def test_the_sample_mean_closes_in_on_zero():
    mean = proof.sampled_term([0.2, 0.8], 2, logit=1, samples=100_000).mean
    assert mean.margin[-1] == approx(1.96 * 2 * 0.4 / 100_000**0.5, rel=0.02)
    assert abs(mean.value[-1]) < 2 * mean.margin[-1]


@given(bandits(), st.integers(1, 99))
def test_moving_one_probability_keeps_a_distribution(bandit, percent):
    probs = policy.with_probability(bandit[0], 0, percent / 100)
    assert probs.sum() == approx(1, abs=1e-12)
    assert probs.min() >= policy.RAREST
    assert probs[0] == approx(min(percent, 101 - len(probs)) / 100)


def test_an_offset_moves_every_reward_as_a_baseline_would():
    shifted = baseline.outcomes([0.1, 0.9], WINS, [4, 6], reward_offset=4)
    assert shifted.reward.tolist() == [4, 5, 4, 5]
    assert shifted.arm.tolist() == [0, 0, 1, 1]
    assert shifted.variance == approx([0.058608, 0.533808])


def test_leaving_one_out_gives_the_others_mean():
    rewards = np.array([1.0, 0, 0, 0])
    assert rewards - baseline.leave_one_out(rewards.sum(), rewards, 4) == approx([1, -1 / 3, -1 / 3, -1 / 3])


@given(st.lists(st.tuples(st.floats(-1, 1), st.sampled_from([0.0, 1.0])), min_size=2, max_size=6))
def test_batch_gradients_match_a_loop_over_the_samples(samples):
    score, reward = np.array(samples).T
    included, left_out = baseline.batch_gradients(score[:, None], reward[:, None])
    for size in range(2, len(samples) + 1):
        s, r = score[:size], reward[:size]
        others = [np.delete(r, index).mean() for index in range(size)]
        assert included[size - 2, 0] == approx(np.mean(s * (r - r.mean())), abs=1e-12)
        assert left_out[size - 2, 0] == approx(np.mean(s * (r - others)), abs=1e-12)


def test_the_proofs_worked_terms():
    # On the second logit, ∇ log π = (−0.8, 0.2) and ∇π = (−0.16, 0.16).
    result = proof.evaluate([0.2, 0.8], [1, 3], logit=1)
    assert result.summands == approx(np.array([[-0.16, 0.48], [-0.16, 0.16], [-0.16, 0.16], [-0.16, 0.16]]))
    assert result.terms == approx([-0.16, 0.48])
    assert result.outside == approx(2.6)
    assert result.lines == approx([0.32, 0.32, 0, 0, 0, 0, 0])


def test_even_a_slight_dependence_on_the_action_breaks_the_proof():
    assert proof.evaluate([0.2, 0.8], [1, 1 + 1e-8], logit=1).broken_line == 2


def test_the_sample_mean_of_an_action_dependent_baseline_misses_zero():
    sampled = proof.sampled_term([0.2, 0.8], [1, 3], logit=1, samples=20_000)
    assert sampled.sizes[-1] == 20_000
    assert sampled.mean.value[-1] == approx(0.32, abs=0.02)


def test_an_action_of_probability_zero_is_never_drawn():
    assert policy.sample(np.array([0, 0.5, 0, 0.5]), np.array([0, 0.49, 0.5, 0.99])).tolist() == [1, 1, 3, 3]


def test_the_other_actions_keep_their_proportions_above_the_rarest():
    assert policy.with_probability([0.11, 0.58, 0.31], 1, 0.18).tolist() == [0.21, 0.18, 0.61]
