"""One sample's controls and the chart of its objective, which two views share."""

import numpy as np

from core import ppo
from core.common.arrays import Floats
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import dots, line, segments, shade, text
from pages.ui.screen import Screen
from pages.ui.state.values import Changes, Values
from pages.ui.widgets.knob import Knob

from .settings import ADVANTAGE, EPSILON, NEW, OLD, WIDE

CLOSE_UP = 2.5  # the largest ratio shown, unless the whole range is asked for


def _close_up_end(values: Values) -> float:
    return min(round(CLOSE_UP * values[OLD], 3), 1)


def _needs_whole_range(values: Values) -> bool:
    return values[NEW] > _close_up_end(values)


def keep_the_range(before: Values, after: Values) -> Changes:
    """Letting go of the knob must not rescale it."""
    return {WIDE: True} if before[NEW] != after[NEW] and _needs_whole_range(before) else {}


def sample_controls(screen: Screen) -> Knob:
    with screen.side:
        screen.slider(ADVANTAGE)
        screen.slider(EPSILON)
    with screen.folded:
        screen.slider(OLD)
        wide = screen.toggle(WIDE, forced_on=_needs_whole_range(screen.values))
    return screen.knob(NEW, within=None if wide else (0, _close_up_end(screen.values)))


def plot_objective(screen: Screen, name: str, r: Floats, advantage: float, *, with_min: bool) -> None:
    epsilon = screen[EPSILON]
    corners = np.array([0, 1 - epsilon, 1 + epsilon, max(r.max(), 1.1 + epsilon)])
    unclipped, clipped = ppo.terms(corners, advantage, epsilon=epsilon)
    slope = ppo.clipped_slope if with_min else ppo.clip_alone_slope
    flat = slope((corners[:-1] + corners[1:]) / 2, advantage, epsilon=epsilon) == 0
    left, right = corners[:-1][flat], corners[1:][flat]
    y = fitted(None, unclipped, headroom=0.22)
    roomy = right - left > 0.28 * corners[-1]

    def objective(ratios: Floats) -> Floats:
        if with_min:
            return ppo.clipped_objective(ratios, advantage, epsilon=epsilon)
        return ppo.terms(ratios, advantage, epsilon=epsilon)[1]

    screen.plot(
        name,
        Axis(screen.words("ratio"), 0, corners[-1]),
        y,
        shade(left, right),
        text((left + right)[roomy] / 2, None, screen.words("no_gradient"), scale=0.9),
        segments(corners[1:3], y.low, corners[1:3], unclipped.max(), "gray", strokeWidth=1.2, strokeDash=(3, 3)),
        line(corners, objective(corners), "blue", strokeWidth=8, opacity=0.4, label="L" if with_min else None),
        line(corners, unclipped, "orange", label="r × Â"),
        line(corners, clipped, "green", label=screen.words("clipped")),
        dots(r, objective(r), "blue", size=220, moving=True),
        advantage=advantage,
    )
