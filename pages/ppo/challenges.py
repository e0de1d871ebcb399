"""The predictions of /ppo."""

from core import ppo
from pages.ui.charts.axes import Axis, categories
from pages.ui.charts.marks import area, labelled_bars
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen, by_sign
from pages.ui.state.values import Values
from pages.ui.widgets.controls import ARMS

from .epochs import epochs, reuse_of
from .settings import ADVANTAGE, BATCH, EPOCH, EPSILON, NEW, OLD
from .why import why


def _old_and_new(screen: Screen) -> None:
    old, epsilon = screen[OLD], screen[EPSILON]
    x = categories(None, [screen.label(OLD), screen.label(NEW)])
    inside = area([x.low, x.high], old * (1 - epsilon), old * (1 + epsilon), "green")
    screen.plot("given", x, Axis(None, 0, 0.4), inside, labelled_bars([old, screen[NEW]], "blue"))


def _slope_outside(values: Values) -> Solution:
    r = ppo.ratio(values[NEW], values[OLD])
    slope = ppo.clipped_slope(r, values[ADVANTAGE], epsilon=values[EPSILON])
    return by_sign(slope, ("down", "zero", "up")), {"r": r, "slope": slope}


def _before_the_step(screen: Screen) -> None:
    probs = reuse_of(screen.values, clipping=True)().probs[0]
    screen.plot("given", categories(None, ARMS[: len(probs)]), Axis(None, 0, 1), labelled_bars(probs, "blue"))


def _fence(values: Values) -> Solution:
    r = reuse_of(values, clipping=True)().ratios[values[EPOCH], 0]
    return by_sign(r - 1 - values[EPSILON], AGAINST_THE_EDGE), {"r": r}


def _zero_loss(values: Values) -> Solution:
    first, second = reuse_of(values, clipping=True)().gradient[0]
    return nearest(first, nothing=0, first=0.5, second=-0.5), {"first": first, "second": second}


AGAINST_THE_EDGE = ("inside", "edge", "outside")
CHALLENGES = (
    Challenge("outside", ("zero", "down", "up"), {ADVANTAGE: -4.0}, _old_and_new, why, _slope_outside),
    Challenge("fence", AGAINST_THE_EDGE, {BATCH: "one", EPOCH: 1}, _before_the_step, epochs, _fence),
    Challenge("loss", ("nothing", "first", "second"), {BATCH: "pair", EPOCH: 0}, _before_the_step, epochs, _zero_loss),
)
