"""One step of one batch goes through every lesson: δ, Â, the ratio and the objective."""

import numpy as np
import streamlit as st

from core import ppo, training
from core.common.arrays import Flags, Floats
from pages.text.digits import places_to_tell, working_out
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.episodes import episode_ends
from pages.ui.charts.marks import bars, dots, line, upright
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import BATCH, EPSILON, NORMALISE, STANDARD, STEP, recipe_controls, recipe_of

STAGES = (("trajectory", "calculator"), ("gae", "delta"), ("gae", "shares"), ("ppo", "epochs"), ("ppo", "clip"))


def pipeline(screen: Screen) -> None:
    with screen.side:
        index = screen.slider(BATCH) - 1
    recipe_controls(screen)
    knob = screen.knob(STEP, speeds=(2,))

    experiment = call(training.train, recipe_of(screen.values), runs=1)
    result = experiment.shared()
    batch, (r, objective, slope) = result.batches[index], training.final_objective(result, batch=index)

    _plot_batch(screen, knob.values, batch)

    _write_delta(screen, batch)
    _write_objective(screen, batch, r, objective, clipped=(slope == 0) & ppo.outside_band(r, result.recipe.band))
    p = {"p_old": batch.p_old[0], "p_new": batch.p_new[0]}
    screen.say(np.where(slope == 0, "silent", "pushing"), **p, places=places_to_tell(*p.values(), least=3))
    with screen.below, st.container(horizontal=True, key="stages"):
        for number, (page, view) in enumerate(STAGES, 1):
            label = screen.words(f"link.{number}")
            st.page_link(screen.visit.page_links[page], label=label, query_params={"view": view})
    screen.take_home(
        experiment,
        f"result.batches[{index}].deltas[0, {knob.frame}], result.batches[{index}].advantages[0, {knob.frame}]",
        code=(training.train, training.collect, training.estimate, training.improve, training.refit),
        data=lambda: {
            "step": knob.values,
            "state": batch.states[0] + 1,
            "went_right": batch.actions[0],
            "delta": batch.deltas[0],
            "advantage": batch.advantages[0],
            "weight": batch.weights[0],
            "ratio": r,
            "objective": objective,
        },
    )


def _plot_batch(screen: Screen, steps: Floats, batch: training.Batch) -> None:
    deltas, advantages = batch.deltas[0], batch.advantages[0]
    screen.plot(
        "batch",
        Axis(screen.label(STEP), -1, STANDARD.steps),
        fitted(None, deltas, advantages, 0, headroom=0.2),
        episode_ends(screen.words, steps, batch.terminated[0], np.zeros(len(steps))),
        bars(steps, deltas, "orange", width=0.9, label="δ"),
        line(steps, advantages, "blue", strokeWidth=1.8, label="Â"),
        upright(steps, "violet", strokeWidth=2, strokeDash=(1, 0), moving=True),
        dots(steps, advantages, "violet", moving=True),
    )


def _write_delta(screen: Screen, batch: training.Batch) -> None:
    v, next_v, delta = batch.values[0], batch.next_values[0], batch.deltas[0]
    screen.formula(
        np.where(batch.terminated[0], "last_step", "step"),
        state=batch.states[0] + 1,
        move=np.array([screen.words("left"), screen.words("right")])[batch.actions[0]],
        next_v=next_v,
        v=v,
        delta=delta,
        **working_out(lambda after, before: -1 + after - before, next_v, v, gives=delta, least=2),
    )


def _write_objective(screen: Screen, batch: training.Batch, r: Floats, objective: Floats, *, clipped: Flags) -> None:
    weight, counted = batch.weights[0], np.where(clipped, ppo.clipped_ratio(r, screen[EPSILON]), r)
    least = np.where(clipped, places_to_tell(r, counted, least=2), 2)
    screen.formula(
        np.char.add("normalised" if screen[NORMALISE] else "raw", np.where(clipped, "_clipped", "")),
        advantage=batch.advantages[0],
        weight=weight,
        r=r,
        counted=counted,
        objective=objective,
        **working_out(np.multiply, counted, weight, gives=objective, least=least, result_places=2),
    )
