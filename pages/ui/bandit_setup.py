"""The bandit experiment's settings and controls, which most of that page's views share."""

from dataclasses import dataclass

import streamlit as st

from core.bandit import Experiment

from .lesson import Changes, Values
from .marks import Tone
from .screen import Screen
from .settings import SEED, Choices, Number, Switch, column

TONES: dict[str, Tone] = {"none": "orange", "running": "blue", "fixed": "gray", "value": "green", "optimal": "violet"}

WINS = column("win", (0.3, 0.7), 0, 1, fewest=2, most=10)
METHODS = Choices("compare", ("none", "running"), tuple(TONES))
FIXED = Number("b", 0.5, -2.0, 6.0, 0.1)
OFFSET = Number("offset", 0.0, -5.0, 5.0, 0.5)
LEARNING_RATE = Number("lr", 0.01, 0.001, 0.1, 0.001)
EPISODES = Number("episodes", 500, 10, 1000, 10)
AVERAGING = Number("avg", 0.05, 0.01, 1.0, 0.01)
PAIRED = Switch("paired", True)
SETTINGS = (WINS, METHODS, FIXED, OFFSET, LEARNING_RATE, EPISODES, AVERAGING, PAIRED, SEED)

STANDARD: Changes = {setting: setting.default for setting in (WINS, METHODS, FIXED, OFFSET)}
PRESETS: dict[str, Changes] = {
    "plus4": {OFFSET: 4.0},
    "close": {**STANDARD, WINS: (0.49, 0.51)},
    "three": {**STANDARD, WINS: (0.2, 0.5, 0.8)},
    "fixed": {**STANDARD, METHODS: ("none", "fixed")},
}


def experiment_of(values: Values, *, runs: int = 5) -> Experiment:
    return Experiment(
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
    return [
        Method(
            screen.words(f"method.{method}", b=screen[FIXED]), screen.words(f"option.compare.{method}"), TONES[method]
        )
        for method in screen[METHODS]
    ]


def controls(screen: Screen, *, fixed_shown: bool = False) -> None:
    """Draw inside `screen.side`."""

    def resized(arms: int) -> Changes:
        return {WINS: (*screen[WINS], *[0.5] * arms)[:arms]}

    with st.container(horizontal=True, gap="xsmall"):
        for name, changes in PRESETS.items():
            screen.button(f"preset.{name}", changes)
        screen.new_seed()
    screen.choices(METHODS)
    if "fixed" in screen[METHODS] and not fixed_shown:
        screen.slider(FIXED)
    screen.slider(OFFSET)
    screen.toggle(PAIRED)
    with screen.more():
        screen.slide(screen.words("label.arms"), Number("arms", 2, 2, WINS.most, 1), len(screen[WINS]), resized)
        screen.arm_sliders(WINS)
        for setting in (LEARNING_RATE, AVERAGING):
            screen.slider(setting)
        screen.slider(EPISODES)
