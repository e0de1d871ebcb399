"""The predictions of /trajectory."""

from core import trajectory
from pages.text.digits import cells
from pages.ui.charts.axes import Axis, categories, fitted
from pages.ui.charts.marks import labelled_bars
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen
from pages.ui.state.values import Changes, Values

from .calculator import calculator, coloured_factors, plot_product
from .logs import logs
from .settings import ACTIONS, COUNT, FACTOR, RARE, SAMPLES, START, TRANSITIONS
from .weights import RETURNS, weighting, weights


def _before_the_change(screen: Screen) -> None:
    running = trajectory.Running(trajectory.factors(screen[START], ACTIONS.default, screen[TRANSITIONS]))
    plot_product(screen, running.product[None])
    screen.formula("given", factors=" × ".join(coloured_factors(running.factors)), p=running.product[-1])


def _doubling(values: Values) -> Solution:
    before, after = (
        trajectory.probability(values[START], pi, values[TRANSITIONS]) for pi in (ACTIONS.default, values[ACTIONS])
    )
    numbers: dict[str, object] = {"before": before, "after": after, "ratio": after / before}
    return nearest(after / before, less=1.1, double=2, more=20), numbers


def _two_trajectories(screen: Screen) -> None:
    rare = screen[RARE]
    x = categories(None, [f"G = {each}" for each in cells(RETURNS)])
    screen.plot("given", x, Axis(None, 0, 1), labelled_bars([rare, 1 - rare], "blue"))
    screen.formula(p=rare, other=1 - rare, exact=weighting(screen.values)().exact)


def _weighted_twice(values: Values) -> Solution:
    result = weighting(values)()
    answer = nearest(result.weighted_twice, same=result.exact, smaller=result.exact / 2, larger=2 * result.exact)
    return answer, {"exact": result.exact, "twice": result.weighted_twice}


def _first_factors(screen: Screen) -> None:
    product = trajectory.underflow(screen[FACTOR], 4).float64
    x = categories(screen.label(COUNT), list("1234"))
    screen.plot("given", x, fitted(None, 0, product, headroom=0.2), labelled_bars(product, "orange"))


def _underflow(values: Values) -> Solution:
    result = trajectory.underflow(values[FACTOR], values[COUNT])
    product = result.float64[-1]
    return "zero" if product == 0 else "tiny" if product > 0 else "error", {"product": product, "log": result.log[-1]}


SLIPPERY: Changes = {ACTIONS: (1.0, 0.25), TRANSITIONS: (0.1, 0.4)}
CHALLENGES = (
    Challenge("slippery", ("less", "double", "more"), SLIPPERY, _before_the_change, calculator, _doubling),
    Challenge("twice", ("smaller", "same", "larger"), {SAMPLES: 5000}, _two_trajectories, weights, _weighted_twice),
    Challenge("underflow", ("tiny", "zero", "error"), {COUNT: 324}, _first_factors, logs, _underflow),
)
