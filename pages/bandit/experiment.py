"""The experiment that the settings describe, and the ways in which several views show it."""

from dataclasses import dataclass

import numpy as np

from core import bandit, comparison, reinforce
from core.common import estimates
from core.common.adam import Adam
from core.common.arrays import Floats, Ints
from core.common.estimates import sign
from pages.text.digits import places_for_interval
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import Tone
from pages.ui.screen import Screen, by_sign
from pages.ui.state.settings import SEED
from pages.ui.state.values import Values
from pages.ui.widgets.controls import ARMS
from pages.ui.widgets.knob import Knob

from .settings import AVERAGING, EPISODE, EPISODES, FIXED, LEARNING_RATE, METHODS, OFFSET, PAIRED, WINS

TONES: dict[str, Tone] = {"none": "orange", "running": "blue", "fixed": "gray", "value": "green", "optimal": "violet"}
ENGINE = (reinforce.reinforce, bandit.running_average, bandit.Baselines, bandit.train, Adam)


def experiment_of(values: Values, *, runs: int = 5) -> bandit.Experiment:
    return bandit.Experiment(
        win_probs=values[WINS],
        methods=tuple(values[FIXED] if method == "fixed" else method for method in values[METHODS]),
        runs=runs,
        episodes=values[EPISODES],
        learning_rate=values[LEARNING_RATE],
        reward_offset=values[OFFSET],
        averaging_step=values[AVERAGING],
        paired=values[PAIRED],
        seed=values[SEED],
    )


@dataclass(frozen=True)
class Method:
    name: str
    short_name: str
    tone: Tone


def methods_of(screen: Screen) -> list[Method]:
    words = screen.words
    return [
        Method(words(f"method.{method}", b=screen[FIXED]), words(f"option.compare.{method}"), TONES[method])
        for method in screen[METHODS]
    ]


def best_arm(screen: Screen) -> str:
    return ARMS[comparison.best_arm(experiment_of(screen.values))]


def episode_knob(screen: Screen) -> Knob:
    return screen.knob(EPISODE, within=(0, screen[EPISODES]), speeds=(50, 2))


def episode_axis(screen: Screen) -> Axis:
    return Axis(screen.words("episode"), 0, screen[EPISODES])


def just_played(knob: Knob) -> Ints:
    """The index of the latest episode at each frame. Frame 0, before any, borrows the first."""
    return np.maximum(knob.values.astype(int) - 1, 0)


def thinned(episodes: int) -> Ints:
    """Enough episodes to draw a smooth curve."""
    return np.unique(np.linspace(0, episodes, 126).round().astype(int))


def say_gap(screen: Screen, result: comparison.Comparison) -> None:
    first, last = methods_of(screen)[0], methods_of(screen)[-1]
    estimate = estimates.mean(result.best[0]) if first == last else result.gap
    equal = (sign(estimate.value) == 0) & (sign(estimate.margin) == 0)
    screen.say(
        "single" if first == last else np.where(equal, "equal", by_sign(estimate.side_of(0))),
        mean=estimate.value,
        margin=estimate.margin,
        places=places_for_interval(estimate, least=3),
        first=first.name,
        last=last.name,
        arm=best_arm(screen),
    )


def by_run(screen: Screen, name: str, values: Floats) -> dict[str, np.ndarray]:
    method, run, episode = np.indices(values.shape)
    first = screen[EPISODES] + 1 - values.shape[-1]
    return {"baseline": np.array(screen[METHODS])[method], "run": run + 1, "episode": episode + first, name: values}
