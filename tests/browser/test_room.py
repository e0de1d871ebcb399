import csv
import io
import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.browser.actions import (
    downloaded,
    drag_knob,
    go,
    lose_connection,
    place,
    press,
    query,
    regain_connection,
    scanned_link,
    turn_to,
)
from tests.browser.test_screens import SIDEWAYS, serious_violations
from tests.harness import PHONE, serve, settle


def sheet(page):
    return page.locator("dialog.room")


def count(page):
    return page.locator("[data-part=count]")


def vote(page, option):
    sheet(page).locator(f"button[value={option}]").tap()
    expect(sheet(page).locator("[aria-pressed=true]")).to_have_attribute("value", option)


def start(open_page, base):
    teacher = open_page(f"{base}/room")
    press(teacher, "Start a room")
    expect(teacher).to_have_url(re.compile(r"/room\?room=\w{6}$"))
    settle(teacher)
    return teacher, f"{base}/room?room={query(teacher)['room']}"


def ask(teacher, lesson, title):
    turn_to(teacher, lesson)
    press(teacher, "Present")
    press(teacher, "Predict")
    press(teacher, title, "menuitem")
    press(teacher, "Ask the room")


def a_whole_class(open_page, base, restart=lambda pages: None):
    teacher, link = start(open_page, base)
    assert urlsplit(scanned_link(teacher))[2:] == urlsplit(link)[2:]
    first, chinese = open_page(link, viewport=PHONE), open_page(link, viewport=PHONE, locale="zh-CN")
    expect(count(teacher)).to_contain_text("2 joined")
    go(first, f"{base}/gae?lam=0.3")

    ask(teacher, "Baseline", "Any baseline helps?")
    expect(sheet(chinese)).to_contain_text("梯度的方差会怎样")
    vote(first, "same")
    vote(first, "lower")
    vote(chinese, "lower")
    late = open_page(link, viewport=PHONE)
    vote(late, "higher")
    first.reload()
    expect(sheet(first).locator("[aria-pressed=true]")).to_have_text("Lower")
    expect(count(teacher)).to_contain_text("3 of 3 have voted")
    expect(sheet(teacher)).to_be_hidden()
    assert teacher.evaluate("localStorage['pglab.room.key']") not in teacher.content() + teacher.url

    press(teacher, "Ask again")
    expect(sheet(first)).to_contain_text("vote again")
    vote(first, "higher")
    restart([teacher, first, chinese, late])
    expect(sheet(chinese)).to_contain_text("再选一次")
    vote(chinese, "lower")
    expect(count(teacher)).to_contain_text("2 of 3 have voted")
    press(teacher, "Reveal")
    rows = ["Lower 2 (67%) 1 (50%)", "The same 0 (0%) 0 (0%)", "✓ Higher 1 (33%) 1 (50%)"]
    expect(sheet(teacher).locator("tr:has(td)")).to_have_text(rows, use_inner_text=True)
    expect(sheet(teacher)).to_contain_text("from 0.23 to 1.23")
    expect(sheet(first)).to_contain_text("✓ Right")
    expect(sheet(chinese)).to_contain_text("基线要接近奖励才有用")
    expect(sheet(late)).to_contain_text("You did not vote")

    press(teacher, "Show it happen")
    press(teacher, "Bring the room here")
    for phone in (first, chinese, late):
        expect(phone).to_have_url(re.compile(r"/baseline\?.*b=2"))
        expect(phone.locator(".readout")).to_contain_text("1.2300")
        assert "present" not in phone.url
    press(first, "Back to what I was doing")
    assert (place(first)[0].rpartition("/")[2], query(first)) == ("gae", {"lam": "0.3"})

    go(teacher, f"{base}/bandit?present=1")
    press(teacher, "Run the class experiment")
    for phone in (first, chinese, late):
        sheet(phone).locator("button.primary").tap()
        expect(sheet(phone).locator("td")).to_have_count(10)
    assert len({sheet(phone).locator("table").inner_text()[-40:] for phone in (first, chinese, late)}) == 3
    wins = sum(sheet(phone).locator("[role=status] .blue").count() for phone in (first, chinese, late))
    expect(sheet(teacher)).to_contain_text(f"Of 3, the baseline won for {wins} and lost for {3 - wins}")
    expect(sheet(teacher).locator("circle")).to_have_count(3)
    press(teacher, "Take it off the phones")
    expect(sheet(late)).to_be_hidden()

    go(teacher, link)
    tallies = list(csv.DictReader(io.StringIO(downloaded(teacher, "Download the tallies").decode())))
    assert [int(row["votes"]) for row in tallies] == [2, 0, 1, 1, 0, 1, 3 - wins, 0, wins]
    teacher.on("dialog", lambda question: question.accept())
    press(teacher, "End the room")
    expect(late.get_by_text("The room has ended").first).to_be_visible()
    expect(open_page(link).get_by_text("No room has that code").first).to_be_visible()


def test_a_whole_class_with_a_restart(open_page, network):
    def restart(pages):
        lose_connection(pages[0], network)
        network.restart()
        for page in pages:
            regain_connection(page, network)

    a_whole_class(open_page, network.url, restart)


def test_a_vote_tapped_on_a_sleeping_connection_arrives_once(open_page, network, server):
    teacher, link = start(open_page, network.server.url)
    phone = open_page(link.replace(network.server.url, network.url), viewport=PHONE)
    ask(teacher, "PPO", "Outside the band")
    expect(sheet(phone)).to_be_visible()
    network.swallow()
    sheet(phone).locator("button[value=down]").tap()
    expect(sheet(phone)).to_contain_text("connection to the room is lost")
    expect(count(teacher)).to_contain_text("0 of 1")
    network.cut()
    network.mend()
    expect(count(teacher)).to_contain_text("1 of 1")
    expect(sheet(phone)).to_contain_text("Your vote is counted")


def test_a_code_is_typed_and_a_student_stays_a_student(open_page, server):
    teacher, link = start(open_page, server.url)
    phone, code = open_page("/room", viewport=PHONE), link[-6:]
    box = phone.get_by_label("Room code")
    box.fill("<b>zz")
    box.press("Enter")
    expect(phone.get_by_role("alert").first).to_contain_text("No room has that code")
    expect(box).to_have_value("<b>zz")
    box.fill(f" {code[:3].lower()} {code[3:]}")
    box.press("Enter")
    expect(phone.get_by_text("You are in room")).to_be_visible()
    expect(phone.get_by_role("button", name="End the room")).to_have_count(0)

    go(phone, "/ppo?eps=0.3")
    go(phone, "/gae")
    drag_knob(phone, 0.2)
    settle(phone)
    own = phone.url
    for brought in ("/ppo?adv=-2", "/gae?lam=0.9"):
        go(teacher, brought)
        press(teacher, "Bring the room here")
        expect(phone).to_have_url(server.url + brought)
    phone.reload()
    press(phone, "Back to what I was doing")
    assert phone.url == own
    phone.evaluate("tab.open('ppo')")
    settle(phone)
    assert query(phone) == {"eps": "0.3"}

    go(phone, "/room")
    press(phone, "Leave the room")
    expect(box).to_be_visible()


def test_every_screen_fits_and_passes_axe(open_page, server):
    teacher, link = start(open_page, server.url)
    phone = open_page(link, viewport={"width": 360, "height": 664}, color_scheme="dark")

    def check():
        for page in (teacher, phone):
            settle(page)
            assert serious_violations(page, ".room") + page.evaluate(SIDEWAYS) == []
            assert sheet(page).evaluate(
                "(it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight"
            )

    check()
    ask(teacher, "Bandit", "Five seeds settle it?")
    vote(phone, "mostly")
    assert teacher.locator(".st-key-stage").evaluate("(stage) => stage.getBoundingClientRect().bottom") <= 720
    check()
    press(teacher, "Reveal")
    expect(sheet(phone)).to_contain_text("Right")
    check()
    press(teacher, "Take it off the phones")
    press(teacher, "Run the class experiment")
    press(phone, "Run my five seeds")
    expect(sheet(teacher).locator("circle")).to_have_count(1)
    check()


def test_someone_in_no_room_sees_and_opens_nothing_of_it(open_page):
    page, sockets = open_page("/"), []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    page.reload()
    settle(page)
    go(page, "/baseline?quiz=any")
    expect(page.locator(".st-key-room")).to_be_hidden()
    assert [url for url in sockets if "room" in url] == []


def test_where_nothing_can_be_written_the_room_says_why_and_lessons_work(open_page, tmp_path):
    (tmp_path / "file").touch()
    with serve(rooms=tmp_path / "file" / "rooms.sqlite") as server:
        page = open_page(f"{server.url}/room?lang=zh")
        expect(page.get_by_role("alert").first).to_contain_text("无法写入")
        go(page, "/ppo")
        expect(page.locator(".readout")).to_contain_text("4.8")
        expect(page.locator(".st-key-room")).to_be_hidden()
        assert "Traceback" not in server.log.read_text()


START = {"key": "k" * 32, "do": "start"}
ODDITIES = ({"more": ""}, {"key": "short"}, {"value": 1}, {"value": "\ud800"}, {"id": "x" * 9000})


def test_the_socket_hangs_up_on_what_the_app_would_not_send(server):
    def answer(text, origin=server.url):
        with connect(f"ws://127.0.0.1:{server.port}/room-socket", origin=origin, proxy=None) as socket:
            socket.send(text)
            return json.loads(socket.recv(20))

    assert answer(json.dumps(START))["code"]
    for text in ("", "[]", "{", b"bytes", *(json.dumps(START | odd) for odd in ODDITIES)):
        with pytest.raises(WebSocketException):
            answer(text)
    with pytest.raises(WebSocketException):
        answer(json.dumps(START), origin="https://classroom.test")
    assert "Traceback" not in server.log.read_text()
