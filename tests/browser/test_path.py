import re

import pytest
from playwright.sync_api import expect

from core import exercises
from pages.ui.shell.path import STEPS
from tests.browser.actions import go, lose_connection, place, press, query, readout, regain_connection, type_into
from tests.browser.test_screens import ILLEGIBLE, SIDEWAYS, serious_violations
from tests.harness import PHONE, settle


def test_a_phone_walks_the_path_and_finds_its_place_again(open_page):
    page = open_page("/?lang=zh", viewport=PHONE)
    for number, step in enumerate(STEPS, 1):
        expect(page.locator(".place")).to_contain_text(f"第 {number} / {len(STEPS)} 节")
        expect(page.locator(".st-key-lead, .st-key-recap").first).to_be_in_viewport()
        assert place(page)[0] == step.link()[1:].partition("?")[0]
        if step != STEPS[-1]:
            page.locator(".onward [rel=next]").tap()
            settle(page)
    page.locator(".onward [rel=prev]").tap()
    settle(page)
    left_at = page.url
    page.go_back()
    expect(page.locator(".st-key-recap")).to_be_visible()
    page.go_forward()
    expect(page.locator(".place")).to_contain_text(f"第 {len(STEPS) - 1} /")
    settle(page)

    later = page.context.new_page()
    later.goto(left_at.rpartition("/")[0] + "/?lang=zh")
    expect(later.get_by_text("已读").filter(visible=True)).to_have_count(len({step.page for step in STEPS[1:]}))
    press(later, f"从第 {len(STEPS) - 1} 节继续", "link")
    assert place(later) == place(page)


def test_a_clicker_walks_the_path_with_the_formula_beside_the_picture(open_page):
    page = open_page("/?present=1")
    for number, step in enumerate(STEPS[1:], 2):
        page.keyboard.press("PageDown")
        settle(page)
        expect(page.locator(".place")).to_contain_text(f"Step {number} of")
        assert page.evaluate(SIDEWAYS) + page.evaluate(ILLEGIBLE) == [], step
        if step.view:
            stage, formula = (page.locator(f".st-key-{key}").bounding_box() for key in ("stage", "formulas"))
            assert formula["x"] >= stage["x"] + stage["width"], step
        shown = page.locator(".st-key-stage, .st-key-formulas, .st-key-aside, .st-key-recap").filter(visible=True)
        assert max(box["y"] + box["height"] for box in (each.bounding_box() for each in shown.all())) <= 720, step
    for _ in range(3):
        page.keyboard.press("PageUp")
    settle(page)
    expect(page.locator(".place")).to_contain_text(f"Step {len(STEPS) - 3} of")
    press(page, "Exit")
    here = page.url
    page.keyboard.press("PageDown")
    settle(page)
    assert page.url == here


def test_quick_taps_on_the_machines_all_count_even_with_the_network_down(open_page, network):
    page = open_page(network.url, viewport=PHONE)
    network.delay = 0.2
    for name in "ABBA":
        page.get_by_role("button", name=f"Pull {name}").tap()
    expect(page.locator(".readout")).to_contain_text("Pull 4: A")
    lose_connection(page, network)
    page.get_by_role("button", name="Pull B").tap()
    regain_connection(page, network)
    assert query(page) == {"pulls": "ABBAB"}
    assert readout(page).startswith("Pull 5: B")


@pytest.mark.parametrize(("language", "ratio", "clip"), [("en", "Ratio", "Clip"), ("zh", "概率比", "裁剪")])
def test_a_word_or_a_symbol_is_tapped_for_its_meaning(open_page, language, ratio, clip):
    page = open_page(f"/ppo?lang={language}", viewport=PHONE)
    here, sheet = page.url, page.get_by_role("dialog")
    taps = [
        (page.locator(".st-key-lead a[href='#term-clip']").first, clip),
        (page.locator(".role-axis-title text").first, ratio),
        (page.locator(".readout a[href='#term-ratio']").first, ratio),
        (page.locator(".katex-html .mathnormal", has_text="ε").first, clip),
        (page.locator(".katex-html .accent").last, "Â"),
    ]
    for target, title in taps:
        target.evaluate("(each) => each.scrollIntoView({ block: 'end' })")
        target.tap(force=True)
        expect(sheet.get_by_role("heading")).to_contain_text(title)
        expect(sheet).to_be_in_viewport(ratio=1)
        assert serious_violations(page, "dialog") == []
        page.touchscreen.tap(200, 100)
        expect(sheet).to_have_count(0)
    assert page.url == here


def test_a_problem_is_typed_marked_and_remembered(open_page):
    page, problem = open_page("/gae?view=delta", viewport=PHONE), exercises.pose("delta", seed=1)
    card = page.locator(".st-key-exercise")
    type_into(page, "Your answer", f"{problem.slips['no_discount']:g}", then="Tab")
    expect(card.get_by_role("alert")).to_have_count(0)
    press(page, "Check")
    expect(card).to_contain_text("forgot to multiply")
    type_into(page, "Your answer", f"{problem.answer:g}")
    expect(card).to_contain_text("is right")
    assert serious_violations(page, ".st-key-exercise") == []
    press(page, "Another problem")
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("")
    go(page, "/")
    page.reload()
    expect(page.locator(".contents li", has=page.get_by_text("problem solved").filter(visible=True))).to_contain_text(
        ["GAE"]
    )


def test_next_closes_a_challenge_and_keeps_the_students_own_settings(open_page):
    page = open_page("/baseline?b=0.3&quiz=any")
    press(page, "Lower")
    press(page, "Next", "link")
    assert query(page) == {"b": "0.3", "view": "lines"}
    press(page, "More")
    press(page, "Break the proof", "menuitem")
    press(page, "Back to the path", "link")
    assert query(page) == {"b": "0.3", "view": "lines"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_recap_prints_on_one_sheet(open_page, language):
    printed = open_page(f"/recap?lang={language}").pdf(format="A4")
    assert len(re.findall(rb"/Type /Page\b", printed)) == 1
