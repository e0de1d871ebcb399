"""Reading .npz files, and what each layout's flags and final values come to."""

import io
import pickle
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import rollout
from core.cells import RolloutError
from core.diagnosis import diagnose
from tests.core.students import as_csv, as_npz

# Three steps of two environments. The first ends an episode at step 0, and the second at its last step.
REWARDS, VALUES, THEIRS = np.arange(18.0).reshape(3, 3, 2)
STARTS = np.array([[1, 1], [1, 0], [0, 0]])
SHARED = {"rewards": REWARDS, "values": VALUES, "advantages": THEIRS}
SB3 = SHARED | {"episode_starts": STARTS, "last_values": [20, 21], "last_dones": [False, True]}
CLEANRL = SHARED | {"dones": STARTS, "next_value": [[20, 21]], "next_done": [0.0, 1.0]}
DONE, NEXT = np.array([[1, 0], [0, 0], [0, 1]]), np.array([[8, 9], [10, 11], [20, 21]])
STEPS = SHARED | {"next_values": NEXT, "terminated": DONE, "truncated": 0 * DONE}
EXPECTED = {
    "reward": [0, 2, 4, 1, 3, 5],
    "value": [6, 8, 10, 7, 9, 11],
    "next_value": [8, 10, 20, 9, 11, 21],
    "terminated": [1, 0, 0, 0, 0, 1],
    "truncated": [0] * 6,
    "advantage": [12, 14, 16, 13, 15, 17],
    "env": [0, 0, 0, 1, 1, 1],
}


def without(arrays, *names):
    return {name: array for name, array in arrays.items() if name not in names}


def each(arrays, change):
    return {name: change(np.asarray(array)) for name, array in arrays.items()}


def table(steps):
    return {name: column.tolist() for name, column in steps.columns().items()}


FORMS = {
    "steps": ("steps", STEPS),
    "sb3": ("sb3", SB3),
    "sb3 with its own name for the last flags": ("sb3", without(SB3, "last_dones") | {"dones": [0, 1]}),
    "sb3 with a column of last values": ("sb3", SB3 | {"last_values": [[20], [21]]}),
    "sb3 after training": ("sb3", SB3 | {"values": VALUES.T.reshape(6, 1), "advantages": THEIRS.T.reshape(6, 1)}),
    "sb3 with more arrays": ("sb3", SB3 | {"observations": np.ones((3, 2, 4)), "infos": np.array([{}]), "env": "Pong"}),
    "sb3 as [envs, steps]": ("sb3", each(SB3, np.transpose)),
    "cleanrl": ("cleanrl", CLEANRL),
    "cleanrl with sb3's last names": ("cleanrl", without(SB3, "episode_starts") | {"dones": STARTS}),
    "cleanrl flattened for training": ("cleanrl", CLEANRL | {"advantages": THEIRS.ravel()}),
    "cleanrl with one more row": (
        "cleanrl",
        SHARED | {"values": np.vstack([VALUES, [20, 21]]), "dones": np.vstack([STARTS, [0, 1]])},
    ),
    "steps with one more value": ("steps", without(STEPS, "next_values") | {"values": np.vstack([VALUES, [20, 21]])}),
    "steps with one more value, as [envs, steps]": (
        "steps",
        each(without(STEPS, "next_values") | {"values": np.vstack([VALUES, [20, 21]])}, np.transpose),
    ),
    "steps as [envs, steps, 1]": ("steps", each(STEPS, lambda array: array.T[..., None])),
    "steps in small types": ("steps", each(STEPS, lambda array: array.astype(">u2"))),
    "steps in Fortran's order": ("steps", each(STEPS, np.asfortranarray)),
    "steps, flat, with an env array": ("steps", each(STEPS, np.ravel) | {"env_id": [3, 7] * 3}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_steps(form):
    layout, arrays = FORMS[form]
    for given_layout in (None, layout):
        steps = rollout.read(as_npz(**arrays), layout=given_layout)
        assert (steps.layout, table(steps)) == (layout, EXPECTED)


def test_a_table_may_hold_a_librarys_fields_with_the_final_ones_on_the_last_rows():
    text = """env,rewards,values,episode_starts,advantages,last_values,last_dones
a,0,6,1,12,,\nb,1,7,1,13,,\na,2,8,1,14,,\nb,3,9,0,15,,\na,4,10,0,16,20,False\nb,5,11,0,17,21,True"""
    assert table(rollout.read(io.BytesIO(text.encode()))) == EXPECTED


def test_a_compressed_file_is_read_from_its_path_whatever_its_name(tmp_path):
    with open(tmp_path / "rollout.csv", "wb") as file:
        np.savez_compressed(file, **SB3)
    steps = rollout.read(tmp_path / "rollout.csv")
    assert table(steps) == EXPECTED
    assert [steps.place(row) for row in (0, 2, 3, 5)] == [(0, 0), (2, 0), (0, 1), (2, 1)]


@pytest.mark.parametrize(
    ("arrays", "unknown"),
    [
        (SB3, []),
        (without(SB3, "last_values"), [2]),  # the second environment has ended, and needs none
        (without(SB3, "last_dones"), [2, 5]),
        (STEPS | {"next_values": np.where(NEXT < 20, NEXT, np.nan)}, [2]),
        (without(STEPS, "next_values"), [2]),
        (without(STEPS, "next_values") | {"terminated": 0 * DONE, "truncated": DONE, "last_values": [20, 21]}, [0, 5]),
        (SHARED | {"dones": 0 * DONE, "last_values": [20, 21]}, [2, 5]),
    ],
)
def test_a_row_is_unknown_if_the_file_does_not_say_what_came_next(arrays, unknown):
    steps = rollout.read(as_npz(**arrays))
    assert np.flatnonzero(steps.trusted).tolist() == unknown
    assert np.flatnonzero(np.isnan(steps.columns()["next_value"])).tolist() == unknown


def test_dones_with_no_final_flag_are_asked_about():
    arrays = without(CLEANRL, "next_done")
    with pytest.raises(RolloutError, match="real end, a time limit or a first step"):
        rollout.read(as_npz(**arrays))
    for answer in ({"layout": "cleanrl"}, {"done_means": "first"}):
        assert table(rollout.read(as_npz(**arrays), **answer))["terminated"] == [1, 0, 0, 0, 0, 0]
    assert table(rollout.read(as_npz(**arrays), done_means="terminated"))["terminated"] == [1, 1, 0, 1, 0, 0]


@pytest.mark.parametrize("arrays", [SB3, CLEANRL, STEPS])
@pytest.mark.parametrize("answer", rollout.DONE_MEANINGS)
def test_the_answer_about_done_changes_no_file_whose_names_are_clear(arrays, answer):
    assert table(rollout.read(as_npz(**arrays), done_means=answer)) == EXPECTED


def test_a_layout_can_say_that_both_flags_mark_first_steps():
    arrays = without(SB3, "episode_starts") | {"terminated": STARTS * [1, 0], "truncated": STARTS * [0, 1]}
    assert table(rollout.read(as_npz(**arrays), layout="cleanrl")) == EXPECTED


def test_tokens_are_sequences_that_end_at_their_last_unmasked_token():
    mask = [[0, 1, 1, 0], [1, 1, 0, 1]]
    steps = rollout.read(as_npz(token_level_rewards=np.ones((2, 4)), values=np.ones((2, 4)), response_mask=mask))
    assert table(steps)["terminated"] == [0, 0, 1, 0, 0, 0, 0, 1]
    assert table(steps)["mask"] == [0, 1, 1, 0, 1, 1, 0, 1]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return io.BytesIO(file.getvalue())


def header_only(shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return file.getvalue()


def spoiled(name, number):
    array = np.array(SB3[name], float)
    array[2, 1] = number
    return as_npz(**SB3 | {name: array})


@pytest.mark.parametrize(
    ("file", "problem", "details"),
    [
        (lambda: as_npz(), "unnamed_arrays", {}),
        (lambda: zipped({"arr_0.npy": b""}), "unnamed_arrays", {}),
        (lambda: zipped({"xl/workbook.xml": b"<x/>"}), "broken_archive", {}),
        (lambda: zipped({"rewards.npy": b"x", "values.npy": b"x"}), "broken_archive", {}),
        (lambda: zipped({"rewards.npy": b""}, zipfile.ZIP_BZIP2), "broken_archive", {}),
        (lambda: io.BytesIO(as_npz(**SB3).getvalue()[:-30]), "broken_archive", {}),
        (lambda: io.BytesIO(pickle.dumps(SB3)), "not_text", {}),
        (lambda: as_npz(**without(SB3, "values")), "missing_columns", {"columns": "value"}),
        (lambda: as_npz(**SB3, reward=REWARDS), "repeated_column", {"column": "reward"}),
        (lambda: as_npz(**SB3 | {"values": VALUES * 1j}), "not_numbers", {"column": "values"}),
        (lambda: as_npz(**SB3 | {"values": VALUES[:2]}), "bad_shape", {"shape": (2, 2), "expected": (3, 2)}),
        (lambda: as_npz(**SB3 | {"last_dones": [0] * 5}), "bad_shape", {"column": "last_dones", "expected": (2,)}),
        (lambda: as_npz(**SB3 | {"rewards": np.ones((3, 2, 2))}), "bad_shape", {"column": "rewards"}),
        (lambda: as_npz(**each(SB3, lambda array: array[:0])), "no_rows", {}),
        (lambda: spoiled("values", np.inf), "bad_entry", {"column": "values", "cell": "inf", "step": 2, "env": 1}),
        (lambda: spoiled("episode_starts", 2), "bad_entry", {"column": "episode_starts", "cell": "2"}),
        (lambda: spoiled("advantages", np.nan), "nan_advantage", {"row": 2}),
        (lambda: as_npz(**SHARED), "missing_flags", {}),
        (lambda: as_npz(**SHARED, terminated=0 * DONE, truncated=DONE), "missing_next_value", {}),
        (lambda: as_npz(rewards=np.ones(200_001, bool), values=[1]), "too_many_rows", {}),
        (lambda: as_csv(reward=[1], value=[1], mask=[1], last_value=[1]), "missing_flags", {}),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(file, problem, details):
    with pytest.raises(RolloutError) as caught:
        rollout.read(file())
    assert caught.value.problem == problem
    assert details.items() <= caught.value.details.items()


@pytest.mark.parametrize(("layout", "missing"), [("sb3", "episode_starts"), ("cleanrl", "dones")])
def test_a_layout_names_the_flag_that_it_lacks(layout, missing):
    with pytest.raises(RolloutError, match=f"missing: {missing}$"):
        rollout.read(as_npz(**SHARED), layout=layout)


def test_a_pickle_is_never_opened(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "opened").touch, ()

    with pytest.raises(RolloutError, match="pickled objects are never opened"):
        rollout.read(as_npz(**SB3 | {"rewards": np.array([Touch()])}))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("members", "problem"),
    [
        (lambda: {"rewards.npy": bytes(20 * 2**20), "values.npy": b"1"}, "too_large_unpacked"),
        (lambda: dict.fromkeys(("rewards.npy", "values.npy"), header_only((2000, 2000))), "too_large_unpacked"),
        (lambda: dict.fromkeys(("rewards.npy", "values.npy"), header_only((10**6,))), "too_many_rows"),
    ],
)
def test_what_would_unpack_too_large_is_refused_before_it_is_unpacked(members, problem):
    file = zipped(members())
    tracemalloc.start()
    with pytest.raises(RolloutError) as caught:
        rollout.read(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (caught.value.problem, peak < 2**20) == (problem, True)


def test_the_most_rows_are_read():
    zeros = np.zeros((50_000, 4), bool)
    assert len(rollout.read(as_npz(rewards=zeros, values=np.ones((50_001, 4)), episode_starts=zeros))) == 200_000


@settings(max_examples=200)
@given(st.integers(0, 1700), st.binary(min_size=1, max_size=3))
def test_a_damaged_archive_gives_the_same_steps_or_a_named_problem(place, damage):
    whole = as_npz(**SB3).getvalue()
    try:
        steps = rollout.read(io.BytesIO(whole[:place] + damage + whole[place + len(damage) :]))
    except RolloutError:
        return
    assert steps.rewards.tolist() == EXPECTED["reward"]


shapes = st.sampled_from([(3, 2)] * 8 + [(2, 3), (6,), (6, 1), (1, 6), (4, 2), (2,), (), (3, 2, 1), (1, 1), (0,)])
NAMES = "advantages next_values terminated truncated dones episode_starts last_values next_done mask env".split()  # noqa: SIM905


@settings(max_examples=300)
@given(shapes, st.dictionaries(st.sampled_from([*NAMES, "values"]), st.none() | shapes), st.integers(0, 99))
def test_any_arrays_give_a_diagnosis_or_a_named_problem(shape, others, seed):
    random = np.random.default_rng(seed)
    arrays = {"rewards": shape, "values": shape} | {name: shape if own is None else own for name, own in others.items()}
    try:
        steps = rollout.read(as_npz(**{name: random.integers(0, 2, each) for name, each in arrays.items()}))
    except RolloutError:
        return
    assert np.isfinite(diagnose(steps, gamma=0.9, lam=0.5).targets).all()
