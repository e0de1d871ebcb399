import contextlib
import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import rollout
from core.cells import RolloutError

HEADER = "reward,value,next_value,terminated,truncated,advantage"
ROWS = ["1,2.5,2,0,0,2.375", "-1,2,5.25,0,1,3.5", "0.5,2,2,1,0,-1"]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
EXPECTED = {
    "reward": [1, -1, 0.5],
    "value": [2.5, 2, 2],
    "next_value": [2, 5.25, 2],
    "terminated": [0, 0, 1],
    "truncated": [0, 1, 0],
    "advantage": [2.375, 3.5, -1],
}
FRAME = pd.DataFrame(EXPECTED).astype({"terminated": bool, "truncated": bool})


def read(data, **options):
    result = rollout.read_csv(io.BytesIO(data.encode() if isinstance(data, str) else data), **options)
    return {name: column.tolist() for name, column in result.columns().items()}


def saved_by_numpy(**options):
    text = io.StringIO()
    np.savetxt(text, FRAME.to_numpy(float), **options)
    return text.getvalue()


FORMS = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gbk title": ("第三次作业：采样数据\n" + CLEAN).encode("gbk"),
    "gbk header": CLEAN.replace(HEADER, "奖励,价值,下一状态价值,终止,截断,优势").encode("gbk"),
    "western title": ("Übung für März;;;;;\n" + EUROPEAN).encode("cp1252"),
    "case and spaces": CLEAN.replace(HEADER, " Reward , VALUE,Next Value,Terminated ,TRUNCATED, Advantage"),
    "plurals": CLEAN.replace(HEADER, "rewards,values,nextValues,terminations,truncateds,advantages"),
    "pandas index": FRAME.to_csv(),
    "other order": FRAME[FRAME.columns[::-1]].to_csv(index=False),
    "other columns": FRAME.assign(note="a, b", done=[0, 1, 1]).to_csv(),
    "german flags": FRAME.to_csv(sep=";", decimal=",").replace("True", "WAHR").replace("False", "FALSCH"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n\n,,,,,\n"),
    "title": "My rollout: reward, value and advantage\n\n" + CLEAN,
    "comment between rows": "\n".join([HEADER, ROWS[0], "# a note", *ROWS[1:]]),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "both flags and an empty done": FRAME.assign(done="").to_csv(index=False),
    "code fence": f"```csv\n{CLEAN}```\n",
    "separator line": "sep=;\n" + EUROPEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "repeated header": "\n".join([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "typographic minus": CLEAN.replace("-", "−"),
    "chinese keyboard": CLEAN.replace(",", "，"),
    "numpy": saved_by_numpy(delimiter=",", header=HEADER),
    "numpy with spaces": saved_by_numpy(header=HEADER.replace(",", " ")),
    "print(df)": FRAME.to_string(),
    "print(df) with its size": FRAME.to_string(show_dimensions=True),
    "print(df) with no index": FRAME.to_string(index=False),
    "a comment of as many words as columns": CLEAN.replace(",", " ") + "# that is all for now",
    "lists of one": FRAME.map(lambda cell: [cell]).to_csv(),
    "numpy scalars": FRAME.astype(object).map(lambda cell: repr(np.float32(cell))).to_csv(),
    "numpy arrays": FRAME.map(lambda cell: repr(np.array([cell], np.float32))).to_csv(),
    "tensors": FRAME.map(lambda cell: f"tensor({cell})").to_csv(),
    "tensors in a graph": FRAME.map(lambda cell: f"tensor([{cell}], device='cuda:0', grad_fn=<AddBackward0>)").to_csv(),
    "a column named gae": CLEAN.replace("advantage", "GAE"),
    "gae beside advantage": FRAME.assign(gae=7)[["gae", *FRAME]].to_csv(),
    "tianshou": CLEAN.replace(HEADER, "rew,v_s,v_s_,terminated,truncated,adv"),
    "torchrl": FRAME.set_axis(
        ["next.reward", "state_value", "next.state_value", "next.terminated", "next.truncated", "advantage"], axis=1
    )
    .assign(terminated=0, truncated=0, done=0)
    .to_csv(),
    "torchrl with no truncated": FRAME.set_axis(
        ["next.reward", "state_value", "next.state_value", "next.terminated", "next.done", "advantage"], axis=1
    )
    .assign(**{"done": 0, "next.done": [0, 1, 1]})
    .to_csv(),
    "episode_starts beside both flags": FRAME.assign(episode_starts=[1, 0, 1]).to_csv(),
    "the environment's name": FRAME.assign(env="CartPole-v1").to_csv(),
    "a mask of allowed actions": FRAME.assign(mask="[1, 0]").to_csv(),
    "a header on line 100": "\n" * 99 + CLEAN,
    "done beside terminated": FRAME.assign(done=[0, 1, 1]).drop(columns="truncated").to_csv(),
    "done beside truncated": FRAME.assign(done=[0, 1, 1]).drop(columns="terminated").to_csv(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_files_result(form):
    assert read(FORMS[form]) == EXPECTED


def test_a_path_is_read(tmp_path):
    (tmp_path / "rollout.csv").write_text(CLEAN)
    for path in (tmp_path / "rollout.csv", str(tmp_path / "rollout.csv")):
        assert rollout.read_csv(path).rewards.tolist() == EXPECTED["reward"]


@pytest.mark.parametrize("table", [FRAME.drop(columns="advantage"), FRAME.assign(advantage="")])
def test_advantages_are_optional(table):
    assert "advantage" not in read(table.to_csv())


@pytest.mark.parametrize(
    ("separator", "cell", "other", "number"),
    [
        (";", "1.234,5", "0,5", 1234.5),
        (";", "1 234,5", "0,5", 1234.5),
        ("\t", "1,234.5", "0.5", 1234.5),
        ("\t", "1,200", "1,234.5", 1200),
        (";", "1.200", "1.234,5", 1200),
        (";", "1,234", "2", 1.234),
        (";", "1.234", "0.5", 1.234),
        (",", "1.234", "2", 1.234),
        (";", "1,5E-03", "2", 0.0015),
        (";", "0.25", "0,5", 0.25),
    ],
)
def test_a_number_is_read_as_its_file_means_it(separator, cell, other, number):
    lines = [HEADER.split(","), [cell, other, "0", "0", "0", "0"]]
    assert read("\n".join(separator.join(line) for line in lines))["reward"] == [number]


@pytest.mark.parametrize(
    ("data", "problem", "details"),
    [
        ("", "empty", {}),
        ("\n".join(ROWS), "no_header", {}),
        (HEADER, "no_rows", {}),
        (b"PK\x03\x04\x00\x00\x08\x00\xff\xfe\x81", "broken_archive", {}),
        (b"\x93NUMPY\x01\x00\x81\x00", "not_text", {}),
        (CLEAN.replace(",3.5", ",NaN"), "nan_advantage", {"row": 3}),
        (CLEAN.replace(",3.5", ",tensor(nan)"), "nan_advantage", {"row": 3}),
        (CLEAN.replace(",3.5", ",inf"), "bad_number", {"row": 3, "column": "advantage"}),
        (CLEAN.replace("5.25", "1e30"), "bad_number", {"row": 3}),
        (CLEAN.replace("5.25", "[1. 2.]"), "bad_number", {"cell": "[1. 2.]"}),
        (CLEAN.replace("5.25", "x" * 99), "bad_number", {"cell": "x" * 40}),
        (CLEAN.replace("2,2,1,0", "2,2,,0"), "empty_cell", {"row": 4, "column": "terminated"}),
        (CLEAN.replace("2,2,1,0", "2,2,0.5,0"), "bad_flag", {"cell": "0.5"}),
        (CLEAN.replace("terminated,truncated", "a,b"), "missing_flags", {"columns": "terminated, truncated"}),
        (pd.concat([FRAME] * 30, ignore_index=True).to_string(max_rows=10), "shortened", {"row": 7}),
        (FRAME.to_string(max_cols=4), "shortened", {"row": 1}),
        (FRAME.to_string(line_width=40), "shortened", {"row": 1}),
        ("\n" * 100 + CLEAN, "no_header", {}),
        ("reward,value,masks,advantage\n1,2,1,0\n1,2,0,0", "missing_flags", {}),
        (CLEAN.replace("advantage", "Values"), "repeated_column", {"column": "value"}),
        (CLEAN.replace("reward", "score"), "missing_columns", {"columns": "reward"}),
        (CLEAN.replace("truncated", "other"), "missing_flags", {"columns": "truncated"}),
        (CLEAN.replace("next_value", "other"), "missing_next_value", {}),
        (CLEAN.replace("terminated,truncated", "other,done"), "lone_done", {"row": 3}),
        (CLEAN.replace("2.5", "2,5"), "row_length", {"row": 2, "found": 7, "expected": 6}),
        (CLEAN.replace(",3.5", ""), "row_length", {"row": 3, "found": 5}),
        (CLEAN.replace("5.25", ""), "empty_cell", {"row": 3, "column": "next_value"}),
        (CLEAN.replace("5.25", "five"), "bad_number", {"row": 3, "column": "next_value", "cell": "five"}),
        ("Title\n\n" + CLEAN.replace("5.25", "nan"), "bad_number", {"row": 5, "column": "next_value"}),
        (CLEAN.replace("5.25", "1e999"), "bad_number", {"row": 3}),
        (CLEAN.replace("5.25", "5_25"), "bad_number", {"row": 3}),
        (CLEAN.replace("2,2,1,0", "2,2,2,0"), "bad_flag", {"row": 4, "column": "terminated", "cell": "2"}),
        (EUROPEAN.replace("5,25", "5.250"), "ambiguous_number", {"row": 3, "cell": "5.250"}),
        (HEADER + '\n"1,234",0,0,0,0,0', "ambiguous_number", {"row": 2, "column": "reward"}),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(data, problem, details):
    with pytest.raises(RolloutError) as caught:
        read(data)
    assert caught.value.problem == problem
    assert details.items() <= caught.value.details.items()


@pytest.mark.parametrize("sound_rows", [0, 3])
def test_an_unclosed_quote_is_traced_to_its_row(sound_rows):
    with pytest.raises(RolloutError, match=f"row {sound_rows + 2} cannot be split"):
        read("\n".join([HEADER, *ROWS[:sound_rows], '"', *ROWS * 4000]))


def test_a_lone_done_is_read_as_told():
    lone = FRAME.assign(done=[0, 1, 1]).drop(columns=["terminated", "truncated"]).to_csv()
    for meant, other in (("terminated", "truncated"), ("truncated", "terminated")):
        result = read(lone, done_means=meant)
        assert (result[meant], result[other]) == ([0, 1, 1], [0, 0, 0])


def test_the_limits():
    def rows(count):
        return HEADER + "\n" + "1,2,2,0,0,1\n" * count

    assert len(read(rows(200_000))["reward"]) == 200_000
    with pytest.raises(RolloutError, match="200,000 rows"):
        read(rows(200_001))
    with pytest.raises(RolloutError, match="larger than 20 MB"):
        read(b"x" * (20 * 2**20 + 1))


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_a_line_may_be_one_megabyte_long(line_break):
    def with_a_title(length):
        return line_break.join(["", "", "x" * length, HEADER, "1,2,2,0,0,1"])

    assert read(with_a_title(2**20))["reward"] == [1]
    with pytest.raises(RolloutError, match="row 3 is longer than 1 MB"):
        read(with_a_title(2**20 + 1))


def peak_bytes(content):
    tracemalloc.start()
    with contextlib.suppress(RolloutError):
        rollout.read(io.BytesIO(content))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("start", ["", HEADER + ",", HEADER + "\n"])
@pytest.mark.parametrize("cell", ["1,", ",", "reward ", "奖励，"])
def test_one_huge_line_is_refused_before_it_takes_memory(start, cell):
    assert peak_bytes((start + cell * (19 * 2**20 // len(cell.encode()))).encode()) < 2**20


def test_reading_takes_a_few_times_the_files_size():
    numbers = np.random.default_rng(0).normal(size=(4, 30_000))
    content = "\n".join([HEADER, *("{},{},{},0,0,{}".format(*row) for row in numbers.T)]).encode()
    assert peak_bytes(content) < 3.5 * len(content)


def test_a_fault_far_down_is_placed_and_a_decimal_mark_there_counts_for_the_top():
    rows = ["1,234;2;2;0;0;1"] + ["1;2;2;0;0;1", ""] * 3000
    top = HEADER.replace(",", ";")
    assert read("\n".join([top, *rows, "0,5;2;2;0;0;1"]))["reward"][0] == 1.234
    with pytest.raises(RolloutError, match="row 6003, column value: oops"):
        read("\n".join([top, *rows, "1;oops;2;0;0;1"]))


@pytest.mark.parametrize(
    ("source", "options", "named"),
    [
        (io.StringIO(CLEAN), {}, "source"),
        (CLEAN.encode(), {}, "source"),
        ("rollout.csv", {"layout": "SB3"}, "layout"),
        ("rollout.csv", {"done_means": "end"}, "done_means"),
    ],
)
def test_a_faulty_argument_is_named(source, options, named):
    with pytest.raises(ValueError, match=f"^{named} must be"):
        rollout.read(source, **options)


@given(st.lists(st.floats(-1e20, 1e20), min_size=1, max_size=20))
def test_what_is_written_is_read_back_exactly(numbers):
    columns = dict.fromkeys(EXPECTED, numbers) | dict.fromkeys(("terminated", "truncated"), [0] * len(numbers))
    assert read(rollout.to_csv(columns)) == columns


@given(
    st.integers(0, len(CLEAN)), st.text(',;\t\n\r".-e1 #\0', max_size=6) | st.text(max_size=4), st.binary(max_size=2)
)
def test_damage_gives_a_rollout_or_a_named_problem(place, inserted, tail):
    try:
        result = read((CLEAN[:place] + inserted + CLEAN[place:]).encode() + tail)
    except RolloutError:
        return
    assert np.isfinite(list(result.values())).all()
