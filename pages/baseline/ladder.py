"""Six weights, from the whole return to the advantage: one mean, and six variances."""

import numpy as np

from core import gradient
from core.common.arrays import Floats
from pages.text.digits import cells
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import Tone, bars, shade, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import OFFSET, RUNG, STEPS

ROOM_POLICY = (0.5, 0.25)  # the one that the rooms open with
NAMES = ("G", "Gₜ", "G−J", "Gₜ−V", "δ", "Q−V")


def ladder(screen: Screen) -> None:
    with screen.side:
        offset = screen.slider(OFFSET)
    with screen.folded:
        steps = screen.slider(STEPS)
    knob = screen.knob(RUNG)

    experiment = call(gradient.ladder, ROOM_POLICY, reward_offset=offset, steps=steps)
    means, variances = experiment.shared()

    _plot_rungs(screen, "means", means[:, 0], "blue")
    _plot_rungs(screen, "variances", variances, "orange")

    screen.formula(mean=means[:, 0], variance=variances)
    screen.say(gradient.WEIGHTS)
    screen.take_home(
        call(gradient.moments, ROOM_POLICY, weight=gradient.WEIGHTS[knob.frame], reward_offset=offset, steps=steps),
        "result.mean[0], result.variance",
        code=(gradient.weights, gradient.estimate, gradient.moments),
        data=lambda: {"weight": gradient.WEIGHTS, "mean": means[:, 0], "variance": variances},
    )


def _plot_rungs(screen: Screen, name: str, heights: Floats, tone: Tone) -> None:
    place = np.arange(len(NAMES))
    screen.plot(
        name,
        categories(None, NAMES),
        fitted(None, 0, heights, headroom=0.3, hidden=True),
        shade(place - 0.5, place + 0.5, moving=True),
        bars(place, heights, tone, opacity=0.4),
        bars(place, heights, tone, moving=True),
        text(place, heights, cells(heights, ".3g"), tone, dy=-9, scale=0.9),
    )
