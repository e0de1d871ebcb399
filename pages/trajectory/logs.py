"""A long product underflows, and the sum of its logs does not."""

import numpy as np

from core import trajectory
from core.common.arrays import Floats
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import dots, line, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import COUNT, FACTOR


def logs(screen: Screen) -> None:
    with screen.side:
        factor = screen.slider(FACTOR)
    knob = screen.knob(COUNT)
    counts = knob.values

    result = trajectory.underflow(factor, COUNT.high)

    _plot_underflow(screen, counts, result)

    screen.formula(factor=factor, count=counts, single=result.float32, double=result.float64, log=result.log)
    cases = [result.float64 == 0, result.float32 == 0, result.float32_is_stuck]
    screen.say(np.select(cases, ["both", "single", "stuck"], "neither"))
    screen.take_home(
        call(trajectory.underflow, factor, int(knob.value)),
        "result.float32[-1], result.float64[-1], result.log[-1]",
        data=lambda: {"factors": counts, "float32": result.float32, "float64": result.float64, "log": result.log},
    )


def _plot_underflow(screen: Screen, counts: Floats, result: trajectory.Underflow) -> None:
    y = fitted(screen.words("log_p"), result.log, 0, headroom=0.02)
    single, double = np.maximum(result.logs_of_products, 50 * y.low)  # −∞ falls off the bottom of the chart
    screen.plot(
        "underflow",
        Axis(screen.label(COUNT), 0, COUNT.high),
        y,
        line(counts, single, "green"),
        line(counts, double, "orange", strokeWidth=4),
        line(counts, result.log, "blue", label="Σ log"),
        dots(counts, result.log, "blue", moving=True),
        text(COUNT.high, None, screen.words("single"), "green", align="right"),
        text(COUNT.high, None, screen.words("double"), "orange", align="right", row=1),
    )
