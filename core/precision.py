"""How far advantages can be from exact through float32 arithmetic and rounding alone."""

from dataclasses import dataclass

import numpy as np

from . import gae
from .checks import Floats
from .rollout import Rollout

FLOAT32 = float(np.finfo(np.float32).eps)
MOST_DIGITS = 9


def _is_whole(scaled: Floats) -> bool:
    # Rounding a float32 leaves dust: 0.35 is written as 0.3499999940395355.
    return bool((np.abs(scaled - scaled.round()) <= FLOAT32 * np.abs(scaled)).all())


def decimals(column: Floats) -> int:
    """The fewest decimal places that can write every number."""
    return next((places for places in range(MOST_DIGITS) if _is_whole(column * 10.0**places)), MOST_DIGITS)


def rounding(column: Floats) -> Floats:
    """Half of each number's last digit, whether the column was cut to decimal places or to significant digits."""
    magnitude = 10.0 ** np.floor(np.log10(np.maximum(np.abs(column), 1e-30)))
    digits = max(decimals(column / magnitude), 2)  # 5 and 300 are exact far more often than rounded to one digit
    return np.maximum(10.0 ** -max(decimals(column), 1), magnitude * 10.0**-digits) / 2


@dataclass(frozen=True)
class Tolerance:
    """Per step. Short numbers such as 2.25 may be exact or rounded, so there are two readings."""

    tight: Floats  # inputs written more briefly than the advantages are exact
    loose: Floats  # they were rounded too


def tolerance(rollout: Rollout, theirs: Floats, *, gamma: float, lam: float) -> Tolerance:
    decays = gamma * lam * ~rollout.ends
    v_next = rollout.next_values * ~rollout.terminated
    right = rollout.right_advantages(gamma=gamma, lam=lam)
    sizes = np.abs(rollout.rewards) + np.abs(rollout.values) + np.abs(v_next) + np.abs(right)
    own = rounding(theirs) + 4 * FLOAT32 * gae.discounted_sums(sizes, decays)

    critic = np.concatenate([rollout.values, v_next])
    places = max(decimals(rollout.rewards), decimals(critic))
    if places == 0:
        return Tolerance(own, own)
    reward_error, (value_error, next_error) = rounding(rollout.rewards), rounding(critic).reshape(2, -1)
    if decimals(rollout.rewards) < places - 1 or decimals(rollout.rewards) == 0:
        reward_error = np.zeros_like(own)  # rewards such as 0 and 1 are exact
    # A value that is both this row's next_value and the next row's value enters twice, and mostly cancels.
    repeated = np.append(v_next[:-1] == rollout.values[1:], False)
    next_weight = np.where(repeated, gamma - decays, gamma + decays)
    next_error = np.where(repeated, next_error, np.maximum(next_error, np.roll(value_error, -1)))
    loose = own + value_error + gae.discounted_sums(reward_error + next_weight * next_error, decays)

    rounded_alike = places >= max(decimals(theirs), 2) or (places >= 3 and rounding(theirs).max() >= value_error.min())
    return Tolerance(loose if rounded_alike else own, loose if places >= 2 or places >= decimals(theirs) else own)
