import numpy as np
import pytest

from core import mistakes, rollout
from pages.text import catalogue
from tests.pages.driver import visit

HEADER = "reward,value,next_value,terminated,truncated,advantage\n"
LEAKING = HEADER + "1,2,2,0,0,2.1725\n1,2,5,0,1,3.05\n1,2,2,1,0,-1\n"


def pasted(text, link="/check?gamma=0.9&lam=0.5"):
    return visit(link).type("pasted", text).type("source", "paste")


def upload(screen, text, name="mine.csv"):
    screen.file_uploader[0].set_value((name, text.encode(), "text/csv"))
    return screen.run()


@pytest.mark.parametrize("name", mistakes.EXAMPLES[1:])
def test_an_example_is_named_and_its_fix_shown(name):
    app = visit(f"/check?example={name}")
    assert "One mistake" in app.error[0].value
    assert app.code[0].value == catalogue("en")[f"check.fix.{name}"]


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
    assert "cannot tell a real end" in app.warning[0].value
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
    assert """read_csv("it's *[a](b)*.csv")""" in app.code[-1].value


def test_the_writing_snippet_makes_a_file_that_reads_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = mistakes.example("right", gamma=0.9, lam=0.5)
    exec(catalogue("en")["check.writer"], dict(vars(steps)))
    assert np.array_equal(list(rollout.read_csv("rollout.csv").columns().values()), list(steps.columns().values()))
