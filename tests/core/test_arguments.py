"""Every public function names the argument at fault, and refuses oversized work before starting it."""

import math

import pytest

from core import bandit, baseline, corridor, epochs, gae, gaussian, mdp, ppo, textbook, tradeoff, training, trajectory

STEPS = {"rewards": [1, 1], "values": [2, 2], "next_values": [2, 2], "gamma": 0.9, "terminated": [0, 1]}
FACTORS = {"initial": 0.5, "action_probs": [0.5], "transition_probs": [0.5]}
SAMPLE = {"ratio": [1, 2], "advantage": [1, -1], "epsilon": 0.2}
SOUND = {
    trajectory.probability: FACTORS,
    trajectory.log_probability: FACTORS,
    baseline.gradient_moments: {"probs": [0.5, 0.5], "reward_means": [0, 1], "reward_variances": [1, 1], "baseline": 0},
    baseline.optimal_baseline: {"probs": [0.5, 0.5], "reward_means": [0, 1]},
    bandit.simulate: {
        "win_probs": [0.3, 0.7],
        "baseline": "none",
        "runs": 2,
        "episodes": 2,
        "learning_rate": 0.1,
        "reward_offset": 0,
        "seed": 0,
    },
    gae.td_errors: STEPS,
    gae.advantages: STEPS | {"lam": 0.5, "truncated": [0, 0]},
    ppo.clipped_objective: SAMPLE,
    ppo.clipped_slope: SAMPLE,
    corridor.expected_return: {"p_right": 0.5},
}


@pytest.mark.parametrize(
    "nonsense", [math.nan, math.inf, "many", [[1], [2, 3]], [math.nan, 1], pytest.param(10**400, id="huge")]
)
@pytest.mark.parametrize(("function", "argument"), [(each, name) for each, sound in SOUND.items() for name in sound])
def test_nonsense_is_refused_by_name(function, argument, nonsense):
    function(**SOUND[function])
    with pytest.raises(ValueError, match=argument):
        function(**SOUND[function] | {argument: nonsense})


@pytest.mark.parametrize(
    ("function", "argument", "value"),
    [
        (trajectory.probability, "initial", 1.1),
        (trajectory.probability, "action_probs", [-0.1]),
        (trajectory.probability, "transition_probs", [0.5, 0.5]),
        (baseline.gradient_moments, "probs", [0.5, 0.6]),
        (baseline.gradient_moments, "probs", []),
        (baseline.gradient_moments, "reward_variances", [1, -1]),
        (baseline.gradient_moments, "baseline", [1, 2, 3]),
        (bandit.simulate, "win_probs", [0.5]),
        (bandit.simulate, "runs", 0),
        (bandit.simulate, "runs", 2.5),
        (bandit.simulate, "episodes", -1),
        (bandit.simulate, "learning_rate", -0.1),
        (bandit.simulate, "seed", -1),
        (gae.advantages, "gamma", 1.01),
        (gae.advantages, "lam", -0.01),
        (gae.advantages, "values", [2]),
        (gae.advantages, "terminated", [0, 0.5]),
        (gae.advantages, "truncated", [0]),
        (ppo.clipped_objective, "ratio", -1),
        (ppo.clipped_objective, "advantage", [1, 2, 3]),
        (ppo.clipped_slope, "epsilon", -0.1),
        (corridor.expected_return, "p_right", 1.5),
    ],
)
def test_an_impossible_value_is_refused_by_name(function, argument, value):
    with pytest.raises(ValueError, match=argument):
        function(**SOUND[function] | {argument: value})


@pytest.mark.parametrize(
    "oversized",
    [
        lambda: bandit.simulate([0.3, 0.7], runs=100_000, episodes=100_000),
        lambda: textbook.figure(runs=20_000, steps=100_000),
        lambda: training.train(training.Recipe(steps=10_000, batches=1000), runs=10_000),
        lambda: gaussian.train(gaussian.Joint(), mu=0, sigma=1, runs=10**5, updates=10**5),
        lambda: tradeoff.sampled(tradeoff.Chain(horizon=1000), [0.5], critics=10**6),
        lambda: mdp.sampled_return([0.5, 0.5], samples=10**12),
        lambda: epochs.reuse(epochs.ONE_SAMPLE, epsilon=0.2, clip=True, learning_rate=1, epochs=10**9),
    ],
)
def test_oversized_work_is_refused(oversized):
    with pytest.raises(ValueError, match=r"above the limit|whole number from"):
        oversized()
