"""The slope of J, rewritten line by line until it is a mean over episodes."""

import numpy as np

from core import gradient, mdp
from core.common.arrays import Floats
from pages.text.digits import cells
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import dots, line, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import LEFT_IN_B, THETA, policy_of

SLOPE, TERM = ".4f", ".4r"
TANGENT = 1.5  # how far it reaches to each side


def theorem(screen: Screen) -> None:
    with screen.folded:
        screen.slider(LEFT_IN_B)
    knob = screen.knob(THETA)

    left = gradient.probability_of(knob.values)
    proof = gradient.derive(np.column_stack(np.broadcast_arrays(left, screen[LEFT_IN_B])))
    j, slope = proof.expected_return, proof.lines[:, -1]

    _plot_slope(screen, knob.values, j, slope)
    _tabulate(screen, proof, cells(left, TERM))

    screen.say(theta=knob.values, left=left, j=j, slope=slope)
    screen.take_home(
        call(gradient.derive, policy_of(screen.values)),
        "result.lines",
        code=(gradient.derive, gradient.scores, gradient.estimate),
        data=lambda: {"theta": knob.values, "expected_return": j, "slope": slope},
    )


def _plot_slope(screen: Screen, theta: Floats, j: Floats, slope: Floats) -> None:
    reach = np.array([-TANGENT, TANGENT])
    screen.plot(
        "slope",
        Axis(screen.label(THETA), THETA.low, THETA.high),
        fitted(screen.words("height"), j, headroom=0.2),
        line(theta, j, "blue", strokeWidth=5, opacity=0.5),
        line(theta[:, None] + reach, j[:, None] + reach * slope[:, None], "orange", solid=True, moving=True),
        dots(theta, j, "blue", size=200, moving=True),
        text(THETA.low, None, screen.words("slope") + " " + cells(slope, SLOPE), "orange", beside=True, moving=True),
    )


def _tabulate(screen: Screen, proof: gradient.Derivation, left: np.ndarray) -> None:
    """Each sum shows the example trajectory's term, and then its total."""
    words, at = screen.words, mdp.EXAMPLE
    p, grad_p, grad_log_p, scores = (
        cells(each[:, at], TERM) for each in (proof.probs, proof.grad_p, proof.grad_log_p, proof.scores)
    )
    rest = f" × {cells(mdp.RETURNS[at])} + … = "
    terms = [
        "",
        grad_p + rest,
        p + " × " + grad_log_p + rest,
        p + " × ((1 − " + left + ") + " + scores[:, 1] + ")" + rest,
        "",
    ]
    totals = cells(proof.lines, SLOPE).T
    columns = {
        "∇<i>J</i>": [f"= {words(f'line.{row}')}" for row in range(len(terms))],
        words("your_numbers"): [term + "<b>" + total + "</b>" for term, total in zip(terms, totals, strict=True)],
        words("reason"): [words(f"why.{row}") for row in range(len(terms))],
    }
    with screen.aside:
        screen.table("proof", columns)
