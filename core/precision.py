"""How far advantages can be from exact through float32 arithmetic and rounding alone."""

from dataclasses import dataclass

import numpy as np

from . import gae
from .common.arrays import Flags, Floats
from .steps import Rollout

FLOAT32 = float(np.finfo(np.float32).eps)
MOST_DIGITS = 9


def _are_whole(scaled: Floats) -> Flags:
    # Rounding a float32 leaves dust: 0.35 is written as 0.3499999940395355.
    return np.abs(scaled - scaled.round()) <= FLOAT32 * np.abs(scaled)


def decimals(column: Floats) -> int:
    """The fewest decimal places that can write every number."""
    powers = 10.0 ** np.arange(MOST_DIGITS)
    # The first few numbers rule out most counts at once.
    possible = np.flatnonzero(_are_whole(powers[:, None] * column[:16]).all(axis=1))
    return next((int(places) for places in possible if _are_whole(column * powers[places]).all()), MOST_DIGITS)


def _magnitudes(column: Floats) -> Floats:
    return 10.0 ** np.floor(np.log10(np.maximum(np.abs(column), 1e-30)))


def digits(column: Floats) -> int:
    """The fewest significant digits that can write every number."""
    return 1 + decimals(column / _magnitudes(column))


def rounding(column: Floats) -> Floats:
    """Half of each number's last digit, whether the column was cut to decimal places or to significant digits."""
    # Nobody rounds to whole numbers or to one digit here: 5 and 300 are exact.
    by_digits = _magnitudes(column) * 10.0 ** (1 - max(digits(column), 3))
    # PyTorch prints four places, but gives a number that is smaller than those an exponent.
    places = 4 if decimals(column[np.abs(column) >= 1e-4]) == 4 else decimals(column)
    return np.maximum(10.0 ** -max(places, 1), by_digits) / 2


def half_precision(column: Floats) -> float:
    """The epsilon of bfloat16 or float16, if these long numbers all fit it, and otherwise 0."""
    fractions = np.frexp(column)[0]
    for bits in (8, 11):
        if np.abs(fractions * 2**bits - (fractions * 2**bits).round()).max() < 1e-3:
            return 2.0 ** (1 - bits) * (len(column) >= 8 and decimals(column) >= 4)
    return 0.0


@dataclass(frozen=True)
class Slack:
    """How far each step's Â may be off. All are [steps]."""

    right: Floats  # from the right Â
    wrong: Floats  # from a wrong loop's, which may read the rows beside it and run past the ends
    row: Floats  # from δₜ + γλ Âₜ₊₁, with their own Âₜ₊₁


def _widest_nearby(errors: Floats) -> Floats:
    return np.maximum(errors, np.maximum(np.roll(errors, 1), np.roll(errors, -1)))


def slacks(steps: Rollout, theirs: Floats, right: Floats, *, gamma: float, lam: float) -> list[Slack]:
    """The strictest first. A critic that ran in 16 bits may or may not have taken the loop with it."""
    found = _slacks(steps, theirs, right, gamma, lam, relative=4 * FLOAT32)
    if epsilon := half_precision(steps.values):
        relative = epsilon if half_precision(theirs) else epsilon / 2  # or only γ V(s′) was rounded
        return [found[0], _slacks(steps, theirs, right, gamma, lam, relative=relative)[-1]]
    return found


def _slacks(steps: Rollout, theirs: Floats, right: Floats, gamma: float, lam: float, relative: float) -> list[Slack]:
    """There are two if short inputs, such as 2.25, may be either exact or rounded."""
    decays, endless = gamma * lam * steps.goes_on, np.full(len(steps), gamma * lam)
    v_next = steps.next_values * ~steps.terminated
    sizes = np.abs(steps.rewards) + np.abs(steps.values) + np.abs(v_next) + np.abs(right)
    written = rounding(theirs)
    own = written + gae.discounted_sums(relative * sizes + written * steps.trusted, decays)
    any_sum = gae.discounted_sums(relative * (sizes + np.abs(theirs)) + written * steps.trusted, endless)
    exact = Slack(own, written + any_sum, 2 * _widest_nearby(written) + _widest_nearby(any_sum))

    critic = np.concatenate([steps.values, v_next])
    inputs = np.concatenate([steps.rewards, critic])
    places, length = decimals(inputs), digits(inputs)
    if places < np.clip(decimals(theirs), 1, 2) and length < 3:
        return [exact]

    reward_error, (value_error, next_error) = rounding(steps.rewards), rounding(critic).reshape(2, -1)
    if decimals(steps.rewards) < max(places - 1, 1) and digits(steps.rewards) < 3:
        reward_error = np.zeros_like(own)  # rewards such as 0 and 1 are exact
    # A value that is both this row's next_value and the next row's value enters twice, and mostly cancels.
    repeated = np.append(v_next[:-1] == steps.values[1:], False)
    next_weight = np.where(repeated, gamma - decays, gamma + decays)
    next_error = np.where(repeated, next_error, np.maximum(next_error, np.roll(value_error, -1)))
    entering = reward_error + next_weight * next_error + value_error * steps.trusted
    any_value = _widest_nearby(np.maximum(value_error, rounding(steps.next_values) * steps.terminated + next_error))
    any_row = _widest_nearby(reward_error) + 2 * any_value
    rounded = Slack(
        exact.right + value_error + gae.discounted_sums(entering, decays),
        exact.wrong + any_value + gae.discounted_sums(entering + 2 * any_value * ~steps.goes_on, endless),
        exact.row + any_row,
    )

    rounded_alike = places >= max(decimals(theirs), 2) or length >= max(digits(theirs), 3)
    return [rounded] if rounded_alike else [exact, rounded]
