"""A bonus on every reward changes nothing worth learning, yet it misleads a learner that has no baseline."""

import numpy as np

from core import bandit, comparison, reinforce
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import level, threads
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.controls import ARMS

from .experiment import TONES
from .settings import BONUS, WINS

RUNS = 30
METHODS = ("none", "running")


def bonus(screen: Screen) -> None:
    with screen.side:
        seed = screen.new_seed()
    with screen.folded:
        wins = screen.arm_sliders(WINS)
    knob = screen.knob(BONUS)

    setup = bandit.Experiment(wins, METHODS, RUNS, seed=seed)
    result, arm = call(comparison.with_bonuses, setup, knob.values).shared(), ARMS[comparison.best_arm(setup)]

    for method, best in zip(METHODS, result.best, strict=True):
        x, y = Axis(screen.words("episode"), 0, setup.episodes), Axis(f"π({arm})", 0, 1)
        runs = threads(result.episodes, best, TONES[method], opacity=0.7, bending=True)
        screen.plot(method, x, y, level(1 / len(wins)), runs, arm=arm)

    without, with_baseline = result.misled
    screen.say(loss=knob.values, win=knob.values + 1, runs=RUNS, without=without, with_baseline=with_baseline)
    screen.take_home(
        call(comparison.with_bonuses, setup, [knob.value]),
        "result.misled[:, 0]",
        code=(reinforce.reinforce, bandit.train, comparison.with_bonuses),
        data=lambda: {
            "baseline": np.array(METHODS)[:, None, None],
            "run": np.arange(1, RUNS + 1)[:, None],
            "episode": result.episodes,
            "p_best": result.best[:, knob.frame],
        },
    )
