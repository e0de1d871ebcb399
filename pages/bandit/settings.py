"""The settings of /bandit, and the experiment's controls, which most of its views share."""

import streamlit as st

from pages.ui.screen import Screen
from pages.ui.state.settings import SEED, TORCH, Choices, Number, Switch, column
from pages.ui.state.values import Changes, Values

WINS = column("win", (0.3, 0.7), 0, 1, fewest=2, most=10)
METHODS = Choices("compare", ("none", "running"), ("none", "running", "fixed", "value", "optimal"))
FIXED = Number("b", 0.5, -2.0, 6.0, 0.1)
OFFSET = Number("offset", 0.0, -5.0, 5.0, 0.5)
LEARNING_RATE = Number("lr", 0.01, 0.001, 0.1, 0.001)
EPISODES = Number("episodes", 500, 10, 1000, 10)
AVERAGING = Number("avg", 0.05, 0.01, 1.0, 0.01)
PAIRED = Switch("paired", True)
EPISODE = Number("at", EPISODES.high, 0, EPISODES.high, 1)  # the default means the last episode, however many
RUN = Number("run", 1, 1, 5, 1)
CENTRE = Number("centre", 4.0, -4.0, 8.0, 0.5)
LEVEL = Number("level", 0.5, 0.0, 1.0, 0.05)
BONUS = Number("bonus", 4, 0, 5, 1)
EXPERIMENT = (WINS, METHODS, FIXED, OFFSET, LEARNING_RATE, EPISODES, AVERAGING, PAIRED, SEED)
SETTINGS = (*EXPERIMENT, EPISODE, RUN, LEVEL, BONUS, CENTRE, TORCH)

_STANDARD: Changes = {setting: setting.default for setting in (WINS, METHODS, FIXED, OFFSET)}
_PRESETS: dict[str, Changes] = {
    "plus4": {OFFSET: 4.0},
    "close": {**_STANDARD, WINS: (0.49, 0.51)},
    "three": {**_STANDARD, WINS: (0.2, 0.5, 0.8)},
    "fixed": {**_STANDARD, METHODS: ("none", "fixed")},
}


def stay_at_the_last_episode(before: Values, after: Values) -> Changes:
    return {EPISODE: EPISODE.default} if before[EPISODE] != after[EPISODE] >= after[EPISODES] else {}


def experiment_controls(screen: Screen, *, fixed_shown: bool = False, comparing: bool = False) -> None:
    """`comparing` keeps the choice of baselines in sight."""

    def resized(values: Values, arms: int) -> Changes:
        return {WINS: (*values[WINS], *[0.5] * arms)[:arms]}

    with screen.side:
        screen.new_seed()
    with screen.side if comparing else screen.folded:
        screen.slider(OFFSET)
        screen.choices(METHODS)
        if "fixed" in screen[METHODS] and not fixed_shown:
            screen.slider(FIXED)
        screen.toggle(PAIRED)
    with screen.folded:
        with st.container(horizontal=True, gap="xsmall"):
            for name, changes in _PRESETS.items():
                screen.button(f"preset.{name}", changes)
        arms = Number("arms", 2, 2, WINS.most, 1)
        screen.proxy_slider(screen.words("label.arms"), arms, len(screen[WINS]), resized)
        screen.arm_sliders(WINS)
        for setting in (LEARNING_RATE, AVERAGING):
            screen.slider(setting)
        screen.slider(EPISODES)
