"""λ trades the critic's bias against the rewards' noise."""

import numpy as np

from core import gae, tradeoff
from core.common.estimates import sign
from pages.text.digits import working_out
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import dots, line, signpost, upright, whiskers
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.state.values import Values
from pages.ui.widgets.knob import Knob

from .settings import CHAIN_GAMMA, CRITIC_ERROR, HORIZON, LAM, NOISE

TENTHS = np.linspace(0, 1, 11)


def errors(screen: Screen) -> None:
    with screen.side:
        screen.slider(CRITIC_ERROR)
        screen.slider(NOISE)
    with screen.folded:
        screen.slider(CHAIN_GAMMA)
        screen.slider(HORIZON)
        seed = screen.new_seed()
    knob, chain = screen.knob(LAM), chain_of(screen.values)

    exact, sampled = tradeoff.exact(chain, knob.values), tradeoff.sampled(chain, TENTHS, seed=seed)
    best = knob.values[exact.best] if sign(np.ptp(exact.total)) else None

    _plot_errors(screen, knob, exact, sampled, best)

    worked = working_out(np.add, exact.bias_squared, exact.variance, gives=exact.total, least=3)
    screen.formula(bias=exact.bias_squared, variance=exact.variance, total=exact.total, **worked)
    least = {"least": exact.total[exact.best], "places": worked["places"][exact.best]}
    screen.say("flat" if best is None else "best", lam=best, **least)
    screen.prose_values = {"horizon": screen[HORIZON]}
    screen.take_home(
        call(tradeoff.exact, chain, [knob.value]),
        "result.bias_squared, result.variance, result.total",
        code=(tradeoff.exact, gae.delta_weights, tradeoff.sampled),
        data=lambda: {"lambda": knob.values, "bias_squared": exact.bias_squared, "variance": exact.variance},
    )


def chain_of(values: Values) -> tradeoff.Chain:
    return tradeoff.Chain(values[HORIZON], values[CHAIN_GAMMA], values[NOISE], values[CRITIC_ERROR])


def _plot_errors(
    screen: Screen, knob: Knob, exact: tradeoff.Errors, sampled: tradeoff.SampledErrors, best: float | None
) -> None:
    screen.plot(
        "errors",
        Axis("λ", -0.02, 1.02),
        fitted(screen.words("squared_error"), 0, exact.total, sampled.total.high),
        upright(knob.values, "violet", moving=True),
        [] if best is None else signpost(best, screen.words("best", lam=best), "blue"),
        line(knob.values, exact.bias_squared, "green", label=screen.words("bias")),
        line(knob.values, exact.variance, "orange", label=screen.words("variance")),
        line(knob.values, exact.total, "blue", label=screen.words("total")),
        whiskers(TENTHS, sampled.bias_squared, "green", shape="square"),
        whiskers(TENTHS, sampled.variance, "orange", shape="triangle"),
        whiskers(TENTHS, sampled.total, "blue"),
        dots(knob.values, exact.total, "violet", size=200, moving=True),
    )
