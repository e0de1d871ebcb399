import io

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from pages.text import LANGUAGES
from tests.browser.actions import downloaded, hold_knob_at, press, query, readout, scanned_link, upload
from tests.harness import PHONE, PROJECTOR, settle
from tests.pages.driver import VIEWS
from tests.pages.test_check import LEAKING

SIDEWAYS = """() => [...document.querySelectorAll('html, .stMain, .stMain *')].filter((element) => {
    if (element.closest('.katex-mathml, svg, input, .dvn-scroll-inner, .stElementToolbar')) return false;
    const mayScroll = /auto|scroll/.test(getComputedStyle(element).overflowX);
    const scrolls = mayScroll && element.scrollWidth > element.clientWidth + 1;
    return scrolls || (element.checkVisibility() && element.getBoundingClientRect().right > innerWidth + 1);
}).map((element) => element.className + ': ' + element.textContent.slice(0, 40))"""


def serious_violations(page, region):
    # Streamlit draws the inside of code blocks and of the table editor.
    found = Axe().run(page, {"include": [region], "exclude": [".stCode", ".stDataFrame"]}).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "link", ["/ppo?quiz=fence&guess=edge&eps=9", "/bandit?present=1&quiz=five", "/check?example=right&lam=0"]
)
def test_messages_challenges_and_sharing_pass_axe(open_page, link, scheme):
    page = open_page(link, color_scheme=scheme)
    assert serious_violations(page, ".stMain") == []
    press(page, "Share")
    page.wait_for_timeout(500)  # the dialog fades in
    assert serious_violations(page, "[role=dialog]") == []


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
    page = open_page("/trajectory")
    press(page, "PPO", "link")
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
    assert link == f"http://classroom.test:{server.port}/ppo?new={query(page)['new']}&lang=en"
    assert page.locator("img.qr").bounding_box()["height"] >= 500
    student = open_page(link, viewport=PHONE, locale="zh-CN")
    assert readout(student) == readout(page)
    press(student, "Share")
    assert scanned_link(student) == link


def test_presenting(open_page):
    page = open_page("/gae")
    small = page.locator(".st-key-pictures").bounding_box()
    press(page, "Present")
    large = page.locator(".st-key-pictures").bounding_box()
    assert large["width"] * large["height"] > 1.5 * small["width"] * small["height"]
    expect(page.locator(".st-key-prose")).to_have_count(0)
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    settle(page)
    assert query(page) == {"lam": "0.92", "present": "1"}
    press(page, "Exit")
    expect(page.locator(".st-key-prose")).to_be_visible()


@pytest.mark.parametrize("viewport", [PROJECTOR, PHONE], ids=["projector", "phone"])
def test_taking_the_data_and_a_chart_home(open_page, viewport):
    page = open_page("/ppo?adv=-4&show=data", viewport=viewport)
    table = pd.read_csv(io.BytesIO(downloaded(page, "Download the data")))
    assert table.set_index(table.ratio.round(6)).objective[1.5] == pytest.approx(-6)
    image = Image.open(io.BytesIO(downloaded(page, "Download as PNG")))
    assert image.width > 600
    assert len(image.getcolors(10**6)) > 100


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "view"), [("", ""), *VIEWS])
def test_every_view_fits_both_screens_and_passes_axe(open_page, name, view, language):
    scheme = "dark" if language == "zh" else "light"
    page = open_page(f"/{name}?view={view}&lang={language}&show=data", color_scheme=scheme)
    expect(page.locator(".katex-error")).to_have_count(0)
    written = "".join(page.locator(".stMain :is(p, td, li)").all_inner_texts())
    assert not any(leftover in written for leftover in ("$", ":blue[", "**"))
    stage = page.locator(".st-key-pictures, .knob")
    if name and view != "pytorch":
        assert page.locator(".st-key-stage").evaluate("(stage) => stage.getBoundingClientRect().bottom") <= 720

    assert serious_violations(page, ".stMain") == []

    page.set_viewport_size(PHONE)
    page.wait_for_timeout(300)
    assert page.evaluate(SIDEWAYS) == []
    if page.locator(".knob").count():
        picture, knob = (each.bounding_box() for each in stage.all())
        assert knob["y"] + knob["height"] - picture["y"] <= PHONE["height"] - 60  # under the fixed header
        assert page.locator("#main-knob").bounding_box()["height"] >= 44


def test_every_control_can_be_reached_by_keyboard(open_page):
    page = open_page("/bandit")
    reached = set()
    for _ in range(60):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("((at) => at.id || at.ariaLabel || at.innerText)(document.activeElement)"))
    for control in ("main-knob", "Play", "Share", "Predict", "Watch", "Three arms", "More settings", "Show the code"):
        assert any(control in each for each in reached), control


def test_an_upload_is_diagnosed_kept_private_and_downloadable(open_page):
    page = open_page("/check?gamma=0.9&lam=0.5")
    upload(page, ("作业三\r\n" + LEAKING.replace(",", ";").replace(".", ",")).encode("gbk"))
    expect(page.get_by_role("alert").first).to_contain_text("the sum leaking into the next episode")
    right = pd.read_csv(io.BytesIO(downloaded(page, "Download the right values")))
    assert right.right_advantage.tolist() == pytest.approx([2.375, 3.5, -1])
    assert query(page) == {"gamma": "0.9", "lam": "0.5"}
    expect(open_page(page.url).get_by_role("alert").first).to_contain_text("The example")

    press(page, "中文")
    expect(page.get_by_role("alert").first).to_contain_text("你的文件")


def test_pasting_and_then_the_template(open_page):
    page = open_page("/check", viewport=PHONE)
    page.get_by_label("Or paste it").fill(LEAKING.replace(",", "\t").replace("3.05", "oops"))
    page.get_by_label("Or paste it").blur()
    expect(page.get_by_role("alert").first).to_contain_text("Row 3, column advantage: oops")
    upload(page, downloaded(page, "Download a template"))
    expect(page.get_by_text("Your file matches")).to_be_visible()


def test_an_oversized_upload_is_refused_in_the_visitors_language(open_page):
    page = open_page("/check?lang=zh")
    upload(page, b"1" * 22_000_000)
    notice = "(uploader) => getComputedStyle(uploader, '::after').content"
    assert "超过 20 MB" in page.get_by_test_id("stFileUploader").evaluate(notice)
