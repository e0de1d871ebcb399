from itertools import cycle

import pytest
from playwright.sync_api import expect

from pages.text import LANGUAGES, catalogue
from tests.browser.actions import (
    count_messages,
    drawing,
    go,
    hold_knob_at,
    nudge,
    press,
    query,
    readout,
    screen,
    turn_to,
    type_into,
    unfold,
)
from tests.harness import settle
from tests.pages.driver import LESSONS

WITHOUT_A_KNOB = ("pull", "weights", "zero", "seeds", "textbook", "pytorch", "parts")


@pytest.mark.parametrize("name", LESSONS)
def test_each_knob_repaints_during_a_drag_and_its_link_round_trips(open_page, name):
    page, elsewhere = open_page("/"), open_page("/")
    sent = count_messages(page)
    views = [view for view in LESSONS[name].view.options if view not in WITHOUT_A_KNOB]
    for view, language in zip(views, cycle(LANGUAGES)):
        go(page, f"/{name}?view={view}&lang={language}")
        before, opening, _ = (readout(page), drawing(page)), query(page), sent.clear()
        hold_knob_at(page, 0.35 if view not in ("tree", "dilemma") else 0.9)
        during = readout(page), drawing(page)
        assert not sent
        assert during[0] != before[0]
        assert during[1] != before[1]

        page.mouse.up()
        settle(page)
        assert sent
        assert len(query(page)) == len(opening) + 1
        assert readout(page) == during[0]
        go(elsewhere, page.url)
        assert screen(elsewhere) == screen(page)

        press(page, catalogue(language)["common.tool.reset"])
        assert (readout(page), drawing(page)) == before


def test_editing_a_rollout(open_page):
    page = open_page(
        "/gae?view=rollout&lam=0.5&rewards=1_1_1&values=2_2_2&next_values=2_2_2&terminated=0_0_1&truncated=0_0_0"
    )
    assert "0.9575" in readout(page)
    page.get_by_role("checkbox", name="Step 1, column “cut”").click()
    type_into(page, "Step 1, column “V′”", "5")
    assert "2.375" in readout(page)
    type_into(page, "Step 1, column “V”", "-3", then="Tab")
    expect(page.get_by_role("textbox", name="Step 0, column “V′”")).to_have_value("−3")
    expect(page.get_by_role("textbox", name="Step 1, column “V′”")).to_be_focused()


def test_a_policy_and_a_baseline_can_be_typed(open_page):
    page = open_page("/baseline?view=lines")
    page.get_by_text("Type exact numbers").click()
    type_into(page, "The whole policy", "0.2 0.3 0.5")
    type_into(page, "Baseline b", "1/8")
    assert "−0.0125 − 0.0188 + 0.0313 = 0" in readout(page)
    assert page.get_by_role("slider", name="π(B)").input_value() == "0.3"


def test_playback_asks_nothing_of_the_server_until_it_pauses(open_page):
    page = open_page("/bandit")
    sent = count_messages(page)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('#main-knob').value % 500 > 20")
    assert not sent
    press(page, "Pause")
    paused = int(page.locator("#main-knob").input_value())
    press(page, "One step forward")
    assert query(page) == {"at": str(paused + 1)}
    assert "signal" in readout(page)


def test_the_language_follows_the_browser_unless_the_link_says(open_page):
    assert open_page("/ppo?lang=en", locale="zh-CN").title().startswith("PPO · Policy")
    assert open_page("/ppo", locale="fr-FR").title().startswith("PPO · Policy")
    page = open_page("/bandit?compare=none_value&view=gap&at=99&offset=1", locale="zh-CN")
    assert page.locator("html").get_attribute("lang") == "zh-Hans"
    press(page, "English")
    assert query(page) == {"compare": "none_value", "view": "gap", "at": "99", "offset": "1", "lang": "en"}
    assert "exact V" in readout(page)
    assert page.locator("html").get_attribute("lang") == "en"


def test_settings_survive_another_page_and_back_undoes_a_move(open_page):
    page = open_page("/gae?lam=0.5&lang=en")
    nudge(page, "Discount")
    left = readout(page)
    turn_to(page, "Train")
    assert query(page) == {"lang": "en"}
    press(page, "GAE", "link")
    assert (query(page), readout(page)) == ({"lam": "0.5", "gamma": "0.91", "lang": "en"}, left)
    assert page.get_by_role("slider", name="Discount").input_value() == "0.91"

    nudge(page, "Discount")
    page.go_back()
    settle(page)
    assert readout(page) == left
    assert page.get_by_role("slider", name="Discount").input_value() == "0.91"


def test_a_slider_that_was_folded_away_shows_the_links_value(open_page):
    page = open_page("/bandit?lr=0.05")
    unfold(page)
    press(page, "Three arms")
    sliders = {"Step size": "0.05", "Chance that A": "0.2", "Chance that C": "0.8"}
    assert {label: page.get_by_role("slider", name=label).input_value() for label in sliders} == sliders
    nudge(page, "Chance that B")
    assert query(page) == {"lr": "0.05", "win": "0.2_0.51_0.8"}


def test_a_control_inside_a_view_can_open_another_and_clears_a_links_warning(open_page):
    page = open_page("/gae?gamma=7")
    nudge(page, "Discount")
    expect(page.get_by_role("alert")).to_have_count(0)
    unfold(page)
    press(page, "Edit the rewards")
    assert query(page) == {"gamma": "0.91", "view": "rollout"}
    expect(page.get_by_role("heading", name="episode ends")).to_be_visible()


def test_a_stage_of_the_pipeline_opens_its_lesson(open_page):
    page = open_page("/train?view=pipeline&lang=zh")
    press(page, "δ →", "link")
    assert "/gae?" in page.url
    assert query(page) == {"view": "delta", "lang": "zh"}
