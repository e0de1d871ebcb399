import functools
import gc
import html
import re
import weakref

import pytest

from core import mistakes, rollout
from core.judging import advice, doubts, entry
from pages.check import intake, reading
from pages.text import LANGUAGES, catalogue
from pages.ui.screen import Screen
from pages.ui.sharing import takehome
from pages.work.allowance import Allowance
from tests.core import students
from tests.harness import ROOT
from tests.pages.driver import visit

HEADER = "reward,value,next_value,terminated,truncated,advantage\n"
RIGHT = HEADER + "1,2,2,0,0,2.375\n1,2,5,0,1,3.5\n1,2,2,1,0,-1\n"
RETURNS = HEADER + "1,2,2,0,0,4.375\n1,2,5,0,1,5.5\n1,2,2,1,0,1\n"
LONE_DONE = "reward,value,next_value,done,advantage\n1,2,3,0,0.35\n0,3,1,0,-3\n2,1,4,1,4.06\n1,4,2,0,-1.2\n"
LEAKING = HEADER + "1,2,2,0,0,2.1725\n1,2,5,0,1,3.05\n1,2,2,1,0,-1\n"


def pasted(text, link="/check?gamma=0.9&lam=0.5"):
    return visit(link).type("pasted", text).type("source", "paste")


def upload_all(screen, files):
    contents = {name: each.encode() if isinstance(each, str) else each.getvalue() for name, each in files.items()}
    screen.file_uploader[0].set_value([(name, content, "text/csv") for name, content in contents.items()])
    return screen.run()


def upload(screen, content, name="mine.csv"):
    return upload_all(screen, {name: content})


def marks(screen):
    rows = re.findall(r"<tr>(.*?)</tr>", "".join(each.proto.body for each in screen.get("html")))
    return [[html.unescape(cell) for cell in re.findall(r"<td>([^<]*)</td>", row)] for row in rows[1:]]


@pytest.mark.parametrize("name", mistakes.EXAMPLES[1:])
def test_an_example_is_named_and_its_fix_shown(name):
    app = visit(f"/check?example={name}")
    assert "One mistake" in app.error[0].value
    assert app.code[0].value == advice.fix(name)


def test_pasted_data_is_diagnosed_and_stays_out_of_the_link_and_other_sessions():
    app = pasted(LEAKING)
    assert "leaking into the next episode" in app.error[0].value
    assert "Â0 = 2.375" in app.readout
    assert app.query == {"gamma": "0.9", "lam": "0.5", "source": "paste"}
    elsewhere = visit(app.link)
    assert "paste it again" in elsewhere.info[0].value
    assert not (elsewhere.error or elsewhere.readout)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("1,2,2,0,0,0.35\n1,2,2,1,0,-1\n", ["**matches**", "could not reveal", "Time limit taken as terminal"]),
        ("1,2,2,0,0,0.35\n1,2,2,1,0,7\n", ["**step 1**", "no known mistake"]),
        ("1,2,2,0,0,2.537\n1,2,5,0,1,3.86\n1,2,2,0,0,0.8\n", ["Several mistakes"]),
        ("1,2,2,0,0,\n", ["no advantages to check"]),
    ],
)
def test_each_kind_of_verdict(rows, said):
    shown = pasted(HEADER + rows).prose
    assert [each for each in said if each not in shown] == []


def test_a_bad_cell_is_named_in_the_visitors_language():
    faulty = LEAKING.replace("3.05", "**x**")
    app = pasted(faulty, "/check?lang=zh")
    assert app.error[0].value.startswith("第 3 行的 `advantage` 列：`**x**`")


def test_a_lone_done_is_asked_about():
    app = pasted("reward,value,next_value,done,advantage\n1,2,5,1,3.5\n")
    assert "uses in three ways" in app.warning[0].value
    assert not app.readout
    app.pills[0].set_value("truncated")
    assert "matches" in app.run().success[0].value


def test_a_rate_out_of_range_is_named_and_stays_in_its_box():
    app = visit("/check").type("gamma", "99")
    assert "Your γ: `99` is not a number from 0 to 1" in app.prose
    assert (app.shown("boxes"), app.query) == (["99", "0.95"], {})


def test_a_long_rollout_opens_at_its_first_difference():
    app = pasted(HEADER + "".join(f"1,2,2,1,0,{5 if step == 1234 else -1}\n" for step in range(2000)))
    assert "Â1234 = −1" in app.readout
    assert "Â1900 = −1" in app.slide("window", 1900).readout


def test_reset_forgets_the_data():
    app = pasted(LEAKING).press("tool-reset")
    assert "The example" in app.error[0].value
    assert "paste it again" in app.go("/check?source=paste").info[0].value


def test_an_upload_survives_another_page_and_its_reset():
    app = upload(visit("/check?gamma=0.9&lam=0.5"), LEAKING)
    link = app.link
    assert "leaking" in app.go("/ppo").press("tool-reset").go(link).error[0].value


def test_the_verdict_and_the_snippet_name_the_file_and_its_name_stays_text():
    app = upload(visit("/check?show=data"), LEAKING, "it's *[a](b)*.csv")
    assert app.error[0].value.startswith("Your file `it's *[a](b)*.csv`")
    assert """read("it's *[a](b)*.csv")""" in app.code[-1].value


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_finding_has_its_words(language):
    source = "".join(path.read_text("utf-8") for path in (ROOT / "core").glob("[fj]*/*.py"))
    notes = set(re.findall(r'(?:Note|noting|but|trusting|with_seams)\(\s*"(\w+)"', source))
    notes |= {"sb3", "cleanrl", "no_final_value"}
    can_hide = (*mistakes.IN_THE_LOOP, "integer_array", "wrong_gamma", "wrong_lambda")
    keys = {
        *(f"note.{kind}.{part}" for kind in notes for part in ("short", "long")),
        *(f"doubt.{kind}.{part}" for kind in doubts.KINDS for part in ("short", "how")),
        *(f"mistake.{name}.{part}" for name in mistakes.KNOWN for part in ("name", "why")),
        *(f"mistake.{name}.needs" for name in can_hide),
        *(f"enters.{place}" for place in entry.PLACES),
    }
    assert len(notes) > 10
    assert {f"check.{key}" for key in keys} - catalogue(language).keys() == set()
    assert (advice.MISTAKES.keys(), advice.PLACES.keys()) == (set(mistakes.KNOWN), set(entry.PLACES))


def test_right_code_that_shares_a_mistakes_numbers_gets_both_readings_and_no_red_verdict():
    app = pasted(HEADER + "1,2,3,0,0,2.375\n4.5,3,5,0,1,1.5\n2,1,4,1,0,1\n")
    assert not app.error
    assert "two readings" in app.warning[0].value
    assert "At step 1 your file has the reward 4.5. If the environment paid 0 there, your code is right" in app.prose
    assert app.prose.index("your code is right") < app.prose.index("Otherwise: a time limit taken as terminal")


def test_other_rates_are_taken_over_with_one_press():
    app = pasted(RIGHT, "/check?gamma=0.9&lam=0.8")
    assert "λ = 0.5 in place of" in app.warning[0].value
    assert "matches" in app.press("use_rates").success[0].value
    assert app.query["lam"] == "0.5"


def test_a_done_that_marks_first_steps_is_read_so_once_that_is_said():
    app = pasted(LONE_DONE)
    app.pills[0].set_value("first")
    assert "**matches** on the 3 steps that can be judged" in app.run().success[0].value
    assert "cannot show how time limits are handled" in app.prose
    assert "not judged" in app.frames()[3][1]


def test_the_fix_for_first_step_flags_reads_them_one_step_ahead():
    played = students.play(1, 30, 2, revealing=True, time_limits=False)
    played.terminated[3, 0] = False
    played.next_values[3, 0] = played.values[4, 0]
    theirs = students.advantages(played, 0.99, 0.95, "leaking_sum/always")
    app = upload(visit("/check"), students.saved("sb3", played, theirs), "rollout.npz")
    assert "first differs at **step 0 of environment 0**" in app.error[0].value
    assert "Stable-Baselines3’s layout" in app.error[0].value
    assert "episode_starts[t + 1]" in app.code[0].value


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_unknown_error_is_placed_and_worked_out(language):
    app = pasted(RIGHT.replace("2.375", "2.15").replace("3.5", "3"), f"/check?gamma=0.9&lam=0.5&lang={language}")
    said = {
        "en": ("enters **at time limits**", "At step 1 it gives 3.5, and you have 3."),
        "zh": ("**截断处**", "给出 3.5"),
    }
    assert said[language][0] in app.error[0].value
    assert said[language][1] in app.prose


def test_a_window_in_which_every_row_is_masked_still_draws():
    rows = ["1,2,2,1,0,-1,1", *["nan,nan,nan,0,0,nan,0"] * 150]
    app = pasted("\n".join([HEADER.strip() + ",mask", *rows]))
    assert "masked rows skipped (150)" in app.success[0].value
    assert "not judged" in app.slide("window", 100).readout


CLASS = {"b.csv": RETURNS, "a.csv": RIGHT, "<b>=c.csv": "nothing", "d.csv": LONE_DONE}


def test_a_class_gets_a_row_for_each_file_and_one_can_be_opened():
    app = upload_all(visit("/check?gamma=0.9&lam=0.5"), CLASS)
    assert app.info[0].value.startswith("**1 of 4** files match, with γ = 0.9 and λ = 0.5")
    assert [row[:4] for row in marks(app)] == [
        ["<b>=c.csv", "unreadable", "", ""],
        ["a.csv", "matches", "", ""],
        ["b.csv", "differs", "returns in place of advantages", "0"],
        ["d.csv", "unreadable", "", ""],
    ]
    app.pills[0].set_value("first")
    assert [row[1] for row in marks(app.run())] == ["unreadable", "matches", "differs", "matches"]
    assert marks(app.type("lam", "0.6"))[1][1] == "undecided"

    app.type("lam", "0.5").selectbox[0].set_value(2)
    assert app.run().error[0].value.startswith("Your file `b.csv` first differs")
    assert "matches" in upload(app, RIGHT).success[0].value


@pytest.mark.parametrize(("limit", "size"), [("MOST_FILES", 3), ("MOST_CLASS_BYTES", 200), ("MOST_CLASS_ROWS", 5)])
def test_too_large_a_class_is_refused(monkeypatch, limit, size):
    monkeypatch.setattr(intake, limit, size)
    assert "Upload it in parts" in upload_all(visit("/check"), CLASS).error[0].value


def test_an_arrays_name_stays_text():
    file = students.as_npz(**{"[rewards]": [["a"]], "values": [1.0]})
    assert upload(visit("/check"), file).error[0].value.startswith("The array `[rewards]` does not hold")


@pytest.fixture
def calls(monkeypatch):
    """The names of the costly functions, as they are called."""
    made = []
    for owner, name in ((rollout, "read"), (reading, "diagnose")):
        real = getattr(owner, name)
        spy = functools.wraps(real)(lambda *a, real=real, name=name, **k: (made.append(name), real(*a, **k))[1])
        monkeypatch.setattr(owner, name, spy)
    return made


def test_a_move_repeats_only_what_it_changes(calls):
    app = upload(visit("/check?gamma=0.9&lam=0.5"), LEAKING)
    app.type("t", "1").go(f"{app.link}&lang=zh")
    assert calls == ["read", "diagnose"]
    app.type("lam", "0.6")
    assert calls == ["read", "diagnose", "diagnose"]


def test_a_file_that_cannot_be_read_is_not_tried_again(calls):
    assert "Row 3" in upload(visit("/check"), LEAKING.replace("3.05", "x")).type("lam", "0.6").error[0].value
    assert calls == ["read"]


def test_a_large_file_is_kept_only_while_a_question_about_it_is_open(monkeypatch):
    monkeypatch.setattr(reading, "LARGE", 10)
    app = upload(visit("/check?gamma=0.9&lam=0.5"), RIGHT)
    assert [each.content for each in app.session_state["visit"].submissions.values()] == [None]
    assert "matches" in app.type("t", "1").success[0].value
    assert "choose it again" in app.type("done", "first").info[0].value

    upload(app, LONE_DONE)
    for meaning in ("terminated", "first"):
        app.pills[0].set_value(meaning)
        assert app.run().readout
        assert bool(app.success) == (meaning == "first")


WAYS_IN = {"upload": upload, "paste": lambda app, text: app.type("source", "paste").type("pasted", text)}


@pytest.mark.parametrize("rows", [100, 1000], ids=["for its numbers", "for the file"])
@pytest.mark.parametrize(("first", "second"), [("upload", "paste"), ("paste", "upload")])
def test_a_submission_with_no_room_leaves_the_earlier_one_alone(monkeypatch, rows, first, second):
    monkeypatch.setattr(intake, "ALLOWANCE", Allowance(3000, lambda _: True, lambda _: None))
    app = WAYS_IN[first](visit("/check?gamma=0.9&lam=0.5"), RIGHT)
    assert "try again shortly" in WAYS_IN[second](app, HEADER + "1,2,2,1,0,-1\n" * rows).warning[0].value
    assert "matches" in app.type("source", first).success[0].value


@pytest.mark.parametrize("room", [50, 2000], ids=["for neither the file", "nor its numbers"])
@pytest.mark.parametrize("give", WAYS_IN.values())
def test_with_no_room_the_page_says_busy_and_shows_no_verdict(monkeypatch, room, give):
    def allow(size):
        monkeypatch.setattr(intake, "ALLOWANCE", Allowance(size, lambda _: True, lambda _: None))

    rows, app = HEADER + "1,2,2,1,0,-1\n" * 100, visit("/check")
    allow(room)
    assert "try again shortly" in give(app, rows).warning[0].value
    assert not (app.error or app.success or app.session_state["visit"].submissions or app.data("paste")["missing"])
    allow(10**6)
    assert "matches" in give(app, rows).success[0].value


@pytest.mark.parametrize("link", ["/check", "/bandit", "/bandit?view=seeds", "/agent", "/train"])
def test_a_session_does_not_keep_the_results_that_it_drew(monkeypatch, link):
    drawn, take_home = [], Screen.take_home

    def spy(*arguments, **options):
        drawn.append(weakref.ref(keepsakes := take_home(*arguments, **options)))
        return keepsakes

    monkeypatch.setattr(Screen, "take_home", spy)
    monkeypatch.setattr(takehome, "download", lambda *_: None)  # which is dropped with the session's files
    app = visit(link)
    gc.collect()
    assert app.readout and drawn and not any(each() for each in drawn)
