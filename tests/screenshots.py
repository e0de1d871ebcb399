"""Records the README's animations from the app: `.venv/bin/python -m tests.screenshots`."""

import io

import numpy as np
from PIL import Image

from tests.harness import ROOT, chromium, serve, settle

VIEWPORT, SHOWN = {"width": 1100, "height": 720}, 720  # pixels
# Whole episodes, move by move, with the quick scrub between them.
WATCHED, LAST = {0: 24, 6: 20, 60: 12}, 60


def frames(page):
    def shot(milliseconds):
        image = Image.open(io.BytesIO(page.locator(".st-key-stage").screenshot(animations="disabled"))).convert("RGB")
        return image.resize((SHOWN, round(SHOWN * image.height / image.width)), Image.LANCZOS), milliseconds

    for episode in range(LAST + 1):
        page.locator("#main-knob").fill(str(episode))
        settle(page)
        yield shot(500 if episode in WATCHED else 80)
        for _ in range(WATCHED.get(episode, 0)):
            page.locator(".knob .forward").click()
            settle(page)
            if page.locator("#main-knob").input_value() != str(episode):
                break
            yield shot(220)


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        for language, name in (("en", "agent.gif"), ("zh", "agent.zh.gif")):
            page = browser.new_page(viewport=VIEWPORT)
            page.goto(f"{server.url}/agent?lang={language}")
            settle(page)
            images, durations = zip(*frames(page), strict=True)
            palette = Image.fromarray(np.vstack(images[::10])).quantize(255)
            first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
            first.save(ROOT / "docs" / name, save_all=True, append_images=rest, duration=durations, loop=0)
