import contextlib
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.browser.network import Network

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with harness.serve() as server:
        yield server


@pytest.fixture(scope="session")
def _network():
    with contextlib.closing(Network()) as network:
        yield network


@pytest.fixture
def network(_network):
    _network.mend()
    yield _network
    assert "Traceback" not in _network.server.log.read_text()


@pytest.fixture
def open_page(browser, server):
    """Opens a link as a new visitor. Every test also proves that nothing failed and no request left the server."""
    contexts, faults, logged = [], [], len(server.log.read_text())

    def opened(link, *, viewport=harness.PROJECTOR, first_run="", **options):
        url = link if "://" in link else server.url + link
        context = browser.new_context(viewport=viewport, has_touch=viewport["width"] < 600, **options)
        context.set_default_timeout(20_000)
        contexts.append(context)
        page = context.new_page()
        page.add_init_script(first_run)

        def check(request):
            if request.url.startswith("http") and urlsplit(request.url).netloc != urlsplit(url).netloc:
                faults.append(request.url)

        page.on("request", check)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.text.startswith(("WARN", "ERROR")) and faults.append(message.text))
        page.goto(url)
        harness.settle(page)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
    assert "Traceback" not in server.log.read_text()[logged:]
