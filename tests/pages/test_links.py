from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core import bandit, comparison
from pages.ui.sharing import address
from pages.ui.sharing.calls import call
from pages.ui.shell.navigation import PAGES
from pages.ui.state.settings import Number
from tests.harness import ROOT
from tests.pages.driver import LESSONS, VIEWS, visit


@pytest.mark.parametrize("typed", ["", "nan", "-inf", "1e999", "1e30", "0.5_x", "1_" * 5000, "[a](//b) `c` <i>{d}"])
@pytest.mark.parametrize("page", LESSONS)
def test_a_bad_value_is_named_and_the_default_shown(page, typed):
    # An empty choice is a valid way to say "none".
    names = [name for name, each in LESSONS[page].schema.parameters.items() if typed or each.default != ""]
    app = visit(f"/{page}?{urlencode(dict.fromkeys(names, typed))}")
    assert [each.value.split("`")[1] for each in app.warning] == names
    assert app.readout == visit(f"/{page}").readout
    assert app.query == dict.fromkeys(names, typed)


def test_typed_text_stays_inside_one_code_span():
    (warning,) = visit("/gae?" + urlencode({"lam": "`![x](//y)\n\n# z`", "lang": "zh"})).warning
    assert "的值是 `'![x](//y) # z'`，" in warning.value


@pytest.mark.parametrize("link", ["/trajectory?pi=0.5", "/gae?rewards=1_2", "/baseline?pi=0.4_0.6&win=0.1_0.2_0.3"])
def test_columns_of_unequal_length_are_named(link):
    assert "equally long" in visit(link).warning[0].value


def test_a_link_as_people_type_it():
    app = visit("/bandit?win=0.2,0.5,.8&compare=Running,NONE&paired=false&lang=zh-CN&utm_source=slides")
    assert app.query == {"win": "0.2_0.5_0.8", "paired": "0", "lang": "zh"}


def test_a_policy_alone_is_enough_for_a_link():
    screen = visit("/baseline?view=lines&pi=0.2_0.3_0.5")
    assert not screen.warning
    assert "−0.05 − 0.075 + 0.125 = 0" in screen.readout


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_minus_zero_is_zero(page, view):
    names = [each.name for each in LESSONS[page].settings if isinstance(each, Number) and each.low <= 0]
    signed, plain = (visit(f"/{page}?view={view}&{urlencode(dict.fromkeys(names, zero))}") for zero in ("-0", "0"))
    assert (signed.query, signed.readout) == (plain.query, plain.readout)


def test_a_move_goes_into_the_link_and_a_default_comes_out():
    screen = visit("/ppo?new=0.1")
    assert screen.slide("adv", -2.5).query == {"new": "0.1", "adv": "-2.5"}
    assert screen.slide("adv", 4.0).query == {"new": "0.1"}


def test_a_slider_that_has_yet_to_hear_of_a_button_does_not_undo_it():
    screen = visit("/bandit")
    in_the_browser = screen.app._tree.get_widget_states()
    screen.press("preset.plus4").app._run(in_the_browser)
    assert screen.query == {"offset": "4"}


def test_settings_do_not_leak_into_another_page():
    assert visit("/gae?lam=0.5&view=errors").go("/train?lang=zh").query == {"lang": "zh"}


@pytest.mark.parametrize("link", ["/ppo?old=0.18", "/ppo?old=0.07", "/ppo?old=0.1&new=0.9", "/bandit?episodes=30"])
@pytest.mark.parametrize("end", [0, -1])
def test_letting_go_of_the_knob_leaves_its_range_and_place(link, end):
    screen = visit(link)
    positions = screen.knob["values"].split("|")
    after = screen.type(screen.knob["name"], positions[end]).knob
    assert (after["values"].split("|"), after["frame"]) == (positions, end % len(positions))


def test_switching_language_keeps_every_setting():
    screen = visit("/bandit?compare=fixed_value&view=gap&at=9").press("tool-zh")
    assert screen.query == {"compare": "fixed_value", "view": "gap", "at": "9", "lang": "zh"}


def test_reset_clears_the_page_and_keeps_the_view_and_the_language():
    screen = visit("/trajectory?pi=0.1&env=0.2&view=tree&n=40&quiz=twice&lang=zh").press("tool-reset")
    assert screen.query == {"view": "tree", "lang": "zh"}
    assert screen.widget("slider", "n").value == 500


@pytest.mark.parametrize(
    ("button", "expected"),
    [
        ("preset.plus4", {"offset": "4"}),
        ("preset.close", {"win": "0.49_0.51"}),
        ("preset.three", {"win": "0.2_0.5_0.8"}),
        ("preset.fixed", {"compare": "none_fixed"}),
        ("many_seeds", {"view": "seeds"}),
        ("new_seed", {"seed": "1"}),
    ],
)
def test_the_bandits_one_click_experiments(button, expected):
    assert visit("/bandit").press(button).query == expected


@pytest.mark.parametrize("page", LESSONS)
def test_whatever_the_sliders_write_can_be_read_back(page):
    screen = visit(f"/{page}")
    for end in ("max", "min"):
        for label in [slider.label for slider in screen.slider]:
            for slider in (each for each in screen.slider if each.label == label):
                slider.set_value(type(slider.value)(getattr(slider, end)))
                screen.run()
        elsewhere = visit(screen.link)
        assert not elsewhere.warning
        assert elsewhere.readout == screen.readout


def test_app_py_runs_as_a_plain_script():
    assert AppTest.from_file(str(ROOT / "app.py"), default_timeout=60).run().title[0].value == "Policy Gradient Lab"


def test_every_page_has_a_way_in_for_a_cold_link():
    assert sorted(path.stem.partition("_")[2] for path in ROOT.glob("pages/[!_]*.py")) == sorted(PAGES[1:])


def test_a_shared_result_cannot_be_changed():
    result = call(comparison.compare, bandit.Experiment((0.3, 0.7))).shared()
    with pytest.raises(ValueError, match="read-only"):
        result.best[0, 0, 0] = 1


def test_results_are_the_same_in_parallel_as_alone():
    def probs(seed):
        return comparison.compare(bandit.Experiment((0.3, 0.7), seed=seed % 3)).probs

    with ThreadPoolExecutor(8) as pool:
        assert np.array_equal(list(pool.map(probs, range(24))), list(map(probs, range(24))))


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        (None, "http://localhost:8501/lab/gae"),
        ("classroom.test", "http://classroom.test:8501/lab/gae"),
        (" classroom.test:9000 ", "http://classroom.test:9000/lab/gae"),
        ("https://classroom.test", "https://classroom.test/lab/gae"),
        ("https://classroom.test/rl/", "https://classroom.test/rl/gae"),
        ("https://classroom.test/rl/gae?lam=1", "https://classroom.test/rl/gae"),
    ],
)
def test_the_shared_link_moves_to_the_rooms_address(host, expected):
    assert address.link("http://localhost:8501/lab/gae", {"lam": "0.5"}, host=host, page="gae") == f"{expected}?lam=0.5"


@pytest.mark.parametrize("host", ["", "two words", "javascript:alert(1)", "a:99999", '"><b>'])
def test_what_is_no_address_is_refused(host):
    with pytest.raises(ValueError, match="address"):
        address.link("http://localhost:8501/", {}, host=host)
