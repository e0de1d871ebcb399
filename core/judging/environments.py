"""Several environments in one table, taking turns or one after another, with nothing to say so."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..common.arrays import Flags
from ..steps import Rollout, following, last_of_each
from .reading import Reading, breaks, same_value, value_slack, values_are_silent

MOST_ENVS = 256  # that are guessed from the advantages alone
CLEAR = 0.9  # the share of rows that must agree, for the values to show a layout


def orders(reading: Reading, gamma: float, lam: float) -> Iterator[Reading]:
    if stride := _stride_shown_by_values(reading.steps):
        yield _unwoven(reading, stride)
        if reading.steps.goes_on[:-stride].sum() >= 8:  # too many agreements for chance
            return
    elif stride := _stride_shown_by_advantages(reading.steps, gamma, lam):
        yield _unwoven(reading, stride)
    yield reading


def _stride_shown_by_values(steps: Rollout) -> int | None:
    """The k above 1 for which next_value[t] = value[t + k]."""
    if steps.linked or steps.envs is not None:
        return None
    usable = ~steps.ends & ~steps.trusted & (True if steps.masked is None else ~steps.masked)
    slack = value_slack(steps)

    def share(stride: int) -> float:
        agree = same_value(steps.next_values[:-stride], steps.values[stride:], slack)[usable[:-stride]]
        return float(agree.mean()) if len(agree) else 0.0

    if not usable.any() or (in_order := share(1)) == 1:
        return None
    first = int(usable.argmax())
    strides = np.flatnonzero(same_value(steps.values[first:], steps.next_values[first : first + 1], slack))
    shares = {int(each): share(each) for each in strides[(strides > 1) & (strides <= len(steps) / 2)][:MOST_ENVS]}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= CLEAR and 1 - shares[best] < (1 - in_order) / 4 else None


def _stride_shown_by_advantages(steps: Rollout, gamma: float, lam: float) -> int | None:
    """Where the values say nothing, the k for which Âₜ builds on Âₜ₊ₖ far better than on Âₜ₊₁."""
    if steps.advantages is None or not values_are_silent(steps):
        return None
    theirs, head = (steps.advantages, steps.advantages - steps.values), slice(0, 500)  # they may have saved returns

    def misfit(stride: int) -> float:
        next_values = steps.values[stride:][head] if steps.linked else steps.next_values[:-stride][head]
        deltas = steps.rewards[:-stride][head] + gamma * next_values - steps.values[:-stride][head]
        errors = (each[:-stride][head] - deltas - gamma * lam * each[stride:][head] for each in theirs)
        return min(float(np.median(np.abs(each))) for each in errors)

    if steps.envs is None:
        strides = [each for each in range(2, min(len(steps) // 2, MOST_ENVS) + 1) if len(steps) % each == 0]
    else:  # the arrays may have been [envs, steps]
        strides = [each for each in {len(steps) // int(steps.last_rows.sum())} if 1 < each < len(steps)]
    best = min(strides, key=misfit, default=None)
    return best if best and misfit(best) < misfit(1) / 4 else None


def _unwoven(reading: Reading, stride: int) -> Reading:
    envs = np.arange(len(reading.steps)) % stride
    order = np.argsort(envs, kind="stable")
    unwoven, last = reading.take(order), last_of_each(envs[order])
    unwoven, steps = unwoven.but("interleaved", stride, envs=envs[order]), unwoven.steps
    if not steps.linked:
        return unwoven
    ended = steps.terminated if steps.starts is None else following(steps.starts, last, False)
    relinked = {"next_values": following(steps.values, last, 0.0), "terminated": ended}
    return Reading(replace(unwoven.steps, **relinked, unknown=(last & ~ended) | steps.time_limits), unwoven.rows)  # type: ignore[arg-type]


def with_unmarked_seams(reading: Reading) -> Iterator[Reading]:
    steps = reading.steps
    seams = breaks(steps) & steps.goes_on
    if steps.linked or not seams.any():
        yield reading
        return
    evenly = evenly_spaced(seams)
    if seams.sum() <= steps.goes_on.sum() / 2 or (evenly[-1] and not evenly.all()):
        yield reading.with_seams("stacked", seams if evenly.all() else evenly)
    yield reading.but("sum_crosses_breaks", seams.sum())


def evenly_spaced(seams: Flags) -> Flags:
    """With the seams between them, if these cut the rows into equal lengths. One that is also an end does not show."""
    length = np.gcd.reduce(np.append(np.flatnonzero(seams) + 1, len(seams)))
    evenly = np.arange(1, len(seams) + 1) % length == 0
    return evenly if evenly.sum() <= 2 * (seams.sum() + 1) else seams


def is_even(seams: Flags) -> bool:
    return len(set(np.diff(np.flatnonzero(seams), prepend=-1))) == 1


def with_marked_seams(reading: Reading, wrong_rows: Flags) -> Reading | None:
    """People mark each environment's last row as truncated. Their code saw no time limit there."""
    steps = reading.steps
    marked = steps.time_limits & ~wrong_rows
    if steps.envs is not None or not steps.ends[-1] or not marked.any():
        return None
    if not wrong_rows.any() and not is_even(marked | steps.last_rows):  # then some of them are real time limits
        evenly = evenly_spaced(marked)
        if not (is_even(evenly) and steps.ends[evenly].all()):
            return None
    if not wrong_rows.any() and not marked[-1] and marked.sum() < 2:
        return None
    return reading.with_seams("marked_seams", marked, truncated=steps.truncated & ~marked)
