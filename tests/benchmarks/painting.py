"""How long Chromium takes to show a move."""

import time

from tests.browser.actions import count_messages
from tests.harness import PROJECTOR, serve, settle

# Each sample runs from an event until the frame that holds the charts' change has been produced.
WATCH = """(trigger) => {
    window.samples = [];
    let began = null;
    addEventListener(trigger, (event) => (began = event.timeStamp), true);
    const afterFrame = (from) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => window.samples.push(performance.now() - from);
        channel.port2.postMessage(0);
    });
    new MutationObserver(() => {
        if (began !== null) afterFrame(began);
        began = null;
    }).observe(document.querySelector('.st-key-pictures'), { subtree: true, attributeFilter: ['d', 'transform'] });
}"""


def opened(browser, url):
    page = browser.new_page(viewport=PROJECTOR)
    page.goto(url)
    settle(page)
    return page


def knob_drag(browser, url):
    """Milliseconds for each step of a drag, and the number of messages sent to the server meanwhile."""
    with opened(browser, url) as page:
        sent, box = count_messages(page), page.locator("#main-knob").bounding_box()
        page.evaluate(WATCH, "input")
        middle = box["y"] + box["height"] / 2
        page.mouse.move(box["x"] + 15, middle)
        page.mouse.down()
        for step in [*range(1, 40), *range(40, 0, -1)]:
            page.mouse.move(box["x"] + box["width"] * step / 41, middle)
            page.wait_for_timeout(25)
        return page.evaluate("samples"), len(sent)


def slider_release(browser, url, label):
    """Milliseconds from letting go of an ordinary slider until the charts show its effect."""
    with opened(browser, url) as page:
        slider = page.locator(".stSlider", has_text=label).first
        if not slider.is_visible():
            page.get_by_text("More settings").click()
            page.wait_for_timeout(800)
        track = slider.bounding_box()
        page.evaluate(WATCH, "pointerup")
        for step in range(12):
            thumb = slider.get_by_role("slider").locator("../..").bounding_box()
            middle = thumb["y"] + thumb["height"] / 2
            page.mouse.move(thumb["x"] + thumb["width"] / 2, middle)
            page.mouse.down()
            page.mouse.move(track["x"] + track["width"] * (0.2 + 0.03 * step + 0.4 * (step % 2)), middle, steps=3)
            page.wait_for_timeout(50)
            page.mouse.up()
            page.wait_for_timeout(500)
        return page.evaluate("samples")


def cold_start(browser, path):
    """Seconds from starting the server until a browser with an empty cache has painted a chart."""
    with browser.new_page(viewport=PROJECTOR) as page:
        start = time.perf_counter()
        with serve() as server:
            page.goto(server.url + path, wait_until="commit")
            page.wait_for_function("document.querySelector('.stVegaLiteChart .role-mark path')")
            return time.perf_counter() - start
