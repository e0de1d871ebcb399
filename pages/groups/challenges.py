"""The predictions of /groups."""

from core import groups
from pages.ui.charts.axes import Axis, categories, fitted
from pages.ui.charts.marks import labelled_bars
from pages.ui.lesson import Challenge, Solution
from pages.ui.screen import Screen, by_sign
from pages.ui.state.values import Values

from .length import REWARDS as FOUR_REWARDS
from .length import length
from .scale import scale
from .settings import CHANCE, LENGTH, SIZE


def _two_prompts(screen: Screen) -> None:
    x = categories(None, [screen.words("middling"), screen.words("hard")])
    screen.plot("given", x, Axis(None, 0, 1), labelled_bars([0.5, screen[CHANCE]], "blue"))


def _rescales(values: Values) -> Solution:
    middling, hard = groups.gradient_scale([0.5, values[CHANCE]], size=values[SIZE], method="grpo")
    return by_sign(hard - middling, WEIGHT_IS), {"middling": middling, "hard": hard}


def _two_lengths(screen: Screen) -> None:
    x, lengths = categories(None, [screen.words("short_wrong"), screen.words("long_wrong")]), [1, screen[LENGTH]]
    screen.plot("given", x, fitted(None, 0, lengths, headroom=0.2), labelled_bars(lengths, "blue"))


def _spared(values: Values) -> Solution:
    *_, short, long = groups.mean_gradient(FOUR_REWARDS, (1, values[LENGTH]) * 2)
    return by_sign(short - long, WEIGHT_IS), {"short": short, "long": long}


WEIGHT_IS = ("less", "same", "more")
CHALLENGES = (
    Challenge("rescale", WEIGHT_IS, {CHANCE: 0.02}, _two_prompts, scale, _rescales),
    Challenge("tokens", WEIGHT_IS, {LENGTH: 4}, _two_lengths, length, _spared),
)
