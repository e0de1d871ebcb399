"""The predictions of /bandit."""

from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import labelled_bars
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen
from pages.ui.state.values import Values
from pages.ui.widgets.controls import ARMS

from .experiment import experiment_of
from .seeds import seeds, study_of
from .settings import EPISODES, OFFSET, PAIRED, WINS


def _the_arms(screen: Screen) -> None:
    means = experiment_of(screen.values).reward_means
    x = categories(None, ARMS[: len(means)])
    screen.plot("given", x, fitted(None, 0, means, headroom=0.2), labelled_bars(means, "green"))


def _destination(values: Values) -> Solution:
    reached = study_of(values)().best.value[-1, -1]
    return nearest(reached, half=0.5, match=values[WINS][1], one=1), {"reached": reached}


def _misled(values: Values) -> Solution:
    without, with_baseline = study_of(values)().misled.value
    return nearest(without, none=0, third=1 / 3, most=0.8), {"without": without, "with": with_baseline}


def _five_enough(values: Values) -> Solution:
    separate, paired = (study_of(values.with_changes({PAIRED: each}))().small_wins.value for each in (False, True))
    return nearest(separate, half=0.5, mostly=0.75, always=1), {"separate": separate, "together": paired}


CHALLENGES = (
    Challenge("optimum", ("half", "match", "one"), {EPISODES: 1000}, _the_arms, seeds, _destination),
    Challenge("plus4", ("none", "third", "most"), {OFFSET: 4.0}, _the_arms, seeds, _misled),
    Challenge("five", ("half", "mostly", "always"), {PAIRED: False}, _the_arms, seeds, _five_enough),
)
