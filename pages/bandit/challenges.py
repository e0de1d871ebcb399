"""The predictions of /bandit."""

from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import labelled_bars
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen
from pages.ui.state.values import Values
from pages.ui.widgets.controls import ARMS

from .experiment import experiment_of
from .seeds import seeds, study_of
from .settings import EPISODES, METHODS, OFFSET, PAIRED, WINS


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


def _close_arms(values: Values) -> Solution:
    without, with_baseline = study_of(values)().best.value[:, -1]
    return nearest(with_baseline, barely=0.55, halfway=0.75, fully=0.95), {"without": without, "with": with_baseline}


def _third_arm(values: Values) -> Solution:
    two, three = (study_of(each)().best.value[-1, -1] for each in (values.without(WINS), values))
    return nearest(three - two, slower=-0.05, alike=0, faster=0.05), {"two": two, "three": three}


def _fixed_baseline(values: Values) -> Solution:
    without, fixed = study_of(values)().best.value[:, -1]
    return nearest(fixed - without, worse=-0.03, alike=0, better=0.03), {"without": without, "fixed": fixed}


CHALLENGES = (
    Challenge("optimum", ("half", "match", "one"), {EPISODES: 1000}, _the_arms, seeds, _destination),
    Challenge("plus4", ("none", "third", "most"), {OFFSET: 4.0}, _the_arms, seeds, _misled),
    Challenge("five", ("half", "mostly", "always"), {PAIRED: False}, _the_arms, seeds, _five_enough),
    Challenge("close", ("barely", "halfway", "fully"), {WINS: (0.49, 0.51)}, _the_arms, seeds, _close_arms),
    Challenge("three", ("slower", "alike", "faster"), {WINS: (0.2, 0.5, 0.8)}, _the_arms, seeds, _third_arm),
    Challenge("fixed", ("worse", "alike", "better"), {METHODS: ("none", "fixed")}, _the_arms, seeds, _fixed_baseline),
)
