from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from core import gae, mistakes, precision
from core.diagnosis import diagnose
from core.judging.loop import Bench
from core.rollout import Rollout
from tests.core import students

seeds = st.integers(0, 2**32)
gammas, lams = st.sampled_from([0.8, 0.9, 0.99, 0.997, 1.0]), st.sampled_from([0.5, 0.9, 0.95, 1.0])


def worked(next_values, terminated, truncated=(0, 0, 0), advantages=None):
    flags = np.array([terminated, truncated], dtype=bool)
    return Rollout(np.ones(3), np.full(3, 2.0), np.array(next_values, float), *flags, advantages)


def students_code(steps, gamma, lam, *planted, dtype=np.float64):
    arrays = steps.rewards, steps.values, steps.next_values, steps.terminated, steps.truncated
    return students.gae(*arrays, gamma, lam, planted, dtype)


def named(result):
    return [each.mistake for each in result.explanations]


def random_rollout(seed, length, *, revealing):
    return Rollout(*(each[:, 0] for each in vars(students.play(seed, length, revealing=revealing)).values()))


WRITERS = {
    "exact": lambda column: column,
    "float32": lambda column: np.array([float(str(each)) for each in column.astype(np.float32)]),
    "2 places": lambda column: column.round(2),
    "4 places": lambda column: column.round(4),
    "4 places of a float32": lambda column: column.astype(np.float32).round(4).astype(np.float64),
    "4 digits": lambda column: np.array([float(f"{each:.4g}") for each in column]),
    "6 digits": lambda column: np.array([float(f"{each:g}") for each in column]),
}
writers = st.sampled_from(list(WRITERS))


def saved(steps, advantages, writer, *, inputs_too):
    inputs = ("rewards", "values", "next_values") if inputs_too else ()
    written = {name: WRITERS[writer](getattr(steps, name)) for name in inputs}
    return replace(steps, advantages=WRITERS[writer](advantages), **written)


@pytest.mark.parametrize(
    ("steps", "theirs", "mistake"),
    [
        (worked((2, 5, 2), (0, 0, 1), (0, 1, 0)), (0.35, -1, -1), "truncation_as_terminal"),
        (worked((2, 5, 2), (0, 0, 1), (0, 1, 0)), (2.1725, 3.05, -1), "leaking_sum"),
        (worked((2, 5, 2), (0, 0, 1), (0, 1, 0)), (1.16, 0.8, -1), "reset_value"),
        (worked((2, 2, 2), (0, 1, 0)), (-1, 1.16, 0.8), "flag_one_step_ahead"),
        (worked((2, 2, 2), (0, 1, 0)), (0.8, -1, 0.8), "sum_masked_early"),
        (worked((2, 2, 2), (0, 0, 1)), (1.322, 1.16, 0.8), "no_mask"),
    ],
)
def test_the_worked_mistakes(steps, theirs, mistake):
    assert Bench(steps, 0.9, 0.5).run(mistakes.IN_THE_LOOP[mistake][0]) == approx(theirs)
    result = diagnose(replace(steps, advantages=np.array(theirs, float)), gamma=0.9, lam=0.5)
    assert result.first_difference == 0
    assert mistake in [each.mistake for each in result.explanations]


SIX = Rollout(
    *np.array([(1, 0, 2, 1, 1, 0), (2, 3, 1, 4, 2, 1), (3, 5, 4, 6, 1, 4)], float), np.arange(6) == 3, np.arange(6) == 1
)


def on_six(*theirs):
    return diagnose(replace(SIX, advantages=np.array(theirs, float)), gamma=0.9, lam=0.5)


def test_the_six_steps_worked_by_hand():
    result = on_six(2.375, 1.5, 3.25, -3, 1.07, 2.6)
    assert (result.verdict, result.notes, result.hidden, result.left_out, result.entry) == ("matches", (), (), 0, None)
    assert result.deltas == approx([1.7, 1.5, 4.6, -3, -0.1, 2.6])


@pytest.mark.parametrize(
    ("theirs", "mistake", "first", "places"),
    [
        ((2.375, 1.5, 3.25, -3, -0.55, -1), "last_row_not_bootstrapped", 4, ("last_rows",)),
        ((2.375, 1.5, 3.25, -3, -0.145, -0.1), "last_row_wrong_value", 4, ("last_rows",)),
        ((2.375, 1.5, 3.25, -3, -0.1, 0), "last_row_skipped", 4, ("last_rows",)),
        ((1.565, -0.3, 3.25, -3, 1.07, 2.6), "own_value_at_time_limit", 0, ("time_limits",)),
        ((2.375, 1.5, 5.68, 2.4, 1.07, 2.6), "unmasked_delta", 2, ("terminations",)),
        ((1.413125, -0.6375, 3.25, -3, 1.07, 2.6), "time_limit_ignored", 0, ("time_limits",)),
        ((-1, -1.65, 1, -0.7185, 1.07, 2.6), "flag_one_step_ahead", 0, ("everywhere",)),
        ((1.7, 2.265, 4.6, -0.93, -0.1, 2.555), "forward_loop", 0, ("everywhere",)),
        ((2.6, 1.07, -3, 3.25, 1.5, 2.375), "reversed_result", 0, ("everywhere",)),
        ((2, 1, 3, -3, 0, 2), "integer_array", 0, ("everywhere",)),
        ((2.45, 1.5, 3.1, -3, 1.2, 2.6), "decay_without_gamma", 0, ("inside",)),
    ],
)
def test_a_mistake_worked_by_hand_is_the_only_one_named(theirs, mistake, first, places):
    result = on_six(*theirs)
    assert (named(result), result.first_difference, result.entry.places) == ([mistake], first, places)


def test_a_large_constant_is_no_guard_against_dividing_by_zero():
    right = np.array([2.375, 1.5, 3.25, -3, 1.07, 2.6])
    assert named(on_six(*(right - right.mean()) / (right.std() + 0.002))) == ["normalised"]
    assert named(on_six(*(right - right.mean()) / (right.std() + 1))) == ["rescaled"]


def test_standardised_returns_are_not_taken_for_normalised_advantages():
    flags = np.array([(0, 0, 1), (0, 0, 0)], bool)
    steps = Rollout(*np.array([(1, 1, 1), (3, 2, 1), (2, 1, 0)], float), *flags, np.array([1.2247, 0, -1.2247]))
    result = diagnose(steps, gamma=1, lam=1)
    assert (result.verdict, named(result)) == ("differs", ["standardised_returns"])


@pytest.mark.parametrize("planted", students.PLANTED)
def test_with_every_digit_a_mistake_is_named_alone_and_nothing_is_hidden(planted):
    for seed in range(3):
        steps = random_rollout(seed, 40, revealing=True)
        result = diagnose(replace(steps, advantages=students_code(steps, 0.99, 0.95, planted)), gamma=0.99, lam=0.95)
        assert (named(result), result.together, result.hidden) == ([planted.partition("/")[0]], False, ())


def test_every_known_mistake_is_planted_somewhere():
    planted = {each.partition("/")[0] for each in students.PLANTED}
    assert set(mistakes.KNOWN) - planted == {"envs_mixed", "wrong_both"}  # which have tests of their own


@pytest.mark.parametrize(
    "planted",
    [
        ("truncation_as_terminal", "last_row_not_bootstrapped"),
        ("leaking_sum", "decay_without_gamma"),
        ("reset_value", "last_row_skipped"),
        ("truncation_as_terminal", "returns"),
        ("truncation_as_terminal", "wrong_gamma"),
        ("no_mask", "wrong_lambda"),
        ("truncation_as_terminal", "normalised"),
        ("truncation_as_terminal", "last_row_not_bootstrapped", "decay_without_gamma"),
    ],
    ids="+".join,
)
def test_mistakes_that_are_at_work_together_are_all_named(planted):
    steps = random_rollout(2, 60, revealing=True)
    result = diagnose(replace(steps, advantages=students_code(steps, 0.99, 0.95, *planted)), gamma=0.99, lam=0.95)
    assert (named(result), result.together, result.verdict) == (list(planted), True, "differs")


@pytest.mark.parametrize(
    ("rows", "places"),
    [
        ([3], ("time_limits",)),
        ([7], ("terminations",)),
        ([2, 6], ("before_ends",)),
        ([4], ("after_ends",)),
        ([1, 5, *range(10, 20)], ("inside",)),  # most of the rows that are near no end
        ([20], ("elsewhere",)),
        ([3, 7, 29], ("time_limits", "terminations", "last_rows")),
        (list(range(30)), ("everywhere",)),
        ([t for t in range(29) if t not in (3, 7)], ("inside",)),
    ],
)
def test_an_unknown_error_is_traced_to_the_rows_where_it_enters(rows, places):
    steps = replace(random_rollout(3, 30, revealing=True), terminated=np.arange(30) == 7, truncated=np.arange(30) == 3)
    steps = replace(steps, next_values=np.where(steps.ends, 20, np.roll(steps.values, -1)))
    errors = np.isin(np.arange(30), rows) * (2 + np.sin(np.arange(30) ** 2))
    theirs = students_code(replace(steps, rewards=steps.rewards + errors), 0.99, 0.95)
    result = diagnose(replace(steps, advantages=theirs), gamma=0.99, lam=0.95)
    assert (result.verdict, named(result)) == ("differs", [])
    assert (result.entry.places, result.entry.count, result.entry.row) == (places, len(rows), rows[0])
    assert result.entry.expected == approx(theirs[rows[0]] - errors[rows[0]])


def test_a_mistake_too_small_for_any_one_row_is_named_by_its_sums():
    steps = Rollout(np.ones(60), np.zeros(60), np.zeros(60), *np.zeros((2, 60), bool))
    theirs = students_code(steps, 0.9999, 0.9, "decay_without_gamma").round(2)
    result = diagnose(replace(steps, advantages=theirs), gamma=0.9999, lam=0.9)
    assert (named(result)[0], result.entry) == ("decay_without_gamma", None)
    right = diagnose(replace(steps, advantages=students_code(steps, 0.9999, 0.9).round(2)), gamma=0.9999, lam=0.9)
    assert right.matches and "decay_without_gamma" not in right.hidden


@pytest.mark.parametrize(("planted", "lam"), [(["delta_without_gamma"], 0.95), ([], 0.94)])
def test_a_mistake_that_rounded_inputs_could_explain_is_named_when_it_fits_every_digit(planted, lam):
    values = (3 + np.sin(np.arange(13) ** 2)).round(1)
    steps = Rollout((np.cos(np.arange(12)) / 5).round(2), values[:-1], values[1:], *np.zeros((2, 12), bool))
    result = diagnose(replace(steps, advantages=students_code(steps, 0.99, lam, *planted)), gamma=0.99, lam=0.95)
    assert named(result) == (planted or ["wrong_lambda"])


@pytest.mark.parametrize("spread", [lambda x: x.std() + 1e-3, lambda x: np.sqrt(x.var() + 2e-3)], ids=["sd", "var"])
def test_episodes_normalised_with_a_constant_are_named(spread):
    right = np.array([2.375, 1.5, 3.25, -3, 1.07, 2.6])
    assert named(on_six(*np.concatenate([(x - x.mean()) / spread(x) for x in right.reshape(3, 2)]))) == [
        "normalised_per_episode"
    ]


def test_an_error_too_small_for_any_one_row_has_no_entry():
    steps = random_rollout(3, 200, revealing=False)
    steps = replace(steps, values=np.zeros(200), next_values=np.zeros(200), rewards=np.full(200, 1.0))
    steps = replace(steps, terminated=np.zeros(200, bool), truncated=np.zeros(200, bool))
    theirs = students_code(replace(steps, rewards=1.001 + 0.001 * np.sin(np.arange(200) / 9)), 0.9, 0.9).round(2)
    result = diagnose(replace(steps, advantages=theirs), gamma=0.9, lam=0.9)
    assert (result.verdict, result.entry) == ("differs", None)


@settings(max_examples=300)
@given(seeds, st.integers(1, 8) | st.integers(9, 400), gammas, lams, writers, st.booleans(), st.booleans())
def test_a_correct_rollout_is_never_accused(seed, length, gamma, lam, writer, inputs_too, single):
    steps = random_rollout(seed, length, revealing=False)
    theirs = students_code(steps, gamma, lam, dtype=np.float32 if single else np.float64)
    result = diagnose(saved(steps, theirs, writer, inputs_too=inputs_too), gamma=gamma, lam=lam)
    assert result.matches
    assert not result.explanations


@given(seeds, st.integers(1, 40), gammas, lams, st.integers(2, 4), st.sampled_from([1, 1e-2]))
def test_inputs_that_were_rounded_more_than_the_advantages_are_no_mistake(seed, length, gamma, lam, places, spread):
    steps = random_rollout(seed, length, revealing=False)
    steps = replace(steps, values=20.123 + spread * steps.values, next_values=20.123 + spread * steps.next_values)
    rounded = {name: getattr(steps, name).round(places) for name in ("rewards", "values", "next_values")}
    assert diagnose(
        replace(steps, **rounded, advantages=students_code(steps, gamma, lam)), gamma=gamma, lam=lam
    ).matches


def test_short_inputs_are_exact_only_beside_advantages_with_more_digits():
    def two_steps(*theirs):
        steps = Rollout(np.array([0.3, 1.2]), np.array([2.1, 6.4]), np.array([6.4, 7.3]), *np.zeros((2, 2), bool))
        return diagnose(replace(steps, advantages=np.array(theirs)), gamma=0.99, lam=0.5)

    assert "delta_without_gamma" in named(two_steps(5.6395, 2.1))
    assert two_steps(5.6, 2.1).matches


@given(seeds, st.integers(0, 39), st.sampled_from([0.01, -0.5]))
def test_one_wrong_step_is_found_and_fits_no_mistake(seed, step, error):
    steps = random_rollout(seed, 40, revealing=True)
    theirs = students_code(steps, 0.99, 0.95) + error * (np.arange(40) == step)
    result = diagnose(replace(steps, advantages=theirs), gamma=0.99, lam=0.95)
    assert (result.first_difference, result.explanations) == (step, ())


@pytest.mark.parametrize(
    ("gamma", "lam", "mistake"),
    [
        (0.997, 0.95, "wrong_gamma"),
        (0.9975, 0.95, "wrong_gamma"),
        (0.99, 1, "wrong_lambda"),
        (0.95, 0.99, "wrong_both"),
    ],
)
def test_the_rates_really_used_are_recovered(gamma, lam, mistake):
    steps = random_rollout(1, 50, revealing=True)
    (found,) = diagnose(replace(steps, advantages=students_code(steps, gamma, lam)), gamma=0.99, lam=0.95).explanations
    assert (found.mistake, found.gamma, found.lam) == (mistake, gamma, lam)


def test_several_mistakes_can_fit():
    steps = worked((2, 5, 2), (0, 0, 0), (0, 1, 0))
    result = diagnose(replace(steps, advantages=students_code(steps, 0.9, 0.5, "no_mask")), gamma=0.9, lam=0.5)
    assert {"leaking_sum", "no_mask"} <= {each.mistake for each in result.explanations}


def test_a_rollout_with_no_truncation_says_what_it_cannot_reveal():
    result = diagnose(worked((2, 2, 2), (0, 1, 0), advantages=np.array([0.35, -1, 0.8])), gamma=0.9, lam=0.5)
    assert result.matches
    assert result.first_difference is None
    at_time_limits = {"truncation_as_terminal", "leaking_sum", "reset_value", "own_value_at_time_limit"}
    all_alike = {"rewards_off_by_one", "values_off_by_one", "last_row_wrong_value"}
    assert set(result.hidden) == at_time_limits | all_alike | {"time_limit_ignored"}


@pytest.mark.parametrize(
    ("gamma", "lam", "hidden"),
    [(1, 0.5, {"decay_without_gamma", "delta_without_gamma"}), (0, 0.5, {"wrong_lambda"}), (1, 1, {"integer_array"})],
)
def test_rates_can_hide_a_mistake(gamma, lam, hidden):
    result = diagnose(replace(SIX, advantages=students_code(SIX, gamma, lam)), gamma=gamma, lam=lam)
    assert result.matches
    assert hidden <= set(result.hidden)
    assert "wrong_gamma" not in result.hidden


def test_without_advantages_there_is_no_verdict():
    result = diagnose(worked((2, 2, 2), (0, 0, 1)), gamma=0.9, lam=0.5)
    assert (result.differs, result.first_difference, result.matches) == (None, None, False)
    assert result.targets == approx([2.9575, 2.35, 1])


@pytest.mark.parametrize("name", mistakes.EXAMPLES)
def test_each_example_shows_its_own_mistake_alone(name):
    result = diagnose(mistakes.example(name, gamma=0.99, lam=0.95), gamma=0.99, lam=0.95)
    assert [each.mistake for each in result.explanations] == [name] * (name != "right")
    assert not result.hidden


def test_the_example_is_a_rollout_that_an_environment_could_give():
    steps = mistakes.example("right", gamma=0.99, lam=0.95)
    assert gae.mismatches(steps.values, steps.next_values, steps.ends).tolist() == []
    assert (steps.terminated.sum(), steps.truncated.sum()) == (1, 1)


@pytest.mark.parametrize(
    ("column", "errors"),
    [
        ([1.2345, -0.5], [5e-5, 5e-5]),  # four places
        ([123.4, 0.001234], [0.05, 5e-7]),  # four digits
        ([0, 2], [0.05, 0.05]),  # whole numbers were not rounded to be whole
        ([300, 5], [0.5, 0.05]),  # nor 300 to one digit
    ],
)
def test_rounding_is_half_of_the_last_digit_written(column, errors):
    assert precision.rounding(np.array(column, float)) == approx(errors)


def test_advantages_that_are_only_nearly_normalised_fit_no_mistake():
    steps = random_rollout(1, 50, revealing=True)
    theirs = students_code(steps, 0.99, 0.95, "normalised") + 0.002 * (np.arange(50) == 7)
    assert diagnose(replace(steps, advantages=theirs), gamma=0.99, lam=0.95).explanations == ()


@pytest.mark.parametrize("theirs", [(1.5, 1, 1.5, 1, 1.5, 1), (2.5, 3, 1.5, 1, 3.5, 5)], ids=["plain", "bootstrapped"])
def test_discounted_returns_in_place_of_advantages_are_named(theirs):
    step = np.arange(6)
    steps = Rollout(np.ones(6), np.full(6, 2.0), np.array([2.0, 4, 2, 6, 2, 8]), step == 3, step == 1)
    result = diagnose(replace(steps, advantages=np.array(theirs)), gamma=0.5, lam=0.5)
    assert [each.mistake for each in result.explanations] == ["returns"]


def test_another_rate_is_a_tenth_away_and_still_a_rate():
    assert [mistakes.other_than(rate) for rate in (0, 0.3, 0.5, 1)] == [0.1, 0.4, 0.4, 0.9]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("critic_alone", [False, True])
def test_a_loop_in_half_precision_is_not_accused(dtype, critic_alone):
    torch = pytest.importorskip("torch")
    steps = random_rollout(5, 80, revealing=True)
    arrays = steps.rewards, steps.values, steps.next_values, ~steps.terminated, ~steps.ends
    r, v, v_next, alive, goes_on = (torch.tensor(each).to(getattr(torch, dtype)) for each in arrays)
    r, goes_on = (each.float() if critic_alone else each for each in (r, goes_on))
    theirs, carried = torch.zeros_like(r), 0
    for t in reversed(range(80)):
        theirs[t] = carried = r[t] + 0.99 * v_next[t] * alive[t] - v[t] + 0.99 * 0.95 * goes_on[t] * carried
    r, v, v_next, theirs = (each.double().numpy() for each in (r, v, v_next, theirs))
    steps = Rollout(r, v, v_next, steps.terminated, steps.truncated, theirs)
    assert diagnose(steps, gamma=0.99, lam=0.95).matches
    assert not diagnose(replace(steps, advantages=-theirs), gamma=0.99, lam=0.95).matches


@pytest.mark.parametrize(
    ("column", "epsilon"),
    [
        ([1 + 2**-7] * 8, 2**-7),
        ([1 + 2**-10] * 8, 2**-10),
        ([1 + 2**-12] * 8, 0),
        ([1 + 2**-7] * 7, 0),
        ([1.125] * 8, 0),
    ],
)
def test_sixteen_bits_are_told_from_numbers_that_are_merely_short(column, epsilon):
    assert precision.half_precision(np.array(column)) == epsilon


def test_numbers_as_pytorch_prints_them_have_four_places():
    assert precision.rounding(np.array([12.3456, 0.1234, 1.2345e-05])) == approx([5e-5] * 3)


@pytest.mark.parametrize(
    ("changes", "rates", "named"),
    [
        ({}, {"gamma": 1.5}, "gamma"),
        ({}, {"lam": "0.9"}, "lam"),
        ({"advantages": np.ones(5)}, {}, "advantages"),
        (vars(SIX.take(np.arange(0))), {}, "rollout"),
    ],
)
def test_a_faulty_argument_is_named(changes, rates, named):
    with pytest.raises(ValueError, match=f"^{named} must"):
        diagnose(replace(SIX, **changes), **{"gamma": 0.9, "lam": 0.5} | rates)
