"""A TD error is the gap between the critic's guess and a better-informed one, a step later."""

import numpy as np

from core import gae
from core.common.arrays import Floats, Ints
from pages.text.digits import cells, places_to_tell
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import bars, level, segments, text
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call

from .settings import ENDED, GAMMA, NEXT_VALUE, REWARD, VALUE


def delta(screen: Screen) -> None:
    with screen.side:
        value, next_value = screen.slider(VALUE), screen.slider(NEXT_VALUE)
    with screen.folded:
        gamma, ended = screen.slider(GAMMA), screen.toggle(ENDED)
    knob = screen.knob(REWARD)

    result = gae.one_step(knob.values, value, next_value, gamma=gamma, terminated=ended)
    places = places_to_tell(result.target, value, least=4)

    _plot_step(screen, knob.values, value, result, places)

    given = {"r": knob.values, "gamma": gamma, "next_v": next_value, "v": value, "places": places}
    screen.formula("ended" if ended else "onward", delta=result.delta, **given)
    screen.say(by_sign(result.delta), target=result.target, v=value, places=places)
    screen.take_home(
        call(gae.td_errors, [knob.value], [value], [next_value], gamma=gamma, terminated=[ended]),
        "result[0]",
        data=lambda: {"reward": knob.values, "target": result.target, "delta": result.delta},
    )


def _plot_step(screen: Screen, rewards: Floats, value: float, result: gae.OneStep, places: Ints) -> None:
    screen.plot(
        "step",
        categories(None, ["r", "+ γV(s′)", "V(s)", "δ"]),
        fitted(None, rewards, result.target, value, 0, headroom=0.12),
        level(0.0, solid=True),
        bars(0, rewards, "green", moving=True),
        bars(1, result.target, "gray", base=rewards, opacity=0.45, moving=True),
        bars(2, value, "gray"),
        bars(3, result.target, "orange", base=value, moving=True),
        segments(1.35, result.target, 3.35, result.target, "gray", strokeWidth=1, moving=True),
        segments(2.35, value, 3.35, value, "gray", strokeWidth=1),
        text(3, np.maximum(result.target, value), cells(result.delta, "+.*r", places), "orange", dy=-10, moving=True),
    )
