"""Sampling has already weighted each trajectory by its probability, so the plain mean estimates J."""

from core import mdp
from core.common.estimates import sign
from pages.text.digits import places_for_interval
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import band, level
from pages.ui.screen import Screen
from pages.ui.sharing.calls import Call, call
from pages.ui.state.settings import SEED
from pages.ui.state.values import Values

from .settings import RARE, SAMPLES

RETURNS = (4.0, 0.0)


def weights(screen: Screen) -> None:
    with screen.side:
        rare, samples = screen.slider(RARE), screen.slider(SAMPLES)
        screen.new_seed()

    experiment = weighting(screen.values)
    result = experiment()

    _plot_means(screen, result)

    plain, weighted = result.plain_mean[-1], result.weighted_mean[-1]
    screen.formula(p=rare, other=1 - rare, exact=result.exact)
    screen.say(
        "means" if sign(plain.margin) else "alike",
        n=samples,
        mean=plain.value,
        margin=plain.margin,
        weighted=weighted.value,
        weighted_margin=weighted.margin,
        twice=result.weighted_twice,
        places=places_for_interval(weighted, result.weighted_twice, least=3),
    )
    screen.take_home(
        experiment,
        "result.exact, result.plain_mean.value[-1], result.weighted_mean.value[-1]",
        data=lambda: {
            "samples": result.sizes,
            "mean_of_G": result.plain_mean.value,
            "mean_of_pG": result.weighted_mean.value,
        },
    )


def weighting(values: Values) -> Call[mdp.Weighting]:
    probs = values[RARE], round(1 - values[RARE], 10)
    return call(mdp.weighting, probs, RETURNS, samples=values[SAMPLES], seed=values[SEED])


def _plot_means(screen: Screen, result: mdp.Weighting) -> None:
    screen.plot(
        "means",
        Axis(screen.words("samples"), 10, result.sizes[-1], log=True),
        fitted(None, 0, result.plain_mean.high, result.exact),
        level(result.exact, solid=True, label="J"),
        band(result.sizes, result.plain_mean, "blue", label=screen.words("plain")),
        band(result.sizes, result.weighted_mean, "orange", label=screen.words("weighted")),
    )
