"""The settings of /baseline, and the policy's controls, which all its views share."""

import numpy as np

from core.common import policy
from pages.ui.screen import Screen
from pages.ui.state.settings import SEED, TORCH, Number, Numbers, column
from pages.ui.state.values import Changes, Values
from pages.ui.widgets.controls import ARMS

POLICY = Numbers("pi", (0.5, 0.5), Number("pi", 0.5, policy.RAREST, 1 - policy.RAREST, 0.01), 2, 5, sums_to_one=True)
WINS = column("win", (0.3, 0.7), 0, 1, fewest=2, most=5)
B = Number("b", 0.5, -1.0, 2.0, 0.01)
EXTRA = Number("extra", 0.6, -1.0, 1.0, 0.02)
SAMPLES = Number("n", 5000, 100, 20_000, 100)
BATCH = Number("batch", 4, 2, 32, 1)
RUNG = Number("rung", 1, 1, 6, 1)
OFFSET = Number("offset", 0.0, -5.0, 5.0, 0.5)
STEPS = Number("steps", 2, 2, 6, 1)
SETTINGS = (POLICY, WINS, B, EXTRA, SAMPLES, BATCH, RUNG, OFFSET, STEPS, SEED, TORCH)

# A new action's chance differs from the mean of them all, or its gradient would be 0.
_FIRST_WINS = (*WINS.default, 0.9, 0.1, 0.8)


def _even_policy(actions: int) -> tuple[float, ...]:
    return tuple(policy.with_probability(np.full(actions, 1 / actions), 0, round(1 / actions, 2)).tolist())


def one_entry_per_action(before: Values, after: Values) -> Changes:
    probs, wins = after[POLICY], after[WINS]
    if len(probs) == len(wins):
        return {}
    if probs != before[POLICY]:
        return {WINS: (*wins, *_FIRST_WINS[len(wins) :])[: len(probs)]}
    return {POLICY: _even_policy(len(wins))}


def policy_controls(screen: Screen, *, rewards: bool = True) -> None:
    with screen.side:
        screen.arm_sliders(POLICY, lambda probs, action, new: policy.with_probability(probs, action, new).tolist())
    with screen.folded:
        count, label = Number("actions", 2, 2, POLICY.most, 1), screen.words("label.actions")
        screen.proxy_slider(label, count, len(screen[POLICY]), lambda _, actions: {POLICY: _even_policy(actions)})
        if rewards:
            screen.arm_sliders(WINS)


def last_arm(screen: Screen) -> str:
    """The action whose logit every gradient on this page is taken for."""
    return ARMS[len(screen[POLICY]) - 1]
