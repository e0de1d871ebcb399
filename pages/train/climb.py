"""Each batch's surrogate is a fair guide to J only near the policy that collected it."""

import numpy as np

from core import corridor, training
from core.common.arrays import Floats
from pages.text.digits import cells, places_to_tell
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import Mark, Tone, dots, line, text, upright
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call

from .settings import BATCH, FLOOR, recipe_controls, recipe_of

GRID = np.linspace(0.005, 0.995, 199)
CEILING = 100.0  # a promise above this would flatten the hill


def climb(screen: Screen) -> None:
    recipe_controls(screen)
    knob = screen.knob(BATCH, speeds=(2,))

    experiment = call(training.train, recipe_of(screen.values), runs=1)
    result = experiment.shared()
    p, returns = result.p[0], result.returns[0]
    promised, reached = training.surrogates(result, p[1:, None]).unclipped[:, 0], returns[1:]

    y = Axis(screen.words("return"), min(FLOOR, 1.1 * returns[0]), 1.1 * promised[promised < CEILING].max(initial=0))
    plot_hill(screen, "hill", y, _surrogate_curves(screen, result, y), _steps(p, returns, promised, y))

    places = places_to_tell(np.minimum(p, 1 - p), 0, least=3)
    screen.formula(
        old=p[:-1], new=p[1:], before=returns[:-1], after=reached, places=np.maximum(places[:-1], places[1:])
    )
    cases = [training.has_collapsed(p[1:]), cells(promised, ".4g") == cells(reached, ".4g")]
    hidden = (np.minimum(promised, reached) < y.low) | (promised > y.high)
    note = np.where(hidden, screen.words("off_the_chart"), " ")
    screen.say(
        np.select(cases, ["collapsed", "level"], by_sign(promised - reached)),
        promised=promised,
        after=reached,
        note=note,
    )
    batch = int(knob.value)
    screen.take_home(
        experiment,
        f"result.p[0, {batch}], result.returns[0, {batch}]",
        code=(training.train, training.improve, training.surrogates, corridor.expected_return),
        data=lambda: {"batch": np.arange(len(p)), "p_right": p, "exact_return": returns},
    )


def plot_hill(screen: Screen, name: str, y: Axis, *marks: Mark | list[Mark]) -> None:
    screen.status.html(screen.words("corridor"))
    screen.plot(
        name,
        Axis(screen.words("p_right"), 0, 1),
        y,
        upright(corridor.BEST_P),
        text(corridor.BEST_P, None, screen.words("best", p=corridor.BEST_P), align="left", dx=5),
        line(GRID, corridor.expected_return(GRID), "blue", strokeWidth=3.5),
        text(0.9, corridor.expected_return(0.9), screen.words("true_j"), "blue", align="right", dx=-10, dy=8),
        *marks,
    )


def _surrogate_curves(screen: Screen, result: training.Training, y: Axis) -> list[Mark]:
    def named(curves: Floats, tone: Tone, name: str, dy: int) -> list[Mark]:
        """One curve per batch, named at its last point that is well inside the chart."""
        inside = (curves > 0.85 * y.low) & (curves < 0.08 * y.low) & (GRID < 0.85)
        last = (inside * np.arange(len(GRID))).argmax(1)
        heights = np.where(inside.any(1), curves[np.arange(len(curves)), last], np.nan)
        return [
            line(GRID, curves, tone, strokeWidth=3, moving=True),
            text(GRID[last].clip(min=0.3), heights, screen.words(name), tone, align="right", dx=-8, dy=dy, moving=True),
        ]

    predicted = training.surrogates(result, GRID)
    return [*named(predicted.unclipped, "orange", "unclipped", -8), *named(predicted.clipped, "green", "clipped", 10)]


def _steps(p: Floats, returns: Floats, promised: Floats, y: Axis) -> list[Mark]:
    shown, visited = np.maximum(returns, y.low), np.arange(len(p)) <= np.arange(len(p) - 1)[:, None]
    return [
        dots(p, np.where(visited, shown, np.nan), "gray", size=40, moving=True),
        dots(p[1:], promised, "orange", shape="diamond", clip=True, moving=True),
        dots(p[:-1], shown[:-1], "violet", filled=False, size=200, moving=True),
        dots(p[1:], shown[1:], "violet", size=200, moving=True),
    ]
