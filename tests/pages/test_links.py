from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import numpy as np
import pytest

from core import bandit, comparison
from pages.ui import address, navigation
from pages.ui.calls import call
from tests.pages.driver import LESSONS, go, query, readout, run, visit


@pytest.mark.parametrize("typed", ["", "nan", "-inf", "1e999", "1e30", "0.5_x", "1_" * 5000, "[a](//b) `c` <i>{d}"])
@pytest.mark.parametrize("page", LESSONS)
def test_a_bad_value_is_named_and_the_default_shown(page, typed):
    # An empty choice is a valid way to say "none".
    names = [name for name, each in LESSONS[page].parameters.items() if typed or each.default != ""]
    app = visit(f"/{page}?{urlencode(dict.fromkeys(names, typed))}")
    assert [each.value.split("`")[1] for each in app.warning] == names
    assert readout(app) == readout(visit(f"/{page}"))
    assert query(app) == dict.fromkeys(names, typed)


def test_typed_text_stays_inside_one_code_span():
    (warning,) = visit("/gae?" + urlencode({"lam": "`![x](//y)\n\n# z`", "lang": "zh"})).warning
    assert "的值是 `'![x](//y) # z'`，" in warning.value


@pytest.mark.parametrize("link", ["/trajectory?pi=0.5", "/gae?rewards=1_2", "/baseline?win=0.1_0.2_0.3"])
def test_columns_of_unequal_length_are_named(link):
    assert "equally long" in visit(link).warning[0].value


def test_a_link_as_people_type_it():
    app = visit("/bandit?win=0.2,0.5,.8&compare=Running,NONE&paired=false&lang=zh-CN&utm_source=slides")
    assert query(app) == {"win": "0.2_0.5_0.8", "paired": "0", "lang": "zh"}


def test_a_move_goes_into_the_link_and_a_default_comes_out():
    app = visit("/ppo?new=0.1")
    app.slider("ppo.adv").set_value(-2.5)
    assert query(run(app)) == {"new": "0.1", "adv": "-2.5"}
    app.slider("ppo.adv").set_value(4.0)
    assert query(run(app)) == {"new": "0.1"}


def test_a_move_that_arrives_with_a_stale_address_loses_nothing():
    app = visit("/ppo")
    app.slider("ppo.adv").set_value(-2.5)
    run(app).query_params = {}
    app.slider("ppo.eps").set_value(0.3)
    assert query(run(app)) == {"adv": "-2.5", "eps": "0.3"}


def test_settings_survive_another_page_and_do_not_leak_into_it():
    app = visit("/gae?lam=0.5&view=errors&lang=zh")
    assert query(go(app, "/train")) == {"lang": "zh"}
    assert query(go(app, "/gae")) == {"lam": "0.5", "view": "errors", "lang": "zh"}


def test_switching_language_keeps_every_setting():
    app = visit("/bandit?compare=fixed_value&view=gap&at=9")
    app.button("tool-zh").click()
    assert query(run(app)) == {"compare": "fixed_value", "view": "gap", "at": "9", "lang": "zh"}


def test_reset_clears_the_page_and_keeps_the_view_and_the_language():
    app = visit("/trajectory?pi=0.1&env=0.2&view=tree&n=40&quiz=twice&lang=zh")
    app.button("tool-reset").click()
    assert query(run(app)) == {"view": "tree", "lang": "zh"}
    assert app.slider("trajectory.n").value == 500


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
    app = visit("/bandit")
    app.button(f"bandit.{button}").click()
    assert query(run(app)) == expected


@pytest.mark.parametrize("page", LESSONS)
def test_whatever_the_sliders_write_can_be_read_back(page):
    app = visit(f"/{page}")
    for end in ("max", "min"):
        for key in [slider.key for slider in app.slider]:
            for slider in (each for each in app.slider if each.key == key):
                slider.set_value(type(slider.value)(getattr(slider, end)))
                run(app)
        elsewhere = visit(f"/{page}?{urlencode(query(app))}")
        assert not elsewhere.warning
        assert readout(elsewhere) == readout(app)


def test_the_public_paths():
    assert navigation.PAGES == (
        "home",
        "trajectory",
        "baseline",
        "bandit",
        "gae",
        "ppo",
        "continuous",
        "train",
        "check",
    )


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
