import io

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.actions import downloaded, hold_knob_at, press, query, readout, scanned_link, upload
from tests.harness import PHONE, PROJECTOR, settle
from tests.pages.driver import numbers
from tests.pages.test_check import LEAKING


def test_a_challenge(open_page):
    page = open_page("/baseline")
    press(page, "Predict")
    press(page, "Any baseline helps?", "menuitem")
    assert query(page) == {"quiz": "any"}
    student = open_page(page.url, viewport=PHONE)
    press(student, "Lower")
    expect(student.locator(".st-key-challenge")).to_contain_text("A baseline helps only when it is near the rewards")
    assert "variance = 1.2300" in readout(student)


def test_the_qr_code_holds_the_link_to_what_is_on_screen(open_page, server):
    page = open_page("/trajectory?lang=en")
    press(page, "PPO", "link")
    press(page, "Present")
    hold_knob_at(page, 0.2)
    page.mouse.up()
    press(page, "Share")
    address = page.get_by_label("The address that the room can reach")
    address.fill("two words")
    address.press("Enter")
    expect(page.get_by_text("is not an address")).to_be_visible()
    address.fill("classroom.test")
    address.press("Enter")
    settle(page)

    link = scanned_link(page)
    assert link == f"http://classroom.test:{server.port}/ppo?new={query(page)['new']}"
    assert page.locator("img.qr").bounding_box()["height"] >= 500
    student = open_page(link, viewport=PHONE, locale="zh-CN")
    assert numbers(readout(student)) == numbers(readout(page))
    expect(student.get_by_role("button", name="演示")).to_be_visible()
    press(student, "分享")
    assert scanned_link(student) == link


def test_presenting(open_page):
    page = open_page("/gae")
    small = page.locator(".st-key-pictures").bounding_box()
    press(page, "Present")
    large = page.locator(".st-key-pictures").bounding_box()
    assert large["height"] > 1.2 * small["height"]
    expect(page.locator(".st-key-prose")).to_have_count(0)
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    settle(page)
    assert query(page) == {"lam": "0.92", "present": "1"}
    press(page, "Exit")
    expect(page.locator(".st-key-prose")).to_be_visible()


def test_a_presenters_arrow_keys_work_whatever_was_clicked_last(open_page):
    page = open_page("/baseline?present=1&quiz=any")

    def share():
        press(page, "Share")
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)

    clicks = [lambda: press(page, "Lower"), share, lambda: press(page, "Reset"), page.locator(".marks").first.click]
    for click in [*clicks, lambda: press(page, "The proof", "radio")]:
        click()
        before = float(query(page).get("b", 0.5))
        page.keyboard.press("ArrowLeft")
        settle(page)
        assert float(query(page)["b"]) == pytest.approx(before - 0.01)


def test_copy_buttons_work_at_a_plain_http_address(open_page, server):
    page = open_page(f"http://classroom.test:{server.port}/ppo?new=0.1")
    press(page, "Share")
    page.locator("[role=dialog] .stCode").hover()
    page.get_by_role("button", name="Copy").click()
    page.evaluate("document.querySelector('[role=dialog]').append(document.createElement('textarea'))")
    page.locator("textarea").press("Control+v")
    expect(page.locator("textarea")).to_have_value(page.url)


@pytest.mark.parametrize("viewport", [PROJECTOR, PHONE], ids=["projector", "phone"])
def test_taking_the_data_and_a_chart_home(open_page, viewport):
    page = open_page("/ppo?adv=-4&show=data", viewport=viewport)
    table = pd.read_csv(io.BytesIO(downloaded(page, "Download the data")))
    assert table.set_index(table.ratio.round(6)).objective[1.5] == pytest.approx(-6)
    image = Image.open(io.BytesIO(downloaded(page, "Download as PNG")))
    assert image.width > 600
    assert len(image.getcolors(10**6)) > 100


def test_every_control_can_be_reached_by_keyboard(open_page):
    page = open_page("/bandit")
    reached = set()
    for _ in range(110):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("((at) => at.id || at.ariaLabel || at.innerText)(document.activeElement)"))
    for control in ("main-knob", "Play", "Share", "Predict", "Watch", "More", "Next", "More settings", "Show the code"):
        assert any(control in each for each in reached), control


def test_an_upload_is_diagnosed_kept_private_and_downloadable(open_page):
    page = open_page("/check?gamma=0.9&lam=0.5")
    upload(page, ("作业三\r\n" + LEAKING.replace(",", ";").replace(".", ",")).encode("gbk"))
    expect(page.get_by_role("alert").first).to_contain_text("the sum leaking into the next episode")
    right = pd.read_csv(io.BytesIO(downloaded(page, "Download the right values")))
    assert right.right_advantage.tolist() == pytest.approx([2.375, 3.5, -1])
    assert query(page) == {"gamma": "0.9", "lam": "0.5", "source": "upload"}
    expect(open_page(page.url).locator(".st-key-status")).to_contain_text("choose it again")

    press(page, "中文")
    expect(page.get_by_role("alert").first).to_contain_text("你的文件")


def test_the_template_matches(open_page):
    page = open_page("/check")
    upload(page, downloaded(page, "Download a template"))
    expect(page.locator(".st-key-status")).to_contain_text("Your file mine.csv matches")


def test_an_oversized_upload_is_refused_in_the_visitors_language(open_page):
    page = open_page("/check?lang=zh")
    upload(page, b"1" * 22_000_000)
    notice = "(uploader) => getComputedStyle(uploader, '::after').content"
    assert "超过 20 MB" in page.get_by_test_id("stFileUploader").evaluate(notice)
