"""The predictions of /gae."""

import numpy as np

from core import gae, tradeoff
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.episodes import episode_ends
from pages.ui.charts.marks import labelled_bars
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen
from pages.ui.state.values import Changes, Values

from .errors import chain_of, errors
from .rollout import rollout
from .settings import COMMON_LAM, CRITIC_ERROR, LAM, NEXT_VALUES, NOISE, REWARDS, TERMINATED, TRUNCATED, VALUES
from .table import arguments_of


def _two_sources_of_error(screen: Screen) -> None:
    sizes, x = (screen[CRITIC_ERROR], screen[NOISE]), categories(None, [screen.words("critic"), screen.words("noise")])
    screen.plot("given", x, fitted(None, 0, sizes, headroom=0.2), labelled_bars(sizes, "gray"))


def _best_lam(values: Values) -> Solution:
    lams = np.linspace(0, 1, 101)
    exact = tradeoff.exact(chain_of(values), lams)
    usual, best = tradeoff.exact(chain_of(values), [COMMON_LAM]).total[0], lams[exact.best]
    numbers = {"best": best, "least": exact.total[exact.best], "usual": usual}
    return nearest(best, zero=0, usual=COMMON_LAM, one=1), numbers


def _rewards_and_last_value(screen: Screen) -> None:
    given = (*screen[REWARDS], screen[NEXT_VALUES][-1])
    ends = episode_ends(screen.words, np.arange(2), screen[TERMINATED], screen[TRUNCATED])
    x = categories(None, ["r₀", "r₁", "V(s₂)"])
    screen.plot("given", x, fitted(None, 0, given, headroom=0.4), labelled_bars(given, "green"), ends)


def _cut_off(values: Values) -> Solution:
    cut, ended = (
        gae.critic_targets(gae.advantages(**arguments_of(each), lam=values[LAM]), values[VALUES])[0]
        for each in (values, values.with_changes({TERMINATED: values[TRUNCATED]}))
    )
    return nearest(cut, rewards=1.9, both=5.95, value=5), {"cut": cut, "ended": ended}


CUT: Changes = {LAM: 1.0, REWARDS: (1, 1), VALUES: (2, 2), NEXT_VALUES: (2, 5), TERMINATED: (0, 0), TRUNCATED: (0, 1)}
CHALLENGES = (
    Challenge("perfect", ("zero", "usual", "one"), {CRITIC_ERROR: 0.0}, _two_sources_of_error, errors, _best_lam),
    Challenge("noiseless", ("zero", "usual", "one"), {NOISE: 0.0}, _two_sources_of_error, errors, _best_lam),
    Challenge("cut", ("rewards", "value", "both"), CUT, _rewards_and_last_value, rollout, _cut_off),
)
