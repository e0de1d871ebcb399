"""The exact sum, autograd and a sample mean all come to the same zero."""

import streamlit as st

from core import proof, torch_reference
from core.common.estimates import sign
from pages.text.digits import places_for_interval
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import band, level
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import POLICY, SAMPLES, B, policy_controls


def zero(screen: Screen) -> None:
    with screen.side:
        b, samples, seed, autograd = screen.slider(B), screen.slider(SAMPLES), screen.new_seed(), screen.torch_switch()
    policy_controls(screen, rewards=False)
    probs, last = screen[POLICY], len(screen[POLICY]) - 1

    experiment = call(proof.sampled_term, probs, b, logit=last, samples=samples, seed=seed)
    sampled, exact = experiment(), proof.evaluate(probs, b, logit=last).lines[1]

    _plot_closing(screen, sampled, exact)

    final = sampled.mean[-1]
    numbers = {"mean": final.value, "margin": final.margin, "places": places_for_interval(final, exact, least=4)}
    screen.formula("exact", exact=exact)
    if autograd:
        with screen.status, st.spinner(screen.words("loading_torch")):
            screen.formula("autograd", value=torch_reference.baseline_term(probs, b)[last])
    screen.say(
        "alike" if not sign(final.margin) else "misses" if final.side_of(exact) else "holds", n=samples, **numbers
    )
    screen.take_home(
        experiment,
        "result.mean.value[-1], result.mean.margin[-1]",
        code=(proof.sampled_term, torch_reference.baseline_term),
        data=lambda: {"samples": sampled.sizes, "mean": sampled.mean.value, "margin": sampled.mean.margin},
    )


def _plot_closing(screen: Screen, sampled: proof.SampledTerm, exact: float) -> None:
    screen.plot(
        "closing",
        Axis(screen.words("samples"), 10, sampled.sizes[-1], log=True),
        fitted(None, sampled.mean.low, sampled.mean.high, 0),
        level(exact, "blue", label=screen.words("exact")),
        band(sampled.sizes, sampled.mean, "green", label=screen.words("sampled")),
    )
