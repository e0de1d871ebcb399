"""What do PPO's min and clip do?"""

import numpy as np
import streamlit as st

from core import epochs as reusing
from core import ppo, torch_reference
from core.common.arrays import Floats

from .ui.calls import Call, call
from .ui.charts import Axis, fitted
from .ui.controls import ARMS
from .ui.knob import Knob
from .ui.lesson import Challenge, Lesson, Solution, Values, nearest, side_of
from .ui.marks import Mark, Tone, area, cursor, dots, line, shade, text, upright
from .ui.readout import cells
from .ui.screen import Screen
from .ui.settings import SEED, TORCH, Choice, Number, Switch

NEW = Number("new", 0.3, 0.0, 1.0, 0.005)
OLD = Number("old", 0.2, 0.05, 0.95, 0.01)
ADVANTAGE = Number("adv", 4.0, -10.0, 10.0, 0.5)
EPSILON = Number("eps", 0.2, 0.05, 0.6, 0.05)
WIDE = Switch("wide", False)
BATCH = Choice("batch", "drawn", ("drawn", "one", "pair"))
LEARNING_RATE = Number("lr", 0.5, 0.05, 2.0, 0.05)
EPOCH = Number("epoch", 10, 0, 20, 1)

CLOSE_UP = 2.5  # the largest ratio shown, unless the whole range is asked for


def _one_sample(screen: Screen) -> tuple[Knob, Floats]:
    with screen.side:
        old = screen.slider(OLD)
        screen.slider(ADVANTAGE)
        screen.slider(EPSILON)
        wide = screen.toggle(WIDE) or screen[NEW] > CLOSE_UP * old
    knob = screen.knob(NEW, within=None if wide else (0, min(round(CLOSE_UP * old, 3), 1)))
    return knob, ppo.ratio(knob.values, old)


def _plot_objective(screen: Screen, name: str, r: Floats, advantage: float, *, with_min: bool) -> None:
    epsilon, top = screen[EPSILON], r.max()
    corners = np.array([0, 1 - epsilon, 1 + epsilon, max(top, 1.1 + epsilon)])
    unclipped, clipped = ppo.terms(corners, advantage, epsilon=epsilon)
    slope = ppo.clipped_slope if with_min else ppo.clip_alone_slope
    flat = slope((corners[:-1] + corners[1:]) / 2, advantage, epsilon=epsilon) == 0
    left, right = corners[:-1][flat], corners[1:][flat]

    def objective(ratios: Floats) -> Floats:
        return (
            ppo.clipped_objective(ratios, advantage, epsilon=epsilon)
            if with_min
            else ppo.terms(ratios, advantage, epsilon=epsilon)[1]
        )

    screen.plot(
        name,
        Axis(screen.words("ratio"), 0, corners[-1]),
        fitted(None, unclipped, headroom=0.16),
        shade(left, right),
        text(
            ((left + right) / 2)[right - left > 0.15 * corners[-1]], None, screen.words("no_gradient"), row=0, scale=0.9
        ),
        upright(corners[1:3]),
        line(corners, objective(corners), "blue", strokeWidth=8, opacity=0.4, label="min" if with_min else None),
        line(corners, unclipped, "orange", label="rÂ"),
        line(corners, clipped, "green", label="clip·Â"),
        dots(r, objective(r), "blue", size=220, moving=True),
        advantage=advantage,
    )


def clip(screen: Screen) -> None:
    knob, r = _one_sample(screen)
    advantage, epsilon = screen[ADVANTAGE], screen[EPSILON]
    _plot_objective(screen, "chosen", r, advantage, with_min=True)
    _plot_objective(screen, "opposite", r, -advantage, with_min=True)
    unclipped, clipped = ppo.terms(r, advantage, epsilon=epsilon)
    objective, slope = (each(r, advantage, epsilon=epsilon) for each in (ppo.clipped_objective, ppo.clipped_slope))
    screen.formula(new=knob.values, old=screen[OLD], r=r, unclipped=unclipped, clipped=clipped, objective=objective)
    cases = [np.full(len(r), advantage == 0), ~ppo.outside_band(r, epsilon), slope == 0]
    screen.say(np.select(cases, ["say.flat", "say.inside", "say.clipped"], "say.wrong_way"), slope=slope)
    screen.keep(
        call(ppo.clipped_objective, call(ppo.ratio, knob.value, screen[OLD]), advantage, epsilon=epsilon),
        "result",
        code=(ppo.ratio, ppo.terms, ppo.clipped_objective, ppo.clipped_slope),
        data=lambda: {"ratio": r, "unclipped": unclipped, "clipped": clipped, "objective": objective, "slope": slope},
    )


def why(screen: Screen) -> None:
    knob, r = _one_sample(screen)
    advantage, epsilon = screen[ADVANTAGE], screen[EPSILON]
    _plot_objective(screen, "min", r, advantage, with_min=True)
    _plot_objective(screen, "alone", r, advantage, with_min=False)
    with_min, alone = (each(r, advantage, epsilon=epsilon) for each in (ppo.clipped_slope, ppo.clip_alone_slope))
    screen.formula(r=r, with_min=with_min, alone=alone)
    with screen.side:
        autograd = screen.toggle(TORCH)
    if autograd:
        with screen.status, st.spinner(screen.words("loading_torch")):
            checked = torch_reference.ppo_slopes(r, advantage, epsilon=epsilon)
        agrees = np.isclose(checked, (with_min, alone)).all(0)
        screen.formula(np.where(agrees, "autograd", "corner"), with_min=checked[0], alone=checked[1])
    screen.say(np.where(with_min == alone, "say.same", "say.stuck") if advantage else "say.flat")
    screen.keep(
        call(ppo.clipped_slope, call(ppo.ratio, knob.value, screen[OLD]), advantage, epsilon=epsilon),
        "result",
        code=(ppo.clipped_slope, ppo.clip_alone_slope, torch_reference.ppo_slopes),
        data=lambda: {"ratio": r, "slope_with_min": with_min, "slope_of_clip_alone": alone},
    )


def _reuse(values: Values, *, clipping: bool) -> Call[reusing.Reuse]:
    named = {"one": reusing.ONE_SAMPLE, "pair": reusing.OPPOSITE_PAIR}
    batch = named.get(values[BATCH]) or call(reusing.drawn_batch, values[SEED])
    return call(
        reusing.reuse,
        batch,
        epsilon=values[EPSILON],
        clip=clipping,
        learning_rate=values[LEARNING_RATE],
        epochs=EPOCH.high,
    )


def epochs(screen: Screen) -> None:
    with screen.side:
        screen.choice(BATCH)
        epsilon = screen.slider(EPSILON)
        screen.slider(LEARNING_RATE)
        if screen[BATCH] == "drawn":
            screen.new_seed()
    knob = screen.knob(EPOCH, speeds=(2,))
    clipped, free = (_reuse(screen.visit.values, clipping=each)() for each in (True, False))
    y = fitted(screen.words("ratio"), 0, clipped.ratios, free.ratios, 1 + epsilon)
    runs: tuple[tuple[str, Tone, reusing.Reuse], ...] = ("clipped", "blue", clipped), ("free", "orange", free)
    for name, tone, run in runs:
        marks: list[Mark] = [
            area([0, EPOCH.high], 1 - epsilon, 1 + epsilon, "green"),
            cursor(),
        ]
        marks += [
            line(knob.values, ratios, tone, strokeWidth=2, label=ARMS[arm]) for arm, ratios in enumerate(run.ratios.T)
        ]
        marks += [dots(knob.values[:, None], run.ratios, tone, size=70, moving=True)]
        screen.plot(name, Axis(screen.label(EPOCH), 0, EPOCH.high, whole=True), y, marks)
        screen.formula(f"live_{name}", fraction=run.clip_fraction, kl=run.kl, objective=run.objective)
    screen.say(np.where(ppo.outside_band(clipped.farthest, epsilon), "say.outside", "say.inside"), r=clipped.farthest)

    at = knob.frame
    divergence = ppo.divergence(clipped.probs[0], clipped.probs[at])
    with screen.below:
        screen.table({
            screen.words("action"): ARMS[: len(divergence.plain)],
            "r": cells(clipped.ratios[at], ".4f"),
            screen.words("gradient"): cells(clipped.gradient[at], ".3f"),
            "−log r": cells(divergence.plain, ".3f"),
            "r − 1 − log r": cells(divergence.safe, ".3f"),
        })  # fmt: skip
    screen.keep(
        _reuse(screen.visit.values, clipping=True),
        f"result.ratios[{at}], result.kl[{at}]",
        code=(reusing.reuse, ppo.divergence),
        data=lambda: {
            "clip": np.array([1, 0])[:, None, None],
            "epoch": knob.values[:, None],
            "action": list(ARMS[: len(divergence.plain)]),
            "ratio": [clipped.ratios, free.ratios],
            "clip_fraction": np.array([clipped.clip_fraction, free.clip_fraction])[..., None],
            "kl": np.array([clipped.kl, free.kl])[..., None],
        },
    )


def _slope_outside(values: Values) -> Solution:
    r = ppo.ratio(values[NEW], values[OLD])
    slope = ppo.clipped_slope(r, values[ADVANTAGE], epsilon=values[EPSILON])
    return side_of(slope, "down", "zero", "up"), {"r": r, "slope": slope}


def _fence(values: Values) -> Solution:
    r = _reuse(values, clipping=True)().ratios[values[EPOCH], 0]
    return side_of(r - 1 - values[EPSILON], "inside", "edge", "outside"), {"r": r}


def _zero_loss(values: Values) -> Solution:
    run = _reuse(values, clipping=True)()
    first, second = run.gradient[0]
    return nearest(first, nothing=0, first=0.5, second=-0.5), {
        "first": first,
        "second": second,
        "after": run.probs[1, 0],
    }


LESSON = Lesson(
    settings=(NEW, OLD, ADVANTAGE, EPSILON, WIDE, BATCH, LEARNING_RATE, EPOCH, SEED, TORCH),
    views=(clip, why, epochs),
    challenges=(
        Challenge("outside", why, {ADVANTAGE: -4.0}, ("zero", "down", "up"), _slope_outside),
        Challenge("fence", epochs, {BATCH: "one", EPOCH: 1}, ("inside", "edge", "outside"), _fence),
        Challenge("loss", epochs, {BATCH: "pair", EPOCH: 0}, ("nothing", "first", "second"), _zero_loss),
    ),
)
