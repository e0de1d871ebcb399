"""The predictions of /gradient."""

from core import gradient
from core.common.estimates import sign
from pages.ui.charts.axes import Axis, categories
from pages.ui.charts.marks import labelled_bars
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen
from pages.ui.state.values import Values

from .estimate import estimate
from .settings import policy_of


def _the_policy(screen: Screen) -> None:
    x = categories(None, ["π(L | A)", "π(L | B)"])
    screen.plot("given", x, Axis(None, 0, 1), labelled_bars(policy_of(screen.values), "blue"))


def _pointing_up(values: Values) -> Solution:
    single = gradient.one_episode(policy_of(values))
    up, down = (single.chances[sign(single.values) == side].sum() for side in (1, -1))
    return nearest(up, half=0.5, mostly=0.8, always=1), {"up": up, "down": down}


CHALLENGES = (Challenge("single", ("half", "mostly", "always"), {}, _the_policy, estimate, _pointing_up),)
