"""Two rungs of the ladder on the same seeds: the parts matter when samples are few."""

from dataclasses import replace

import numpy as np

from core import actor_critic, gridworld
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import Tone, band, cursor, dots, level, segments
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import Call, call
from pages.ui.state.values import Values
from pages.ui.widgets.knob import Knob

from .settings import EPISODES, METHOD, RIVAL, UPDATE, learner_controls, recipe_of, return_axis, world_of

RUNS = 40
TONES: tuple[Tone, ...] = ("orange", "blue")


def race(screen: Screen) -> None:
    with screen.side:
        screen.slider(EPISODES)
    learner_controls(screen, METHOD, RIVAL)
    knob, best = screen.knob(UPDATE, speeds=(20,)), gridworld.best_return(world_of(screen.values))
    names = [screen.words(f"short.{screen[each]}") for each in (RIVAL, METHOD)]

    experiment = race_of(screen.values)
    with screen.status:
        result = experiment.shared(screen.words("training"))

    y = return_axis(None, result.returns[0, 0, 0], best)
    _plot_medians(screen, knob, result, names, best, y)
    _plot_pairs(screen, result, names, y)

    for index, (name, tone) in enumerate(zip(names, TONES, strict=True)):
        median = result.median[index]
        ends = {"median": median.value, "low": median.low, "high": median.high}
        screen.formula(name=name, tone=tone, lost=result.lost[index], runs=RUNS, **ends)
    side = by_sign(result.lead.side_of(0.5), ("behind", "unclear", "ahead"))
    counts = {"losses": result.ahead[0], "wins": result.ahead[1], "runs": RUNS}
    screen.say(np.where(result.ahead.sum(0) == 0, "tied", side), rival=names[0], name=names[1], **counts)
    screen.prose_values = {"name": names[1]}
    screen.take_home(
        experiment,
        f"result.median.value[:, {knob.frame}]",
        code=(actor_critic.race, actor_critic.estimate, actor_critic.improve),
        data=lambda: {
            "method": np.array([screen[RIVAL], screen[METHOD]])[:, None, None],
            "run": np.arange(1, RUNS + 1)[:, None],
            "update": knob.values,
            "exact_j": result.returns,
        },
    )


def race_of(values: Values) -> Call[actor_critic.Race]:
    recipes = (recipe_of(values, method, episodes=values[EPISODES]) for method in (RIVAL, METHOD))
    return call(actor_critic.race, *recipes, world_of(values), runs=RUNS)


def _plot_medians(
    screen: Screen, knob: Knob, result: actor_critic.Race, names: list[str], best: float, y: Axis
) -> None:
    medians = result.median.at_least(y.low)
    curves = (band(knob.values, medians[index], TONES[index], label=name) for index, name in enumerate(names))
    x = Axis(screen.label(UPDATE), 0, UPDATE.high)
    screen.plot("medians", x, y, level(best, "green", label=screen.words("best")), cursor(), *curves, runs=RUNS)


def _plot_pairs(screen: Screen, result: actor_critic.Race, names: list[str], y: Axis) -> None:
    rival, own = np.maximum(result.returns, y.low).swapaxes(1, 2)
    screen.plot(
        "pairs",
        replace(y, title=names[0]),
        replace(y, title=names[1]),
        segments(y.low, y.low, y.high, y.high, "gray", strokeWidth=1, strokeDash=(4, 4)),
        dots(rival, own, "violet", size=45, opacity=0.7, moving=True),
    )
