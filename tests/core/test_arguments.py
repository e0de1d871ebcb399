"""Every public function names the argument at fault, and refuses oversized work before starting it."""

import dataclasses
import math

import numpy as np
import pytest

from core import (
    actor_critic,
    bandit,
    baseline,
    comparison,
    corridor,
    epochs,
    exercises,
    gae,
    gaussian,
    gradient,
    gridworld,
    groups,
    lookahead,
    machines,
    mdp,
    ppo,
    proof,
    textbook,
    torch_reference,
    tradeoff,
    training,
    trajectory,
)
from core.common import checks, estimates, policy

JOINT = gaussian.Joint()
RECIPE = training.Recipe(steps=8, batches=3, epochs=1)
TRAINED = training.train(RECIPE, runs=1)
LEARNER = actor_critic.Recipe(updates=2)
PAIR = np.array([0.4, 0.6])

STEPS = {"rewards": [1, 1], "values": [2, 2], "next_values": [2, 2], "gamma": 0.9, "terminated": [0, 1]}
FACTORS = {"initial": 0.5, "action_probs": [0.5, 0.5], "transition_probs": [0.5, 0.5]}
SAMPLE = {"ratio": [1, 2], "advantage": [1, -1], "epsilon": 0.2}
ARMS = {"probs": [0.5, 0.5], "win_probs": [0.3, 0.7]}
TERM = {"probs": [0.5, 0.5], "baseline": [1, 2]}
NORMALS = {"mu": [0, 1], "sigma": [1, 2]}
CLIMB = {"joint": JOINT, "mu": 0, "sigma": 1}
BANDIT = {"win_probs": [0.3, 0.7], "runs": 2, "episodes": 2, "learning_rate": 0.1, "reward_offset": 0}

# Sound arguments, which the tests spoil one at a time.
SOUND = {
    trajectory.probability: FACTORS,
    trajectory.log_probability: FACTORS,
    trajectory.sweep: FACTORS | {"step": 0, "values": [0.2, 0.3]},
    trajectory.underflow: {"factor": 0.5, "count": 3},
    mdp.enumerate_all: {"first_action_probs": [0.5, 0.5]},
    mdp.sampled_return: {"first_action_probs": [0.5, 0.5], "samples": 10, "seed": 0},
    mdp.weighting: {"probs": [0.5, 0.5], "returns": [4, 0], "samples": 10, "seed": 0},
    gradient.probability_of: {"logit": 0},
    gradient.moments: {"first_action_probs": [0.5, 0.5], "weight": "to_go", "reward_offset": 0, "steps": 2},
    gradient.one_episode: {"first_action_probs": [0.5, 0.5]},
    gradient.sampled: {"first_action_probs": [0.5, 0.5], "sizes": [5, 9], "seed": 0},
    machines.play: {"pulled": [0, 1], "step_size": 0.4, "seed": 0},
    machines.choose: {"pulled": [0, 1], "count": 5, "step_size": 0.4, "seed": 0},
    lookahead.n_step_returns: {"gamma": 0.9, "noise": 1, "critic_excess": 0.5, "seed": 0},
    gridworld.World: {"slip": 0.2, "step_cost": 0.04},
    gridworld.state_values: {"policy": np.full((3, 4, 4), 0.25), "slip": 0.2, "step_cost": 0.04},
    actor_critic.Recipe: {"method": "gae", "lam": 1, "step_size": 1, "episodes": 1, "updates": 1, "seed": 0},
    actor_critic.race: {"first": LEARNER, "second": LEARNER, "world": gridworld.World(), "runs": 6},
    groups.advantages: {"rewards": [1, 0], "method": "grpo"},
    groups.gradient_scale: {"p": 0.5, "size": 4, "method": "grpo"},
    groups.no_signal: {"p": 0.5, "size": 4},
    groups.sampled_scale: {"p": 0.5, "size": 4, "method": "mean", "groups": 9, "seed": 0},
    groups.mean_gradient: {"rewards": [1, 0], "lengths": [1, 2], "b": 0.5},
    exercises.pose: {"kind": "delta", "seed": 0},
    exercises.mark: {"problem": exercises.pose("delta"), "typed": 1},
    proof.terms: {"probs": [0.5, 0.5], "baselines": [0, 1], "logit": 0},
    comparison.with_bonuses: {"experiment": bandit.Experiment((0.3, 0.7), episodes=2), "bonuses": [0, 4]},
    ppo.reweighted: {"old_probs": [0.5, 0.5], "new_probs": [0.3, 0.7], "values": [4, -1]},
    ppo.trajectory_ratio_variance: {"old_probs": [0.5, 0.5], "new_probs": [0.3, 0.7], "steps": 3},
    baseline.gradient_moments: TERM | {"reward_means": [0, 1], "reward_variances": [1, 1]},
    baseline.optimal_baseline: {"probs": [0.5, 0.5], "reward_means": [0, 1]},
    baseline.outcomes: ARMS | {"baselines": [0, 1], "reward_offset": 0},
    baseline.batch_baselines: ARMS | {"largest": 3, "logit": 0, "batches": 4, "seed": 0},
    proof.evaluate: TERM | {"logit": 0},
    proof.sampled_term: TERM | {"logit": 0, "samples": 10, "seed": 0},
    policy.with_probability: {"probs": [0.5, 0.5], "action": 0, "probability": 0.3},
    bandit.simulate: BANDIT | {"baseline": "running", "averaging_step": 0.1, "seed": 0},
    textbook.figure: {"runs": 2, "steps": 2, "centre": 4, "seed": 0},
    gae.td_errors: STEPS,
    gae.advantages: STEPS | {"lam": 0.5, "truncated": [0, 0]},
    gae.breakdown: STEPS | {"lams": [0, 1], "step": 0, "truncated": [0, 0]},
    gae.delta_weights: {"gamma": 0.9, "lams": [0, 1], "steps": 2},
    gae.critic_targets: {"advantages": [1, 2], "values": [3, 4]},
    gae.mismatches: {"values": [1, 2], "next_values": [3, 4], "ends": [0, 1]},
    gae.one_step: {"rewards": [1, 2], "value": 1, "next_value": 1, "gamma": 0.9, "terminated": 0},
    tradeoff.Chain: {"horizon": 3, "gamma": 0.9, "reward_noise": 1, "critic_error": 1},
    tradeoff.exact: {"chain": tradeoff.Chain(), "lams": [0, 1]},
    tradeoff.sampled: {"chain": tradeoff.Chain(), "lams": [0, 1], "critics": 2, "episodes": 2, "seed": 0},
    ppo.ratio: {"new_prob": [0.3, 0.7], "old_prob": [0.5, 0.5]},
    ppo.terms: SAMPLE,
    ppo.clipped_objective: SAMPLE,
    ppo.clipped_slope: SAMPLE,
    ppo.clip_alone_slope: SAMPLE,
    ppo.divergence: {"old_probs": [0.5, 0.5], "new_probs": [0.3, 0.7]},
    epochs.reuse: {"batch": epochs.ONE_SAMPLE, "clip": True, "epsilon": 0.2, "learning_rate": 1, "epochs": 1},
    epochs.drawn_batch: {"seed": 0},
    gaussian.Joint: {"target": 1, "offset": 0},
    gaussian.density: NORMALS | {"action": [0, 1]},
    gaussian.expected_reward: NORMALS | {"joint": JOINT},
    gaussian.exact_gradient: NORMALS | {"joint": JOINT},
    gaussian.draw: {"joint": JOINT, "baseline": True, "mus": [0, 1], "sigma": 1, "samples": 2, "seed": 0},
    gaussian.train: CLIMB | {"runs": 1, "updates": 1, "batch": 2, "learning_rate": 0.1, "seed": 0},
    corridor.expected_return: {"p_right": 0.5},
    corridor.state_values: {"p_right": 0.5},
    training.Recipe: {
        "start": 0.5,
        "lam": 1,
        "epsilon": 0.2,
        "epochs": 1,
        "learning_rate": 1,
        "steps": 1,
        "batches": 1,
    },
    training.train: {"recipe": RECIPE, "runs": 1},
    training.contest: {"reference": RECIPE, "changed": RECIPE, "runs": 6},
    training.surrogates: {"training": TRAINED, "candidates": [0.2, 0.4], "run": 0},
    training.final_objective: {"training": TRAINED, "batch": 0, "run": 0},
    torch_reference.baseline_term: TERM,
    torch_reference.ppo_slopes: {"ratios": [1, 2], "advantage": 1, "epsilon": 0.2},
    torch_reference.gaussian_gradient: {"joint": JOINT, "mu": 0, "sigma": 1, "samples": 2, "b": 0, "seed": 0},
}


def arguments(*kinds):
    return pytest.mark.parametrize(
        ("function", "argument"),
        [(function, name) for function, sound in SOUND.items() for name in sound if type(sound[name]) in kinds],
    )


def spoiled(function, argument, value):
    return function(**SOUND[function] | {argument: value})


def named(argument):
    return pytest.raises(ValueError, match=rf"\b{argument}\b")


@arguments(int, float, str, list)
def test_nonsense_is_refused_by_name(function, argument):
    function(**SOUND[function])
    for nonsense in (math.nan, math.inf, -math.inf, "many", [[1], [2, 3]], [math.nan, 1], 10**400):
        with named(argument):
            spoiled(function, argument, nonsense)


RATES = (
    "initial action_probs transition_probs factor first_action_probs win_probs averaging_step gamma lam lams new_prob"
)


@pytest.mark.parametrize(
    ("function", "argument"),
    [(function, name) for function in SOUND for name in SOUND[function] if name in RATES.split()],
)
def test_a_chance_or_a_rate_runs_from_zero_to_one(function, argument):
    def filled_with(rate):
        return spoiled(function, argument, np.full(np.shape(SOUND[function][argument]), rate))

    for edge, beyond in ((0, -0.01), (1, 1.01)):
        filled_with(edge)
        with named(argument):
            filled_with(beyond)


@pytest.mark.parametrize(
    ("function", "argument", "values"),
    [
        (trajectory.probability, "transition_probs", [[0.5]]),
        (groups.advantages, "rewards", [[], [1]]),
        (groups.gradient_scale, "size", [1, 2049]),
        (groups.gradient_scale, "p", [-0.1, 1.1]),
        (groups.mean_gradient, "lengths", [[0, 1], [1]]),
        (gridworld.state_values, "slip", [-0.1, 1.1]),
        (gridworld.state_values, "step_cost", [-0.1]),
        (gradient.moments, "steps", [0, 9, 2.5]),
        (gradient.sampled, "sizes", [[], [1], [2.5]]),
        (machines.play, "pulled", [[2], [0.5], [0] * 201]),
        (ppo.reweighted, "values", [[1]]),
        (trajectory.sweep, "step", [-1, 2]),
        (trajectory.sweep, "values", [[-0.1], [1.1]]),
        (policy.with_probability, "action", [-1, 2]),
        (policy.with_probability, "probability", [0, 1.1]),
        (proof.sampled_term, "logit", [-1, 2]),
        (training.final_objective, "run", [-1, 1]),
        (baseline.gradient_moments, "probs", [[0.5, 0.6], [-0.5, 1.5], []]),
        (baseline.gradient_moments, "reward_variances", [[1, -1]]),
        (baseline.gradient_moments, "baseline", [[1, 2, 3]]),
        (baseline.batch_baselines, "logit", [-1, 2]),
        (proof.evaluate, "probs", [[0, 1]]),
        (proof.evaluate, "logit", [-1, 2]),
        (bandit.simulate, "win_probs", [[0.5]]),
        (bandit.simulate, "runs", [0, 2.5]),
        (bandit.simulate, "episodes", [-1]),
        (bandit.simulate, "learning_rate", [-0.1]),
        (bandit.simulate, "seed", [-1]),
        (gae.advantages, "values", [[2]]),
        (gae.advantages, "terminated", [[0, 0.5]]),
        (gae.advantages, "truncated", [[0]]),
        (gae.breakdown, "step", [-1, 2]),
        (gae.mismatches, "ends", [[0]]),
        (ppo.ratio, "old_prob", [0, 1.1]),
        (ppo.clipped_objective, "ratio", [-1]),
        (ppo.clipped_objective, "advantage", [[1, 2, 3]]),
        (ppo.clipped_slope, "epsilon", [-0.1]),
        (ppo.divergence, "new_probs", [[0, 1], [0.2, 0.3, 0.5]]),
        (gaussian.draw, "sigma", [0, [1, 2]]),
        (corridor.expected_return, "p_right", [-0.5, 1.5]),
        (training.contest, "runs", [5]),
        (training.final_objective, "batch", [-1, 3]),
        (training.surrogates, "candidates", [[-0.1], [1.1], np.zeros((3, 2, 1))]),
        (training.surrogates, "run", [-1, 1]),
    ],
)
def test_an_impossible_value_is_refused_by_name(function, argument, values):
    for value in values:
        with named(argument):
            spoiled(function, argument, value)


@pytest.mark.parametrize(
    ("argument", "batch"),
    [
        ("logits", epochs.Batch((0, 99), (0,), (1,))),
        ("actions", epochs.Batch((0, 0), (2,), (1,))),
        ("actions", epochs.Batch((0, 0), (), ())),
        ("advantages", epochs.Batch((0, 0), (0, 1), (1,))),
    ],
)
def test_an_impossible_batch_is_refused_by_name(argument, batch):
    with named(argument):
        spoiled(epochs.reuse, "batch", batch)


def test_recipes_of_different_lengths_cannot_compete():
    with named("batches"):
        spoiled(training.contest, "changed", dataclasses.replace(RECIPE, batches=4))


@arguments(list)
def test_a_column_in_place_of_a_list_is_refused_by_name(function, argument):
    with named(argument):
        spoiled(function, argument, np.array(SOUND[function][argument])[:, None])


@pytest.mark.parametrize(
    ("formula", "paired"),
    [
        (baseline.value, "probs reward_means"),
        (baseline.least_variance, "probs reward_means"),
        (baseline.moments, "probs signal_means reward_variances"),
        (baseline.leave_one_out, "total own size"),
        (baseline.batch_gradients, "score reward"),
        (gaussian.score, "z sigma"),
        (lambda **arrays: gaussian.batch_gradient(JOINT, **arrays), "mu sigma z uses_baseline"),
        (lambda **arrays: proof.work_out(**arrays, logit=0), "pi b"),
        (lambda **arrays: ppo.clipped_gradient(**arrays, epsilon=0.2), "ratio advantage score"),
        (estimates.Estimate(PAIR, PAIR, PAIR).side_of, "truth"),
    ],
)
def test_a_bare_formula_makes_no_table_of_a_row_and_a_column(formula, paired):
    for argument in paired.split():
        with named(argument):
            formula(**dict.fromkeys(paired.split(), PAIR) | {argument: PAIR[:, None]})


def test_a_table_too_large_for_memory_is_refused_like_a_small_one():
    with pytest.raises(ValueError, match=r"ratio of shape \(100000,\) .* advantage of shape \(100000, 1\)"):
        ppo.clipped_objective(np.ones(10**5), np.ones((10**5, 1)), epsilon=0.2)


@pytest.mark.parametrize(("large", "small"), [((3,), ()), ((3,), (1,)), ((0,), (1,)), ((2, 3), (3,)), ((2, 3), (2, 1))])
def test_a_smaller_array_may_be_repeated_to_fill_a_larger(large, small):
    for first, second in ((large, small), (small, large)):
        assert np.array_equal(gae.critic_targets(np.ones(first), np.ones(second)), np.full(large, 2))


def outcome(function, argument, value):
    """Every number in the result, or the refusal."""
    try:
        result = spoiled(function, argument, value)
    except ValueError as error:
        return str(error).replace("-0.0", "0.0")
    return dataclasses.asdict(result) if dataclasses.is_dataclass(result) else result


@arguments(int, float, list)
def test_minus_zero_is_zero(function, argument):
    zeros = [[zero, 1] if isinstance(SOUND[function][argument], list) else zero for zero in (-0.0, 0.0)]
    if dataclasses.is_dataclass(function):  # it keeps what it was given, and −0.0 == 0.0
        assert outcome(function, argument, zeros[0]) == outcome(function, argument, zeros[1])
    else:
        np.testing.assert_equal(*(outcome(function, argument, zero) for zero in zeros))


@pytest.mark.parametrize("slope", [ppo.clipped_slope, ppo.clip_alone_slope])
def test_a_flat_slope_is_never_minus_zero(slope):
    assert str(slope(0.5, -4, epsilon=0.2)) == "0.0"


@pytest.mark.parametrize("function", [function for function, sound in SOUND.items() if "seed" in sound])
def test_the_seed_decides_the_draws_and_is_zero_by_default(function):
    def numbers(**seed):
        return repr(function(**{name: value for name, value in SOUND[function].items() if name != "seed"}, **seed))

    assert numbers() == numbers(seed=0)
    assert len({numbers(seed=seed) for seed in range(5)}) > 1


@pytest.mark.parametrize("half", [np.float32(0.5), np.array(0.5)])
def test_a_numpy_scalar_is_a_number(half):
    assert trajectory.probability(half, [], []) == 0.5


def test_probabilities_from_a_float32_softmax_are_rescaled_to_sum_to_one():
    assert checks.distribution("probs", [0.25, 0.7500005]).sum() == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize("spread", ["reward_noise", "critic_error"])
def test_a_chain_with_a_spread_of_minus_zero_can_be_sampled(spread):
    minus, plus = (tradeoff.sampled(tradeoff.Chain(**{spread: zero}), [0.5]).total.value for zero in (-0.0, 0.0))
    assert minus == plus


MANY = np.full(50_000, 1 / 50_000)
LONG_RECIPE = training.Recipe(steps=10_000, batches=3, epochs=1000)


@pytest.mark.parametrize(
    ("function", "oversized"),
    [
        (trajectory.sweep, {"action_probs": MANY, "transition_probs": MANY, "values": MANY}),
        (trajectory.underflow, {"count": 10**12}),
        (mdp.sampled_return, {"samples": 10**12}),
        (mdp.weighting, {"samples": 10**12}),
        (baseline.outcomes, {"probs": MANY, "win_probs": MANY}),
        (baseline.outcomes, {"probs": MANY, "win_probs": MANY, "baselines": []}),
        (baseline.batch_baselines, {"largest": 1000, "batches": 10**6}),
        (baseline.batch_baselines, {"probs": MANY, "win_probs": MANY, "batches": 10**6}),
        (proof.sampled_term, {"probs": MANY, "baseline": 1, "samples": 10**6}),
        (policy.with_probability, {"probs": MANY}),
        (bandit.simulate, {"runs": 100_000, "episodes": 100_000}),
        (textbook.figure, {"runs": 20_000, "steps": 100_000}),
        (gae.delta_weights, {"lams": MANY, "steps": 50_000}),
        (gae.breakdown, dict.fromkeys(("rewards", "values", "next_values", "lams"), MANY) | {"terminated": None}),
        (tradeoff.exact, {"lams": MANY}),
        (tradeoff.sampled, {"chain": tradeoff.Chain(horizon=1000), "critics": 10**6}),
        (tradeoff.sampled, {"lams": MANY[:10_000], "critics": 10**5}),
        (epochs.reuse, {"epochs": 10**9}),
        (epochs.reuse, {"batch": epochs.Batch(MANY, [0] * len(MANY), MANY), "epochs": 0}),
        (epochs.reuse, {"batch": epochs.Batch(MANY, [0], [1]), "epochs": 1000}),
        (epochs.reuse, {"batch": epochs.Batch((0, 0), [0] * len(MANY), MANY), "epochs": 10_000}),
        (gaussian.draw, {"mus": MANY, "samples": 10**6}),
        (gaussian.train, {"runs": 10**5, "updates": 10**5}),
        (training.Recipe, {"epochs": 1000, "batches": 1000}),
        (training.train, {"recipe": training.Recipe(steps=10_000, batches=1000), "runs": 10_000}),
        (training.contest, {"changed": LONG_RECIPE, "runs": 100}),
        (training.surrogates, {"candidates": np.zeros(10**6)}),
    ],
)
def test_oversized_work_is_refused(function, oversized):
    with pytest.raises(ValueError, match=r"above the limit|whole number from"):
        function(**SOUND[function] | oversized)


@pytest.mark.parametrize("function", [comparison.compare, torch_reference.bandit_agreement])
def test_an_experiment_too_long_to_keep_whole_is_refused(function):
    with pytest.raises(ValueError, match=r"episodes .* above the limit"):
        function(bandit.Experiment((0.3, 0.7), runs=100, episodes=100_000))


def test_many_actions_need_no_table_of_every_action_against_every_logit():
    assert proof.evaluate(MANY, 2, logit=1).broken_line is None
    reused = spoiled(epochs.reuse, "batch", epochs.Batch(np.zeros(len(MANY)), [0], [1]))
    assert reused.gradient[0, 0] == pytest.approx(1 - MANY[0])
