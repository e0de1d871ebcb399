import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from core import baseline, comparison, textbook, torch_reference
from core.bandit import Experiment, simulate

METHODS = ("none", "running", 0.5, "value", "optimal")


@pytest.mark.parametrize(
    ("wins", "offset", "expected", "tolerance"),
    [
        ((0.3, 0.7), 0, (0.948, 0.966, 0.973, 0.970, 0.975), 0.003),
        ((0.3, 0.7), 4, (0.63, 0.90, 0.64, 0.970, 0.975), 0.01),
        ((0.49, 0.51), 0, (0.54, 0.56, 0.57, 0.57, 0.57), 0.01),
        ((0.2, 0.5, 0.8), 0, (0.84, 0.91, 0.93, 0.93, 0.93), 0.01),
    ],
)
def test_mean_final_probability_of_the_best_arm(wins, offset, expected, tolerance):
    result = comparison.study(Experiment(wins, METHODS, runs=12_000, reward_offset=offset))
    assert result.best.value[:, -1] == approx(expected, abs=tolerance)


def test_the_optimum_is_certainty_not_the_win_rate():
    assert simulate([0.3, 0.7], baseline="running", runs=20, episodes=10_000).probs[:, -1, 1] == approx(1, abs=0.002)


def test_runs_without_a_baseline_do_not_swing():
    curves = simulate([0.3, 0.7], runs=4000).probs[..., 1]
    worst_falls = (np.maximum.accumulate(curves, 1) - curves).max(1)
    assert worst_falls.max() < 0.4
    assert np.median(worst_falls) == approx(0.015, abs=0.002)


def test_an_offset_misleads_runs_without_a_baseline():
    without, running = comparison.study(Experiment((0.3, 0.7), runs=20_000, reward_offset=4)).misled.value
    assert without == approx(0.30, abs=0.015)
    assert running == approx(0.01, abs=0.005)


@pytest.mark.parametrize(("paired", "share"), [(False, 0.75), (True, 0.91)])
def test_how_often_five_seeds_get_it_right(paired, share):
    wins = comparison.study(Experiment((0.3, 0.7), runs=20_000, paired=paired)).small_wins
    assert wins.value == approx(share, abs=0.02)


def test_the_textbook_figure():
    assert textbook.VARIANTS == ((0.1, True), (0.4, True), (0.1, False), (0.4, False))
    assert textbook.figure().best.value[:, -1] == approx([0.86, 0.74, 0.49, 0.28], abs=0.03)


def test_the_engine_agrees_with_pytorch_on_the_standard_experiment():
    reported = []
    assert torch_reference.bandit_agreement(Experiment((0.3, 0.7), METHODS), reported.append).largest_difference < 1e-9
    assert reported == [0.2, 0.4, 0.6, 0.8, 1]


def test_a_disagreement_is_measured_at_its_worst():
    assert torch_reference.Agreement(np.array([0.5, 0.25, 0.5]), np.array([0.5, 0.75, 0.25])).largest_difference == 0.5


@settings(max_examples=15)
@given(
    st.lists(st.floats(0, 1), min_size=2, max_size=10),
    st.sampled_from(METHODS),
    st.floats(0.001, 0.1),
    st.floats(-5, 5),
    st.floats(0.01, 1),
    st.integers(0, 10**9),
)
def test_the_engine_agrees_with_pytorch_anywhere(wins, method, rate, offset, averaging, seed):
    experiment = Experiment(wins, [method], 3, 70, rate, offset, averaging, seed=seed)
    engine = comparison.compare(experiment).probs[0, 2]
    assert engine == approx(torch_reference.bandit_loop(experiment, column=2), abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("arms", [2, 3, 10])
def test_a_run_is_the_same_however_many_runs_and_episodes_are_asked_for(method, arms):
    wins = np.linspace(0.1, 0.9, arms)
    many = simulate(wins, baseline=method, runs=300, episodes=130, seed=5).probs
    assert many.shape == (300, 131, arms)
    for runs in (1, 2, 7):
        few = simulate(wins, baseline=method, runs=runs, episodes=60, seed=5).probs
        assert few == approx(many[:runs, :61], abs=1e-13)


def test_methods_side_by_side_equal_methods_alone():
    together = comparison.compare(Experiment((0.2, 0.5, 0.8), METHODS, episodes=80)).probs
    for probs, method in zip(together, METHODS, strict=True):
        assert np.array_equal(probs, simulate((0.2, 0.5, 0.8), baseline=method, episodes=80).probs)


def test_the_defaults_are_the_standard_experiment():
    spelled_out = {"baseline": "none", "runs": 5, "episodes": 500, "learning_rate": 0.01, "reward_offset": 0, "seed": 0}
    assert np.array_equal(simulate([0.3, 0.7]).probs, simulate([0.3, 0.7], **spelled_out).probs)


def test_weights_and_biases_start_uniform_between_minus_one_and_one():
    starts = Experiment((0.3, 0.7), runs=5000).starts()
    assert np.quantile(starts, [0, 0.25, 0.5, 0.75, 1]) == approx([-1, -0.5, 0, 0.5, 1], abs=0.03)


def test_pairing_shares_the_start():
    paired, separate = (comparison.compare(Experiment((0.3, 0.7), paired=each)).gaps[:, 0] for each in (True, False))
    assert not paired.any()
    assert separate.all()


def test_the_running_average_is_used_before_it_is_updated():
    result = comparison.compare(Experiment((1, 1), ["running"], runs=1, episodes=3))
    assert result.baselines[0, 0] == approx([0, 0.05, 0.0975])
    assert result.signals[0, 0] == approx([1, 0.95, 0.9025])


def test_the_variance_along_training_is_each_episodes_own():
    result = comparison.compare(Experiment((0.3, 0.7), episodes=40, reward_offset=2))
    exact = baseline.gradient_moments(result.probs[1, 3, 30], [2.3, 2.7], [0.21] * 2, result.baselines[1, 3, 30])
    assert result.variances[1, 3, 30] == approx(exact.variance)


@pytest.mark.parametrize("method", METHODS)
def test_extreme_settings_stay_finite(method):
    probs = simulate([0, 1], baseline=method, learning_rate=1000, reward_offset=1e6, episodes=300).probs
    assert probs.sum(-1) == approx(1)


def test_adams_memory_can_move_an_arm_against_its_signal():
    # Arm A rises, falls, falls, rises and rises, under the signals +, +, −, − and 0; then arm B falls under +.
    a = np.array([0.5, 0.6, 0.5, 0.4, 0.5, 0.6, 0.7])
    pulls = np.array([[0, 0, 0, 0, 0, 1], [1, 1, 0, 0, 1, 1], [0, 0, 1, 1, 1, 0]])[:, None, None]
    by_hand = comparison.Comparison(Experiment((0.3, 0.7)), np.stack([a, 1 - a], -1)[None, None], *pulls)
    assert by_hand.against_signal[0, 0].tolist() == [False, True, False, True, False, True]

    trained = comparison.compare(Experiment((0.3, 0.7))).against_signal
    assert not trained[..., 0].any()  # at the first pull there is nothing to remember
    assert trained[1].any()


@pytest.mark.parametrize(("wins", "best"), [((0.9, 0.1, 0.2), 0), ((0.1, 0.2, 0.9), 2), ((0.5, 0.5, 0.5, 0.1), 2)])
def test_the_best_arm_is_the_last_of_those_that_pay_most(wins, best):
    assert comparison.best_arm(Experiment(wins)) == best


def test_a_study_sums_up_the_runs_that_a_comparison_keeps_whole():
    experiment = Experiment((0.6, 0.4, 0.6), ("none", 0.5, "running"), runs=43, episodes=205, reward_offset=3)
    whole, reported = comparison.compare(experiment), []
    study = comparison.study(experiment, reported.append)
    ends = whole.probs[:, :, -1]
    gaps = ends[2, :, 2] - ends[0, :, 2]
    assert study.episodes.tolist() == [*range(0, 205, 2), 205]
    assert reported == approx(study.episodes[1:] / 205)
    assert study.best.value == approx(whole.best.mean(1)[:, study.episodes])
    assert study.final == approx(np.sort(ends[..., 2]))
    assert study.misled.value == approx((ends.argmax(-1) == 1).mean(1))  # the first arm is as good as the last
    assert [study.gap.value, whole.gap.value[-1]] == approx([gaps.mean()] * 2)
    assert study.small_wins.value == np.mean([gaps[first : first + 5].sum() > 0 for first in range(0, 40, 5)])


def test_a_comparison_records_what_each_pull_paid():
    result = comparison.compare(Experiment((0, 1), episodes=20, reward_offset=3))
    assert np.array_equal(result.rewards, result.arms + 3)


def test_the_textbooks_baseline_includes_the_current_reward():
    mean_so_far = textbook.MeanSoFar(used=np.array([1.0, 0]))
    assert [mean_so_far(None, np.full(2, reward)).tolist() for reward in (4, 2, 9)] == [[4, 0], [3, 0], [5, 0]]


def test_the_textbooks_baseline_makes_the_centre_irrelevant():
    reported = []
    low, high = (textbook.figure(runs=20, steps=101, centre=each, progress=reported.append) for each in (0, 4))
    assert low.steps.tolist() == [*range(0, 101, 2), 101]
    assert reported == approx(np.tile(low.steps[1:] / 101, 2))
    assert low.best.value[:, 0] == approx(0.1)
    assert high.best.value[:2] == approx(low.best.value[:2])
    assert (high.best.value[2:, -1] != low.best.value[2:, -1]).all()


def test_a_method_never_beats_itself_in_even_the_shortest_study():
    study = comparison.study(Experiment((0.3, 0.7), ("none", 0), runs=10, episodes=3))
    assert study.episodes.tolist() == [0, 1, 2, 3]
    assert (study.gap.value, study.small_wins.value) == (0, 0)


def test_bonuses_side_by_side_are_separate_experiments():
    together = comparison.with_bonuses(Experiment((0.6, 0.2, 0.5), runs=10, episodes=60, seed=2), [0, 4])
    for place, bonus in enumerate((0, 4)):
        alone = Experiment((0.6, 0.2, 0.5), runs=10, episodes=60, seed=2, reward_offset=bonus)
        result = comparison.compare(alone)
        assert together.best[:, place] == pytest.approx(result.best[..., together.episodes])
        assert together.misled[:, place].tolist() == (result.probs[:, :, -1].argmax(-1) != 0).sum(1).tolist()
    with pytest.raises(ValueError, match="bonuses"):
        comparison.with_bonuses(Experiment((0.3, 0.7), ("value",)), [4])
