"""Each known way for the screen, the link and the visitor to come apart."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    drag_knob,
    go,
    hold_knob_at,
    lose_connection,
    nudge,
    paste,
    place,
    press,
    query,
    readout,
    regain_connection,
    restart_under,
    screen,
    turn_to,
    type_into,
    unfold,
    upload,
)
from tests.browser.network import SESSION_LIFE
from tests.harness import PHONE, settle
from tests.pages.test_check import LEAKING

RIGHT = LEAKING.replace("2.1725", "2.375").replace("3.05", "3.5")


def knob(page):
    return page.locator(".knob .value").inner_text()


def verdict(page):
    return page.locator(".st-key-status")


def test_sliders_work_after_a_restart_under_an_untouched_page(open_page, network):
    page = open_page(f"{network.url}/ppo")
    restart_under(page, network)
    nudge(page, "old chance")
    assert "r = 0.3 / 0.21" in readout(page)
    assert query(page) == {"old": "0.21"}


@pytest.mark.parametrize("asleep", [0, SESSION_LIFE + 0.5])
def test_moves_made_on_a_connection_that_has_silently_died_are_kept(open_page, network, asleep):
    page = open_page(f"{network.url}/trajectory?start=0.5")
    nudge(page, "starting state")
    network.swallow()
    page.get_by_role("slider", name="starting state").press("ArrowRight")
    type_into(page, "Step 1, column “next state”", "0.9", then=None)
    page.locator("#main-knob").press("End")
    assert query(page)["pi"] == "1_0.25"
    lose_connection(page, network)
    page.wait_for_timeout(1000 * asleep)
    regain_connection(page, network)
    assert query(page) == {"start": "0.52", "pi": "1_0.25", "env": "0.8_0.9"}
    assert "0.52 × 1 × 0.8 × 0.25 × 0.9" in readout(page)


def test_back_to_another_page_with_the_network_down(open_page, network):
    page = open_page(f"{network.url}/gae?lam=0.5")
    press(page, "PPO", "link")
    lose_connection(page, network)
    page.go_back()
    regain_connection(page, network)
    assert (place(page), knob(page), page.title()[:3]) == (("/gae", {"lam": "0.5"}), "0.5", "GAE")


def test_back_never_pours_one_pages_settings_into_another(open_page):
    page = open_page("/gae?lam=0.5")
    turn_to(page, "Train")
    page.get_by_text("Clip", exact=True).click()
    settle(page)
    press(page, "GAE", "link")
    assert place(page) == ("/gae", {"lam": "0.5"})
    for expected in [("/train", {"clip": "0"}), ("/train", {}), ("/gae", {"lam": "0.5"})]:
        page.go_back()
        settle(page)
        assert place(page) == expected


def test_the_skip_link_stays_on_its_page(open_page):
    page = open_page("/gae?lam=0.5")
    page.get_by_role("link", name="Skip to main content").press("Enter")
    settle(page)
    assert place(page) == ("/gae", {"lam": "0.5"})


def test_another_pages_settings_outlive_a_reload(open_page):
    page = open_page("/gae?lam=0.3&lang=zh")
    press(page, "PPO", "link")
    page.reload()
    settle(page)
    press(page, "GAE", "link")
    assert (query(page), knob(page)) == ({"lam": "0.3", "lang": "zh"}, "0.3")


def test_back_at_once_after_three_drags_on_a_slow_network(open_page, network):
    page = open_page(f"{network.url}/gae")
    network.delay = 0.3
    for fraction in (0.2, 0.4, 0.6):
        drag_knob(page, fraction)
    # Playwright's go_back could take the last drag's change of address for its own.
    went_back_to = page.evaluate(
        "new Promise((done) => (addEventListener('popstate', () => done(location.href)), history.back()))"
    )
    for _ in range(30):  # while the three late answers come in
        page.wait_for_timeout(50)
        assert page.evaluate("location.href") == went_back_to
    settle(page)
    assert knob(page) == query(page).get("lam", "0.95")
    assert screen(page) == screen(open_page(page.url.removeprefix(network.url)))


def test_two_quick_buttons_on_a_slow_network_both_count(open_page, network):
    page = open_page(f"{network.url}/bandit")
    unfold(page)
    network.delay = 0.3
    for name in ("Add 4 to every reward", "Draw again", "Draw again"):
        page.get_by_role("button", name=name).click()
    page.wait_for_timeout(1000)
    settle(page)
    assert query(page) == {"offset": "4", "seed": "2"}


@pytest.mark.parametrize(
    ("name", "shown"),
    [("中文", "基线真的能帮助学习吗"), ("Present", "Exit"), ("Share", "Share this screen"), ("Reset", "Episode 500")],
)
def test_a_tap_during_playback_does_what_it_says(open_page, name, shown):
    page = open_page("/bandit?at=0", viewport=PHONE)
    page.get_by_role("button", name="Play").tap()
    page.wait_for_timeout(400)
    page.get_by_role("button", name=name).tap()
    settle(page)
    expect(page.locator("body")).to_contain_text(shown)
    assert knob(page) == query(page).get("at", "500")


@pytest.mark.parametrize("link", ["/ppo?view=epochs", "/baseline?view=broken", "/gae?view=rollout", "/trajectory"])
def test_a_table_follows_the_knob_before_it_is_let_go(open_page, link):
    page = open_page(link)
    before = screen(page)["tables"]
    hold_knob_at(page, 0.1)
    held = screen(page)["tables"]
    page.mouse.up()
    settle(page)
    assert before != held == screen(page)["tables"]


def test_one_click_and_real_keys_edit_a_cell(open_page):
    page = open_page("/trajectory")
    for keys, meant in ((".1", "0.1"), ("0,7", "0.7"), ("1/4", "0.25"), ("90%", "0.9"), ("1e-3", "0.001")):
        page.locator("h1").click()
        type_into(page, "Step 0, column “action”", keys)
        assert (query(page), knob(page)) == ({"pi": f"{meant}_0.25"}, meant)


def test_a_number_still_being_typed_counts_when_a_button_is_tapped(open_page):
    page = open_page("/trajectory", viewport=PHONE)
    type_into(page, "Step 1, column “action”", "0.9", then=None)
    page.get_by_role("button", name="Add a step").tap()
    settle(page)
    assert query(page)["pi"] == "0.5_0.9_0.5"
    type_into(page, "Step 2, column “action”", "0.1", then=None)
    page.get_by_role("button", name="Share").tap()
    expect(page.get_by_role("dialog")).to_contain_text("pi=0.5_0.9_0.1")


def test_a_bad_cell_is_named_and_stays_until_it_is_mended(open_page):
    page = open_page("/trajectory")
    cell = "Step 1, column “action”"
    type_into(page, cell, "<i>25")
    nudge(page, "starting state")
    expect(page.get_by_role("alert")).to_contain_text(f"{cell}: <i>25 is not a number from 0 to 1")
    expect(page.get_by_role("textbox", name=cell)).to_have_value("<i>25")
    type_into(page, cell, "0.2")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert query(page) == {"start": "0.61", "pi": "0.5_0.2"}


def test_a_refusal_comes_into_view_on_a_phone(open_page):
    page = open_page("/gae?view=rollout", viewport=PHONE)
    type_into(page, "Step 0, column “r”", "99999")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(("link", "title"), [("/trajectory", "A slippery world"), ("/baseline", "Any baseline helps?")])
def test_a_picture_that_outlives_its_knob_is_still_drawn(open_page, link, title):
    page = open_page(link)
    press(page, "Predict")
    press(page, title, "menuitem")
    assert screen(page) == screen(open_page(page.url))


def test_closing_a_challenge_brings_back_an_edited_table(open_page):
    page = open_page("/trajectory?pi=0.1_0.2_0.3&env=1_1_1")
    before = screen(page)
    press(page, "Predict")
    press(page, "A slippery world", "menuitem")
    press(page, "It exactly doubles")
    press(page, "Close")
    assert screen(page) == before


def test_a_second_upload_gets_its_own_verdict_every_time(open_page):
    page = open_page("/check?gamma=0.9&lam=0.5")
    for table, said in [(LEAKING, "first differs"), (RIGHT, "matches")] * 3:
        upload(page, table.encode())
        expect(verdict(page)).to_contain_text(said)
        expect(verdict(page)).to_contain_text("Your file")


def test_a_lost_upload_is_asked_for_again_and_never_swapped_for_the_example(open_page, network):
    page = open_page(f"{network.url}/check?gamma=0.9&lam=0.5")
    upload(page, RIGHT.encode())
    restart_under(page, network)
    expect(verdict(page)).to_contain_text("choose it again")
    upload(page, RIGHT.encode())
    expect(verdict(page)).to_contain_text("matches")


def test_a_pasted_table_outlives_a_restart_and_a_reload_until_reset(open_page, network):
    page = open_page(f"{network.url}/check?gamma=0.9&lam=0.5")
    paste(page, RIGHT)
    for upheaval in (lambda: restart_under(page, network), page.reload):
        upheaval()
        expect(verdict(page)).to_contain_text("Your pasted table matches")
        expect(page.get_by_label("Or paste it")).to_have_value(RIGHT)
    press(page, "Reset")
    page.reload()
    expect(page.get_by_label("Or paste it")).to_have_value("")


def test_an_oversized_paste_is_refused_and_the_page_lives_on(open_page):
    page = open_page("/check?gamma=0.9", permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('1,2,2,0,0,0.35\\n'.repeat(2e6))")
    page.get_by_label("Or paste it").press("Control+v")
    expect(page.get_by_text("larger than 20 MB")).to_be_visible()
    press(page, "Reset")
    assert query(page) == {}


def test_moves_faster_than_safari_allows_history_calls(open_page):
    page = open_page("/gae?lam=0")
    page.evaluate("""() => {
        let calls = [];
        for (const name of ['pushState', 'replaceState']) {
            const real = History.prototype[name];
            History.prototype[name] = function (...given) {
                calls = [...calls.filter((time) => time > Date.now() - 30_000), Date.now()];
                if (calls.length > 100) throw new DOMException('too many calls', 'SecurityError');
                return real.apply(this, given);
            };
        }
    }""")
    for key in ["ArrowRight"] * 70 + ["ArrowLeft"] * 45:
        page.locator("#main-knob").press(key)
        page.wait_for_timeout(40)
    page.wait_for_timeout(800)
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert (query(page), knob(page)) == ({"lam": "0.25"}, "0.25")


# Streamlit makes a module of each component's script, from a Blob that ends in the component's name.
HOLD_UP = """(name, before) => {
    const pause = "\\nawait new Promise((resume) => setTimeout(resume, 1500));\\n";
    window.Blob = class extends Blob {
        constructor(parts, options) {
            const held = String(parts?.[0]).includes(`st-bidi-${name}-`);
            super(held ? (before ? [pause, ...parts] : [...parts, pause]) : parts, options);
        }
    };
}"""


@pytest.mark.parametrize(("name", "before"), [("tab", 0), ("tab", 1), ("answer", 1), ("knob", 1), ("live", 1)])
def test_a_slow_phone_may_start_the_components_in_any_order(open_page, name, before):
    page = open_page("/check", first_run=f"({HOLD_UP})('{name}', {before})")
    assert page.get_by_text("BidiComponent").count() == 0
    page.locator("#main-knob").press("End")
    paste(page, RIGHT)
    assert query(page)["source"] == "paste"


# A busy phone draws many messages at once. This holds them up until the server is quiet, and the last two for longer.
IN_ONE_GO = """() => {
    const listen = WebSocket.prototype.addEventListener;
    WebSocket.prototype.addEventListener = function (type, listener) {
        let held = [], quiet;
        const release = () => {
            const [early, late] = [held.slice(0, -2), held.slice(-2)];
            [held, window.holding] = [[], false];
            early.forEach(listener);
            setTimeout(() => late.forEach(listener), 700);
        };
        listen.call(this, type, type !== 'message' ? listener : (message) => {
            if (!window.holding) return listener(message);
            held.push(message);
            clearTimeout(quiet);
            quiet = setTimeout(release, 1500);
        });
    };
}"""


@pytest.mark.parametrize(("earlier", "later"), [("/recap", "/agent"), ("/", "/ppo"), ("/ppo", "/gae?view=dilemma")])
def test_after_a_quick_back_and_forward_the_page_that_was_left_has_no_last_word(open_page, earlier, later):
    def state():
        return screen(page), page.evaluate("JSON.parse(localStorage['pglab.progress']).last")

    page = open_page(earlier, first_run=f"({IN_ONE_GO})()")
    go(page, later)
    before = state()
    page.evaluate("window.holding = true")
    page.go_back()
    page.wait_for_timeout(500)
    page.go_forward()
    settle(page)
    assert state() == before
