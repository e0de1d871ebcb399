"""What a person does on a page, and what they see."""

import io
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import zxingcpp
from PIL import Image

from tests.harness import settle


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def readout(page):
    return page.locator(".readout").inner_text().replace("\xa0", " ")


def drawing(page):
    """The charts' marks, without the ids that differ from one page load to the next."""
    shapes = "(all) => all.map((shape) => ['d', 'transform'].map((name) => shape.getAttribute(name)) + '')"
    return page.locator(".stVegaLiteChart .role-mark > *").evaluate_all(shapes)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def hold_knob_at(page, fraction):
    box = page.locator("#main-knob").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + fraction * box["width"], middle, steps=5)
    page.wait_for_timeout(100)


def nudge(page, label, key="ArrowRight"):
    page.get_by_role("slider", name=label).press(key)
    page.wait_for_timeout(300)  # Streamlit waits for more keys
    settle(page)


def count_messages(page):
    """A list that grows with each message to the server. It reloads the page, to see its websocket open."""
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.reload()
    settle(page)
    sent.clear()
    return sent


def edit_cell(page, row, column, typed=None):
    """From the first column, by keyboard. With nothing typed, the cell is a tick box."""
    page.locator(".stDataFrame").click(position={"x": 12, "y": 35 * (row + 1.5)})
    for key in [*["ArrowRight"] * column, " " if typed is None else "Enter"]:
        page.wait_for_timeout(100)
        page.keyboard.press(key)
    if typed is not None:
        page.locator("#portal input, [data-testid=portal] input").fill(typed)
        page.wait_for_timeout(100)
        page.keyboard.press("Enter")
    page.wait_for_timeout(300)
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
