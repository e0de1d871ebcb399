import io

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.actions import downloaded
from tests.core import students
from tests.harness import PHONE, PROJECTOR, settle


@pytest.mark.parametrize("viewport", [PROJECTOR, PHONE], ids=["projector", "phone"])
def test_a_class_is_marked_downloaded_and_opened(open_page, viewport):
    played = students.play(0, 30, 2, revealing=True, time_limits=False)
    right, returns = (students.advantages(played, 0.99, 0.95, planted) for planted in ("", "returns"))
    files = {
        "=1+1.npz": students.saved("sb3", played, right).getvalue(),
        "<i>li.csv": students.saved("interleaved", played, returns).getvalue(),
        "notes.txt": b"I ran out of time.",
    }
    page = open_page("/check", viewport=viewport)
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)
    status = page.locator(".st-key-status")
    expect(status).to_contain_text("1 of 3 files match")
    settle(page)
    expect(status.locator("td:first-child")).to_have_text(["<i>li.csv", "=1+1.npz", "notes.txt"])
    assert page.locator(".stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth")
    assert Axe().run(page, context=".st-key-status").response["violations"] == []

    marks = pd.read_csv(io.BytesIO(downloaded(page, "Download the marks")))
    assert marks.file.tolist() == ["<i>li.csv", "'=1+1.npz", "notes.txt"]
    assert marks.verdict.tolist() == ["differs", "matches", "unreadable"]

    status.get_by_role("combobox").click()
    page.get_by_role("option", name="li.csv").click()
    expect(status).to_contain_text("returns in place of advantages. How it was read: 2 environments that take turns")
