"""Five seeds' differences, and how much of them is the luck of the start."""

from core import comparison
from core.common import estimates
from pages.text.digits import places_to_tell
from pages.ui.charts.axes import fitted
from pages.ui.charts.marks import band, cursor, level, threads
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .experiment import best_arm, episode_axis, episode_knob, experiment_of, methods_of, say_gap, thinned
from .settings import EPISODES, PAIRED, experiment_controls


def gap(screen: Screen) -> None:
    experiment_controls(screen, comparing=True)
    knob = episode_knob(screen)

    experiment = call(comparison.compare, experiment_of(screen.values))
    result = experiment.shared()

    _plot_gaps(screen, result)

    say_gap(screen, result)
    start = result.gap.value[0]
    wording = "pick_two" if len(result.best) == 1 else "shared_start" if screen[PAIRED] else "separate_start"
    screen.say(wording, start=start, places=places_to_tell(start, 0, least=3))
    screen.take_home(
        experiment,
        f"result.gap.value[{knob.frame}], result.gap.margin[{knob.frame}]",
        code=(comparison.paired_gaps, estimates.mean),
        data=lambda: {"episode": knob.values, "gap": result.gap.value, "margin": result.gap.margin},
    )


def _plot_gaps(screen: Screen, result: comparison.Comparison) -> None:
    few, methods = thinned(screen[EPISODES]), methods_of(screen)
    difference = result.gap[few]
    screen.plot(
        "gap",
        episode_axis(screen),
        fitted(None, difference.low, difference.high, result.gaps, -0.1, 0.1),
        level(0.0, solid=True),
        cursor(),
        threads(few, result.gaps[:, few], "gray", opacity=0.6),
        band(few, difference, "blue", label=screen.words("mean")),
        arm=best_arm(screen),
        first=methods[0].name,
        last=methods[-1].name,
    )
