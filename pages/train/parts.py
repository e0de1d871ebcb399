"""Switching PPO's parts off, against the standard recipe on the same seeds, shows which are needed."""

from typing import Any

import numpy as np

from core import corridor, training
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import band, level
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import Call, call
from pages.ui.state.settings import Switch
from pages.ui.state.values import Values

from .settings import FLOOR, PARTS, STANDARD, recipe_controls, recipe_of


def parts(screen: Screen) -> None:
    recipe_controls(screen)

    experiment = contest_of(screen.values)
    result = experiment.shared()

    _plot_curves(screen, result)

    final, gap, differences = result.returns.value[:, -1], result.gap, _differences(screen)
    screen.formula(standard=final[0], yours=final[1], collapsed=result.collapsed[1])
    screen.say(by_sign(gap.side_of(0)) if differences else "unchanged", gap=gap.value, low=gap.low, high=gap.high)
    if differences:
        screen.say("differences", differences=differences)
    screen.take_home(
        experiment,
        "result.returns.value[:, -1]",
        code=(training.train, training.improve, training.refit, training.contest),
        data=lambda: {
            "recipe": [["standard"], ["yours"]],
            "batch": np.arange(STANDARD.batches + 1),
            "median_return": result.returns.value,
            "low": result.returns.low,
            "high": result.returns.high,
        },
    )


def contest_of(values: Values) -> Call[training.Contest]:
    return call(training.contest, recipe_of(values.without(*PARTS)), recipe_of(values))


def _differences(screen: Screen) -> str:
    words, listed = screen.words, list[Any](PARTS)
    return words("semicolon").join(
        words(
            "switched_off" if isinstance(part, Switch) else "changed",
            name=screen.label(part),
            yours=screen[part],
            standard=part.default,
        )
        for part in listed
        if screen[part] != part.default
    )


def _plot_curves(screen: Screen, result: training.Contest) -> None:
    y = Axis(screen.words("exact_j"), min(FLOOR, 1.1 * result.returns.value[0, 0]), -5)
    batches, curves = np.arange(STANDARD.batches + 1), result.returns.at_least(y.low)
    screen.plot(
        "curves",
        Axis(screen.words("batch"), 0, STANDARD.batches, whole=True),
        y,
        level(corridor.expected_return(corridor.BEST_P), label=screen.words("optimum")),
        band(batches, curves[0], "blue", label=screen.words("standard")),
        band(batches, curves[1], "orange", label=screen.words("yours")),
    )
