"""The policy is a bell curve, and each sample pushes on its centre and its width."""

from typing import Any

import numpy as np

from core import gaussian
from core.common.arrays import Floats
from pages.text.digits import places_to_tell
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import Mark, area, dots, level, line, segments, text, upright
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call

from .settings import BASELINE, MU, OFFSET, SIGMA, TARGET, joint_of

DRAWN = 16  # few enough to tell apart
TORQUES = np.linspace(-3.5, 4.5, 81)


def policy(screen: Screen) -> None:
    with screen.side:
        sigma = screen.slider(SIGMA)
        screen.slider(TARGET)
        screen.slider(OFFSET)
        subtracting, seed = screen.toggle(BASELINE), screen.new_seed()
    knob, joint = screen.knob(MU), joint_of(screen.values)

    drawn = gaussian.draw(joint, knob.values, sigma, samples=DRAWN, baseline=subtracting, seed=seed)
    exact, sampled = gaussian.exact_gradient(joint, knob.values, sigma), drawn.gradient

    plot_bell(screen, "curve", joint, knob.values, _arrows(drawn))
    _plot_pushes(screen, drawn, exact)

    on_mu = {"on_mu": exact[0], "sampled": sampled.value[0], "margin": sampled.margin[0]}
    screen.formula(mu=knob.values, target=joint.target, **on_mu, places=places_to_tell(exact[0], 0, least=2))
    screen.say(by_sign(exact[0]), on_sigma=exact[1], sampled=sampled.value[1], margin=sampled.margin[1])
    screen.take_home(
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


def _arrows(drawn: gaussian.Samples) -> list[Mark]:
    right, look = drawn.pushes[0] > 0, dict[str, Any](size=150, clip=True, moving=True)
    return [
        dots(drawn.actions, np.where(right, drawn.rewards, np.nan), "green", shape="triangle-right", **look),
        dots(
            drawn.actions, np.where(right, np.nan, drawn.rewards), "green", shape="triangle-left", filled=False, **look
        ),
    ]


def plot_bell(screen: Screen, name: str, joint: gaussian.Joint, mus: Floats, samples: list[Mark]) -> None:
    around = mus[:, None] + screen[SIGMA] * np.linspace(-3.2, 3.2, 33)
    y = fitted(screen.words("reward"), joint.reward(TORQUES))
    bell = y.low + 0.45 * (y.high - y.low) * gaussian.density(around, mus[:, None], screen[SIGMA])
    screen.plot(
        name,
        Axis(screen.words("torque"), TORQUES[0], TORQUES[-1]),
        y,
        area(around, y.low, bell, "blue", opacity=0.35, moving=True),
        text(mus, y.low, "π(a)", "blue", dy=-12, moving=True),
        upright(mus, "blue", moving=True),
        line(TORQUES, joint.reward(TORQUES), "orange", solid=True),
        samples,
    )


def _plot_pushes(screen: Screen, drawn: gaussian.Samples, exact: Floats) -> None:
    sampled, reach = drawn.gradient, np.quantile(np.abs(drawn.pushes), 0.9, axis=(1, 2))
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
