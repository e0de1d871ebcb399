"""The predictions of /continuous."""

import numpy as np

from core import gaussian
from core.common.arrays import Floats
from pages.ui.lesson import Challenge, Solution
from pages.ui.screen import Screen, by_sign
from pages.ui.state.values import Values

from .offset import offset
from .policy import plot_bell, policy
from .settings import MU, OFFSET, SIGMA, TARGET, joint_of


def _before_any_bonus(screen: Screen) -> None:
    plot_bell(screen, "given", joint_of(screen.values.without(OFFSET)), np.array([screen[MU]]), [])


def _gradient(values: Values) -> Floats:
    return gaussian.exact_gradient(joint_of(values), values[MU], values[SIGMA])


def _on_target(values: Values) -> Solution:
    on_mu, on_sigma = _gradient(values)
    return by_sign(on_sigma, WIDTH), {"on_mu": on_mu, "on_sigma": on_sigma}


def _bonus(values: Values) -> Solution:
    before, after = _gradient(values.without(OFFSET))[0], _gradient(values)[0]
    return by_sign(after - before, SIZE), {"before": before, "after": after}


WIDTH, SIZE = ("narrower", "same", "wider"), ("smaller", "same", "larger")
CHALLENGES = (
    Challenge("centred", WIDTH, {MU: TARGET.default}, _before_any_bonus, policy, _on_target),
    Challenge("bonus", SIZE, {OFFSET: 20.0}, _before_any_bonus, offset, _bonus),
)
