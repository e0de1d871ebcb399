"""REINFORCE learns pull by pull, with and without a baseline."""

import numpy as np

from core import comparison
from core.common import estimates
from pages.text.digits import working_out
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import area, cursor, line
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.controls import ARMS, by_arm
from pages.ui.widgets.knob import Knob

from .experiment import (
    ENGINE,
    best_arm,
    by_run,
    episode_axis,
    episode_knob,
    experiment_of,
    just_played,
    methods_of,
    say_gap,
    thinned,
)
from .settings import EPISODES, OFFSET, RUN, WINS, experiment_controls


def watch(screen: Screen) -> None:
    experiment_controls(screen)
    with screen.folded:
        run = screen.slider(RUN) - 1
        screen.view_button("many_seeds", "seeds", icon="stacked_line_chart")
    knob = episode_knob(screen)

    experiment = call(comparison.compare, experiment_of(screen.values))
    result = experiment.shared()

    _plot_one_run(screen, result, run)
    _plot_five_runs(screen, result)

    _tell_each_pull(screen, knob, result, run)
    say_gap(screen, result)
    pay = {"win": screen[OFFSET] + 1, "loss": screen[OFFSET]}
    screen.prose_values = {**pay, "chances": by_arm(screen[WINS], screen.words), "arm": best_arm(screen)}
    at = knob.frame
    gap, alone = f"result.gap.value[{at}], result.gap.margin[{at}]", f"result.best[0, :, {at}].mean()"
    printed = gap if len(result.best) > 1 else alone
    screen.take_home(experiment, printed, code=ENGINE, data=lambda: by_run(screen, "p_best", result.best))


def _plot_one_run(screen: Screen, result: comparison.Comparison, run: int) -> None:
    few = thinned(screen[EPISODES])
    curves = [
        line(few, best[run, few], method.tone, label=method.short_name, growing=True)
        for best, method in zip(result.best, methods_of(screen), strict=True)
    ]
    screen.plot("one", episode_axis(screen), Axis(None, 0, 1), cursor(), curves, arm=best_arm(screen), run=run + 1)


def _plot_five_runs(screen: Screen, result: comparison.Comparison) -> None:
    few, marks = thinned(screen[EPISODES]), [cursor()]
    for best, method in zip(result.best, methods_of(screen), strict=True):
        together = estimates.spread(best[:, few])
        marks += [
            area(few, together.low, together.high, method.tone, opacity=0.11, growing=True),
            line(few, together.value, method.tone, label=method.short_name, growing=True),
        ]
    screen.plot("five", episode_axis(screen), Axis(None, 0, 1), marks, arm=best_arm(screen))


def _tell_each_pull(screen: Screen, knob: Knob, result: comparison.Comparison, run: int) -> None:
    """A line per method: its policy as a divided bar, on which the arm just pulled is filled in, and that pull."""
    arms, started = ARMS[: len(screen[WINS])], knob.values > 0
    parts = "".join(f'<i class="{arm}" style="flex-grow:{{{arm}}}">{arm}</i>' for arm in arms)
    pulls = result.arms, result.rewards, result.baselines, result.signals, result.against_signal
    for index, method in enumerate(methods_of(screen)):
        arm, r, b, signal, against = (each[index, run, just_played(knob)] for each in pulls)
        worked = working_out(np.subtract, r, b, gives=signal, least=2)
        shares = dict(zip(arms, (100 * result.probs[index, run].T).round().astype(int), strict=True))
        bar = f'<span class="policy" data-pulled="{{arm}}" style="--tone:var(--{method.tone})">{parts}</span>'
        screen.formula(
            np.select([~started, against], ["start", "against"], "pulled"),
            f'<b class="method {method.tone}">{method.name}</b>{bar}',
            arm=np.where(started, np.array(list(arms))[arm], "none"),
            r=r,
            b=b,
            signal=signal,
            places=worked["places"],
            **shares,
        )
