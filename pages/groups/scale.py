"""What each way of using the group does to the mean gradient, as a prompt gets harder or easier."""

from core import groups
from core.common import estimates
from core.common.arrays import Floats
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import dots, line, upright, whiskers
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.knob import Knob

from .settings import CHANCE, SIZE, TONES

TRIED = (0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95)  # the chances that are also sampled
SHAPES = {"mean": "square", "leave_one_out": "triangle", "grpo": "circle"}


def scale(screen: Screen) -> None:
    with screen.side:
        size, seed = screen.slider(SIZE), screen.new_seed()
    knob = screen.knob(CHANCE)

    exact = {method: groups.gradient_scale(knob.values, size=size, method=method) for method in groups.METHODS}
    silent = groups.no_signal(knob.values, size=size)

    _plot_scales(screen, knob, exact, size, seed)
    x, y = Axis(screen.label(CHANCE), 0, 1), Axis(None, 0, 1)
    screen.plot(
        "silent",
        x,
        y,
        line(knob.values, silent, "violet", solid=True),
        dots(knob.values, silent, "violet", moving=True),
    )

    screen.formula(**exact)
    screen.say(p=knob.values, size=size, silent=silent)
    screen.take_home(
        call(groups.gradient_scale, knob.value, size=size, method="grpo"),
        "result",
        code=(groups.gradient_scale, groups.within_groups, groups.sampled_scale, groups.no_signal),
        data=lambda: {"p": knob.values, **exact, "no_signal": silent},
    )


def _plot_scales(screen: Screen, knob: Knob, exact: dict[str, Floats], size: int, seed: int) -> None:
    marks, tops = [upright(knob.values, moving=True)], [1.0]
    for method, tone in TONES.items():
        sampled = estimates.stack([groups.sampled_scale(p, size=size, method=method, seed=seed) for p in TRIED])
        marks += [
            line(knob.values, exact[method], tone, label=screen.words(f"short.{method}")),
            *whiskers(TRIED, sampled, tone, shape=SHAPES[method]),
        ]
        tops += [exact[method].max(), sampled.high.max()]
    screen.plot("scales", Axis(screen.label(CHANCE), 0, 1), fitted(None, 0, tops), marks)
