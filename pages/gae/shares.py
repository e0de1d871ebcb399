"""An advantage is a sum of TD errors, each weighted γλ times as much as the one before."""

import numpy as np

from core import gae
from core.common.arrays import Floats, Ints
from pages.text.digits import Arithmetic, cells, working_out
from pages.ui.charts.axes import Axis, categories, fitted
from pages.ui.charts.marks import bars, dots, level, line, segments, signpost, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.knob import Knob

from .settings import COMMON_LAM, GAMMA, LAM, REWARDS, STEP
from .table import arguments_of, mismatches, warn_of_mismatch

MOST_TERMS = 3  # that the formula writes out


def shares(screen: Screen) -> None:
    with screen.side:
        screen.slider(GAMMA)
    with screen.folded:
        step = screen.slider(STEP, high=len(screen[REWARDS]) - 1)
        screen.view_button("edit_rollout", "rollout", icon="edit")
    knob, arguments = screen.knob(LAM), arguments_of(screen.values)

    parts = gae.breakdown(**arguments, lams=knob.values, step=step)
    landmarks = gae.breakdown(**arguments, lams=[0, COMMON_LAM, 1], step=step).advantage
    chained = not any(step <= each < parts.last_step for each in mismatches(screen.values))
    end = "cut" if not parts.finished else "finished" if chained else "unchained"

    warn_of_mismatch(screen)
    places = _write_the_sum(screen, parts, step)
    _plot_shares(screen, parts, step, places)
    _plot_advantage(screen, knob, parts.advantage, landmarks, far_name=screen.words(f"far.{end}"), step=step)

    wording = np.select(
        [knob.values == 0, knob.values == 1], ["td", end], "between" if end == "finished" else "partway"
    )
    screen.say(wording, td=landmarks[0], far=landmarks[-1], last=parts.last_step)
    screen.prose_values = {"gamma": screen[GAMMA]}
    screen.take_home(
        call(gae.advantages, **arguments, lam=knob.value),
        f"result[{step}]",
        code=(gae.delta_weights, gae.advantages, gae.td_errors, gae.discounted_sums),
        data=lambda: {
            "lambda": knob.values[:, None],
            "step": np.arange(len(parts.deltas)),
            "delta": parts.deltas,
            "weight": parts.weights,
            "share": parts.shares,
        },
    )


def _write_the_sum(screen: Screen, parts: gae.Breakdown, step: int) -> Ints:
    """Returns the places that the weights are written to."""
    terms = parts.last_step + 1 - step
    shown = slice(step, step + min(terms, MOST_TERMS))
    deltas, weights = parts.deltas[shown], parts.weights[:, shown].T

    def by_hand(*factors: Floats) -> Floats:
        return np.sum([w * d for w, d in zip(factors[: len(deltas)], factors[len(deltas) :], strict=True)], 0)

    worked: Arithmetic = {"places": np.full(len(parts.advantage), 3), "equals": np.array("=")}
    if terms <= MOST_TERMS:
        worked = working_out(by_hand, *weights, *deltas, gives=parts.advantage, least=3, result_places=3)
    numbers = {
        f"{name}{k}": each for name, row in (("delta", deltas), ("weight", weights)) for k, each in enumerate(row)
    }
    more = " + …" * (terms > MOST_TERMS)
    screen.formula(str(len(deltas)), t=step, more=more, advantage=parts.advantage, **numbers, **worked)
    return worked["places"]


def _plot_shares(screen: Screen, parts: gae.Breakdown, step: int, places: Ints) -> None:
    """The weights get a strip of their own above the δs, drawn in the δs' units."""
    steps, below = np.arange(len(parts.deltas)), fitted(None, parts.deltas, 0)
    height = 0.3 * (below.high - below.low)
    floor = below.high + height / 2
    tops = floor + height * parts.weights
    named = slice(
        step, min(parts.last_step + 1, step + MOST_TERMS - screen.presenting) if len(steps) <= 8 else step + 1
    )
    weights = cells(parts.weights[:, named], ".*r", places[:, None])
    screen.plot(
        "shares",
        categories(screen.words("step"), [str(each) for each in steps]),
        Axis(None, below.low, floor + 1.45 * height, ticks_up_to=below.high),
        level(0.0, solid=True),
        level(floor, "violet", solid=True, strokeWidth=1),
        bars(steps, tops, "violet", base=floor, width=0.3, moving=True, label="(γλ)ᵏ", label_at=floor + height / 2),
        text(steps[named], tops[:, named], weights, "violet", dy=-8, scale=0.8, moving=True),
        bars(steps, parts.deltas, "orange", filled=False, strokeWidth=1.5, label="δ", label_at=below.high / 2),
        bars(steps, parts.shares, "blue", width=0.5, moving=True, label=screen.words("share"), label_at=0.0),
    )


def _plot_advantage(
    screen: Screen, knob: Knob, advantage: Floats, landmarks: Floats, *, far_name: str, step: int
) -> None:
    (td, usual, far), y = landmarks, fitted(None, advantage, headroom=0.25)
    screen.plot(
        "advantage",
        Axis("λ", -0.03, 1.03),
        y,
        signpost(0.0, "0: TD"),
        signpost(1.0, far_name),
        segments(COMMON_LAM, y.low, COMMON_LAM, usual, "gray", strokeWidth=1.2, strokeDash=(3, 3)),
        text(COMMON_LAM, y.low, str(COMMON_LAM), dy=-10, beside=True),
        line(knob.values, advantage, "blue"),
        dots([0.0, 1.0], [td, far], "gray", size=60),
        dots(knob.values, advantage, "blue", size=200, moving=True),
        t=step,
    )
