"""A constant added to every reward changes only the gradient's noise, and a baseline takes it back out."""

from core import gaussian
from core.common import estimates
from core.common.estimates import Estimate
from pages.text.digits import places_to_tell
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import band, level, upright
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call
from pages.ui.widgets.knob import Knob

from .settings import METHODS, MU, OFFSET, SAMPLES, SIGMA, TARGET


def offset(screen: Screen) -> None:
    with screen.side:
        mu, sigma, samples, seed = screen.slider(MU), screen.slider(SIGMA), screen.slider(SAMPLES), screen.new_seed()
    knob = screen.knob(OFFSET)

    joints = [gaussian.Joint(screen[TARGET], each) for each in knob.values.tolist()]
    draws = [
        [call(gaussian.draw, joint, [mu], sigma, samples=samples, baseline=used, seed=seed) for joint in joints]
        for used in (False, True)
    ]
    sampled = [estimates.stack([each().gradient[:, 0] for each in row]) for row in draws]
    exact = gaussian.exact_gradient(joints[knob.frame], mu, sigma)

    for part, name in enumerate(("mu", "sigma")):
        _plot_gradient(screen, name, knob, exact[part], [each[:, part] for each in sampled])

    plain, based = (each[:, 0] for each in sampled)
    means = {"exact": exact[0], "plain": plain.value, "based": based.value}
    places = places_to_tell(plain.margin, based.margin, least=2)
    screen.formula(**means, plain_margin=plain.margin, based_margin=based.margin, places=places)
    screen.say(by_sign(plain.margin - based.margin))
    screen.take_home(
        draws[0][knob.frame],
        "result.gradient.value[0], result.gradient.margin[0]",
        code=(gaussian.score, gaussian.draw, gaussian.expected_reward),
        data=lambda: {
            "baseline": [[0], [1]],
            "offset": knob.values,
            "gradient_on_mu": [plain.value, based.value],
            "margin": [plain.margin, based.margin],
        },
    )


def _plot_gradient(screen: Screen, name: str, knob: Knob, exact: float, sampled: list[Estimate]) -> None:
    methods = zip(sampled, METHODS, strict=True)
    screen.plot(
        name,
        Axis(screen.label(OFFSET), OFFSET.low, OFFSET.high),
        fitted(None, sampled[0].low, sampled[0].high, exact),
        upright(knob.values, moving=True),
        *(band(knob.values, each, tone, label=screen.words(key)) for each, (key, tone) in methods),
        level(exact, label=screen.words("exact")),
    )
