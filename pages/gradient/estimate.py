"""One episode gives a wild guess at the gradient, and the mean of many closes in on it."""

import numpy as np

from core import gradient
from core.common.arrays import Floats, Ints
from core.common.estimates import Estimate, sign
from pages.text.digits import cells, places_for_interval
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import band, dots, level, segments, signpost
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.knob import Knob

from .settings import LEFT_IN_B, SAMPLES, THETA, policy_of


def estimate(screen: Screen) -> None:
    with screen.side:
        seed = screen.new_seed()
    with screen.folded:
        screen.slider(THETA)
        screen.slider(LEFT_IN_B)
    knob, policy = screen.knob(SAMPLES), policy_of(screen.values)

    exact, nudged = gradient.moments(policy, weight="return").mean, gradient.finite_difference(policy)
    single, sampled = gradient.one_episode(policy), gradient.sampled(policy, sizes=knob.values, seed=seed)
    first = sampled[:, 0]
    places = places_for_interval(first, exact[0], least=4)

    plot_one_episode(screen, single, exact[0])
    _plot_closing(screen, knob, first, exact[0])
    _tabulate(screen, exact, nudged, sampled, places)

    wording = np.select([sign(first.margin) == 0, first.side_of(exact[0]) == 0], ["alike", "holds"], "misses")
    numbers = {"mean": first.value, "margin": first.margin, "exact": exact[0], "deviation": single.deviation}
    screen.say(wording, n=knob.values, places=places, **numbers)
    screen.take_home(
        call(gradient.sampled, policy, sizes=[int(knob.value)], seed=seed),
        "result.value[0], result.margin[0]",
        code=(gradient.estimate, gradient.scores, gradient.sampled, gradient.finite_difference),
        data=lambda: {"episodes": knob.values, "mean": first.value, "margin": first.margin},
    )


def plot_one_episode(screen: Screen, single: gradient.OneEpisode, exact: float) -> None:
    screen.plot(
        "single",
        fitted(screen.words("one_estimate"), single.values, -1, 1),
        Axis(screen.words("chance"), 0, 1.35 * single.chances.max()),
        segments(single.values, 0, single.values, single.chances, "orange", strokeWidth=3),
        dots(single.values, single.chances, "orange", size=70),
        signpost(exact, screen.words("exact"), "blue"),
    )


def _plot_closing(screen: Screen, knob: Knob, sampled: Estimate, exact: float) -> None:
    screen.plot(
        "closing",
        Axis(screen.words("episodes"), 0, SAMPLES.high),
        fitted(None, sampled.low, sampled.high, exact, 0),
        level(exact, "blue", label=screen.words("exact")),
        band(knob.values, sampled, "green", label=screen.words("sampled")),
        dots(knob.values, sampled.value, "green", moving=True),
    )


def _tabulate(screen: Screen, exact: Floats, nudged: Floats, sampled: Estimate, places: Ints) -> None:
    words = screen.words
    columns: dict[str, list[object]] = {
        words("way.heading"): [words(f"way.{name}") for name in ("exact", "nudged", "sampled")]
    }
    for index, room in enumerate("AB"):
        numbers = exact[index], nudged[index], sampled.value[:, index], sampled.margin[:, index]
        truth, found, mean, margin = (cells(each, ".*f", places) for each in numbers)
        columns[words("room", room=room)] = [truth, found, mean + " ± " + margin]
    with screen.aside:
        screen.table("ways", columns)
