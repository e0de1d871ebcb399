"""Right code is never accused, however it lays out its rows; and a layout does not hide a mistake."""

import io
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from core import rollout
from core.diagnosis import diagnose
from tests.core import students
from tests.core.students import advantages, as_csv, as_npz, first_step_arrays, play, saved

HEADER = "reward,value,next_value,terminated,truncated,advantage"
TWO_ENVS = ["1,2,3,0,0,2.375", "2,1,4,0,0,4.06", "0,3,5,0,0,1.5", "1,4,2,0,0,-1.2"]
seeds, digits = st.integers(0, 2**32), st.sampled_from(["", "g", ".4f", ".4g", ".2f"])
gammas, lams = st.sampled_from([0.8, 0.9, 0.99, 0.997, 1.0]), st.sampled_from([0.5, 0.9, 0.95, 1.0])
dtypes = st.sampled_from([np.float32, np.float64])


def by_hand(*rows, header=HEADER, gamma=0.9, **options):
    return diagnose(rollout.read(io.BytesIO("\n".join([header, *rows]).encode()), **options), gamma=gamma, lam=0.5)


def judge(file, gamma=0.99, lam=0.95):
    return diagnose(rollout.read(file), gamma=gamma, lam=lam)


def notes(result):
    return {note.kind: note.count for note in result.notes}


def named(result):
    return [each.mistake for each in result.explanations]


def summary(result):
    return result.verdict, notes(result), result.left_out


def first_rows(played, count):
    return SimpleNamespace(**{name: each[:count] for name, each in vars(played).items()})


@pytest.mark.parametrize("layout", students.LAYOUTS)
@settings(max_examples=30)
@given(seeds, st.integers(5, 70), st.integers(1, 5), gammas, lams, digits, dtypes, st.booleans())
def test_right_code_is_never_accused(layout, seed, steps, envs, gamma, lam, digits, dtype, cut_off):
    played = play(seed, steps + 3 * cut_off, envs, time_limits=layout in students.STEP_LAYOUTS)
    theirs = advantages(played, gamma, lam, dtype=dtype)[:steps]
    result = judge(saved(layout, first_rows(played, steps), theirs, digits), gamma, lam)
    # The last row of a longer rollout can have a mistake's very number. Then both readings are given.
    assert result.matches or (cut_off and "file_ends_early" in result.doubts)
    assert result.left_out <= envs


@pytest.mark.parametrize("planted", students.PLANTED)
@settings(max_examples=10)
@given(
    seeds, st.sampled_from(students.STEP_LAYOUTS), st.integers(16, 70), st.integers(1, 4), gammas, lams, digits, dtypes
)
def test_a_planted_mistake_is_named_wherever_it_shows(planted, seed, layout, steps, envs, gamma, lam, digits, dtype):
    played = play(seed, steps, 1 if planted in students.AFTERWARDS else envs, revealing=True)
    theirs, mistake = advantages(played, gamma, lam, planted, dtype=dtype), planted.partition("/")[0]
    result = judge(saved(layout, played, theirs, digits), gamma, lam)
    if gamma == 1 and "without_gamma" in mistake:
        assert result.matches and mistake in result.hidden
    elif not (digits in (".4g", ".2f") and mistake in result.hidden):  # coarse rounding may swallow it
        assert mistake in named(result)


ONE_FLAG_MISTAKES = """flag_one_step_ahead/done flag_one_step_behind leaking_sum/always unmasked_delta/next_row
no_mask/next_row sum_masked_early forward_loop reversed_result decay_without_gamma returns rewards_off_by_one
integer_array wrong_gamma wrong_lambda last_row_not_bootstrapped last_row_skipped""".split()  # noqa: SIM905


@pytest.mark.parametrize("planted", ONE_FLAG_MISTAKES)
@settings(max_examples=6)
@given(seeds, st.sampled_from(["sb3", "sb3, turned", "sb3, after training", "cleanrl"]), st.integers(1, 4))
def test_a_planted_mistake_is_named_under_first_step_flags(planted, seed, layout, envs):
    played = play(seed, 30, envs, revealing=True, time_limits=False)
    played.next_values[:-1] = played.values[1:]  # such code has no other
    result = judge(saved(layout, played, advantages(played, 0.99, 0.95, planted)))
    assert planted.partition("/")[0] in named(result)


@pytest.mark.parametrize("planted", ["leaking_sum/always", "returns", "wrong_gamma"])
@pytest.mark.parametrize("layout", ["sb3, no finals", "sb3, interleaved"])
def test_a_mistake_is_named_though_the_last_rows_are_unknown(planted, layout):
    played = play(1, 30, 3, revealing=True, time_limits=False)
    result = judge(saved(layout, played, advantages(played, 0.99, 0.95, planted)))
    assert (named(result), result.left_out) == ([planted.partition("/")[0]], 3)


@pytest.mark.parametrize("layout", ["arrays", "interleaved", "sb3", "sb3, no finals"])
def test_advantages_normalised_over_the_whole_batch_get_both_readings(layout):
    played = play(1, 30, 3, revealing=True, time_limits=False)
    raw = advantages(played, 0.99, 0.95)
    result = judge(saved(layout, played, (raw - raw.mean()) / raw.std()))
    assert (named(result), result.doubts) == (["normalised"], ("normalised_on_purpose",))


def test_advantages_normalised_in_each_environment_are_named():
    played = play(1, 30, 3, revealing=True)
    result = judge(saved("arrays", played, advantages(played, 0.99, 0.95, "normalised")))
    assert (named(result), result.verdict) == (["normalised_per_episode"], "differs")


def test_interleaved_environments():
    result = by_hand(*TWO_ENVS)
    assert summary(result) == ("matches", {"interleaved": 2}, 0)
    assert result.advantages == approx([2.375, 4.06, 1.5, -1.2])  # in the file's order


def test_stacked_environments_with_no_mark_at_the_seam():
    assert summary(by_hand(*(TWO_ENVS[row] for row in (0, 2, 1, 3)))) == ("matches", {"stacked": 2}, 0)


def test_without_advantages_the_right_ones_follow_the_layout():
    result = by_hand(*(row.rpartition(",")[0] for row in TWO_ENVS), header=HEADER.removesuffix(",advantage"))
    assert (result.verdict, result.advantages.tolist()) == ("unchecked", approx([2.375, 4.06, 1.5, -1.2]))


@pytest.mark.parametrize("layout", ["interleaved", "stacked"])
def test_environments_are_found_even_with_no_critic(layout):
    played = play(2, 20, 3)
    played.values, played.next_values = np.zeros((2, 20, 3))
    played.terminated = played.truncated = np.zeros((20, 3), bool)
    played.rewards = played.rewards + 2
    result = judge(saved(layout, played, advantages(played, 0.99, 0.95)))
    assert (result.verdict, notes(result)[layout]) == ("matches", 3)


@pytest.mark.parametrize("layout", ["interleaved", "stacked"])
@pytest.mark.parametrize("critic", ["untrained", "a second one for the next values"])
def test_environments_are_found_where_the_values_do_not_link_them(layout, critic):
    played = play(3, 20, 3)
    played.rewards, played.terminated, played.truncated = played.rewards + 2, *np.zeros((2, 20, 3), bool)
    if critic == "untrained":
        played.values, played.next_values = (0.13 + 0.01 * np.sin(each) for each in (played.values, played.next_values))
    else:
        played.next_values = played.next_values + 0.3
    result = judge(saved(layout, played, advantages(played, 0.99, 0.95), ".2f"))
    assert (result.verdict, notes(result)[layout], result.left_out) == ("matches", 3, 0)


def test_one_environment_as_one_row_of_an_array_needs_no_values_to_show_it():
    played = play(3, 20)
    played.next_values = played.next_values + 0.3
    assert judge(saved("arrays, turned", played, advantages(played, 0.99, 0.95))).matches


def test_a_sum_that_skips_a_row_is_not_taken_for_two_environments_when_the_values_say_one():
    played = play(3, 20)
    theirs = np.empty((20, 1))
    for half in (slice(0, None, 2), slice(1, None, 2)):
        theirs[half, 0] = students.gae(*(each[half, 0] for each in vars(played).values()), 0.99, 0.95)
    assert judge(saved("stacked", played, theirs)).verdict == "differs"


@pytest.mark.parametrize("layout", ["interleaved", "stacked", "arrays", "env column"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_sum_that_runs_across_environments_is_never_passed_in_silence(layout, order):
    played = play(4, 20, 3, revealing=True)
    flat = students.gae(*(each.ravel(order) for each in vars(played).values()), 0.99, 0.95)
    result = judge(saved(layout, played, flat.reshape((20, 3), order=order)))
    if (layout, order) == ("stacked", "F"):  # or one environment, whose critic was updated on the way
        assert summary(result) == ("matches", {"sum_crosses_breaks": 2}, 0)
    else:
        assert (result.verdict, named(result)) == ("differs", ["envs_mixed"])


def test_values_that_never_link_up_are_not_taken_for_environments():
    played = play(2, 20)
    played.next_values = played.next_values + 0.5
    assert named(judge(saved("stacked", played, advantages(played, 0.99, 0))))[-1] == "wrong_lambda"


def test_a_critic_that_is_run_twice_may_differ_in_its_last_digits():
    played = play(2, 20, 2, revealing=True)
    played.next_values = played.next_values * (1 + 2e-6)
    assert summary(judge(saved("interleaved", played, advantages(played, 0.99, 0.95)))) == (
        "matches",
        {"interleaved": 2},
        0,
    )


def test_the_first_rows_of_a_longer_rollout():
    result = by_hand("1,2,3,0,0,0.9575", "0,3,1,0,0,-1.65")
    assert summary(result) == ("matches", {"cut_off": 1}, 1)
    assert result.judged.tolist() == [True, False]
    assert "last_row_not_bootstrapped" in result.hidden


@pytest.mark.parametrize(
    "rows",
    [
        ["0,3,1,0,0,-7.65"],  # nothing would be left to judge
        ["1,2,3,0,0,0.9575", "0,3,1,1,0,-1.65"],  # nothing follows an end
        ["1,2,3,0,0,0.9575", "0,3,1,0,1,-1.65"],
        ["1,2,3,0,0,0.7575", "0,3,1,0,0,-1.65"],
    ],
)
def test_other_errors_are_not_excused_as_a_cut(rows):
    assert not by_hand(*rows).matches


def test_a_file_with_no_row_to_judge_gets_no_verdict():
    assert summary(by_hand("1,2,,0,0,5")) == ("unchecked", {"no_final_value": 1}, 1)


def test_a_last_row_with_no_next_value_is_left_out_and_counted():
    assert summary(by_hand("1,2,3,0,0,0.9575", "0,3,,0,0,-1.65")) == ("matches", {"no_final_value": 1}, 1)
    assert by_hand("1,2,3,0,0,7", "0,3,,0,0,-1.65").differs.tolist() == [True, False]


@pytest.mark.parametrize(
    ("lam", "digits", "verdict"), [(0.95, "", "differs"), (0.95, ".2f", "undecided"), (1, "", "undecided")]
)
def test_a_last_row_that_could_fit_by_chance_gets_both_readings(lam, digits, verdict):
    played = play(3, 20, revealing=True)
    played.values, played.next_values = (
        each / each_max for each, each_max in [(played.values, 30), (played.next_values, 30)]
    )
    played.next_values[-1] = 5.123456
    result = judge(
        saved("stacked", played, advantages(played, 0.99, lam, "last_row_not_bootstrapped"), digits), lam=lam
    )
    assert (named(result), result.verdict) == (["last_row_not_bootstrapped"], verdict)


@pytest.mark.parametrize(
    ("rows", "doubts"),
    [
        (["1,2,3,0,0,2.375", "4.5,3,5,0,1,1.5", "2,1,4,1,0,1"], ("bootstrap_in_reward",)),
        (["1,2,2,0,0,0.35", "1,2,5,0,1,-1", "1,2,2,1,0,-1"], ()),  # a reward of 1 − 4.5 is never paid
        (["1,2,2,0,0,0.35", "1,2,5,0,1,-1", "7,3,4,0,1,4", "1,2,2,1,0,-1"], ("bootstrap_in_reward",)),  # nor is 7
        (["4.5,2,3,0,0,5.875", "4.5,3,5,0,1,1.5", "1,1,4,1,0,0", "0,1,4,1,0,-1"], ("bootstrap_in_reward",)),  # both are
    ],
)
def test_a_bootstrap_in_the_reward_is_given_as_a_reading_unless_the_rewards_rule_it_out(rows, doubts):
    result = by_hand(*rows)
    assert (named(result), result.doubts) == (["truncation_as_terminal"], doubts)


def test_a_lone_done_that_marks_first_steps():
    rows, header = ["1,2,3,0,0.35", "0,3,1,0,-3", "2,1,4,1,4.06", "1,4,2,0,-1.2"], "reward,value,next_value,done,adv"
    for answer in ({"done_means": "first"}, {"layout": "cleanrl"}):
        assert summary(by_hand(*rows, header=header, **answer)) == ("matches", {"cleanrl": 0, "no_final_value": 1}, 1)
    misread = by_hand(*rows, header=header, done_means="terminated")
    assert (named(misread), misread.doubts) == (["flag_one_step_ahead"], ("first_step_flags",))


def test_last_step_flags_under_cleanrls_names_get_both_readings():
    played = play(1, 30, 2, revealing=True, time_limits=False)
    arrays = first_step_arrays(played, advantages(played, 0.99, 0.95), "dones", ("next_value", "next_done"))
    result = judge(as_npz(**arrays | {"dones": played.terminated}))
    assert (named(result), result.doubts) == (["flag_one_step_behind"], ("last_step_flags",))


def test_first_step_flags_with_a_bootstrap_at_time_limits_leave_those_rows_out():
    played = play(1, 30, 2, revealing=True)
    result, limits = judge(saved("cleanrl", played, advantages(played, 0.99, 0.95))), played.truncated.sum()
    assert summary(result) == ("matches", {"bootstrapped_ends": limits, "cleanrl": 0}, limits)


MASKED = ["0,0.5,9,0,0,0.125,1", "0,9,0.25,0,0,0,0", "1,0.25,0,1,0,0.75,1"]


@pytest.mark.parametrize("masked_row", [MASKED[1], "nan,,x,,,nan,0", "5,5,5,0,0,5,False"])
def test_a_masked_row_is_skipped_whatever_it_holds(masked_row):
    result = by_hand(MASKED[0], masked_row, MASKED[2], header=HEADER + ",mask", gamma=1)
    assert summary(result) == ("matches", {"masked": 1}, 1)
    assert result.advantages == approx([0.125, 0, 0.75])


def test_a_mask_that_is_one_minus_done_skips_nothing():
    rows = ["1,2,2,0,0,0.35,1", "1,2,2,1,0,-1,0", "1,2,2,0,0,0.8,1"]
    assert summary(by_hand(*rows, header=HEADER + ",mask")) == ("matches", {"mask_ignored": 0}, 0)


def tokens(seed, skip_masked=True):
    """Six answers with padding after them, and a tool's output in the middle of every second one."""
    random = np.random.default_rng(seed)
    mask = np.arange(20) < random.integers(12, 21, (6, 1))
    mask[::2, 4:7] = False
    rewards, values, theirs = random.normal(size=(3, 6, 20))
    for row, kept in enumerate(mask if skip_masked else np.ones_like(mask)):
        r, v = (rewards * mask)[row, kept], (values * mask)[row, kept]
        theirs[row, kept] = students.gae(r, v, np.append(v[1:], 0), 0 * r, 0 * r, 1, 0.95)
    return {"token_level_rewards": rewards, "values": values, "response_mask": mask, "advantages": theirs}


@settings(max_examples=15)
@given(seeds)
def test_token_level_advantages_match_and_a_mistake_in_them_is_named(seed):
    arrays = tokens(seed)
    masked = int((~arrays["response_mask"]).sum())
    assert summary(judge(as_npz(**arrays), gamma=1)) == ("matches", {"sequences": 6, "masked": masked}, masked)
    assert named(judge(as_npz(**arrays | {"advantages": arrays["advantages"] + arrays["values"]}), gamma=1)) == [
        "returns"
    ]


def test_code_that_masks_only_its_loss_is_judged_where_it_can_be():
    result = judge(as_npz(**tokens(0, skip_masked=False)), gamma=1)
    assert (result.verdict, notes(result)["before_masked"]) == ("matches", 3)


def with_reset_rows(played, theirs):
    """As a Gymnasium vector environment gives them: after each end, a row for the reset."""
    after = np.flatnonzero(played.terminated | played.truncated) + 1
    added = {"values": played.next_values[after - 1, 0], "next_values": played.values[after, 0]}
    arrays = vars(played) | {"advantages": theirs}
    return {name: np.insert(each[:, 0], after, added.get(name, 0)) for name, each in arrays.items()}


def test_gymnasiums_reset_rows_are_skipped():
    played = play(1, 30, revealing=True)
    resets = int((played.terminated | played.truncated).sum())
    right, wrong = (with_reset_rows(played, advantages(played, 0.99, 0.95, *each)) for each in ((), ("returns",)))
    assert summary(judge(as_csv(**right))) == ("matches", {"reset_rows": resets}, resets)
    assert named(judge(as_csv(**wrong))) == ["returns"]
    assert not judge(as_csv(**right | {"rewards": right["rewards"] + (right["advantages"] == 0)})).matches


def test_one_flag_and_reset_rows_cannot_tell_a_time_limit_from_a_missing_mask():
    played = play(1, 30, revealing=True)
    played.truncated, played.terminated = played.terminated | played.truncated, 0 * played.terminated > 0
    rows = with_reset_rows(played, 0 * played.rewards)
    theirs = students.gae(*list(rows.values())[:5], 0.99, 0.95)
    starts = np.append(False, rows["truncated"][:-1])
    result = judge(as_npz(rewards=rows["rewards"], values=rows["values"], episode_starts=starts, advantages=theirs))
    assert (named(result), result.doubts) == (["unmasked_delta"], ("only_time_limits",))


def with_seams_marked(played, *planted):
    theirs = advantages(played, 0.99, 0.95, *planted)
    played.truncated[-1] = True
    return judge(saved("stacked", played, theirs))


def test_a_seam_marked_as_truncated_does_not_hide_a_time_limit_mistake():
    result = with_seams_marked(play(1, 20, 3, revealing=True), "truncation_as_terminal")
    assert (named(result), notes(result)) == (["truncation_as_terminal"], {"marked_seams": 3})


def test_a_match_does_not_count_marked_seams_as_time_limits():
    assert "truncation_as_terminal" in with_seams_marked(play(1, 20, 3, revealing=True, time_limits=False)).hidden
    assert with_seams_marked(play(1, 20, 3, revealing=True)).hidden == ()


@pytest.mark.parametrize("layout", ["arrays", "stacked", "sb3"])
def test_a_cut_does_not_hide_a_mistake_at_the_ends(layout):
    played = play(1, 40, revealing=True, time_limits=False)
    played.terminated[29] = False
    result = judge(saved(layout, first_rows(played, 30), advantages(played, 0.99, 0.95, "leaking_sum/always")[:30]))
    assert (result.verdict, named(result)[0], notes(result)["cut_off"]) == ("differs", "leaking_sum", 1)


def test_two_mistakes_at_the_ends_are_not_excused_as_time_limits():
    played, both = play(1, 30, 2, revealing=True, time_limits=False), ["last_row_skipped", "leaking_sum"]
    theirs = advantages(played, 0.99, 0.95, "last_row_skipped", "leaking_sum/always")
    assert named(judge(saved("cleanrl", played, theirs))) == both


def test_a_time_limit_that_is_given_no_advantage_is_left_out():
    rows = ["1,2,3,0,0,1.7", "0,3,5,0,1,0", "2,1,4,1,0,1"]
    assert summary(by_hand(*rows)) == ("matches", {"zero_at_time_limits": 1}, 1)
    assert not by_hand("1,2,3,0,0,1.7", "0,3,5,1,0,0", "2,1,4,1,0,1").matches


def test_a_rollout_may_open_with_a_reset_row():
    assert summary(by_hand("0,7,2,0,0,0", "1,2,3,0,0,0.35", "0,3,5,1,0,-3")) == ("matches", {"reset_rows": 1}, 1)


def test_an_unused_row_in_the_middle_of_an_episode_is_no_reset():
    assert by_hand("1,2,3,0,0,1.7", "0,3,1,0,0,0", "2,1,4,1,0,1").verdict == "differs"
    assert by_hand("0,7,2,0,0,0", "1,2,3,0,0,1.7", "0,3,1,0,0,0", "0,1,5,1,0,-1").verdict == "differs"


def test_a_final_flag_that_is_ignored_is_named():
    played = play(1, 30, 2, revealing=True, time_limits=False)
    theirs = advantages(played, 0.99, 0.95)
    played.terminated[-1] = True
    assert named(judge(saved("cleanrl", played, theirs))) == ["unmasked_delta"]


def test_two_things_that_right_code_may_do_are_not_added_up_to_a_mistake():
    played = play(1, 40, revealing=True)
    played.rewards = played.rewards + 0.92 * played.next_values * played.truncated
    result = judge(saved("arrays", played, advantages(played, 0.92, 0.95, "truncation_as_terminal")))
    assert (result.together, result.doubts) == (True, ("bootstrap_in_reward", "other_rates"))


def test_a_scale_is_not_offered_beside_a_mistake_that_explains_it():
    played = play(1, 20)
    played.rewards, played.values = np.sin(np.arange(20.0))[:, None], np.full((20, 1), 2.0)
    played.next_values = played.values
    assert named(judge(saved("arrays", played, advantages(played, 0.99, 0.95, "returns")))) == ["returns"]
