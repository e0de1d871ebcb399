"""Autograd on `Normal` gives the same sampled gradient as the formula."""

import streamlit as st

from core import gaussian, torch_reference
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call, source

from .settings import MU, SAMPLES, SIGMA, joint_of


def pytorch(screen: Screen) -> None:
    with screen.side:
        running = screen.torch_switch()
        mu, sigma, samples, seed = screen.slider(MU), screen.slider(SIGMA), screen.slider(SAMPLES), screen.new_seed()
    joint = joint_of(screen.values)

    experiment = call(gaussian.draw, joint, [mu], sigma, samples=samples, baseline=True, seed=seed)
    sampled = experiment().gradient[:, 0]
    rows = {"exact": gaussian.exact_gradient(joint, mu, sigma), "sampled": sampled.value}
    with screen.status:
        st.code(source(torch_reference.gaussian_gradient), wrap_lines=True)
        if running:
            with st.spinner(screen.words("loading_torch")):
                b = float(gaussian.expected_reward(joint, mu, sigma))
                rows["autograd"] = torch_reference.gaussian_gradient(joint, mu, sigma, samples=samples, b=b, seed=seed)

    for name, (on_mu, on_sigma) in rows.items():
        screen.formula(
            name, on_mu=on_mu, on_sigma=on_sigma, mu_margin=sampled.margin[0], sigma_margin=sampled.margin[1]
        )
    screen.take_home(
        experiment,
        "result.gradient.value",
        code=(gaussian.score, gaussian.draw),
        data=lambda: {
            "method": list(rows),
            "on_mu": [row[0] for row in rows.values()],
            "on_log_sigma": [row[1] for row in rows.values()],
        },
    )
