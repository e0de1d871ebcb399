"""How likely is one trajectory?"""

import numpy as np
import streamlit as st

from core import mdp, trajectory
from core.common import estimates

from .ui import editor
from .ui.calls import call
from .ui.charts import Axis, categories, fitted
from .ui.lesson import Challenge, Lesson, Solution, Values, nearest
from .ui.marks import Mark, band, bars, dots, level, line, segments, text
from .ui.readout import cells
from .ui.screen import Screen
from .ui.settings import SEED, Number, column

START = Number("start", 0.6, 0.0, 1.0, 0.01)
ACTIONS = column("pi", (0.5, 0.25), 0, 1, most=30)
TRANSITIONS = column("env", (0.8, 0.4), 0, 1, most=30)
STEP = Number("step", 0, 0, ACTIONS.most - 1, 1)
LEFT_IN_A = Number("left_a", 0.5, 0.0, 1.0, 0.05)
LEFT_IN_B = Number("left_b", 0.25, 0.0, 1.0, 0.05)
SAMPLES = Number("n", 500, 20, 5000, 20)
RARE = Number("p", 0.25, 0.05, 0.95, 0.05)
FACTOR = Number("factor", 0.1, 0.01, 0.99, 0.01)
COUNT = Number("count", 40, 1, 500, 1)

TWO_RETURNS = (4.0, 0.0)
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _factor_names(count: int) -> list[str]:
    return [f"{'sa'[index % 2]}{index // 2}".translate(SUBSCRIPTS) for index in range(count)]


def calculator(screen: Screen) -> None:
    actions, transitions = screen[ACTIONS], screen[TRANSITIONS]
    with screen.side:
        start = screen.slider(START)
        step = screen.slider(STEP, high=len(actions) - 1)
    knob = screen.knob(
        Number("pi", 0.5, 0.0, 1.0, 0.01),
        value=actions[step],
        changes=lambda new: {ACTIONS: (*screen[ACTIONS][:step], new, *screen[ACTIONS][step + 1 :])},
        label=screen.words("knob", step=str(step).translate(SUBSCRIPTS)),
    )
    swept = trajectory.sweep(start, actions, transitions, step=step, values=knob.values)
    product, log = swept.product, swept.log
    with screen.aside:
        so_far = {
            screen.words("heading.product"): cells(product[knob.frame, 2::2], ".3g"),
            screen.words("heading.log"): cells(log[knob.frame, 2::2], ".3f"),
        }
        editor.edit(screen, (ACTIONS, TRANSITIONS), so_far, new_row=(0.5, 0.5))

    place = np.arange(product.shape[1])
    x = categories(None, _factor_names(len(place)))
    written = slice(0 if len(place) <= 5 else -1, None)
    log_axis = fitted(None, log, 0, -1)
    log_axis = Axis(None, 1.08 * log_axis.low, 0)

    def by_owner(heights: np.ndarray) -> list[Mark]:
        return [
            bars(place[::2], heights[:, ::2], "orange", opacity=0.5, moving=True),
            bars(place[1::2], heights[:, 1::2], "blue", moving=True),
        ]

    screen.plot(
        "product",
        x,
        Axis(None, 0, 1.1),
        by_owner(product),
        text(place[written], product[:, written], product[:, written], format=".3~g", dy=-9, moving=True),
        text(x.high, None, screen.words("policy"), "blue", align="right"),
        text(x.high, None, screen.words("environment"), "orange", align="right", row=1),
    )
    screen.plot(
        "log",
        x,
        log_axis,
        by_owner(np.maximum(log, log_axis.low)),
        text(place[written], log[:, written], log[:, written], format=".2f", dy=10, moving=True),
    )

    factors = [
        f'<span class="{("orange", "blue")[index % 2]}">{factor}</span>'
        for index, factor in enumerate(cells(swept.factors[knob.frame], ".6g"))
    ]
    before, after = " × ".join(factors[: 1 + 2 * step]), " × ".join(factors[2 + 2 * step :])
    screen.formula(before=before, knob=knob.values, after=after, p=product[:, -1], log=log[:, -1])
    screen.say(
        np.where(np.isinf(log[:, -1]), "say.impossible", "say.possible"),
        policy=swept.policy_part,
        environment=swept.environment_part,
    )
    screen.keep(
        call(trajectory.sweep, start, actions, transitions, step=step, values=[knob.value]),
        "result.product[0, -1], result.log[0, -1]",
        code=(trajectory.factors, trajectory.probability, trajectory.log_probability, trajectory.Running),
        data=lambda: {
            "index": place,
            "factor": swept.factors[knob.frame],
            "product": product[knob.frame],
            "log": log[knob.frame],
        },
    )


def _branches(reach: np.ndarray) -> list[Mark]:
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


def tree(screen: Screen) -> None:
    with screen.side:
        left_in_b, samples, seed = screen.slider(LEFT_IN_B), screen.slider(SAMPLES), screen.new_seed()
    knob = screen.knob(LEFT_IN_A)
    policies = [(left, left_in_b) for left in knob.values.tolist()]
    worlds = [mdp.enumerate_all(policy) for policy in policies]
    sampled = estimates.stack([mdp.sampled_return(policy, samples=samples, seed=seed) for policy in policies])
    reach, exact = np.array([world.reach for world in worlds]), [world.expected_return for world in worlds]
    example = reach[:, mdp.EXAMPLE, -1]

    screen.plot(
        "tree",
        Axis(None, -1, len(mdp.PATHS), hidden=True),
        Axis(None, -0.7, 5.3, names=tuple(reversed(_factor_names(5)))),
        _branches(reach),
        text(mdp.EXAMPLE, -0.5, example, "violet", format=".3~f", moving=True),
    )
    screen.plot(
        "return",
        Axis(screen.label(LEFT_IN_A), 0, 1),
        Axis(None, 0, 1.6),
        band(knob.values, sampled, "green", label=screen.words("sampled")),
        line(knob.values, exact, "blue", label=screen.words("exact")),
        dots(knob.values, exact, "blue", moving=True),
    )
    screen.formula(total=[world.total for world in worlds], exact=exact)
    screen.say(_holds(sampled, np.array(exact)), n=samples, mean=sampled.value, margin=sampled.margin)

    world = worlds[knob.frame]
    paths = [" ".join(("AB", "LR")[place % 2][item] for place, item in enumerate(path)) for path in mdp.PATHS]
    factors = [" × ".join(cells(row, ".2r")) for row in world.factors]
    table = {
        "τ": paths,
        screen.words("factors"): factors,
        "p(τ)": cells(world.probs, ".5r"),
        "G": cells(mdp.RETURNS, ".0f"),
    }
    marked = {
        heading: [f":violet[**{cell}**]" if row == mdp.EXAMPLE else cell for row, cell in enumerate(entries)]
        for heading, entries in table.items()
    }
    with screen.below, st.container(horizontal=True):
        for by_start in (slice(len(paths) // 2), slice(len(paths) // 2, None)):
            with st.container(width="content"):
                screen.table({heading: entries[by_start] for heading, entries in marked.items()})
    screen.keep(
        call(mdp.enumerate_all, policies[knob.frame]),
        "result.total, result.expected_return",
        code=(mdp.enumerate_all, mdp.sampled_return),
        data=lambda: {"trajectory": paths, "probability": world.probs, "return": mdp.RETURNS},
    )


def _holds(sampled: estimates.Estimate, exact: np.ndarray) -> np.ndarray:
    return np.where(sampled.side_of(exact) == 0, "say.holds", "say.misses")


def weights(screen: Screen) -> None:
    with screen.side:
        rare, samples, seed = screen.slider(RARE), screen.slider(SAMPLES), screen.new_seed()
    experiment = call(mdp.weighting, (rare, round(1 - rare, 10)), TWO_RETURNS, samples=samples, seed=seed)
    result = experiment()
    plain, weighted = result.plain_mean, result.weighted_mean
    screen.plot(
        "means",
        Axis(screen.words("samples"), 10, samples, log=True),
        fitted(None, 0, plain.high, result.exact),
        level(result.exact, solid=True, label="J"),
        band(result.sizes, plain, "blue", label=screen.words("plain")),
        band(result.sizes, weighted, "orange", label=screen.words("weighted")),
    )
    screen.formula(p=rare, other=1 - rare, exact=result.exact)
    screen.say(
        n=samples,
        plain=plain.value[-1],
        plain_margin=plain.margin[-1],
        weighted=weighted.value[-1],
        weighted_margin=weighted.margin[-1],
        twice=result.weighted_twice,
    )
    screen.keep(
        experiment,
        "result.exact, result.plain_mean.value[-1], result.weighted_mean.value[-1]",
        data=lambda: {"samples": result.sizes, "mean_of_G": plain.value, "mean_of_pG": weighted.value},
    )


def logs(screen: Screen) -> None:
    with screen.side:
        factor = screen.slider(FACTOR)
    knob = screen.knob(COUNT)
    result = trajectory.underflow(factor, COUNT.high)
    counts, late = knob.values, result.logs_of_products
    y = fitted(screen.words("log_p"), result.log, 0, headroom=0.02)
    screen.plot(
        "underflow",
        Axis(screen.label(COUNT), 0, COUNT.high),
        y,
        # A product of 0 has the log −∞, which falls off the bottom of the chart.
        line(counts, np.maximum(late[0], 50 * y.low), "green"),
        line(counts, np.maximum(late[1], 50 * y.low), "orange", strokeWidth=4),
        line(counts, result.log, "blue", label="Σ log"),
        dots(counts, result.log, "blue", moving=True),
        text(COUNT.high, None, screen.words("single"), "green", align="right"),
        text(COUNT.high, None, screen.words("double"), "orange", align="right", row=1),
    )
    screen.formula(factor=factor, count=counts, single=result.float32, double=result.float64, log=result.log)
    screen.say(np.select([result.float64 == 0, result.float32 == 0], ["say.both", "say.single"], "say.neither"))
    screen.keep(
        call(trajectory.underflow, factor, int(knob.value)),
        "result.float32[-1], result.float64[-1], result.log[-1]",
        data=lambda: {"factors": counts, "float32": result.float32, "float64": result.float64, "log": result.log},
    )


def _doubling(values: Values) -> Solution:
    before, after = (
        trajectory.probability(values[START], pi, values[TRANSITIONS]) for pi in (ACTIONS.default, values[ACTIONS])
    )
    return nearest(after / before, less=1.1, double=2, more=20), {
        "before": before,
        "after": after,
        "ratio": after / before,
    }


def _weighting(values: Values) -> Solution:
    result = mdp.weighting((values[RARE], 1 - values[RARE]), TWO_RETURNS, samples=values[SAMPLES])
    answer = nearest(result.weighted_twice, same=result.exact, smaller=result.exact / 2, larger=2 * result.exact)
    return answer, {"exact": result.exact, "twice": result.weighted_twice}


def _underflow(values: Values) -> Solution:
    result = trajectory.underflow(values[FACTOR], values[COUNT])
    product = result.float64[-1]
    return "zero" if product == 0 else "tiny" if product > 0 else "error", {"product": product, "log": result.log[-1]}


LESSON = Lesson(
    settings=(START, ACTIONS, TRANSITIONS, STEP, LEFT_IN_A, LEFT_IN_B, SAMPLES, RARE, FACTOR, COUNT, SEED),
    views=(calculator, tree, weights, logs),
    same_length=(ACTIONS, TRANSITIONS),
    challenges=(
        Challenge(
            "slippery",
            calculator,
            {ACTIONS: (1.0, 0.25), TRANSITIONS: (0.1, 0.4)},
            ("less", "double", "more"),
            _doubling,
        ),
        Challenge("twice", weights, {SAMPLES: 5000}, ("smaller", "same", "larger"), _weighting),
        Challenge("underflow", logs, {COUNT: 324}, ("tiny", "zero", "error"), _underflow),
    ),
)
