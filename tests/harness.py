"""A real server on loopback and a real Chromium, for the browser tests and the benchmark."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py")
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}
SETTLED = """() => document.querySelector('.st-key-onward')
    && document.querySelector('.stApp').dataset.testScriptState === 'notRunning'
    && document.fonts.status === 'loaded'
    && window.tab && window.tab.heard >= window.tab.reports
    && ![...document.querySelectorAll('[class*=st-key-live-], .knob .value')].some((live) => !live.textContent)
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
    && [...document.querySelectorAll('.stVegaLiteChart')].every((chart) => chart.querySelector('.marks'))"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Server:
    port: int
    pid: int
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"


@contextlib.contextmanager
def serve(*flags, command=STREAMLIT, folder=ROOT, port=None, base="", rooms=None):
    port = port or free_port()
    fixed = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with tempfile.TemporaryDirectory() as scratch, open(log := Path(scratch, "log"), "w") as output:
        arguments = [*command, *fixed, f"--server.baseUrlPath={base}", *flags]
        environment = os.environ | {"PGLAB_ROOMS": str(rooms or Path(scratch, "rooms.sqlite"))}
        process = subprocess.Popen(arguments, cwd=folder, env=environment, stdout=output, stderr=output)
        try:
            for _ in range(3000):
                with contextlib.suppress(OSError):
                    direct.open(f"http://127.0.0.1:{port}{base}/_stcore/health", timeout=1).close()
                    break
                if process.poll() is not None:
                    raise RuntimeError(f"the app did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield Server(port, process.pid, log)
        finally:
            process.kill()
            process.wait()


def installed_chromium():
    """The browser named by CHROMIUM or found on PATH; None leaves it to Playwright's own."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        # classroom.test stands for a server's public name, and leads back to this machine.
        flags = ["--disable-background-networking", "--host-resolver-rules=MAP classroom.test 127.0.0.1"]
        with playwright.chromium.launch(executable_path=installed_chromium(), args=flags) as browser:
            yield browser


def settle(page):
    """Wait until the script has finished and every chart is drawn, twice in a row."""
    for _ in range(2):
        page.wait_for_timeout(120)
        page.wait_for_function(SETTLED)
