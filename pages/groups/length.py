"""Dividing each answer's loss by its length spares a long wrong answer."""

import numpy as np

from core import groups
from pages.text.digits import cells
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import bars, level, text
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call

from .settings import BASELINE, LENGTH

REWARDS = (1, 1, 0, 0)
ANSWERS = ("short_right", "long_right", "short_wrong", "long_wrong")


def length(screen: Screen) -> None:
    with screen.side:
        b = screen.slider(BASELINE)
    knob = screen.knob(LENGTH)

    fair = groups.mean_gradient(REWARDS, np.ones(len(REWARDS)), b=b)
    divided = np.array([groups.mean_gradient(REWARDS, (1, long, 1, long), b=b) for long in knob.values])

    place = np.arange(len(ANSWERS))
    screen.plot(
        "pushes",
        categories(None, [screen.words(name) for name in ANSWERS]),
        fitted(None, fair, divided, headroom=0.2),
        level(0.0, solid=True),
        bars(place, fair, "gray", filled=False, strokeWidth=1.5),
        bars(place, divided, "blue", width=0.5, moving=True),
        text(place, np.maximum(divided, fair).clip(min=0), cells(divided, "+.5r"), "blue", dy=-10, moving=True),
    )

    short, long = divided[:, 2:].T
    screen.say(by_sign(long - short, ("same", "same", "spared")), length=knob.values, short=short, long=long)
    screen.take_home(
        call(groups.mean_gradient, REWARDS, (1, knob.value, 1, knob.value), b=b),
        "result[2:]",
        data=lambda: {"length": knob.values[:, None], "answer": ANSWERS, "gradient": divided},
    )
