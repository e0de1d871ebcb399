"""All of it together: PPO learns the short corridor."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core import corridor, training
from core.common.arrays import Floats

from .ui.calls import Call, call
from .ui.charts import Axis, fitted
from .ui.lesson import Challenge, Lesson, Solution, Values, nearest, side_of
from .ui.marks import Mark, Tone, band, bars, dots, level, line, signpost, text, upright
from .ui.rollout_marks import episode_ends
from .ui.screen import Screen, by_sign
from .ui.settings import SEED, Number, Switch

STANDARD = training.Recipe()
CLIP = Switch("clip", STANDARD.clip)
BASELINE = Switch("baseline", STANDARD.baseline)
NORMALISE = Switch("normalise", STANDARD.normalise)
LAM = Number("lam", STANDARD.lam, 0.0, 1.0, 0.05)
EPSILON = Number("eps", STANDARD.epsilon, 0.05, 0.9, 0.05)
EPOCHS = Number("epochs", STANDARD.epochs, 1, 100, 1)
LEARNING_RATE = Number("lr", STANDARD.learning_rate, 0.01, 1.0, 0.01)
START = Number("start", STANDARD.start, 0.05, 0.95, 0.05)
BATCH = Number("batch", 5, 1, STANDARD.batches, 1)
STEP = Number("t", 0, 0, STANDARD.steps - 1, 1)

FLOOR = -60.0  # of the J axis: J itself has no floor
STAGES = (("trajectory", "calculator"), ("gae", "delta"), ("gae", "shares"), ("ppo", "epochs"), ("ppo", "clip"))


def _recipe(values: Values) -> training.Recipe:
    return training.Recipe(
        start=values[START],
        baseline=values[BASELINE],
        lam=values[LAM],
        clip=values[CLIP],
        epsilon=values[EPSILON],
        epochs=values[EPOCHS],
        normalise=values[NORMALISE],
        learning_rate=values[LEARNING_RATE],
        seed=values[SEED],
    )


def _controls(screen: Screen) -> training.Recipe:
    with screen.side:
        for switch in (CLIP, BASELINE, NORMALISE):
            screen.toggle(switch)
        screen.slider(EPOCHS)
        screen.slider(EPSILON)
        screen.slider(LAM)
        screen.new_seed()
        with screen.more():
            screen.slider(LEARNING_RATE)
            screen.slider(START)
    return _recipe(screen.visit.values)


def _one_run(screen: Screen) -> Call[training.Training]:
    return call(training.train, _controls(screen), runs=1)


def _named(grid: Floats, curves: Floats, tone: Tone, name: str, y: Axis, *, dy: int) -> list[Mark]:
    """One curve per batch, named at its last point that is well inside the chart."""
    inside = (curves > 0.85 * y.low) & (curves < 0.08 * y.low) & (grid < 0.85)
    last = (inside * np.arange(len(grid))).argmax(1)
    heights = np.where(inside.any(1), curves[np.arange(len(curves)), last], np.nan)
    return [
        line(grid, curves, tone, strokeWidth=3, moving=True),
        text(grid[last], heights, name, tone, align="right", dx=-8, dy=dy, moving=True),
    ]


def climb(screen: Screen) -> None:
    experiment, knob = _one_run(screen), screen.knob(BATCH, speeds=(2,))
    result = experiment.shared()
    p, returns, grid = result.p[0], result.returns[0], np.linspace(0.005, 0.995, 199)
    predicted, promised = training.surrogates(result, grid), training.surrogates(result, p[1:, None]).unclipped[:, 0]
    y = Axis(screen.words("return"), min(FLOOR, 1.1 * returns[0]), 0)
    shown, visited = np.maximum(returns, y.low), np.arange(len(p)) <= np.arange(len(p) - 1)[:, None]
    screen.status.html(screen.words("corridor"))
    screen.plot(
        "hill",
        Axis(screen.words("p_right"), 0, 1),
        y,
        signpost(corridor.BEST_P, screen.words("best", p=corridor.BEST_P)),
        line(grid, corridor.expected_return(grid), "blue", strokeWidth=3.5),
        text(0.9, corridor.expected_return(0.9), screen.words("true_j"), "blue", align="right", dx=-10, dy=8),
        _named(grid, predicted.unclipped, "orange", screen.words("unclipped"), y, dy=-8),
        _named(grid, predicted.clipped, "green", screen.words("clipped"), y, dy=10),
        dots(p, np.where(visited, shown, np.nan), "gray", size=40, moving=True),
        dots(p[:-1], shown[:-1], "violet", filled=False, size=200, moving=True),
        dots(p[1:], shown[1:], "violet", size=200, moving=True),
    )
    screen.formula(old=p[:-1], new=p[1:], before=returns[:-1], after=returns[1:])
    wording = np.where(
        training.has_collapsed(p[1:]), "say.collapsed", by_sign(promised.round(1) - returns[1:].round(1))
    )
    screen.say(wording, promised=promised, after=returns[1:])
    batch = int(knob.value)
    screen.keep(
        experiment,
        f"result.p[0, {batch}], result.returns[0, {batch}]",
        code=(training.train, training.surrogates, corridor.expected_return),
        data=lambda: {"batch": np.arange(len(p)), "p_right": p, "exact_return": returns},
    )


def _contest(recipe: training.Recipe) -> Call[training.Contest]:
    return call(training.contest, replace(STANDARD, start=recipe.start, seed=recipe.seed), recipe)


def parts(screen: Screen) -> None:
    recipe = _controls(screen)
    experiment = _contest(recipe)
    result, batches = experiment.shared(), np.arange(STANDARD.batches + 1)
    best = corridor.expected_return(corridor.BEST_P)
    y = Axis(screen.words("exact_j"), min(FLOOR, 1.1 * result.returns.value[0, 0]), -5)
    standard, yours = (result.returns[index].at_least(y.low) for index in (0, 1))
    screen.plot(
        "curves",
        Axis(screen.words("batch"), 0, STANDARD.batches, whole=True),
        y,
        level(best, label=screen.words("optimum")),
        band(batches, standard, "blue", label=screen.words("standard")),
        band(batches, yours, "orange", label=screen.words("yours")),
    )
    final = result.returns.value[:, -1]
    screen.formula(standard=final[0], yours=final[1], collapsed=result.collapsed[1])
    unchanged = experiment.args[0] == recipe
    screen.say(
        "say.unchanged" if unchanged else by_sign(result.gap.side_of(0)),
        gap=result.gap.value,
        low=result.gap.low,
        high=result.gap.high,
    )
    screen.keep(
        experiment,
        "result.returns.value[:, -1]",
        code=(training.contest, training.train),
        data=lambda: {
            "recipe": [["standard"], ["yours"]],
            "batch": batches,
            "median_return": result.returns.value,
            "low": result.returns.low,
            "high": result.returns.high,
        },
    )


def pipeline(screen: Screen) -> None:
    with screen.side:
        index = screen.slider(BATCH) - 1
    experiment, knob = _one_run(screen), screen.knob(STEP, speeds=(2,))
    result, steps = experiment.shared(), knob.values
    batch = result.batches[index]
    deltas, advantages, weights = batch.deltas[0], batch.advantages[0], batch.weights[0]
    r, objective, slope = training.final_objective(result, batch=index)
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
    moves = np.array([screen.words("left"), screen.words("right")])[batch.actions[0]]
    screen.formula(
        np.where(batch.terminated[0], "stage.last_step", "stage.step"),
        state=batch.states[0] + 1,
        move=moves,
        next_v=batch.next_values[0],
        v=batch.values[0],
        delta=deltas,
    )
    screen.formula(
        "stage.normalised" if screen[NORMALISE] else "stage.advantage",
        advantage=advantages,
        weight=weights,
        r=r,
        objective=objective,
    )
    screen.say(np.where(slope == 0, "say.silent", "say.pushing"), p_old=batch.p_old[0], p_new=batch.p_new[0])
    with screen.below, st.container(horizontal=True, key="stages"):
        for number, (page, view) in enumerate(STAGES, 1):
            screen.link(page, screen.words(f"link.{number}"), view)
    screen.keep(
        experiment,
        f"result.batches[{index}].deltas[0, {knob.frame}], result.batches[{index}].advantages[0, {knob.frame}]",
        code=(training.train, training.final_objective),
        data=lambda: {
            "step": steps,
            "state": batch.states[0] + 1,
            "went_right": batch.actions[0],
            "delta": deltas,
            "advantage": advantages,
            "weight": weights,
            "ratio": r,
            "objective": objective,
        },
    )


def _promise(values: Values) -> Solution:
    result = training.train(_recipe(values), runs=1)
    promised, true = training.surrogates(result, result.p[0, 1:2]).unclipped[0, 0], result.returns[0, 1]
    answer = nearest(promised - true, less=-5, right=0, more=5)
    return answer, {"promised": promised, "true": true, "p": result.p[0, 1]}


def _without_clip(values: Values) -> Solution:
    result = _contest(_recipe(values))()
    standard, yours = result.returns.value[:, -1]
    return side_of(result.gap.side_of(0), "worse", "same", "better"), {"standard": standard, "yours": yours}


LESSON = Lesson(
    settings=(CLIP, BASELINE, NORMALISE, LAM, EPSILON, EPOCHS, LEARNING_RATE, START, BATCH, STEP, SEED),
    views=(climb, parts, pipeline),
    challenges=(
        Challenge("promise", climb, {CLIP: False, BATCH: 1}, ("less", "right", "more"), _promise),
        Challenge("noclip", parts, {CLIP: False}, ("better", "same", "worse"), _without_clip),
    ),
)
