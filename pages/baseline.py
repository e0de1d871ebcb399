"""Why may a baseline be subtracted?"""

import numpy as np
import streamlit as st

from core import baseline, proof, torch_reference
from core.common import policy
from core.common.arrays import Floats

from .ui.calls import call
from .ui.charts import Axis, categories, fitted
from .ui.controls import ARMS
from .ui.knob import Knob
from .ui.lesson import Challenge, Changes, Lesson, Solution, Values, nearest, side_of
from .ui.marks import band, bars, dots, level, line, segments, signpost, text, upright, whiskers
from .ui.readout import cells
from .ui.screen import Screen, by_sign
from .ui.settings import SEED, TORCH, Number, Numbers, column

POLICY = Numbers("pi", (0.5, 0.5), Number("pi", 0.5, policy.RAREST, 1 - policy.RAREST, 0.01), 2, 5, sums_to_one=True)
WINS = column("win", (0.3, 0.7), 0, 1, fewest=2, most=5)
B = Number("b", 0.5, -1.0, 2.0, 0.01)
EXTRA = Number("extra", 0.6, -1.0, 1.0, 0.02)
SAMPLES = Number("n", 5000, 100, 20_000, 100)
BATCH = Number("batch", 4, 2, 32, 1)


def _policy_controls(screen: Screen, *, rewards: bool = True) -> tuple[tuple[float, ...], tuple[float, ...]]:
    def resized(actions: int) -> Changes:
        even = policy.with_probability(np.full(actions, 1 / actions), 0, round(1 / actions, 2))
        return {POLICY: tuple(even.tolist()), WINS: (*screen[WINS], 0.5, 0.9, 0.1)[:actions]}

    with screen.side:
        screen.arm_sliders(POLICY, lambda probs, action, new: policy.with_probability(probs, action, new).tolist())
        screen.slide(
            screen.words("label.actions"), Number("actions", 2, 2, POLICY.most, 1), len(screen[POLICY]), resized
        )
        if rewards:
            with screen.more():
                screen.arm_sliders(WINS)
    return screen[POLICY], screen[WINS]


def spread(screen: Screen) -> None:
    probs, wins = _policy_controls(screen)
    knob, arm = screen.knob(B), ARMS[len(probs) - 1]
    pulls = baseline.outcomes(probs, wins, knob.values)
    gradient, mean = pulls.gradient[..., -1], pulls.mean[:, -1]
    value, best = baseline.value(np.array(probs), np.array(wins)), baseline.optimal_baseline(probs, wins)
    plain = baseline.outcomes(probs, wins, [0]).variance[0]

    rows = np.arange(len(pulls.arm))
    names = [
        screen.words("won" if won else "lost", arm=ARMS[pulled])
        for pulled, won in zip(pulls.arm, pulls.reward, strict=True)
    ]
    screen.plot(
        "samples",
        fitted(screen.words("gradient_of", arm=arm), gradient),
        Axis(None, -0.6, len(rows) + 0.1, names=tuple(names)),
        segments(mean[:, None], rows, gradient, rows, "orange", moving=True),
        dots(gradient, rows, "orange", weight=pulls.chance / 2, moving=True),
        upright(mean[0], "blue", strokeWidth=3, strokeDash=(1, 0)),
        text(mean[0], None, screen.words("mean", mean=mean[0]), "blue", row=0, beside=True),
    )
    screen.plot(
        "variance",
        Axis(screen.label(B), B.low, B.high),
        fitted(None, 0, pulls.variance),
        signpost(0, "0"),
        signpost(value, screen.words("value", b=value), row=1),
        signpost(best, screen.words("best", b=best), "green", row=2),
        line(knob.values, pulls.variance, "orange", solid=True),
        dots(knob.values, pulls.variance, "violet", size=200, moving=True),
    )
    screen.formula(b=knob.values, mean=mean, variance=pulls.variance)
    screen.say(by_sign(pulls.variance - plain), plain=plain)
    screen.keep(
        call(baseline.outcomes, probs, wins, [knob.value]),
        "result.mean[0, -1], result.variance[0]",
        code=(baseline.moments, baseline.score_weights, baseline.least_variance, baseline.outcomes),
        data=lambda: {"b": knob.values, "mean": mean, "variance": pulls.variance},
    )


def _sum(terms: Floats) -> str:
    return " + ".join(cells(terms, ".3r")).replace("+ −", "− ")


def _draw_proof(screen: Screen, knob: Knob, baselines: list[Floats]) -> list[proof.Proof]:
    """The per-action terms, and the proof's lines at the knob's position."""
    probs, last = screen[POLICY], len(screen[POLICY]) - 1
    proofs = [proof.evaluate(probs, b, logit=last) for b in baselines]
    terms, totals = np.array([each.terms for each in proofs]), np.array([each.lines[1] for each in proofs])
    place, gains, losses = np.arange(last + 1), terms.clip(min=0).sum(1), terms.clip(max=0).sum(1)
    screen.plot(
        "terms",
        categories(None, [*ARMS[: last + 1], "Σ"]),
        fitted(None, gains, losses, headroom=0.15),
        level(0.0, solid=True),
        bars(place, terms, "violet", opacity=0.6, moving=True),
        text(place, terms.clip(min=0), terms.round(9), "violet", format="+.3f", dy=-10, moving=True),
        bars(last + 1, gains, "violet", base=losses, filled=False, strokeDash=(4, 3), moving=True),
        dots(last + 1, totals, "blue", size=200, moving=True),
        text(last + 1, totals, totals, "blue", format=".3~f", dx=12, dy=-10, align="left", moving=True),
    )
    screen.formula("live_terms", terms=[_sum(each) for each in terms], total=totals, arm=ARMS[last])

    now = proofs[knob.frame]
    outside = cells(now.outside, "(.3r")[0]
    worked = [_sum(now.terms), *(f"{outside} × ({_sum(each)})" for each in now.summands[1:])]
    worked += [f"{outside} × ∇({_sum(np.array(probs))})", f"{outside} × 0"]
    steps, values = [], []
    for number, (numbers, total) in enumerate(zip(worked, cells(now.lines[1:], ".3r"), strict=True), 1):
        broken = number == now.broken_line
        why = f":orange[**{screen.words('fails')}**]" if broken else f":gray[{screen.words(f'why.{number}')}]"
        steps.append(f"${'≠' if broken else '='} {screen.words(f'line.{number}')}$ {why}")
        values.append(f"{numbers} = **{total}**")
    with screen.aside:
        screen.table({f"${screen.words('line.0')}$": steps, screen.words("your_numbers"): values})
    screen.keep(
        call(proof.evaluate, probs, baselines[knob.frame], logit=last),
        "result.terms, result.lines",
        data=lambda: {"action": list(ARMS[: last + 1]), "pi": probs, "term": now.terms},
    )
    return proofs


def lines(screen: Screen) -> None:
    probs, _ = _policy_controls(screen, rewards=False)
    knob = screen.knob(B)
    _draw_proof(screen, knob, list(knob.values))
    screen.say(arm=ARMS[len(probs) - 1])


def zero(screen: Screen) -> None:
    with screen.side:
        b, samples, seed, autograd = screen.slider(B), screen.slider(SAMPLES), screen.new_seed(), screen.toggle(TORCH)
    probs, _ = _policy_controls(screen, rewards=False)
    last = len(probs) - 1
    experiment = call(proof.sampled_term, probs, b, logit=last, samples=samples, seed=seed)
    sampled, exact = experiment(), proof.evaluate(probs, b, logit=last).lines[1]
    screen.plot(
        "closing",
        Axis(screen.words("samples"), 10, samples, log=True),
        fitted(None, sampled.mean.low, sampled.mean.high, 0),
        level(exact, "blue", label=screen.words("exact")),
        band(sampled.sizes, sampled.mean, "green", label=screen.words("sampled")),
    )
    screen.formula("sums", exact=exact, mean=sampled.mean.value[-1], margin=sampled.mean.margin[-1])
    if autograd:
        with screen.status, st.spinner(screen.words("loading_torch")):
            screen.formula("autograd", value=torch_reference.baseline_term(probs, b)[last])
    screen.say("say.misses" if sampled.mean.side_of(exact)[-1] else "say.holds", n=samples)
    screen.keep(
        experiment,
        "result.mean.value[-1], result.mean.margin[-1]",
        code=(proof.sampled_term, torch_reference.baseline_term),
        data=lambda: {"samples": sampled.sizes, "mean": sampled.mean.value, "margin": sampled.mean.margin},
    )


def broken(screen: Screen) -> None:
    with screen.side:
        b = screen.slider(B)
    probs, wins = _policy_controls(screen)
    arm = ARMS[len(probs) - 1]
    knob = screen.knob(EXTRA, label=screen.words("label.extra", arm=arm))
    baselines = [np.array([b] * (len(probs) - 1) + [round(b + extra, 10)]) for extra in knob.values]
    proofs = _draw_proof(screen, knob, baselines)
    noise = baseline.win_variance(np.array(wins))
    true, *means = (
        baseline.gradient_moments(probs, wins, noise, each).mean[-1] for each in (np.zeros(len(probs)), *baselines)
    )
    screen.say(["say.biased" if each.broken_line else "say.sound" for each in proofs], arm=arm, true=true, mean=means)


def batch(screen: Screen) -> None:
    probs, wins = _policy_controls(screen)
    with screen.side:
        seed = screen.new_seed()
    knob = screen.knob(BATCH)
    experiment = call(baseline.batch_baselines, probs, wins, largest=BATCH.high, logit=len(probs) - 1, seed=seed)
    result, sizes = experiment(), knob.values
    own, others = result.included_sampled, result.left_out_sampled
    screen.plot(
        "means",
        Axis(screen.label(BATCH), 1, BATCH.high + 1, whole=True),
        fitted(screen.words("gradient_of", arm=ARMS[len(probs) - 1]), 0, own.low, own.high, others.low, others.high),
        upright(sizes, moving=True),
        line(sizes, result.left_out, "blue", label=screen.words("left_out")),
        line(sizes, result.included, "orange", label=screen.words("included")),
        whiskers(sizes - 0.12, others, "blue"),
        whiskers(sizes + 0.12, own, "orange", shape="square"),
    )
    screen.formula(size=sizes, others=sizes - 1, true=result.true, included=result.included)
    screen.say(own=own.value, own_margin=own.margin, others=others.value, others_margin=others.margin)
    index = knob.frame
    screen.keep(
        experiment,
        f"result.true, result.included[{index}], result.included_sampled.value[{index}]",
        data=lambda: {
            "batch_size": sizes,
            "included_exact": result.included,
            "included_sampled": own.value,
            "left_out_exact": result.left_out,
            "left_out_sampled": others.value,
        },
    )


def _against_none(values: Values) -> Solution:
    plain, chosen = baseline.outcomes(values[POLICY], values[WINS], [0, values[B]]).variance
    best = baseline.optimal_baseline(values[POLICY], values[WINS])
    return side_of(chosen - plain, "lower", "same", "higher"), {"plain": plain, "chosen": chosen, "best": best}


def _batch_mean(values: Values) -> Solution:
    result = baseline.batch_baselines(values[POLICY], values[WINS], largest=values[BATCH], logit=1)
    answer = nearest(result.included[-1], same=result.true, shrunk=0.6 * result.true, zero=0)
    return answer, {"true": result.true, "included": result.included[-1]}


LESSON = Lesson(
    settings=(POLICY, WINS, B, EXTRA, SAMPLES, BATCH, SEED, TORCH),
    views=(spread, lines, zero, broken, batch),
    same_length=(POLICY, WINS),
    challenges=(
        Challenge("any", spread, {B: 2.0}, ("lower", "same", "higher"), _against_none),
        Challenge("value", spread, {POLICY: (0.05, 0.95), B: 0.68}, ("lower", "same", "higher"), _against_none),
        Challenge("batch", batch, {BATCH: 4}, ("same", "shrunk", "zero"), _batch_mean),
    ),
)
