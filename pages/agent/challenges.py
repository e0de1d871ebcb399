"""The predictions of /agent."""

import numpy as np

from core import gridworld
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import labelled_bars, level
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen
from pages.ui.state.values import Values

from .race import race, race_of
from .settings import EPISODES, METHOD, RIVAL, world_of


def _start_and_best(screen: Screen) -> None:
    world = world_of(screen.values)
    start = gridworld.state_values(np.full((3, 4, 4), 0.25), slip=world.slip, step_cost=world.step_cost)[0, 0]
    heights, x = (
        [start, gridworld.best_return(world)],
        categories(None, [screen.words("untrained"), screen.words("best")]),
    )
    screen.plot("given", x, fitted(None, heights, headroom=0.2), level(0.0, solid=True), labelled_bars(heights, "blue"))


def _gap(values: Values) -> Solution:
    rival, own = race_of(values)().median.value[:, -1]
    return nearest(own - rival, behind=-0.5, level=0, ahead=0.5), {"rival": rival, "own": own}


GAE_ENDS = ("behind", "level", "ahead")
CHALLENGES = (
    Challenge("few", GAE_ENDS, {METHOD: "gae", RIVAL: "return"}, _start_and_best, race, _gap),
    Challenge("many", GAE_ENDS, {EPISODES: 8}, _start_and_best, race, _gap),
)
