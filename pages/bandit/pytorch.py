"""The fast engine and a plain PyTorch loop learn the same policy from the same draws."""

from dataclasses import replace

import numpy as np

from core import comparison, torch_reference
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import line
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call, source

from .experiment import ENGINE, best_arm, episode_axis, experiment_of, methods_of
from .settings import experiment_controls


def pytorch(screen: Screen) -> None:
    with screen.side:
        running = screen.torch_switch()
    experiment_controls(screen)
    full, arm = experiment_of(screen.values, runs=1), best_arm(screen)
    single = replace(full, methods=full.methods[-1:])

    engine = call(comparison.compare, single)
    best, episodes = engine.shared().best[0, 0], np.arange(single.episodes + 1)

    curves = [line(episodes, best, "blue", strokeWidth=6, opacity=0.5, label="NumPy")]
    if running:
        with screen.status:
            agreement = call(torch_reference.bandit_agreement, single).shared(screen.words("loading_torch"), seconds=1)
        curves.append(line(episodes, agreement.torch[0, :, comparison.best_arm(single)], "orange", label="PyTorch"))
        screen.say("ran", difference=agreement.largest_difference, final=best[-1], arm=arm)
    else:
        screen.say("waiting", final=best[-1], arm=arm)
    screen.plot("both", episode_axis(screen), Axis(None, 0, 1), curves, arm=arm, name=methods_of(screen)[-1].name)
    screen.below.code(source(torch_reference.bandit_loop), wrap_lines=True)
    screen.take_home(engine, "result.best[0, 0, -1]", code=ENGINE, data=lambda: {"episode": episodes, "p_best": best})
