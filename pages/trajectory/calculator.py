"""A trajectory's probability is a product, and only the policy's factors can be learned."""

import numpy as np

from core import trajectory
from core.common.arrays import Floats
from pages.text.digits import AS_GIVEN, cells
from pages.ui.charts.axes import Axis, categories
from pages.ui.charts.marks import bars, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.live import Live, attributes

from .settings import ACTIONS, START, STEP, TRANSITIONS

PRODUCT, LOG = ".4g", ".3f"  # one format each, for the chart, the table and the sentence
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def calculator(screen: Screen) -> None:
    actions, transitions = screen[ACTIONS], screen[TRANSITIONS]
    with screen.folded:
        start = screen.slider(START)
        step = screen.slider(STEP, high=len(actions) - 1)
    knob = screen.entry_knob(ACTIONS, step, label=screen.words("knob", step=str(step).translate(SUBSCRIPTS)))

    swept = trajectory.sweep(start, actions, transitions, step=step, values=knob.values)
    product, log = swept.product, swept.log

    _draw_chain(screen, swept.factors)
    plot_product(screen, product)
    so_far = {"heading.product": cells(product[:, 2::2].T, PRODUCT), "heading.log": cells(log[:, 2::2].T, LOG)}
    results = {screen.words(key): each for key, each in so_far.items()}
    screen.editor((ACTIONS, TRANSITIONS), results, new_row=lambda _: (0.5, 0.5))

    factors = coloured_factors(swept.factors[knob.frame])
    before, after = " × ".join(factors[: 1 + 2 * step]), " × ".join(factors[2 + 2 * step :])
    screen.formula("product", before=before, knob=knob.values, after=after, p=product[:, -1], log=log[:, -1])
    wording = np.where(np.isinf(log[:, -1]), "impossible", "possible")
    screen.say(wording, policy=swept.policy_part, environment=swept.environment_part)
    screen.take_home(
        call(trajectory.sweep, start, actions, transitions, step=step, values=[knob.value]),
        "result.product[0, -1], result.log[0, -1]",
        code=(trajectory.probability, trajectory.log_probability, trajectory.factors),
        data=lambda: {
            "index": np.arange(len(factors)),
            "factor": swept.factors[knob.frame],
            "product": product[knob.frame],
            "log": log[knob.frame],
        },
    )


def factor_names(count: int) -> list[str]:
    return [f"{'sa'[index % 2]}{index // 2}".translate(SUBSCRIPTS) for index in range(count)]


def coloured_factors(factors: Floats) -> list[str]:
    tones = ("orange", "blue")
    return [f'<span class="{tones[at % 2]}">{each}</span>' for at, each in enumerate(cells(factors, AS_GIVEN))]


def _draw_chain(screen: Screen, factors: Floats) -> None:
    """States and actions in turn, each reached by an arrow that carries its factor. From [frames, factors]."""
    live, links = Live(), []
    for at, (name, factor) in enumerate(zip(factor_names(factors.shape[1]), cells(factors, AS_GIVEN).T, strict=True)):
        tone, kind = ("blue", "action") if at % 2 else ("orange", "state")
        arrow = f'<span class="arrow" {live.slot(["{factor}"], 0, {"factor": factor})}></span>'
        links.append(f'<div class="{tone}">{arrow}<b class="node">{name}</b><small>{screen.words(kind)}</small></div>')
    named = attributes(tabindex=0, role="group", aria_label=screen.words("alt.chain"))
    screen.draw("chain", f'<div class="chain" {named}>{"".join(links)}</div>', live)


def plot_product(screen: Screen, product: Floats) -> None:
    place, labels = np.arange(product.shape[1]), cells(product, PRODUCT)
    x, named = categories(None, factor_names(len(place))), slice(0 if len(place) <= 5 else -1, None)
    screen.plot(
        "product",
        x,
        Axis(None, 0, 1.2, ticks_up_to=1),
        bars(place[::2], product[:, ::2], "orange", opacity=0.5, moving=True),
        bars(place[1::2], product[:, 1::2], "blue", moving=True),
        text(place[named], product[:, named], labels[:, named], dy=-9, scale=0.9, moving=True),
    )
