import textwrap

import numpy as np
import pytest

from core import gae
from core.diagnosis import check_function
from core.judging import advice
from tests.core import students


def planted(*mistakes, dtype=np.float64):
    return lambda *arguments: students.gae(*arguments, mistakes, dtype)


right = planted()


def with_bitwise_flags(r, v, v_next, terminated, truncated, gamma, lam):
    deltas, goes_on = r + gamma * v_next * ~terminated - v, ~(terminated | truncated)
    for t in reversed(range(len(r) - 1)):
        deltas[t] += gamma * lam * goes_on[t] * deltas[t + 1]
    return deltas


def that_changes_its_arguments(r, v, v_next, *rest):
    result = right(r, v, v_next, *rest)
    r[:] = v[:] = v_next[:] = 0
    return result


def for_lists(r, v, v_next, *rest):
    return right(r + [], v, v_next, *rest).tolist()  # noqa: RUF005


@pytest.mark.parametrize(
    "function",
    [
        right,
        planted(dtype=np.float32),
        with_bitwise_flags,
        that_changes_its_arguments,
        for_lists,
        gae.advantages,  # which takes them by name, in another order
        lambda *arguments: tuple(right(*arguments)),
        lambda *arguments: (right(*arguments), right(*arguments) + arguments[1]),
        lambda *arguments: (right(*arguments) + arguments[1], right(*arguments)),
    ],
)
def test_right_code_matches(function, capsys):
    result = check_function(function)
    assert (result.matches, bool(result), result.explanations, repr(result)) == (True, True, (), "<GAE matches>")
    assert capsys.readouterr().out == f"{result}\n"
    assert "Take care" not in result.report


def test_a_function_for_tensors_is_given_tensors_and_may_return_a_graph():
    torch = pytest.importorskip("torch")

    def as_list(r, v, v_next, terminated, truncated, gamma, lam):
        deltas = r + gamma * v_next * (1 - terminated) - v.requires_grad_()
        sums = [torch.zeros(())]
        for t in reversed(range(len(r))):
            sums.insert(0, deltas[t] + gamma * lam * (1 - torch.maximum(terminated, truncated)[t]) * sums[0])
        return sums[:-1]

    assert "torch tensors, with flags of type float" in check_function(as_list).report
    assert check_function(lambda *arguments: torch.stack(as_list(*arguments))).matches
    wrong = check_function(lambda r, v, *rest: torch.stack(as_list(r, v, *rest)) + v)
    assert repr(wrong) == "<GAE does not match: returns>"


@pytest.mark.parametrize("mistake", students.PLANTED)
def test_every_planted_mistake_is_named_alone_with_its_fix(mistake):
    result, name = check_function(planted(mistake)), mistake.partition("/")[0]
    assert (result.matches, bool(result), [each.mistake for each in result.explanations]) == (False, False, [name])
    assert textwrap.indent(advice.fix(name), "    ") in result.report
    assert result.report.isascii()


def test_the_report_works_the_smallest_failing_case():
    assert check_function(planted("truncation_as_terminal")).report == textwrap.dedent("""\
        Your GAE does not match. The smallest rollout on which it fails (a time limit at the last step),
        with gamma = 0.9 and lam = 0.5:

            t  reward  value  next_value  terminated  truncated  right  yours
            0       1      2           3           0          0  3.275   1.25
            1       2      3           5           0          1    3.5     -1

        At step 1 (the sum stops here, but the next value counts):
            delta     = 2 + 0.9 * 5 - 3 = 3.5
            advantage = delta = 3.5
            yours     = -1

        truncation_as_terminal: A time limit is taken as terminal. Only `terminated` may drop the next value.
        The fix:
            delta = rewards[t] + gamma * next_values[t] * (1 - terminated[t]) - values[t]""")


@pytest.mark.parametrize(
    ("mistake", "working"),
    [
        ("decay_without_gamma", "advantage = 1.7 + 0.9 * 0.5 * 3.5 = 3.275\n    yours     = 3.45"),
        ("unmasked_delta", "(terminated, so nothing follows):\n    delta     = 2 + 0 - 3 = -1"),
        ("sum_masked_early", "advantage = 1.7 + 0.9 * 0.5 * (-1) = 1.25"),
    ],
)
def test_the_working(mistake, working):
    assert working in check_function(planted(mistake)).report


def test_two_mistakes_are_named_together():
    result = check_function(planted("truncation_as_terminal", "last_row_not_bootstrapped"))
    assert repr(result) == "<GAE does not match: truncation_as_terminal and last_row_not_bootstrapped>"


@pytest.mark.parametrize(("rates", "found"), [((0.99, 0.95), "wrong_both"), ((0.9, 0.5), "wrong_both")])
def test_rates_written_into_the_function_are_found(rates, found):
    (explanation,) = check_function(lambda *arguments: right(*arguments[:5], *rates)).explanations
    assert (explanation.mistake, explanation.gamma, explanation.lam) == (found, *rates)


def test_an_unknown_mistake_is_placed():
    result = check_function(lambda r, v, v_next, dead, cut, *rates: right(r + cut, v, v_next, dead, cut, *rates))
    assert (result.matches, result.explanations) == (False, ())
    assert "No known mistake gives your numbers. The error enters at time limits." in result.report


def test_a_sum_that_is_cut_short_fails_on_a_long_episode_of_which_a_few_rows_are_shown():
    def windowed(*arguments):
        *arrays, gamma, lam = arguments
        return np.append(right(*(each[:100] for each in arrays), gamma, lam), right(*arguments)[100:])

    report = check_function(windowed).report
    assert "(6 of its 300 rows)" in report
    assert "\n     99 " in report and "At step 99:" in report


def test_an_array_like_the_rewards_matches_with_a_warning():
    def like_rewards(rewards, *rest):
        result = np.zeros_like(rewards)
        result[:] = right(rewards, *rest)
        return result

    result = check_function(like_rewards)
    assert result.matches
    assert "given rewards of an integer type" in result.report


def past_the_end(r, v, *rest):
    return [r[t] + v[t + 1] for t in range(len(r))]


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (past_the_end, "It raised IndexError: index 2 is out of bounds"),
        (past_the_end, "test_check_function.py:\n    return [r[t] + v[t + 1]"),
        (lambda rewards, values: 0, "It is called as gae(rewards, values, next_values, terminated, truncated, gamma"),
        (lambda *arguments: None, "It returned None"),
        (lambda *arguments: right(*arguments)[:, None], "shape (2, 1), but one advantage for each step is shape (2,)"),
        (lambda *arguments: right(*arguments)[:-1], "shape (1,)"),
        (lambda *arguments: 1.0, "shape ()"),
        (lambda *arguments: {"advantages": 1}, "It returned a dict"),
        (lambda *arguments: right(*arguments) / 0, "nan, infinite or huge: [inf, inf]"),
        (lambda *arguments: right(*arguments) * (1 / arguments[-1]) * arguments[-1], "lam = 0:"),
    ],
)
def test_a_function_that_gives_no_advantages_is_told_what_it_did(function, said):
    result = check_function(function)
    assert (result.matches, result.explanations) == (False, ())
    assert said in result.report


def test_a_result_in_place_of_the_function_is_refused():
    with pytest.raises(ValueError, match=r"^gae must be the function"):
        check_function(np.zeros(3))


def test_the_loop_that_is_given_as_a_fix_is_right():
    def fixed(rewards, values, next_values, terminated, truncated, gamma, lam):
        names = locals() | {"advantages": np.zeros(len(rewards))}
        exec(advice.fix("forward_loop"), names)
        return names["advantages"]

    assert check_function(fixed).matches


@pytest.mark.parametrize(
    ("layout", "names"),
    [("sb3", ("episode_starts", ("last_values", "last_dones"))), ("cleanrl", ("dones", ("next_value", "next_done")))],
)
def test_the_fix_for_first_step_flags_is_right_under_the_librarys_own_names(layout, names):
    played = students.play(1, 20, 2, revealing=True, time_limits=False)
    arrays = students.first_step_arrays(played, np.zeros((20, 2)), *names)
    exec(advice.fix("flag_one_step_behind", layout), arrays | {"gamma": 0.9, "lam": 0.5})
    assert arrays["advantages"] == pytest.approx(students.advantages(played, 0.9, 0.5))
    assert advice.fix("returns", layout) == advice.fix("returns")
