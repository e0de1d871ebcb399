"""How long Chromium takes to show a move."""

import time
from pathlib import Path
from statistics import median

from pages.ui.shell.navigation import FURTHER
from tests.benchmarks.links import FIVE_LESSONS, ON_THE_PATH
from tests.browser.actions import count_messages
from tests.harness import PHONE, PROJECTOR, chromium, serve, settle

FIRST_CHART = "document.querySelector('.stVegaLiteChart .role-mark path')"
# Asking the page again and again would itself slow a slow processor.
ANNOUNCE_FIRST_CHART = f"""new MutationObserver((_, watcher) => {{
    if (!{FIRST_CHART}) return;
    watcher.disconnect();
    requestAnimationFrame(() => console.log(String(Math.round(performance.now()))));
}}).observe(document, {{ subtree: true, childList: true }})"""
SLOW_NETWORK = {"offline": False, "latency": 40, "downloadThroughput": 5e6 / 8, "uploadThroughput": 1e6 / 8}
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
            page.wait_for_function(FIRST_CHART)
            return time.perf_counter() - start


def on_an_old_phone(browser, url):
    """Seconds until the first chart, and the bytes of the files and of the websocket until the page is complete."""
    files, messages = [], []
    with browser.new_page(viewport=PHONE, has_touch=True) as page:
        tools = page.context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", SLOW_NETWORK)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        tools.on("Network.loadingFinished", lambda event: files.append(event["encodedDataLength"]))
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: messages.append(len(frame))))
        page.add_init_script(ANNOUNCE_FIRST_CHART)
        with page.expect_console_message(lambda message: message.text.isdigit()) as announced:
            page.goto(url, wait_until="commit")
        taken = int(announced.value.text) / 1000
        page.wait_for_timeout(4000)
    return taken, sum(files), sum(messages)


def first_visit(table):
    with chromium() as engine, table.serve() as server:
        opened(engine, f"{server.url}/gae").close()  # the teacher has been there first
        for page in ("gradient", "baseline", "bandit", "gae", "ppo", "agent"):
            visits = [on_an_old_phone(engine, f"{server.url}/{page}") for _ in range(3)]
            taken, files, messages = map(median, zip(*visits, strict=True))
            measured = f"{files / 1e6:.2f} MB, and {messages / 1000:.0f} kB by websocket"
            table.row(f"First visit to `/{page}`", measured, "1.7 MB", met=files <= 1.7e6)
            table.row(f"First chart of `/{page}` on an old phone", f"{taken:.1f} s", "5 s", met=taken <= 5)
        with serve("--browser.gatherUsageStats=false", folder=Path(__file__).with_name("bare")) as bare:
            taken = median(on_an_old_phone(engine, bare.url)[0] for _ in range(5))
        table.row("The same for an app that is one tiny chart", f"{taken:.1f} s")


def browser(table):
    with chromium() as engine:
        starts = [cold_start(engine, f"/{page}") for page in ("gradient", "baseline", "bandit", "gae", "ppo")]
        measured = f"{median(starts):.1f} s, at most {max(starts):.1f} s"
        table.row("Start to first chart", measured, "3 s", met=median(starts) <= 3)
        with table.serve() as server:
            steps = [link for page, links in ON_THE_PATH.items() if page != "home" for link in links]
            for link in steps + [f"/{page}" for page in FURTHER]:
                samples, sent = knob_drag(engine, server.url + link)
                measured, met = f"{median(samples):.1f} ms, {sent} messages", median(samples) <= 16 and not sent
                table.row(f"Knob on `{link}`", measured, "16 ms, 0", met=met)
            for page, label in FIVE_LESSONS.items():
                taken = median(slider_release(engine, f"{server.url}/{page}", label))
                table.row(f"Release to painted on `/{page}`", f"{taken:.0f} ms", "200 ms", met=taken <= 200)
