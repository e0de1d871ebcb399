"""What each outcome tells the learner, and how noisy that makes the gradient."""

import numpy as np

from core import baseline, comparison, reinforce
from core.common import estimates
from core.common.arrays import Floats
from pages.text.digits import cells
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import band, cursor
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call
from pages.ui.widgets.controls import ARMS

from .experiment import by_run, episode_axis, episode_knob, experiment_of, just_played, methods_of, thinned
from .settings import EPISODES, FIXED, OFFSET, WINS, experiment_controls


def signal(screen: Screen) -> None:
    with screen.aside:
        _tabulate_outcomes(screen)
        screen.slider(FIXED)
    experiment_controls(screen, fixed_shown=True)
    knob = episode_knob(screen)

    experiment = call(comparison.compare, experiment_of(screen.values))
    variances = experiment.shared().variances

    _plot_variances(screen, variances)

    before = just_played(knob)
    for each, method in zip(variances, methods_of(screen), strict=True):
        screen.formula(name=method.name, tone=method.tone, variance=each.mean(0)[before])
    screen.take_home(
        experiment,
        f"result.variances[:, :, {before[knob.frame]}].mean(axis=1)",
        code=(reinforce.reinforce, baseline.moments),
        data=lambda: by_run(screen, "variance", variances),
    )


def _tabulate_outcomes(screen: Screen) -> None:
    words, wins, b = screen.words, screen[WINS], screen[FIXED]
    pulls = baseline.outcomes(np.full(len(wins), 1 / len(wins)), wins, [0, b], reward_offset=screen[OFFSET])
    columns = {words("arm"): [ARMS[arm] for arm in pulls.arm], "r": list(cells(pulls.reward, ".10r"))}
    for heading, signals in zip((words("without"), words("with", b=b)), pulls.signal, strict=True):
        effects = zip(cells(signals, "+.10r"), by_sign(signals), strict=True)
        columns[heading] = [f"<b>{number}</b> {words(f'effect.{side}')}" for number, side in effects]
    screen.table("outcomes", columns)


def _plot_variances(screen: Screen, variances: Floats) -> None:
    few, top = thinned(screen[EPISODES] - 1), max(variances.max(), 1e-3)
    y = Axis(None, max(variances.mean(1).min() / 2, top * 1e-5), 1.5 * top, log=True)
    curves = (
        band(few + 1, estimates.spread(each[:, few]).at_least(y.low), method.tone, label=method.short_name)
        for each, method in zip(variances, methods_of(screen), strict=True)
    )
    screen.plot("variance", episode_axis(screen), y, cursor(), *curves)
