from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from core import gae, mistakes, precision
from core.diagnosis import diagnose
from core.rollout import Rollout

seeds = st.integers(0, 2**32)
gammas, lams = st.sampled_from([0.8, 0.9, 0.99, 0.997, 1.0]), st.sampled_from([0.5, 0.9, 0.95, 1.0])


def worked(next_values, terminated, truncated=(0, 0, 0), advantages=None):
    flags = np.array([terminated, truncated], dtype=bool)
    return Rollout(np.ones(3), np.full(3, 2.0), np.array(next_values, float), *flags, advantages)


def students_code(steps, gamma, lam, mistake=None, dtype=np.float64):
    """GAE as a student's loop, with one mistake planted. Shares nothing with `core.mistakes`."""
    reward, value, next_value = (each.astype(dtype) for each in (steps.rewards, steps.values, steps.next_values))
    gamma, lam = dtype(gamma - 0.07 * (mistake == "wrong_gamma")), dtype(lam - 0.15 * (mistake == "wrong_lambda"))
    terminated, truncated = np.append(steps.terminated, False), np.append(steps.truncated, False)
    result, carried = np.zeros(len(reward), dtype), dtype(0)
    for t in reversed(range(len(reward))):
        read_at = t + (mistake == "flag_one_step_ahead")
        dead, ended, following = terminated[read_at], terminated[read_at] or truncated[read_at], next_value[t]
        if mistake == "truncation_as_terminal":
            dead = ended
        elif mistake == "leaking_sum":
            ended = dead
        elif mistake == "reset_value" and truncated[t] and t + 1 < len(reward):
            following = value[t + 1]
        elif mistake == "sum_masked_early":
            ended = ended or terminated[t + 1] or truncated[t + 1]
        elif mistake == "no_mask":
            dead = ended = False
        delta = reward[t] + (0 if dead else gamma * following) - value[t]
        result[t] = carried = delta + (0 if ended else gamma * lam * carried)
    if mistake == "returns":
        result += value
    if mistake == "normalised":
        result = (result - result.mean()) / (result.std(ddof=1) + 1e-8)
    return result.astype(np.float64)


def random_rollout(seed, length, *, revealing):
    random = np.random.default_rng(seed)
    values = random.normal(5, 3, length + 1) * random.choice([1, 1, 30])
    rewards = random.normal(size=length) if random.random() < 0.5 else random.integers(0, 2, length) * 1.0
    terminated, truncated = random.random((2, length)) < random.choice([0, 0.1])
    if revealing:
        terminated[:9], truncated[:9] = np.arange(9) == 6, np.arange(9) == 3
    next_values = np.where(terminated | truncated, random.normal(25, 3, length), values[1:])
    return Rollout(rewards, values[:-1], next_values, terminated, truncated)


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
    assert next(mistakes.KNOWN[mistake](steps, 0.9, 0.5)) == approx(theirs)
    result = diagnose(replace(steps, advantages=np.array(theirs, float)), gamma=0.9, lam=0.5)
    assert result.first_difference == 0
    assert mistake in [each.mistake for each in result.explanations]


@pytest.mark.parametrize("mistake", mistakes.EXAMPLES[1:])
@given(seeds, st.integers(12, 150), gammas, lams, writers, st.booleans(), st.sampled_from([np.float32, np.float64]))
def test_a_planted_mistake_is_named(mistake, seed, length, gamma, lam, writer, inputs_too, dtype):
    steps = random_rollout(seed, length, revealing=True)
    theirs = students_code(steps, gamma, lam, mistake, dtype)
    result = diagnose(saved(steps, theirs, writer, inputs_too=inputs_too), gamma=gamma, lam=lam)
    named = {each.mistake for each in result.explanations}
    if mistake in result.hidden and writer in ("2 places", "4 digits"):
        return  # coarse rounding swallowed it, and the checker said so
    assert not result.matches
    assert mistake in named


@settings(max_examples=600)
@given(seeds, st.integers(1, 8) | st.integers(9, 400), gammas, lams, writers, st.booleans(), st.booleans())
def test_a_correct_rollout_is_never_accused(seed, length, gamma, lam, writer, inputs_too, single):
    steps = random_rollout(seed, length, revealing=False)
    theirs = students_code(steps, gamma, lam, dtype=np.float32 if single else np.float64)
    result = diagnose(saved(steps, theirs, writer, inputs_too=inputs_too), gamma=gamma, lam=lam)
    assert result.matches
    assert not result.explanations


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
    assert set(result.hidden) == {"truncation_as_terminal", "leaking_sum", "reset_value"}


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
