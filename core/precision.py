"""How far advantages can be from exact through float32 arithmetic and rounding alone."""

import numpy as np

from . import gae
from .common.arrays import Floats
from .rollout import Rollout

FLOAT32 = float(np.finfo(np.float32).eps)
MOST_DIGITS = 9


def _is_whole(scaled: Floats) -> bool:
    # Rounding a float32 leaves dust: 0.35 is written as 0.3499999940395355.
    return bool((np.abs(scaled - scaled.round()) <= FLOAT32 * np.abs(scaled)).all())


def decimals(column: Floats) -> int:
    """The fewest decimal places that can write every number."""
    return next((places for places in range(MOST_DIGITS) if _is_whole(column * 10.0**places)), MOST_DIGITS)


def _magnitudes(column: Floats) -> Floats:
    return 10.0 ** np.floor(np.log10(np.maximum(np.abs(column), 1e-30)))


def digits(column: Floats) -> int:
    """The fewest significant digits that can write every number."""
    return 1 + decimals(column / _magnitudes(column))


def rounding(column: Floats) -> Floats:
    """Half of each number's last digit, whether the column was cut to decimal places or to significant digits."""
    # Nobody rounds to whole numbers or to one digit here: 5 and 300 are exact.
    by_digits = _magnitudes(column) * 10.0 ** (1 - max(digits(column), 3))
    return np.maximum(10.0 ** -max(decimals(column), 1), by_digits) / 2


def tolerances(rollout: Rollout, theirs: Floats, *, gamma: float, lam: float) -> Floats:
    """Per step, under two readings, because short numbers such as 2.25 may be exact or rounded.

    Row 0 takes inputs written more briefly than the advantages as exact. Row 1 takes them as rounded too.
    """
    decays = gamma * lam * ~rollout.ends
    v_next = rollout.next_values * ~rollout.terminated
    right = rollout.right_advantages(gamma=gamma, lam=lam)
    sizes = np.abs(rollout.rewards) + np.abs(rollout.values) + np.abs(v_next) + np.abs(right)
    own = rounding(theirs) + 4 * FLOAT32 * gae.discounted_sums(sizes, decays)

    critic = np.concatenate([rollout.values, v_next])
    inputs = np.concatenate([rollout.rewards, critic])
    places, length = decimals(inputs), digits(inputs)
    reward_error, (value_error, next_error) = rounding(rollout.rewards), rounding(critic).reshape(2, -1)
    if decimals(rollout.rewards) < max(places - 1, 1) and digits(rollout.rewards) < 3:
        reward_error = np.zeros_like(own)  # rewards such as 0 and 1 are exact
    # A value that is both this row's next_value and the next row's value enters twice, and mostly cancels.
    repeated = np.append(v_next[:-1] == rollout.values[1:], False)
    next_weight = np.where(repeated, gamma - decays, gamma + decays)
    next_error = np.where(repeated, next_error, np.maximum(next_error, np.roll(value_error, -1)))
    loose = own + value_error + gae.discounted_sums(reward_error + next_weight * next_error, decays)

    rounded_alike = places >= max(decimals(theirs), 2) or length >= max(digits(theirs), 3)
    may_be_rounded = places >= np.clip(decimals(theirs), 1, 2) or length >= 3
    return np.array([loose if rounded_alike else own, loose if may_be_rounded else own])
