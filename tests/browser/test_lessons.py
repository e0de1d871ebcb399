import pytest
from playwright.sync_api import expect

from pages.text import LANGUAGES, catalogue
from tests.browser.actions import count_messages, drawing, edit_cell, hold_knob_at, nudge, press, query, readout
from tests.harness import serve, settle
from tests.pages.driver import LESSONS, VIEWS

DEEP_LINKS = {
    "trajectory": ("pi=0.9_0.25", "0.0432"),
    "baseline": ("b=2", "1.2300"),
    "bandit": ("compare=none_fixed&at=40", "b = 0.50"),
    "gae": ("lam=1", "1.964"),
    "ppo": ("adv=-4", "min(−6, −4.8)"),
    "continuous": ("mu=2", "−2.00"),
    "train": ("start=0.5&batch=1", "J: −12 →"),
    "check": ("t=7", "δ7 = 1"),
}
WITHOUT_A_KNOB = ("weights", "zero", "seeds", "textbook", "pytorch", "parts")
# Opening views in every language, and the deeper ones in the first.
KNOBS = [
    (name, view, language)
    for name, view in VIEWS
    for language in LANGUAGES[: None if view == LESSONS[name].view.default else 1]
    if view not in WITHOUT_A_KNOB
]


@pytest.mark.parametrize("name", DEEP_LINKS)
def test_a_deep_link_as_a_fresh_servers_first_request(open_page, name):
    settings, shown = DEEP_LINKS[name]
    with serve() as fresh:
        page = open_page(f"{fresh.url}/{name}?{settings}&lang=zh")
        assert shown in readout(page)
        expect(page.get_by_role("link", name="首页", exact=True)).to_be_visible()


@pytest.mark.parametrize(("name", "view", "language"), KNOBS)
def test_the_knob_repaints_during_a_drag_and_its_link_round_trips(open_page, name, view, language):
    page = open_page(f"/{name}?view={view}&lang={language}")
    sent, before, opening = count_messages(page), (readout(page), drawing(page)), query(page)
    hold_knob_at(page, 0.35)
    during = readout(page), drawing(page)
    assert not sent
    assert during[0] != before[0]
    assert during[1] != before[1]

    page.mouse.up()
    settle(page)
    assert len(query(page)) == len(opening) + 1
    assert readout(page) == during[0]
    elsewhere = open_page(page.url)
    assert (readout(elsewhere), drawing(elsewhere)) == (during[0], drawing(page))

    press(page, catalogue(language)["common.tool.reset"])
    assert (readout(page), drawing(page)) == before


def test_every_table_edit_lands_and_the_knob_edits_the_same_cell(open_page):
    page = open_page("/trajectory")
    for row, column, typed in ((0, 1, "0.333"), (1, 2, "0.5"), (1, 1, "1")):
        edit_cell(page, row, column, typed)
    assert query(page) == {"pi": "0.333_1", "env": "0.8_0.5"}
    assert "0.6 × 0.333 × 0.8 × 1 × 0.5 = 0.07992" in readout(page)

    page.locator("#main-knob").press("End")
    settle(page)
    edit_cell(page, 0, 2, "0.1")
    press(page, "Add a step")
    assert query(page) == {"pi": "1_1_0.5", "env": "0.1_0.5_0.5"}
    assert readout(open_page(page.url)) == readout(page)
    press(page, "Remove the last")
    assert query(page)["pi"] == "1_1"


def test_a_bad_cell_is_named_and_stays_until_it_is_mended(open_page):
    page = open_page("/trajectory")
    edit_cell(page, 1, 1, "25")
    nudge(page, "Start probability")
    expect(page.get_by_role("alert")).to_contain_text("Step 1, column “policy π”: 25 is not a number from 0 to 1")
    expect(page.get_by_test_id("glide-cell-1-1")).to_have_text("25")
    edit_cell(page, 1, 1, "0.2")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert query(page) == {"start": "0.61", "pi": "0.5_0.2"}


def test_editing_a_rollout(open_page):
    page = open_page(
        "/gae?view=rollout&lam=0.5&rewards=1_1_1&values=2_2_2&next_values=2_2_2&terminated=0_0_1&truncated=0_0_0"
    )
    assert "0.9575" in readout(page)
    edit_cell(page, 1, 3, "5")
    edit_cell(page, 1, 5)
    assert "2.375" in readout(page)
    assert readout(open_page(page.url)) == readout(page)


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
    press(page, "Train", "link")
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
    press(page, "Three arms")
    page.get_by_text("More settings").click()
    sliders = {"Learning rate": "0.05", "Chance that A": "0.2", "Chance that C": "0.8"}
    assert {label: page.get_by_role("slider", name=label).input_value() for label in sliders} == sliders
    nudge(page, "Chance that B")
    assert query(page) == {"lr": "0.05", "win": "0.2_0.51_0.8"}


def test_a_control_inside_a_view_can_open_another_and_clears_a_links_warning(open_page):
    page = open_page("/gae?gamma=7")
    nudge(page, "Discount")
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Edit the rollout")
    assert query(page) == {"gamma": "0.91", "view": "rollout"}
    expect(page.get_by_role("heading", name="episode ends")).to_be_visible()


def test_a_stage_of_the_pipeline_opens_its_lesson(open_page):
    page = open_page("/train?view=pipeline&lang=zh")
    press(page, "δ", "link")
    assert "/gae?" in page.url
    assert query(page) == {"view": "delta", "lang": "zh"}
