from playwright.sync_api import expect

from tests.browser.actions import count_messages, drag_knob, lose_connection, press, query, readout, regain_connection
from tests.harness import PHONE, settle


def world(page):
    return page.locator(".world").inner_html()


def test_playback_needs_no_server_and_its_link_holds_the_move(open_page, network, server):
    page = open_page(f"{network.url}/agent", viewport=PHONE)
    untrained, sent = world(page), count_messages(page)
    page.get_by_role("button", name="Play", exact=True).tap()
    expect(page.locator(".world .badge")).to_be_visible()
    assert not sent
    lose_connection(page, network)
    page.wait_for_function("document.querySelector('#main-knob').valueAsNumber >= 2")
    page.get_by_role("button", name="Pause").tap()
    paused = world(page), readout(page)
    assert paused[0] != untrained
    regain_connection(page, network)
    assert (world(page), readout(page)) == paused
    other = open_page(page.url.replace(network.url, server.url))
    assert (world(other), readout(other)) == paused


def test_scrubbing_goes_by_episodes_and_the_buttons_by_moves(open_page):
    page = open_page("/agent")
    drag_knob(page, 0.5)
    settle(page)
    assert query(page) == {"at": "50"}
    for _ in range(2):
        press(page, "One step forward")
    assert (query(page), readout(page)[:6]) == ({"at": "50", "move": "2"}, "Move 2")
    for _ in range(3):
        press(page, "One step back")
    assert query(page)["at"] == "49"
    assert "the goal" in readout(page) or "the pit" in readout(page)


def test_answers_flip_under_quick_taps(open_page):
    page = open_page("/groups", viewport=PHONE)
    for answer in (1, 2, 2, 3):
        page.locator(".answers button").nth(answer).tap()
    settle(page)
    assert query(page) == {"rewards": "1_1_0_1"}
