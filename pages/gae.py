"""How far ahead should an advantage look?"""

from typing import Any

import numpy as np

from core import gae, tradeoff

from .ui import editor
from .ui.calls import call
from .ui.charts import Axis, categories, fitted
from .ui.lesson import Challenge, Changes, Lesson, Solution, Values, nearest
from .ui.marks import bars, dots, level, line, segments, signpost, text, upright, whiskers
from .ui.readout import cells
from .ui.rollout_marks import episode_ends
from .ui.screen import Screen, by_sign
from .ui.settings import SEED, Number, Switch, column, flag_column

MOST_STEPS = 16
LAM = Number("lam", 0.95, 0.0, 1.0, 0.01)
GAMMA = Number("gamma", 0.9, 0.0, 1.0, 0.01)
STEP = Number("t", 0, 0, MOST_STEPS - 1, 1)
REWARDS = column("rewards", (2, 1, 2, 0, 2, 1, 2, 1), -1000, 1000, most=MOST_STEPS)
VALUES = column("values", (6, 5, 5, 4, 4, 3, 2, 2), -1000, 1000, most=MOST_STEPS)
NEXT_VALUES = column("next_values", (5, 5, 4, 4, 3, 2, 2, 0), -1000, 1000, most=MOST_STEPS)
TERMINATED = flag_column("terminated", (0, 0, 0, 0, 0, 0, 0, 1), most=MOST_STEPS)
TRUNCATED = flag_column("truncated", (0,) * 8, most=MOST_STEPS)
ROLLOUT = (REWARDS, VALUES, NEXT_VALUES, TERMINATED, TRUNCATED)

REWARD = Number("r", 2.0, -5.0, 5.0, 0.1)
VALUE = Number("v", 6.0, -10.0, 10.0, 0.1)
NEXT_VALUE = Number("next_v", 5.0, -10.0, 10.0, 0.1)
ENDED = Switch("ended", False)

CRITIC_ERROR = Number("error", 3.0, 0.0, 6.0, 0.1)
NOISE = Number("noise", 1.0, 0.0, 3.0, 0.1)
CHAIN_GAMMA = Number("chain_gamma", 0.99, 0.5, 1.0, 0.01)
HORIZON = Number("horizon", 20, 1, 100, 1)

COMMON_LAM = LAM.default


def _rollout(values: Values) -> dict[str, Any]:
    return {each.name: values[each] for each in ROLLOUT} | {"gamma": values[GAMMA]}


def shares(screen: Screen) -> None:
    with screen.side:
        screen.slider(GAMMA)
        step = screen.slider(STEP, high=len(screen[REWARDS]) - 1)
        screen.button("edit_rollout", {LESSON.view: rollout.__name__}, icon="edit")
    knob, arguments = screen.knob(LAM), _rollout(screen.visit.values)
    parts = gae.breakdown(**arguments, lams=knob.values, step=step)
    td, usual, far = gae.breakdown(**arguments, lams=[0, COMMON_LAM, 1], step=step).advantage
    steps, summed = np.arange(len(parts.deltas)), slice(step, parts.last_step + 1)

    # The weights get a strip of their own above the δs, drawn in the δs' units.
    below = fitted(None, parts.deltas, 0)
    floor, height = below.high, 0.3 * (below.high - below.low)
    tops = floor + height * parts.weights
    x = categories(screen.words("step"), [str(each) for each in steps])
    screen.plot(
        "shares",
        x,
        Axis(None, below.low, floor + 1.35 * height, ticks_up_to=floor),
        level(0.0, solid=True),
        bars(steps, tops, "violet", base=floor, width=0.3, moving=True, label="(γλ)ᵏ", label_at=floor + height / 2),
        text(
            steps[summed],
            tops[:, summed],
            parts.weights[:, summed],
            "violet",
            format=".2~f",
            dy=-8,
            scale=0.85,
            moving=True,
        )
        if len(steps) <= 10
        else [],
        bars(steps, parts.deltas, "orange", filled=False, strokeWidth=1.5, label="δ", label_at=0.75 * floor),
        bars(steps, parts.shares, "blue", width=0.5, moving=True, label=screen.words("share"), label_at=0.0),
    )
    far_name = screen.words("monte_carlo" if parts.finished else "bootstrapped")
    y = fitted(None, parts.advantage, headroom=0.25)
    screen.plot(
        "advantage",
        Axis("λ", -0.03, 1.03),
        y,
        signpost(0.0, "0: TD"),
        signpost(1.0, far_name),
        segments(COMMON_LAM, y.low, COMMON_LAM, usual, "gray", strokeWidth=1.2, strokeDash=(3, 3)),
        text(COMMON_LAM, y.low, str(COMMON_LAM), dy=-10, beside=True),
        line(knob.values, parts.advantage, "blue"),
        dots([0.0, 1.0], [td, far], "gray", size=60),
        dots(knob.values, parts.advantage, "blue", size=200, moving=True),
        t=step,
    )

    terms = min(parts.last_step + 1 - step, 3)
    shown = {f"delta{k}": parts.deltas[step + k] for k in range(terms)} | {
        f"weight{k}": parts.weights[:, step + k] for k in range(terms)
    }
    screen.formula(
        f"live.{terms}", t=step, more=" + …" * (parts.last_step - step >= terms), advantage=parts.advantage, **shown
    )
    end = "finished" if parts.finished else "cut"
    screen.say(
        np.select([knob.values == 0, knob.values == 1], ["say.td", f"say.{end}"], f"say.between_{end}"), td=td, far=far
    )
    screen.keep(
        call(gae.advantages, **arguments, lam=knob.value),
        f"result[{step}]",
        code=(gae.td_errors, gae.advantages, gae.discounted_sums, gae.breakdown),
        data=lambda: {
            "lambda": knob.values[:, None],
            "step": steps,
            "delta": parts.deltas,
            "weight": parts.weights,
            "share": parts.shares,
        },
    )


def delta(screen: Screen) -> None:
    with screen.side:
        value, next_value, gamma = (screen.slider(each) for each in (VALUE, NEXT_VALUE, GAMMA))
        ended = screen.toggle(ENDED)
    knob = screen.knob(REWARD)
    result = gae.one_step(knob.values, value, next_value, gamma=gamma, terminated=ended)
    screen.plot(
        "step",
        categories(None, ["r", "+ γV(s′)", "V(s)", "δ"]),
        fitted(None, knob.values, result.target, value, 0),
        level(0.0, solid=True),
        bars(0, knob.values, "green", moving=True),
        bars(1, result.target, "gray", base=knob.values, opacity=0.45, moving=True),
        bars(2, value, "gray"),
        bars(3, result.target, "orange", base=value, moving=True),
        segments(1.35, result.target, 3.35, result.target, "gray", strokeWidth=1, moving=True),
        segments(2.35, value, 3.35, value, "gray", strokeWidth=1),
        text(3, np.maximum(result.target, value), result.delta.round(9), "orange", format="+.2~f", dy=-10, moving=True),
    )
    screen.formula(
        "live_ended" if ended else "live", r=knob.values, gamma=gamma, next_v=next_value, v=value, delta=result.delta
    )
    screen.say(by_sign(result.delta), target=result.target, v=value)
    screen.keep(
        call(gae.td_errors, [knob.value], [value], [next_value], gamma=gamma, terminated=[ended]),
        "result[0]",
        data=lambda: {"reward": knob.values, "target": result.target, "delta": result.delta},
    )


def rollout(screen: Screen) -> None:
    with screen.side:
        screen.slider(GAMMA)
    knob, arguments = screen.knob(LAM), _rollout(screen.visit.values)
    deltas = gae.breakdown(**arguments, lams=[0]).deltas
    advantages = np.array([gae.advantages(**arguments, lam=lam) for lam in knob.values])
    with screen.aside:
        computed = {"δ": cells(deltas, ".3r"), "Â": cells(advantages[knob.frame], ".4g")}
        editor.edit(screen, ROLLOUT, computed, new_row=(1.0, 2.0, 2.0, 0, 0))
    steps = np.arange(len(deltas))
    screen.plot(
        "advantages",
        categories(screen.words("step"), [str(each) for each in steps]),
        fitted(None, advantages, deltas, 0, headroom=0.2),
        level(0.0, solid=True),
        episode_ends(screen.words, steps, screen[TERMINATED], screen[TRUNCATED]),
        bars(steps, advantages, "blue", opacity=0.5, moving=True, label="Â", label_at=advantages.max() / 2),
        dots(steps, deltas, "orange", shape="diamond", label="δ"),
    )
    first = gae.breakdown(**arguments, lams=[0])
    screen.formula(advantage=advantages[:, 0], target=gae.critic_targets(advantages[:, 0], screen[VALUES][0]))
    screen.say("say.finished" if first.finished else "say.cut", last=first.last_step)
    screen.keep(
        call(gae.advantages, **arguments, lam=knob.value),
        "result[0]",
        code=(gae.td_errors, gae.advantages, gae.discounted_sums),
        data=lambda: (
            {each.name: screen[each] for each in ROLLOUT} | {"delta": deltas, "advantage": advantages[knob.frame]}
        ),
    )


def _chain(values: Values) -> tradeoff.Chain:
    return tradeoff.Chain(values[HORIZON], values[CHAIN_GAMMA], values[NOISE], values[CRITIC_ERROR])


def errors(screen: Screen) -> None:
    with screen.side:
        for setting in (CRITIC_ERROR, NOISE, CHAIN_GAMMA):
            screen.slider(setting)
        screen.slider(HORIZON)
        seed = screen.new_seed()
    knob, chain, tenths = screen.knob(LAM), _chain(screen.visit.values), np.linspace(0, 1, 11)
    exact, sampled = tradeoff.exact(chain, knob.values), tradeoff.sampled(chain, tenths, seed=seed)
    best = knob.values[exact.best]
    screen.plot(
        "errors",
        Axis("λ", -0.02, 1.02),
        fitted(None, 0, exact.total, sampled.total.high),
        upright(knob.values, "violet", moving=True),
        signpost(best, screen.words("best", lam=best), "blue") if exact.total.max() > exact.total.min() else [],
        line(knob.values, exact.bias_squared, "orange", label=screen.words("bias")),
        line(knob.values, exact.variance, "green", label=screen.words("variance")),
        line(knob.values, exact.total, "blue", label=screen.words("total")),
        whiskers(tenths, sampled.bias_squared, "orange", shape="square"),
        whiskers(tenths, sampled.variance, "green", shape="triangle"),
        whiskers(tenths, sampled.total, "blue"),
        dots(knob.values, exact.total, "violet", size=200, moving=True),
    )
    screen.formula(bias=exact.bias_squared, variance=exact.variance, total=exact.total)
    screen.say(
        "say.best" if exact.total.max() > exact.total.min() else "say.flat", lam=best, least=exact.total[exact.best]
    )
    screen.keep(
        call(tradeoff.exact, chain, [knob.value]),
        "result.bias_squared, result.variance, result.total",
        code=(tradeoff.exact, tradeoff.sampled),
        data=lambda: {"lambda": knob.values, "bias_squared": exact.bias_squared, "variance": exact.variance},
    )


def _best_lam(values: Values) -> Solution:
    lams = np.linspace(0, 1, 101)
    exact = tradeoff.exact(_chain(values), lams)
    usual = tradeoff.exact(_chain(values), [COMMON_LAM]).total[0]
    best = lams[exact.best]
    return nearest(best, zero=0, usual=COMMON_LAM, one=1), {
        "best": best,
        "least": exact.total[exact.best],
        "usual": usual,
    }


def _cut_off(values: Values) -> Solution:
    cut, ended = (
        gae.critic_targets(gae.advantages(**_rollout(each), lam=values[LAM]), values[VALUES])[0]
        for each in (values, values.with_changes({TERMINATED: values[TRUNCATED]}))
    )
    return nearest(cut, rewards=1.9, both=5.95, value=5), {"cut": cut, "ended": ended}


CUT_OFF: Changes = {REWARDS: (1, 1), VALUES: (2, 2), NEXT_VALUES: (2, 5), TERMINATED: (0, 0), TRUNCATED: (0, 1)}

LESSON = Lesson(
    settings=(
        LAM,
        GAMMA,
        STEP,
        *ROLLOUT,
        REWARD,
        VALUE,
        NEXT_VALUE,
        ENDED,
        CRITIC_ERROR,
        NOISE,
        CHAIN_GAMMA,
        HORIZON,
        SEED,
    ),
    views=(shares, delta, rollout, errors),
    same_length=ROLLOUT,
    challenges=(
        Challenge("perfect", errors, {CRITIC_ERROR: 0.0}, ("zero", "usual", "one"), _best_lam),
        Challenge("noiseless", errors, {NOISE: 0.0}, ("zero", "usual", "one"), _best_lam),
        Challenge("cut", rollout, {LAM: 1.0, **CUT_OFF}, ("rewards", "value", "both"), _cut_off),
    ),
)
