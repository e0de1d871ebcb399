"""What does a policy output when the action is a torque?"""

import numpy as np
import streamlit as st

from core import gaussian, torch_reference
from core.common import estimates

from .ui.calls import call, source
from .ui.charts import Axis, fitted
from .ui.lesson import Challenge, Lesson, Solution, Values, side_of
from .ui.marks import Tone, area, band, cursor, dots, level, line, segments, text, threads, upright
from .ui.screen import Screen, by_sign
from .ui.settings import SEED, TORCH, Number, Switch

MU = Number("mu", -0.5, -2.0, 3.0, 0.05)
SIGMA = Number("sigma", 0.8, 0.2, 1.5, 0.05)
TARGET = Number("target", 1.0, -1.0, 2.0, 0.1)
OFFSET = Number("offset", 0.0, -20.0, 20.0, 0.5)
BASELINE = Switch("baseline", True)
SAMPLES = Number("n", 200, 20, 2000, 20)
UPDATE = Number("update", 300, 0, 300, 1)

DRAWN = 16  # few enough to tell apart
METHODS: tuple[tuple[str, Tone], ...] = (("without", "orange"), ("with", "blue"))


def _joint(values: Values) -> gaussian.Joint:
    return gaussian.Joint(values[TARGET], values[OFFSET])


def policy(screen: Screen) -> None:
    with screen.side:
        sigma = screen.slider(SIGMA)
        screen.slider(TARGET)
        screen.slider(OFFSET)
        subtracting, seed = screen.toggle(BASELINE), screen.new_seed()
    knob, joint = screen.knob(MU), _joint(screen.visit.values)
    mus = knob.values
    drawn = gaussian.draw(joint, mus, sigma, samples=DRAWN, baseline=subtracting, seed=seed)
    exact, sampled = gaussian.exact_gradient(joint, mus, sigma), drawn.gradient

    torques, around = np.linspace(-3.5, 4.5, 81), mus[:, None] + sigma * np.linspace(-3.2, 3.2, 33)
    y = fitted(screen.words("reward"), joint.reward(torques))
    bell = y.low + 0.45 * (y.high - y.low) * gaussian.density(around, mus[:, None], sigma)
    rightward = (
        np.where(drawn.pushes[0] > 0, drawn.rewards, np.nan),
        np.where(drawn.pushes[0] > 0, np.nan, drawn.rewards),
    )
    screen.plot(
        "curve",
        Axis(screen.words("torque"), torques[0], torques[-1]),
        y,
        area(around, y.low, bell, "blue", opacity=0.35, moving=True),
        text(mus, y.low, "π(a)", "blue", dy=-12, moving=True),
        upright(mus, "blue", moving=True),
        line(torques, joint.reward(torques), "orange", solid=True),
        dots(drawn.actions, rightward[0], "green", shape="triangle-right", size=150, clip=True, moving=True),
        dots(
            drawn.actions, rightward[1], "green", shape="triangle-left", size=150, filled=False, clip=True, moving=True
        ),
    )
    reach = np.quantile(np.abs(drawn.pushes), 0.9, axis=(1, 2))
    x, y = (
        fitted(screen.words(name), exact[part], sampled.low[part], sampled.high[part], reach[part], -reach[part])
        for part, name in enumerate(("on_mu", "on_sigma"))
    )
    screen.plot(
        "pushes",
        x,
        y,
        level(0.0, solid=True, strokeWidth=1),
        upright(0.0, strokeDash=(1, 0), strokeWidth=1),
        dots(drawn.pushes[0], drawn.pushes[1], "green", size=40, opacity=0.55, clip=True, moving=True),
        segments(sampled.low[0], sampled.value[1], sampled.high[0], sampled.value[1], "green", moving=True),
        segments(sampled.value[0], sampled.low[1], sampled.value[0], sampled.high[1], "green", moving=True),
        dots(exact[0], exact[1], "blue", shape="diamond", size=240, moving=True),
        text(x.high, None, screen.words("exact_key"), "blue", align="right"),
        text(x.high, None, screen.words("sampled_key"), "green", align="right", row=1),
    )
    screen.formula(mu=mus, target=joint.target, on_mu=exact[0], sampled=sampled.value[0], margin=sampled.margin[0])
    screen.say(by_sign(exact[0]), on_sigma=exact[1], sampled=sampled.value[1], margin=sampled.margin[1])
    screen.keep(
        call(gaussian.draw, joint, [knob.value], sigma, samples=DRAWN, baseline=subtracting, seed=seed),
        "result.gradient.value, result.gradient.margin",
        code=(gaussian.score, gaussian.draw, gaussian.exact_gradient),
        data=lambda: {
            "action": drawn.actions[knob.frame],
            "reward": drawn.rewards[knob.frame],
            "push_on_mu": drawn.pushes[0, knob.frame],
            "push_on_log_sigma": drawn.pushes[1, knob.frame],
        },
    )


def offset(screen: Screen) -> None:
    with screen.side:
        mu, sigma, samples, seed = screen.slider(MU), screen.slider(SIGMA), screen.slider(SAMPLES), screen.new_seed()
    knob = screen.knob(OFFSET)
    joints = [gaussian.Joint(screen[TARGET], each) for each in knob.values.tolist()]
    draws = [
        [call(gaussian.draw, joint, [mu], sigma, samples=samples, baseline=used, seed=seed) for joint in joints]
        for used in (False, True)
    ]
    without, with_baseline = sampled = [estimates.stack([each().gradient[:, 0] for each in row]) for row in draws]
    exact = gaussian.exact_gradient(joints[knob.frame], mu, sigma)
    for part, name in enumerate(("mu", "sigma")):
        screen.plot(
            name,
            Axis(screen.label(OFFSET), OFFSET.low, OFFSET.high),
            fitted(None, without.low[:, part], without.high[:, part], exact[part]),
            upright(knob.values, moving=True),
            *(
                band(knob.values, each[:, part], tone, label=screen.words(key))
                for each, (key, tone) in zip(sampled, METHODS, strict=True)
            ),
            level(exact[part], label=screen.words("exact")),
        )
    screen.formula(
        exact=exact[0],
        plain=without.value[:, 0],
        plain_margin=without.margin[:, 0],
        based=with_baseline.value[:, 0],
        based_margin=with_baseline.margin[:, 0],
    )
    screen.say(by_sign(without.margin[:, 0] - with_baseline.margin[:, 0]))
    screen.keep(
        draws[0][knob.frame],
        "result.gradient.value[0], result.gradient.margin[0]",
        data=lambda: {
            "baseline": [[0], [1]],
            "offset": knob.values,
            "gradient_on_mu": [each.value[:, 0] for each in sampled],
            "margin": [each.margin[:, 0] for each in sampled],
        },
    )


def training(screen: Screen) -> None:
    with screen.side:
        screen.slider(OFFSET)
        mu, sigma, seed = screen.slider(MU), screen.slider(SIGMA), screen.new_seed()
    knob = screen.knob(UPDATE, speeds=(50,))
    experiment = call(gaussian.train, _joint(screen.visit.values), mu=mu, sigma=sigma, updates=UPDATE.high, seed=seed)
    result, few = experiment(), slice(None, None, 4)
    shortfall, updates = estimates.median(result.shortfall, 1), knob.values
    x = Axis(screen.label(UPDATE), 0, UPDATE.high)
    screen.plot(
        "mu",
        x,
        fitted(None, result.mu, screen[TARGET]),
        *(
            threads(updates[few], result.mu[index, :, few], tone, growing=True, label=screen.words(key))
            for index, (key, tone) in enumerate(METHODS)
        ),
        level(screen[TARGET], label="a*"),
    )
    screen.plot(
        "shortfall",
        x,
        Axis(None, shortfall.low.min() / 3, 2 * shortfall.high.max(), log=True),
        cursor(),
        *(
            band(updates[few], shortfall[index, few], tone, label=screen.words(key))
            for index, (key, tone) in enumerate(METHODS)
        ),
    )
    gain = result.gain
    screen.formula(plain=shortfall.value[0], based=shortfall.value[1])
    screen.say(by_sign(gain.side_of(0)), gain=gain.value, low=gain.low, high=gain.high)
    used, run, update = np.indices(result.mu.shape)
    screen.keep(
        experiment,
        f"result.gain.value[{knob.frame}]",
        data=lambda: {"baseline": used, "run": run + 1, "update": update, "mu": result.mu, "sigma": result.sigma},
    )


def pytorch(screen: Screen) -> None:
    with screen.side:
        running = screen.toggle(TORCH)
        mu, sigma, samples, seed = screen.slider(MU), screen.slider(SIGMA), screen.slider(SAMPLES), screen.new_seed()
    joint = _joint(screen.visit.values)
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
            f"row.{name}", on_mu=on_mu, on_sigma=on_sigma, mu_margin=sampled.margin[0], sigma_margin=sampled.margin[1]
        )
    screen.keep(
        experiment,
        "result.gradient.value",
        code=(gaussian.score, gaussian.draw),
        data=lambda: {
            "method": list(rows),
            "on_mu": [row[0] for row in rows.values()],
            "on_log_sigma": [row[1] for row in rows.values()],
        },
    )


def _on_target(values: Values) -> Solution:
    on_mu, on_sigma = gaussian.exact_gradient(_joint(values), values[MU], values[SIGMA])
    return side_of(on_sigma, "narrower", "same", "wider"), {"on_mu": on_mu, "on_sigma": on_sigma}


def _bonus(values: Values) -> Solution:
    before, after = (gaussian.exact_gradient(_joint(each), values[MU], values[SIGMA])[0] for each in (Values(), values))
    return side_of(after - before, "smaller", "same", "larger"), {"before": before, "after": after}


LESSON = Lesson(
    settings=(MU, SIGMA, TARGET, OFFSET, BASELINE, SAMPLES, UPDATE, SEED, TORCH),
    views=(policy, offset, training, pytorch),
    challenges=(
        Challenge("centred", policy, {MU: TARGET.default}, ("narrower", "same", "wider"), _on_target),
        Challenge("bonus", offset, {OFFSET: 20.0}, ("smaller", "same", "larger"), _bonus),
    ),
)
