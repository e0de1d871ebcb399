"""Three real engines behind one small interface. `.ci/run` installs them."""

import contextlib
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import marionette_driver.marionette
from playwright.sync_api import sync_playwright
from selenium import webdriver

from tests.harness import PROJECTOR, ROOT, free_port

QT_PYTHON = ROOT / ".venv-chromium-112/bin/python"


@dataclass
class Engine:
    open: Callable
    evaluate: Callable
    click: Callable
    press_left: Callable


def wait_until(holds, description):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, f"timed out waiting for {description}"
        time.sleep(0.1)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def from_webdriver(driver, navigate):
    return Engine(
        open=navigate,
        evaluate=lambda expression: driver.execute_script(f"return {expression}"),
        click=lambda selector: driver.find_element("css selector", selector).click(),
        press_left=lambda selector: driver.find_element("css selector", selector).send_keys(webdriver.Keys.LEFT),
    )


@contextlib.contextmanager
def chromium_112():
    port = free_port()
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen",
        "QTWEBENGINE_REMOTE_DEBUGGING": f"127.0.0.1:{port}",
        "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu --disable-background-networking --no-sandbox",
    }
    with subprocess.Popen([QT_PYTHON, Path(__file__).with_name("qt_window.py")], env=environment) as window:
        try:
            wait_until(lambda: listening(port), "Qt's debugging port")
            with sync_playwright() as playwright:
                browser = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}", no_defaults=True)
                (page,) = browser.contexts[0].pages
                assert "Chrome/112." in page.evaluate("navigator.userAgent")
                yield Engine(page.goto, page.evaluate, page.click, lambda selector: page.press(selector, "ArrowLeft"))
        finally:
            window.kill()


@contextlib.contextmanager
def webkit():
    """Needs a display, as from `xvfb-run`."""
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    with webdriver.WebKitGTK(service=service) as driver:
        driver.set_window_size(**PROJECTOR)
        yield from_webdriver(driver, driver.get)


@contextlib.contextmanager
def firefox():
    # The app's address needs no look-up, and without DNS Firefox cannot call home.
    driver = marionette_driver.marionette.Marionette(
        bin=shutil.which("firefox-esr"),
        port=free_port(),
        headless=True,
        gecko_log="-",
        prefs={"network.dns.disabled": True},
    )
    try:
        driver.start_session()
        driver.set_window_rect(**PROJECTOR)
        # Marionette's default sandbox hides what the page's own scripts put on `window`.
        driver.execute_script = partial(driver.execute_script, sandbox=None)
        yield from_webdriver(driver, driver.navigate)
    finally:
        driver.cleanup()
