"""All trajectories together have probability 1, and J is their returns weighted by it."""

import numpy as np
import streamlit as st

from core import mdp
from core.common.arrays import Floats
from core.common.estimates import sign
from pages.text.digits import AS_GIVEN, cells, places_for_interval
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import Mark, Tone, segments, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .calculator import factor_names
from .settings import LEFT_IN_A, LEFT_IN_B, SAMPLES

PROBABILITY = ".4g"
LETTERS = ("AB", "LR")  # of the rooms and of the doors
GAP = 0.3  # between a branch and its letter, as a share of one level
NAMES = [" ".join(LETTERS[place % 2][item] for place, item in enumerate(path)) for path in mdp.PATHS]


def tree(screen: Screen) -> None:
    with screen.side:
        left_in_b, seed = screen.slider(LEFT_IN_B), screen.new_seed()
    with screen.folded:
        samples = screen.slider(SAMPLES)
    knob = screen.knob(LEFT_IN_A)

    policies = [(left, left_in_b) for left in knob.values.tolist()]
    worlds = [mdp.enumerate_all(policy) for policy in policies]
    sampled = mdp.sampled_return(policies, samples=samples, seed=seed)
    exact = np.array([world.expected_return for world in worlds])

    _plot_tree(screen, np.array([world.reach for world in worlds]))
    _list_trajectories(screen, worlds)

    places = places_for_interval(sampled, exact, least=4)
    screen.formula(total=[world.total for world in worlds], exact=exact, places=places)
    wording = np.select([sign(sampled.margin) == 0, sampled.side_of(exact) == 0], ["alike", "holds"], "misses")
    screen.say(wording, n=samples, mean=sampled.value, margin=sampled.margin, places=places)
    to_b = dict(zip(("a_left", "a_right", "b_left", "b_right"), mdp.TRANSITION[..., 1].flat, strict=True))
    screen.prose_values = {"start": mdp.START[0], **to_b}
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
        width, height = leaves >> (depth + 1), depths - depth
        first = np.arange(0, leaves, width)
        centre, parent = first + (width - 1) / 2, first // (2 * width) * 2 * width + width - 0.5
        tone: Tone = "blue" if depth % 2 else "orange"
        ends = parent, height + 1 - GAP, centre, height + GAP
        letters = np.array(list(LETTERS[depth % 2]))[mdp.PATHS[first, depth]]
        marks += [
            segments(*ends, tone, weight=reach[:, first, depth] / 2, opacity=0.6, strokeCap="butt", moving=True),
            text(centre, height, letters, tone, scale=1 if width > 1 else 0.72),
        ]
        path.append(centre[mdp.EXAMPLE // width])
    heights = np.arange(depths + 1, -1, -1.0)
    ends = path, heights[:-1], [*path[1:], path[-1]], heights[1:]
    halo = segments(*ends, "violet", strokeWidth=18, opacity=0.16, strokeCap="round")
    return [halo, *marks]


def _plot_tree(screen: Screen, reach: Floats) -> None:
    screen.plot(
        "tree",
        Axis(None, -0.7, len(mdp.PATHS) - 0.3, hidden=True),
        Axis(None, -0.6, 6, names=("G", *reversed(factor_names(5))), ticks_up_to=6),
        _branches(reach),
        # A larger return stands a little higher, or a phone would show one long number.
        text(np.arange(len(mdp.PATHS)), 0.3 * (mdp.RETURNS - 1), cells(mdp.RETURNS), "green", scale=0.85),
    )


def _list_trajectories(screen: Screen, worlds: list[mdp.Enumeration]) -> None:
    factors = np.array([world.factors for world in worlds]).swapaxes(0, 1)
    distinct, which = np.unique(factors, return_inverse=True)  # a few dozen, among thousands
    products = cells(distinct, AS_GIVEN).astype(object)[which].tolist()
    columns: dict[str, list[object]] = {
        "τ": [f'<b class="violet">{name}</b>' if row == mdp.EXAMPLE else name for row, name in enumerate(NAMES)],
        screen.words("factors"): [[" × ".join(frame) for frame in row] for row in products],
        "p(τ)": list(cells([world.probs for world in worlds], PROBABILITY).T),
        "G": list(cells(mdp.RETURNS)),
    }
    half = len(NAMES) // 2
    with screen.below.expander(screen.words("list")), st.container(horizontal=True, key="halves"):
        for name, rows in (("from-a", slice(half)), ("from-b", slice(half, None))):
            screen.table(name, {heading: entries[rows] for heading, entries in columns.items()})
