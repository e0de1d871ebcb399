"""`pglab check`, as a teacher uses it."""

import csv
import io
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import check_files
from core import marking
from tests.core import students
from tests.harness import ROOT

HEADER = "reward,value,next_value,terminated,truncated,advantage\n"
RIGHT = HEADER + "1,2,2,0,0,2.375\n1,2,5,0,1,3.5\n1,2,2,1,0,-1\n"
FILES = {
    "ada.csv": RIGHT,
    "bo.csv": HEADER + "1,2,2,0,0,4.375\n1,2,5,0,1,5.5\n1,2,2,1,0,1\n",
    "cy.csv": RIGHT.replace("3.5", "three"),
    "di.csv": HEADER + "1,2,3,0,0,2.375\n4.5,3,5,0,1,1.5\n2,1,4,1,0,1\n",
    "ed.csv": RIGHT.replace(",advantage", ",other"),
    "flo.csv": HEADER + "1,2,2,0,0,2.375\n1,2,5,0,1,3.5\n1,2,2,1,0,7\n",
}
RATES = ("--gamma", "0.9", "--lam", "0,5")


@pytest.fixture(autouse=True)
def handed_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.fixture
def check(capsys):
    def run(*arguments):
        status = check_files.main([*RATES, *arguments])
        return status, list(csv.reader(io.StringIO(capsys.readouterr().out)))[1:]

    return run


def test_each_file_gets_its_row_and_a_bad_one_stops_nothing(check):
    status, rows = check(*FILES, "absent.csv")
    assert status == 1
    assert [row[:4] for row in rows] == [
        ["ada.csv", "matches", "", ""],
        ["bo.csv", "differs", "returns in place of advantages", "0"],
        ["cy.csv", "unreadable", "", ""],
        ["di.csv", "undecided", "a time limit taken as terminal", "0"],
        ["ed.csv", "no advantages", "", ""],
        ["flo.csv", "differs", "no known mistake", "2"],
        ["absent.csv", "unreadable", "", ""],
    ]
    said = [
        "could not reveal",
        "",
        "Row 3, column “advantage”: “three”",
        "may already hold",
        "",
        "terminates",
        "no such",
    ]
    assert [part for part, row in zip(said, rows, strict=True) if part not in row[4]] == []


@pytest.mark.parametrize("name", FILES)
def test_the_status_is_zero_only_if_all_match(check, name):
    assert check("ada.csv", name)[0] == (name != "ada.csv")


def test_a_folder_or_a_pattern_stands_for_its_files(check):
    Path("week [3]/li").mkdir(parents=True)
    Path("week [3]/li/ROLLOUT.CSV").write_text(RIGHT)
    Path("week [3]/report.pdf").touch()
    Path("empty").mkdir()
    assert [Path(row[0]).name for row in check("week [3]", "[ab]*.csv")[1]] == ["ROLLOUT.CSV", "ada.csv", "bo.csv"]
    assert check("empty")[1][0][4] == "There is no such file, or the folder holds no rollout."


def test_the_first_wrong_step_names_its_environment(check):
    played = students.play(0, 20, 3, revealing=True)
    theirs = students.advantages(played, 0.9, 0.5)
    theirs[5, 2] += 1
    Path("envs.npz").write_bytes(students.saved("arrays", played, theirs).getvalue())
    assert check("envs.npz")[1][0][3] == "5 (env 2)"


def test_the_layout_and_the_meaning_of_done_can_be_given(check):
    Path("done.csv").write_text("reward,value,next_value,done,advantage\n1,2,3,0,0.35\n0,3,1,0,-3\n2,1,4,1,4.06\n")
    statuses = [check("done.csv", *more)[0] for more in ((), ("--done", "first", "ada.csv"), ("--layout", "cleanrl"))]
    assert statuses == [1, 0, 0]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+1", "-1", "@A1", " =1", "＝1")),
        ("\t=1", "'\\t=1"),
        ('a,"b"', 'a,"b"'),
        ("a\n\x1b[2J\u202e\udcff", "a\\n\\x1b[2J\\u202e\\udcff"),
        ("李　四.csv", "李　四.csv"),
    ],
)
def test_a_name_stays_text(name, cell):
    assert list(csv.reader(io.StringIO(marking.sheet({"file": [name]})))) == [["file"], [cell]]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_a_terminal_gets_a_table_with_no_escape_codes(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for name in ("李四.csv", "\x1b[2J"):
        Path(name).write_text(RIGHT)
    check_files.main([*RATES, "李四.csv", "\x1b[2J"])
    printed = capsys.readouterr()
    starts = ["file      verdict  mistake", "李四.csv  matches  ", "\\x1b[2J   matches  "]
    assert [line[: len(start)] for line, start in zip(printed.out.splitlines(), starts, strict=True)] == starts
    assert printed.err == "2 of 2 files match, with γ = 0.9 and λ = 0.5.\n"


def test_the_sheet_is_written_for_excel_and_is_not_itself_marked_next_time(check):
    for _ in range(2):
        assert len(check(".", "--csv", "marks.csv", "--lang", "zh")[1]) == len(FILES)
    assert Path("marks.csv").read_text("utf-8").startswith("\ufeff文件,结论,错误,")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--gamma", "99", "ada.csv"], "“99” is not a number from 0 to 1"),
        (["--lam", "nan", "ada.csv", "--lang", "zh"], "“nan”不是 0 到 1 之间的数"),
        (["--csv", "ada.csv", "bo.csv"], "ada.csv exists and is not a mark sheet"),
        (["--csv", "nowhere/marks.csv", "bo.csv"], "cannot be written"),
    ],
)
def test_a_faulty_command_says_why_and_overwrites_nothing(capsys, arguments, said):
    with pytest.raises(SystemExit) as stopped:
        check_files.main(arguments)
    assert stopped.value.code == 2
    assert said in capsys.readouterr().err
    assert Path("ada.csv").read_text() == RIGHT


def test_the_launcher_marks_from_any_folder_without_loading_streamlit():
    command = [sys.executable, "-X", "importtime", ROOT / "launch.py", "check", *RATES, "ada.csv", "di.csv"]
    finished = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (finished.returncode, finished.stdout.splitlines()[1][:15]) == (1, "ada.csv,matches")
    assert "streamlit" not in finished.stderr


def test_files_of_2000_rows_take_less_than_the_50_ms_each_that_make_200_in_10_s(check):
    played = students.play(0, 2000, revealing=True)
    for number, planted in enumerate(["", *students.PLANTED[::5]]):
        file = students.saved("stacked", played, students.advantages(played, 0.9, 0.5, planted))
        Path(f"{number}.csv").write_bytes(file.getvalue())
    times = []
    for _ in range(3):
        started = time.process_time()
        _, rows = check("[0-9]*.csv")
        times.append((time.process_time() - started) / len(rows))
    assert [row[1] for row in rows].count("matches") == 1
    assert min(times) < 0.05
