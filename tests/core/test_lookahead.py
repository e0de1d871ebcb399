import numpy as np
from pytest import approx

from core import lookahead


def test_both_ends_by_hand():
    result = lookahead.n_step_returns(gamma=1, noise=2, critic_excess=0.5)
    assert result.truth == 10
    assert result.bias[[0, -1]] == approx([4.5, 0])
    assert result.deviation[[0, 3]] == approx([2, 4])


def test_without_noise_every_episode_is_off_by_the_bias():
    result = lookahead.n_step_returns(gamma=0.5, noise=0, critic_excess=-1)
    assert result.estimates[:, 1] == approx(1.5)
    assert result.estimates[0] - result.truth == approx(result.bias)


def test_episodes_have_the_exact_bias_and_spread():
    results = [lookahead.n_step_returns(gamma=0.9, noise=1.5, critic_excess=0.5, seed=seed) for seed in range(200)]
    estimates = np.concatenate([each.estimates for each in results])
    assert estimates.mean(0) - results[0].truth == approx(results[0].bias, abs=0.1)
    assert estimates.std(0) == approx(results[0].deviation, rel=0.03)
