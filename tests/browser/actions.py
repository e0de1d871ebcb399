"""What a person does on a page, and what they see."""

import io
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import zxingcpp
from PIL import Image

from tests.harness import settle

SCREEN = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    const text = (element) => element.textContent;
    return {
        tab: document.title,
        heading: all('h1', text),
        challenge: all('.st-key-challenge', text),
        knob: all('.knob .value', text),
        thumb: all('#main-knob', (knob) => [knob.min, knob.max, knob.value]),
        lines: all('.readout p', text),
        tables: all('.stMain td', text),
        drawings: all('.world, .chain, .machines, .answers', text),
        boxes: all('.stMain :is(.editable, .st-key-live-boxes) input', (box) => [box.value, box.checked]),
        sliders: all('.stSlider', (slider) => slider.closest('details') ? null : slider.textContent).filter(Boolean),
        switches: all('.stCheckbox input', (box) => box.checked),
        chosen: all('.stButtonGroup :is([aria-checked=true], [aria-pressed=true])', text),
    };
}"""


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def place(page):
    return urlsplit(page.url).path, query(page)


def readout(page):
    return page.locator(".readout").inner_text().replace("\xa0", " ")


class Drawing:
    """Two are equal if no coordinate differs by more than Vega's fitting of a chart to its box can explain."""

    def __init__(self, shapes):
        self.coordinates = np.array(re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", " ".join(shapes)), float)

    def __eq__(self, other):
        return self.coordinates.shape == other.coordinates.shape and np.allclose(
            self.coordinates, other.coordinates, 0.01, 2
        )


def drawing(page):
    """The charts' marks, without the ids that differ from one page load to the next."""
    shapes = (
        "(all) => all.map((shape) => ['d', 'transform', 'stroke-width'].map((name) => shape.getAttribute(name)) + '')"
    )
    return Drawing(page.locator(".stVegaLiteChart .role-mark > *").evaluate_all(shapes))


def screen(page):
    """Everything on screen that a link promises."""
    return page.evaluate(SCREEN) | {"drawing": drawing(page)}


def go(page, link):
    """As Back and Forward do it, which spares a test the loading of Streamlit."""
    page.evaluate(
        """(link) => {
            History.prototype.pushState.call(history, null, '', link);
            dispatchEvent(new PopStateEvent('popstate'));
        }""",
        link,
    )
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def hold_knob_at(page, fraction):
    page.locator("#main-knob").hover()  # which waits until it is in view, at rest, and under nothing else
    box = page.locator("#main-knob").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + fraction * box["width"], middle, steps=5)
    page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 100)))")


def drag_knob(page, fraction):
    hold_knob_at(page, fraction)
    page.mouse.up()


def turn_to(page, name):
    """By the navigation, which keeps the pages off the path in a menu."""
    link = page.get_by_test_id("stHeader").get_by_role("link", name=name, exact=True)
    if not link.count():
        page.get_by_text("Go further", exact=True).filter(visible=True).click()
        link = page.get_by_role("menuitem", name=name, exact=True)
    link.click()
    settle(page)


def unfold(page):
    """Opens every fold among the settings."""
    page.locator(".st-key-side details:not([open]) > summary").evaluate_all("(all) => all.map((s) => s.click())")
    page.wait_for_timeout(600)


def nudge(page, label, key="ArrowRight"):
    if not page.get_by_role("slider", name=label).count():
        unfold(page)
    page.get_by_role("slider", name=label).press(key)
    settle(page)


def count_messages(page):
    """A list that grows with each message to the server."""
    sent, debugger = [], page.context.new_cdp_session(page)
    debugger.on("Network.webSocketFrameSent", sent.append)
    debugger.send("Network.enable")
    return sent


def type_into(page, label, keys, *, then="Enter"):
    """One click, then real keystrokes."""
    page.get_by_role("textbox", name=label).click()
    page.keyboard.type(keys)
    if then:
        page.keyboard.press(then)
        settle(page)


def scanned_link(page):
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.locator("img.qr").screenshot())))
    return code.text


def downloaded(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return Path(started.value.path()).read_bytes()


def upload(page, data):
    page.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": data})
    page.wait_for_timeout(300)
    settle(page)


def paste(page, text):
    page.get_by_label("Or paste it").fill(text)
    press(page, "Check the pasted table")


def lose_connection(page, network):
    network.cut()
    page.wait_for_function("document.querySelector('.stApp').dataset.testConnectionState !== 'CONNECTED'")


def regain_connection(page, network):
    network.mend()
    page.wait_for_function(
        "document.querySelector('.stApp').dataset.testConnectionState === 'CONNECTED'", timeout=90_000
    )
    settle(page)


def restart_under(page, network):
    lose_connection(page, network)
    network.restart()
    regain_connection(page, network)
