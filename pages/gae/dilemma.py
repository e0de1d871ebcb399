"""Waiting for every reward is noisy, and trusting the critic is biased."""

import numpy as np

from core import lookahead
from pages.ui.charts.axes import Axis, categories, fitted
from pages.ui.charts.marks import bars, dots, level, text, upright
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import EXCESS, GAMMA, NOISE, WAIT


def dilemma(screen: Screen) -> None:
    with screen.side:
        excess, seed = screen.slider(EXCESS), screen.new_seed()
    with screen.folded:
        gamma, noise = screen.slider(GAMMA), screen.slider(NOISE)
    knob = screen.knob(WAIT)

    experiment = call(lookahead.n_step_returns, gamma=gamma, noise=noise, critic_excess=excess / 100, seed=seed)
    result = experiment()

    _plot_episode(screen, result)
    _plot_estimates(screen, result)

    wording = np.select([knob.values == WAIT.low, knob.values == WAIT.high], ["td", "monte_carlo"], "between")
    screen.say(wording, n=knob.values, bias=result.bias, deviation=result.deviation)
    screen.prose_values = {"gamma": gamma}
    screen.take_home(
        experiment,
        f"result.bias[{knob.frame}], result.deviation[{knob.frame}]",
        data=lambda: {"rewards_waited_for": knob.values, "bias": result.bias, "deviation": result.deviation},
    )


def _plot_episode(screen: Screen, result: lookahead.Lookahead) -> None:
    """The critic's guess has a column of its own, after the last step."""
    steps, rewards = np.arange(lookahead.STEPS), result.discounted[0]
    waited_for = steps <= steps[:, None]
    screen.plot(
        "episode",
        categories(screen.words("step"), [*map(str, steps), "V"]),
        fitted(None, rewards, result.guessed, 0, headroom=0.1),
        level(0.0, solid=True),
        bars(steps, rewards, "green", filled=False, opacity=0.35),
        bars(steps, rewards * waited_for, "green", moving=True),
        bars(lookahead.STEPS, result.guessed, "violet", opacity=0.75, moving=True),
        text(-0.6, None, screen.words("guess"), "violet", beside=True),
        text(-0.6, None, screen.words("rewards"), "green", beside=True, row=1),
    )


def _plot_estimates(screen: Screen, result: lookahead.Lookahead) -> None:
    episodes = np.arange(lookahead.EPISODES)
    screen.plot(
        "estimates",
        fitted(screen.words("estimate"), result.estimates, result.truth),
        Axis(None, -2, 1.45 * lookahead.EPISODES, hidden=True),
        dots(result.estimates.T, episodes, "orange", size=45, opacity=0.75, moving=True),
        upright(result.truth, "blue", strokeWidth=2.5, strokeDash=(1, 0)),
        text(result.truth, None, screen.words("truth"), "blue", align="right", dx=-6),
    )
