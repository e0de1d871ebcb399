"""A thousand seeds give a sharp mean, show the rare failures, and tell how far five can be trusted."""

import numpy as np

from core import comparison, reinforce
from pages.text.digits import places_for_interval
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import band, line
from pages.ui.screen import Screen
from pages.ui.sharing.calls import Call, call
from pages.ui.state.values import Values

from .experiment import best_arm, episode_axis, experiment_of, methods_of
from .settings import METHODS, experiment_controls

MANY_SEEDS = 1000


def seeds(screen: Screen) -> None:
    experiment_controls(screen, comparing=True)
    methods = methods_of(screen)

    experiment = study_of(screen.values)
    with screen.status:
        result = experiment.shared(screen.words("training"))

    _plot_means(screen, result)
    _plot_finals(screen, result)

    for index, method in enumerate(methods):
        final, misled = result.best[index, -1], result.misled[index]
        ending = {"mean": final.value, "margin": final.margin, "places": places_for_interval(final, least=3)}
        shares = {"misled": misled.value, "low": misled.low, "high": misled.high}
        screen.formula(name=method.name, tone=method.tone, arm=best_arm(screen), **ending, **shares)
    if len(methods) > 1:
        gap, wins = result.gap, result.small_wins
        difference = {"gap": gap.value, "margin": gap.margin, "places": places_for_interval(gap, least=3)}
        shares = {"wins": wins.value, "low": wins.low, "high": wins.high}
        screen.say(first=methods[0].name, last=methods[-1].name, **difference, **shares)
    screen.take_home(
        experiment,
        "result.best.value[:, -1]",
        code=(reinforce.reinforce, comparison.paired_gaps, comparison.study),
        data=lambda: {
            "baseline": np.array(screen[METHODS])[:, None],
            "episode": result.episodes,
            "mean_p_best": result.best.value,
            "margin": result.best.margin,
        },
    )


def study_of(values: Values) -> Call[comparison.Study]:
    return call(comparison.study, experiment_of(values, runs=MANY_SEEDS))


def _plot_means(screen: Screen, result: comparison.Study) -> None:
    curves = (
        band(result.episodes, result.best[index], method.tone, label=method.short_name)
        for index, method in enumerate(methods_of(screen))
    )
    screen.plot("means", episode_axis(screen), Axis(None, 0, 1), *curves, arm=best_arm(screen))


def _plot_finals(screen: Screen, result: comparison.Study) -> None:
    curves = [
        line(np.arange(1, MANY_SEEDS + 1), final, method.tone, label=method.short_name, label_at=final.mean())
        for final, method in zip(result.final, methods_of(screen), strict=True)
    ]
    screen.plot("finals", Axis(screen.words("ranked"), 0, MANY_SEEDS), Axis(None, 0, 1), curves, arm=best_arm(screen))
