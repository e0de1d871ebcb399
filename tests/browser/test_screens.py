"""Every view on a projector and on phones, in each language."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pages.text import LANGUAGES
from pages.ui.shell.path import STEPS
from tests.browser.actions import go, paste, press, unfold
from tests.harness import PHONE, PROJECTOR, settle
from tests.pages.driver import LESSONS
from tests.pages.test_check import LEAKING

NARROW, NARROWEST = {"width": 360, "height": 664}, {"width": 320, "height": 568}
SIDEWAYS_PHONE = {"width": 667, "height": 340}
SIDEWAYS = """() => [...document.querySelectorAll('html, .stMain, .stMain *')].filter((element) => {
    if (element.closest('.katex-mathml, svg, textarea, [type=range], [type=file], .stElementToolbar')) return false;
    const mayScroll = /auto|scroll/.test(getComputedStyle(element).overflowX) || element.matches('[type=text]');
    const scrolls = mayScroll && element.scrollWidth > element.clientWidth + 1;
    return scrolls || (element.checkVisibility() && element.getBoundingClientRect().right > innerWidth + 1);
}).map((element) => element.className + ': ' + element.textContent.slice(0, 40))"""
ILLEGIBLE = """() => [...document.querySelectorAll('.st-key-pictures svg.marks')].flatMap((chart) => {
    const frame = chart.closest('.stVegaLiteChart').getBoundingClientRect();
    const shown = [...chart.querySelectorAll('text:not([opacity="0"])')].filter((text) => text.textContent);
    const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
    const overlap = (a, b) => ({ across: shared(a, b, 'left', 'right'), down: shared(a, b, 'top', 'bottom') });
    return shown.flatMap((text, index) => {
        const box = text.getBoundingClientRect(), inside = overlap(box, frame);
        if (inside.across < box.width - 1 || inside.down < box.height - 4 || text.textContent.endsWith('…')) {
            return 'cut: ' + text.textContent;
        }
        return shown.slice(index + 1).filter((other) => {
            const both = overlap(box, other.getBoundingClientRect());
            return text.closest('.role-mark') && both.across > 2 && both.down > box.height / 2;
        }).map((other) => `overprinted: ${text.textContent} ${other.textContent}`);
    });
})"""
# For each control: can it be touched, with the whole picture on screen, once it has been scrolled to?
OUT_OF_SIGHT = """() => {
    const picture = document.querySelector('.st-key-pictures:not(:empty)') ?? document.querySelector('.readout');
    const controls = '#main-knob, .st-key-side :is(.stSlider, .stCheckbox, .stButton, .stButtonGroup, input[name])';
    return [...document.querySelectorAll(controls)].filter((control) => {
        control.scrollIntoView({ block: 'end' });
        if (control.id) control.dispatchEvent(new Event('pointerdown', { bubbles: true }));
        const box = control.getBoundingClientRect(), seen = picture.getBoundingClientRect();
        const touched = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return !control.contains(touched) || seen.top < 55 || seen.bottom > box.top + 1;
    }).map((control) => control.textContent || control.name);
}"""
LONG_NUMBERS = [
    "/gae?view=rollout&rewards=-999.5_-0.02463_3&values=-999.25_0.3333333333_2&next_values=0.3333333333_2_1"
    "&terminated=0_0_1&truncated=0_0_0",
    "/gae?view=rollout&rewards=-0.02463_1&values=0_1&next_values=1_1&terminated=1_0&truncated=0_0",
    "/trajectory?pi=0.0123456789_0.05_0.001&env=0.3333333333_0.4_0.02",
    "/baseline?view=broken&pi=0.21_0.17_0.19_0.23_0.2&b=-0.97",
    "/bandit?view=signal&offset=-4.125&b=5.555",
]


def serious_violations(page, region):
    # Streamlit draws the inside of code blocks.
    found = Axe().run(page, {"include": [region], "exclude": [".stCode"]}).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


def screens_of(name, language):
    """Its views, then its challenges as they are posed."""
    lesson = LESSONS.get(name)
    queries = [f"view={view}&show=data" for view in lesson.view.options] if lesson else [""]
    queries += [f"quiz={quiz}" for quiz in lesson.quiz.options] if lesson else []
    return [f"/{name.removeprefix('home')}?{query}&lang={language}" for query in queries]


every_page = pytest.mark.parametrize(
    ("name", "language"), [(p, each) for p in ("recap", *LESSONS) for each in LANGUAGES]
)


@every_page
def test_on_a_projector_each_screen_fits_and_passes_axe(open_page, name, language):
    page = open_page("/", color_scheme="dark" if language == "zh" else "light")
    for link in screens_of(name, language):
        go(page, link)
        expect(page.locator(".katex-error")).to_have_count(0)
        written = "".join(page.locator(".stMain :is(p, td, th, li, label)").all_inner_texts())
        names = "".join(page.locator(".stMain [aria-label]").evaluate_all("(all) => all.map((each) => each.ariaLabel)"))
        assert not any(leftover in written + names for leftover in ("$", ":blue[", ":orange[", "**")), link
        if name in LESSONS and "pytorch" not in link:
            assert page.locator(".st-key-stage").evaluate("(stage) => stage.getBoundingClientRect().bottom") <= 720, (
                link
            )
        assert page.evaluate(ILLEGIBLE) == [], link
        assert serious_violations(page, ".stMain") == [], link


@every_page
def test_on_a_phone_nothing_is_cut_and_every_setting_moves_with_the_picture_in_view(open_page, name, language):
    page = open_page("/", viewport=NARROW)
    for link in screens_of(name, language):
        go(page, link)
        unfold(page)
        assert page.evaluate(SIDEWAYS) + page.evaluate(ILLEGIBLE) == [], link
        if name in LESSONS:
            assert page.evaluate(OUT_OF_SIGHT) == [], link
        assert all(each.bounding_box()["height"] >= 44 for each in page.locator("#main-knob").all())


@pytest.mark.parametrize("link", ["/bandit?view=bonus&present=1", "/gae?view=dilemma&present=1"])
def test_a_charts_title_is_shortened_only_while_it_has_no_room(open_page, link):
    page = open_page(link, viewport=NARROWEST)
    shortened = page.locator(".role-title text", has_text="…")
    for _ in range(2):
        expect(shortened).to_have_count(1)
        page.set_viewport_size(PROJECTOR)
        expect(shortened).to_have_count(0)
        page.set_viewport_size(NARROWEST)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_phone_turned_sideways_shows_each_steps_picture_with_its_knob(open_page, language):
    page = open_page("/", viewport=PHONE)
    page.set_viewport_size(SIDEWAYS_PHONE)
    for step in STEPS[1:-1]:
        go(page, step.link(lang=language)[1:])
        picture, knob = (page.locator(each).bounding_box() for each in (".st-key-pictures", ".knob"))
        header = page.get_by_test_id("stHeader").bounding_box()
        assert knob["y"] + knob["height"] - picture["y"] <= SIDEWAYS_PHONE["height"] - header["height"], step
        assert page.evaluate(SIDEWAYS) + page.evaluate(ILLEGIBLE) == [], step


def test_long_numbers_keep_every_digit_and_sign_on_a_phone(open_page):
    page = open_page("/", viewport=NARROW)
    for link in LONG_NUMBERS:
        go(page, link)
        assert page.locator(".stMain table").count(), link
        assert page.evaluate(SIDEWAYS) == [], link


def test_every_row_of_a_chart_keeps_its_name_on_a_phone(open_page):
    page = open_page("/baseline?pi=0.2_0.2_0.2_0.2_0.2&win=0.1_0.2_0.3_0.4_0.9", viewport=PHONE)
    labels = page.locator(".stVegaLiteChart").first.locator(".role-axis-label text:not([opacity='0'])")
    assert set("ABCDE") <= set(labels.all_text_contents())


def test_on_the_narrowest_phone_the_drawer_opens_and_closes_on_the_chosen_page(open_page):
    page = open_page("/ppo?lang=zh", viewport=NARROWEST)
    opener = page.get_by_test_id("stExpandSidebarButton")
    assert (
        opener.bounding_box()["x"] + opener.bounding_box()["width"] <= page.locator(".st-key-tools").bounding_box()["x"]
    )
    press(page, "English")
    opener.click()
    press(page, "Baseline", "link")
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport(ratio=0.1)
    expect(page.get_by_role("heading", name="What does a baseline change?")).to_be_in_viewport()


def test_a_pasted_tables_verdict_comes_into_view_on_a_phone(open_page):
    page = open_page("/check", viewport=PHONE)
    paste(page, LEAKING.replace(",", "\t").replace("3.05", "oops"))
    expect(page.get_by_role("alert").first).to_contain_text("Row 3, column advantage: oops")
    expect(page.get_by_role("alert").first).to_be_in_viewport(ratio=1)


def test_a_charts_toolbar_covers_no_button(open_page):
    page = open_page("/trajectory", viewport={"width": 1280, "height": 800})
    page.locator(".stVegaLiteChart").first.hover()
    settle(page)
    views = page.locator(".st-key-views").bounding_box()
    assert page.locator(".st-key-pictures .stElementToolbar").first.bounding_box()["y"] >= views["y"] + views["height"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_messages_challenges_and_sharing_pass_axe(open_page, scheme):
    page = open_page("/", color_scheme=scheme)
    for link in ("/ppo?quiz=fence&guess=edge&eps=9", "/bandit?present=1&quiz=five", "/check?example=right&lam=0"):
        go(page, link)
        assert serious_violations(page, ".stMain") == [], link
    press(page, "Share")
    page.wait_for_timeout(500)  # the dialog fades in
    assert serious_violations(page, "[role=dialog]") == []


def test_the_colours_follow_a_change_of_theme(open_page):
    page = open_page("/ppo")
    expect(page.locator(".readout .blue").first).to_have_css("color", "rgb(11, 99, 173)")
    page.get_by_test_id("stMainMenu").locator("button").click()
    page.get_by_text("Dark").click()
    expect(page.locator(".readout .blue").first).to_have_css("color", "rgb(108, 188, 245)")
