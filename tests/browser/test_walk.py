"""A seeded random walk. After every step, the screen is the one that its link opens for someone else."""

import os
import random

import pytest

from tests.browser.actions import drag_knob, lose_connection, place, regain_connection, restart_under, screen
from tests.browser.network import SESSION_LIFE
from tests.harness import settle

SEEDS = [int(seed) for seed in os.environ.get("WALKS", "1 2").split()]
PERSONAL = ("lang", "present")


class Walker:
    """Each step does what it can on the page that it finds. Those that must lose nothing say so."""

    def __init__(self, page, network, chance):
        self.page, self.network, self.chance = page, network, chance
        self.left = {}  # each page's settings when it was last seen

    def any(self, selector):
        found = self.page.locator(selector).filter(visible=True).all()
        return self.chance.choice(found) if found else None

    def click(self, selector):
        if target := self.any(selector):
            target.click()

    def knob(self):
        if self.any("#main-knob"):
            drag_knob(self.page, self.chance.random())

    def slider(self):
        if slider := self.any(".stSlider"):
            for _ in range(self.chance.randint(1, 3)):
                slider.get_by_role("slider").press(self.chance.choice(["ArrowLeft", "ArrowRight"]))

    def button(self):
        self.click(".st-key-side :is(.stButton button:enabled, .stCheckbox label, .stButtonGroup button)")

    def type(self):
        self.click(".st-key-side details:not([open]) > summary")
        settle(self.page)
        if box := self.any(".st-key-side input[type=text][name]"):
            box.click()
            self.page.keyboard.type(self.chance.choice([".1", "0,5", "1/4", "75%", "1", "2"]))
            self.page.keyboard.press(self.chance.choice(["Enter", "Tab"]))
            settle(self.page)
            if self.page.locator("[aria-invalid=true]").count():
                self.page.reload()  # refused text is on no link

    def view(self):
        self.click(".st-key-views .stButtonGroup button")

    def challenge(self):
        if not self.any(".st-key-challenge button"):
            self.click(".st-key-views .stMenuButton button")
            self.page.wait_for_timeout(200)
            self.click("[role=menuitem]")
        else:
            self.click(".st-key-challenge button")

    def tool(self):
        self.click(".st-key-tools > :is([class*=tool-zh], [class*=tool-en], [class*=tool-reset]) button")

    def tap_during_playback(self):
        if not self.any(".knob .play"):
            self.page.locator("[data-testid=stTopNavLink][href$=bandit]").click()
            settle(self.page)
        if play := self.any(".knob .play"):
            play.click()
            self.page.wait_for_timeout(600)
            self.chance.choice([self.tool, self.view, self.slider])()

    def away_and_home_again(self):
        self.knob()
        settle(self.page)
        path, _ = place(self.page)
        self.other_page()
        self.page.reload()
        settle(self.page)
        self.other_page(path)

    def other_page(self, ending=""):
        path, settings = place(self.page)
        self.left[path] = settings
        self.click("[data-testid=stTopNavLink]" + f"[href$='{ending}']" * bool(ending))
        settle(self.page)
        path, now = place(self.page)
        personal = {name: settings[name] for name in PERSONAL if name in settings}
        assert now == {k: v for k, v in self.left.get(path, {}).items() if k not in PERSONAL} | personal

    def back(self):
        if self.page.evaluate("navigation.canGoBack"):
            expected = self.page.evaluate("navigation.entries()[navigation.currentEntry.index - 1].url")
            self.page.go_back()
            settle(self.page)
            assert self.page.url == expected

    def flurry_on_a_slow_network(self):
        self.network.delay = 0.15
        for step in self.chance.choices([self.knob, self.knob, self.slider], k=3):
            step()
        if self.chance.random() < 0.5 and self.page.evaluate("navigation.canGoBack"):
            self.page.evaluate("history.back()")
        self.page.wait_for_timeout(900)
        self.network.mend()

    def _losing_nothing(self, upheaval):
        before = place(self.page), screen(self.page)
        upheaval()
        settle(self.page)
        assert (place(self.page), screen(self.page)) == before

    def reload(self):
        self._losing_nothing(self.page.reload)

    def restart(self):
        self._losing_nothing(lambda: restart_under(self.page, self.network))

    def move_while_cut_off(self):
        lose_connection(self.page, self.network)
        self.knob()
        knob = screen(self.page)["knob"]
        self.page.wait_for_timeout(self.chance.choice([0, 1000 * SESSION_LIFE + 500]))
        regain_connection(self.page, self.network)
        assert screen(self.page)["knob"] == knob


STEPS = "knob slider slider button button type type view view challenge challenge challenge tool other_page other_page"
STEPS += " tap_during_playback away_and_home_again back back flurry_on_a_slow_network reload restart move_while_cut_off"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_is_always_the_one_its_link_opens(open_page, network, server, seed):
    chance = random.Random(seed)
    page = open_page(f"{network.url}/{chance.choice(['trajectory', 'baseline', 'gae', 'ppo'])}")
    walker, stranger, done = Walker(page, network, chance), open_page("/"), []
    for step in chance.sample(STEPS.split(), len(STEPS.split())):
        done.append(step)
        getattr(walker, step)()
        settle(page)
        path, settings = place(page)
        walker.left[path] = settings
        stranger.goto(page.url.replace(network.url, server.url))
        settle(stranger)
        assert screen(page) == screen(stranger), (done, page.url)
