"""All trajectories together have probability 1, and J is their returns weighted by it."""

import numpy as np
import streamlit as st

from core import mdp
from core.common import estimates
from core.common.arrays import Floats
from core.common.estimates import Estimate, sign
from pages.text.digits import AS_GIVEN, cells, places_for_interval
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import Mark, band, dots, line, segments, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.knob import Knob

from .calculator import factor_names
from .settings import LEFT_IN_A, LEFT_IN_B, SAMPLES

PROBABILITY = ".4g"
NAMES = [" ".join(("AB", "LR")[place % 2][item] for place, item in enumerate(path)) for path in mdp.PATHS]


def tree(screen: Screen) -> None:
    with screen.side:
        left_in_b, samples, seed = screen.slider(LEFT_IN_B), screen.slider(SAMPLES), screen.new_seed()
    knob = screen.knob(LEFT_IN_A)

    policies = [(left, left_in_b) for left in knob.values.tolist()]
    worlds = [mdp.enumerate_all(policy) for policy in policies]
    sampled = estimates.stack([mdp.sampled_return(policy, samples=samples, seed=seed) for policy in policies])
    exact = np.array([world.expected_return for world in worlds])

    _plot_tree(screen, np.array([world.reach for world in worlds]))
    _plot_return(screen, knob, exact, sampled)
    _list_trajectories(screen, worlds)

    places = places_for_interval(sampled, exact, least=4)
    screen.formula(total=[world.total for world in worlds], exact=exact, places=places)
    wording = np.select([sign(sampled.margin) == 0, sampled.side_of(exact) == 0], ["alike", "holds"], "misses")
    screen.say(wording, n=samples, mean=sampled.value, margin=sampled.margin, places=places)
    screen.take_home(
        call(mdp.enumerate_all, policies[knob.frame]),
        "result.total, result.expected_return",
        code=(mdp.enumerate_all, mdp.path_factors, mdp.sampled_return),
        data=lambda: {"trajectory": NAMES, "probability": worlds[knob.frame].probs, "return": mdp.RETURNS},
    )


def _branches(reach: Floats) -> list[Mark]:
    """The tree from the top down, one leaf per trajectory, each branch as thick as it is likely."""
    leaves, depths = reach.shape[1:]
    marks, path = [], [(leaves - 1) / 2]
    for depth in range(depths):
        width = leaves >> (depth + 1)
        first = np.arange(0, leaves, width)
        centre, parent = first + (width - 1) / 2, first // (2 * width) * 2 * width + width - 0.5
        ends = parent, depths - depth, centre, depths - depth - 1
        marks.append(segments(*ends, "blue" if depth % 2 else "orange", weight=reach[:, first, depth], moving=True))
        path.append(centre[mdp.EXAMPLE // width])
    heights = np.arange(depths, -1, -1.0)
    halo = segments(
        path[:-1], heights[:-1], path[1:], heights[1:], "violet", strokeWidth=26, opacity=0.22, strokeCap="round"
    )
    return [halo, *marks]


def _plot_tree(screen: Screen, reach: Floats) -> None:
    screen.plot(
        "tree",
        Axis(None, -1, len(mdp.PATHS), hidden=True),
        Axis(None, -0.9, 5.3, names=tuple(reversed(factor_names(5)))),
        _branches(reach),
        text(mdp.EXAMPLE, -0.7, cells(reach[:, mdp.EXAMPLE, -1], PROBABILITY), "violet", moving=True),
    )


def _plot_return(screen: Screen, knob: Knob, exact: Floats, sampled: Estimate) -> None:
    screen.plot(
        "return",
        Axis(screen.label(LEFT_IN_A), 0, 1),
        Axis(None, 0, 1.6),
        band(knob.values, sampled, "green", label=screen.words("sampled")),
        line(knob.values, exact, "blue", label=screen.words("exact")),
        dots(knob.values, exact, "blue", moving=True),
    )


def _list_trajectories(screen: Screen, worlds: list[mdp.Enumeration]) -> None:
    factors = cells([world.factors for world in worlds], AS_GIVEN).swapaxes(0, 1).tolist()
    columns: dict[str, list[object]] = {
        "τ": [f'<b class="violet">{name}</b>' if row == mdp.EXAMPLE else name for row, name in enumerate(NAMES)],
        screen.words("factors"): [[" × ".join(frame) for frame in row] for row in factors],
        "p(τ)": list(cells([world.probs for world in worlds], PROBABILITY).T),
        "G": list(cells(mdp.RETURNS)),
    }
    half = len(NAMES) // 2
    with screen.below, st.container(horizontal=True, key="halves"):
        for name, rows in (("from-a", slice(half)), ("from-b", slice(half, None))):
            screen.table(name, {heading: entries[rows] for heading, entries in columns.items()})
