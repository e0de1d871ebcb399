"""What keeps one class from exhausting the server, as a visitor meets it."""

import asyncio
import contextlib
import re
import threading
import time

import psutil
import pytest
import requests
from playwright.sync_api import expect

from pages.serving import bundle
from tests.benchmarks import students
from tests.browser.actions import paste, upload
from tests.harness import PHONE, serve, settle

HEADER = b"reward,value,next_value,terminated,truncated,advantage,note\n"


def rollout_of(kilobytes, *, header=HEADER):
    return header + (b"1,2,2,1,0,-1," + b"x" * 986 + b"\n") * kilobytes


def status(page):
    return page.locator(".st-key-status")


@pytest.mark.parametrize("accepted", ["gzip, deflate", "identity"])
def test_a_script_arrives_whole_and_compressed_if_the_browser_can_take_it(server, accepted):
    with requests.Session() as web:
        web.trust_env = False
        answer = web.get(f"{server.url}/{bundle.ENTRY['file']}", headers={"Accept-Encoding": accepted})
    assert answer.content == (bundle.FOLDER / bundle.ENTRY["file"]).read_bytes()
    assert (int(answer.headers["content-length"]) < len(answer.content) / 3) == ("gzip" in accepted)
    assert "javascript" in answer.headers["content-type"]
    assert "immutable" in answer.headers["cache-control"]


@pytest.mark.parametrize("link", ["/", "/gae", "/ppo", "/agent"])
def test_a_first_visit_fetches_each_file_once_and_stays_within_its_bytes(open_page, link):
    page = open_page(link, viewport=PHONE)
    files = page.evaluate("performance.getEntriesByType('resource').map((each) => [each.name, each.transferSize])")
    fetched = [name for name, size in files if size and "/static/" in name]
    assert len(fetched) == len(set(fetched))
    assert {name.partition("/static/")[2] for name in fetched} >= {name[7:] for name in bundle.NEEDED_NEXT}
    assert 1e6 < sum(size for _, size in files) <= 1.7e6


def test_an_upload_with_no_room_is_turned_away_until_its_holder_has_left(open_page, monkeypatch):
    monkeypatch.setenv("PGLAB_UPLOADS_MB", "8")
    # A file that is asked about stays in memory.
    asked_about = rollout_of(5000, header=HEADER.replace(b"terminated,truncated", b"done,other"))
    with serve() as server:
        first, second = open_page(f"{server.url}/check"), open_page(f"{server.url}/check?lang=zh", viewport=PHONE)
        upload(first, asked_about)
        expect(status(first)).to_contain_text("uses in three ways")

        upload(second, rollout_of(10))
        expect(status(second)).to_contain_text("mine.csv")
        upload(second, rollout_of(5000))
        expect(status(second)).to_contain_text("请稍后再试")
        expect(status(second)).not_to_contain_text("mine.csv")

        first.close()
        upload(second, rollout_of(5000))
        expect(status(second)).to_contain_text("mine.csv")
        assert "Traceback" not in server.log.read_text()


def test_a_long_paste_is_checked_as_a_file_and_stays_in_its_box(open_page):
    page, text = open_page("/check"), rollout_of(300).decode()
    for _ in range(2):
        paste(page, text)
        expect(status(page)).to_contain_text("pasted.csv matches")
        settle(page)
    assert page.get_by_label("Or paste it").input_value() == text


def crowd_on(server, link, size):
    """Students who ask for the link, and leave when the event is set. Returns once they are queueing."""
    leave, record = threading.Event(), students.Record()

    async def attend():
        seats = [
            asyncio.create_task(students.attend(server, link, record, moves=0, think=0, seat=n)) for n in range(size)
        ]
        await asyncio.to_thread(leave.wait)
        for seat in seats:
            seat.cancel()

    threading.Thread(target=lambda: asyncio.run(attend()), daemon=True).start()
    while record.queue_notices < size and not record.errors and len(record.opens) < size:
        time.sleep(0.1)
    return leave


def test_whoever_waits_sees_a_place_can_move_on_and_nothing_is_computed_for_those_who_left(open_page):
    with serve() as server, contextlib.ExitStack() as afterwards:
        page, process = open_page(f"{server.url}/bandit", viewport=PHONE), psutil.Process(server.pid)
        leave = crowd_on(server, "/bandit?view=textbook", 200)
        afterwards.callback(leave.set)
        page.evaluate("tab.open('bandit?view=textbook&seed=77')")
        expect(page.locator(".queued")).to_contain_text("in the queue")
        expect(page.locator(".queued")).to_be_in_viewport()
        page.get_by_role("button", name="Reset").tap(trial=True)  # nothing covers the tools meanwhile

        page.evaluate("tab.open('gae')")
        expect(page).to_have_title(re.compile("GAE"))
        settle(page)
        expect(page.locator(".queued")).to_have_count(0)

        leave.set()
        time.sleep(4)
        process.cpu_percent()
        time.sleep(1)
        assert process.cpu_percent() < 20
        assert "Traceback" not in server.log.read_text()
