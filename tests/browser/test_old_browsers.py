import http.client

import pytest
from playwright.sync_api import expect
from starlette.responses import FileResponse

from pages.serving.page import SHIM, STREAMLIT_PAGE
from tests.browser.actions import downloaded, drawing, hold_knob_at, press, readout, upload
from tests.harness import serve, settle

# What Chromium 112 or iOS 17.0 lacks, by MDN's tables.
AT_THE_FLOOR = """
const remove = (owner, names) => names.split(" ").forEach((name) => delete owner[name]);
remove(Iterator.prototype, "drop every filter find flatMap forEach map reduce some take toArray");
remove(Set.prototype, "difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union");
remove(Map.prototype, "getOrInsert getOrInsertComputed");
remove(Uint8Array.prototype, "toBase64 toHex");
remove(ArrayBuffer.prototype, "transfer transferToFixedLength");
remove(Element.prototype, "checkVisibility moveBefore setHTMLUnsafe");
remove(HTMLElement.prototype, "hidePopover showPopover togglePopover");
remove(Intl.Locale.prototype, "getTextInfo getWeekInfo");
remove(Promise, "try withResolvers");
remove(URL, "canParse parse");
remove(Error, "captureStackTrace isError");
remove(window, "Float16Array Iterator Temporal URLPattern navigation requestIdleCallback scheduler");
delete AbortSignal.any, delete Array.fromAsync, delete Intl.DurationFormat, delete Map.groupBy, delete Object.groupBy;
"""
BELOW_THE_FLOOR = {
    "no v flag": "delete RegExp.prototype.unicodeSets",
    "no :has": "CSS.supports = (condition) => !condition.includes(':has')",
}
ROLLOUT = b"reward,value,next_value,terminated,truncated,advantage\n" + b"1,2,2,1,0,-1\n" * 3


@pytest.fixture
def old_page(open_page):
    """`open_page` reports the errors of a page that it opened, so the features go after a first visit."""
    page = open_page("/")
    page.add_init_script(AT_THE_FLOOR)
    return page


def visit(page, url):
    page.goto(url)
    settle(page)


def test_a_lesson_works_at_the_floor(old_page, server):
    visit(old_page, f"{server.url}/ppo?show=data")
    assert old_page.evaluate("typeof [].keys().map") == "undefined"
    before = readout(old_page), drawing(old_page)
    hold_knob_at(old_page, 0.2)
    old_page.mouse.up()
    settle(old_page)
    assert readout(old_page) != before[0]
    assert drawing(old_page) != before[1]
    expect(old_page.locator(".katex").first).to_be_visible()
    assert b"ratio" in downloaded(old_page, "Download the data")
    press(old_page, "Share")
    expect(old_page.locator("img.qr")).to_be_visible()
    old_page.keyboard.press("Escape")
    press(old_page, "Predict")
    expect(old_page.get_by_role("menuitem").first).to_be_visible()


def test_an_upload_works_at_the_floor(old_page, server):
    visit(old_page, f"{server.url}/check")
    upload(old_page, ROLLOUT)
    expect(old_page.get_by_text("matches on all 3 steps")).to_be_visible()
    old_page.get_by_role("combobox").first.click()
    expect(old_page.get_by_role("option").first).to_be_visible()


@pytest.mark.parametrize("lack", BELOW_THE_FLOOR)
def test_an_older_browser_is_told_what_to_do_in_both_languages(browser, server, lack):
    with browser.new_context() as context:
        context.add_init_script(BELOW_THE_FLOOR[lack])
        page = context.new_page()
        page.goto(f"{server.url}/ppo")
        english, chinese = page.locator("body").inner_text().split("\n\n")
        assert "update to iOS 17" in english
        assert "升级到 iOS 17" in chinese
        assert page.locator("script[type=module]").count() == 0


def get(server, path, headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response, response.read()


@pytest.mark.parametrize("base", ["", "/lab"])
def test_every_path_to_the_page_gets_the_shim_and_no_other_file_changes(base):
    cached = {"If-None-Match": FileResponse(STREAMLIT_PAGE, stat_result=STREAMLIT_PAGE.stat()).headers["etag"]}
    with serve(base=base) as server:
        for path in ("/", "/index.html", "/ppo?eps=0.3", "/no/such/page"):
            for headers in ({}, cached, {"Accept-Encoding": "gzip"}):
                response, body = get(server, base + path, headers)
                assert (response.status, response.getheader("Cache-Control")) == (200, "no-cache")
                assert body.decode().index(SHIM.read_text("utf-8")) < body.decode().index('type="module"')

        response, body = get(server, f"{base}/favicon.png", {})
        assert body == STREAMLIT_PAGE.with_name("favicon.png").read_bytes()
        assert get(server, f"{base}/favicon.png", {"If-None-Match": response.getheader("ETag")})[0].status == 304
