"""The ways in which right code lays out its rows. None of them is a mistake, so each is read as it was meant."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .. import precision
from ..common.arrays import Flags, Floats, Ints
from ..steps import Rollout, following, last_of_each, preceding, stretch_of

MOST_ENVS = 256  # that are guessed from the advantages alone
LEFT_UNJUDGED = (
    "cut_off",
    "before_masked",
    "bootstrapped_ends",
    "zero_at_time_limits",
)  # the notes that count trusted rows
CLEAR = 0.9  # the share of rows that must agree, for the values to show a layout


@dataclass(frozen=True)
class Reading:
    steps: Rollout  # environment by environment, with no masked row
    rows: Ints  # where each of them is in the rollout as it was read

    def take(self, kept: Ints) -> "Reading":
        return Reading(self.steps.take(kept), self.rows[kept])

    def but(self, note: str, count: int | np.integer, **changes: object) -> "Reading":
        return Reading(replace(self.steps, **changes).noting(note, count), self.rows)  # type: ignore[arg-type]

    def trusting(self, note: str, rows: Flags) -> "Reading":
        return self.but(note, (rows & ~self.steps.trusted).sum(), unknown=self.steps.trusted | rows)

    def with_seams(self, note: str, seams: Flags, **changes: object) -> "Reading":
        last = self.steps.last_rows | seams
        return self.but(note, last.sum(), envs=np.cumsum(last) - last, **changes)


def readings(rollout: Rollout, gamma: float, lam: float) -> Iterator[Reading]:
    """Those that the data allows, the likeliest first."""
    as_read = Reading(rollout, np.arange(len(rollout)))
    for ordered in _orders(as_read, gamma, lam):
        for unmasked in _without_masked_rows(ordered):
            for reading in _with_unmarked_seams(unmasked):
                yield reading
                if (resets := _reset_rows(reading.steps)).any():
                    yield _without(reading, resets).but("reset_rows", resets.sum())


def _same(values: Floats, others: Floats, slack: float) -> Flags:
    """A second pass of the critic over the same state may differ in its last digits."""
    return np.abs(values - others) <= slack + 1e-4 * np.abs(values)


def _slack(steps: Rollout) -> float:
    return 2.01 * float(np.median(precision.rounding(steps.values[:1000]))) * (precision.decimals(steps.values) > 1)


def breaks(steps: Rollout) -> Flags:
    """The rows whose next_value is not the next row's value, though within an episode the two are one state's."""
    return ~_same(steps.next_values, np.roll(steps.values, -1), _slack(steps) + 1e-6) & ~steps.last_rows


# Several environments, taking turns


def _orders(reading: Reading, gamma: float, lam: float) -> Iterator[Reading]:
    if stride := stride_shown_by_values(reading.steps):
        yield _unwoven(reading, stride)
        if reading.steps.goes_on[:-stride].sum() >= 8:  # too many agreements for chance
            return
    elif stride := _stride_shown_by_advantages(reading.steps, gamma, lam):
        yield _unwoven(reading, stride)
    yield reading


def stride_shown_by_values(steps: Rollout) -> int | None:
    """The k above 1 for which next_value[t] = value[t + k]."""
    if steps.linked or steps.envs is not None:
        return None
    usable = ~steps.ends & ~steps.trusted & (True if steps.masked is None else ~steps.masked)
    slack = _slack(steps) + 1e-6

    def share(stride: int) -> float:
        agree = _same(steps.next_values[:-stride], steps.values[stride:], slack)[usable[:-stride]]
        return float(agree.mean()) if len(agree) else 0.0

    if not usable.any() or (in_order := share(1)) == 1:
        return None
    first = int(usable.argmax())
    strides = np.flatnonzero(_same(steps.values[first:], steps.next_values[first : first + 1], slack))
    shares = {int(each): share(each) for each in strides[(strides > 1) & (strides <= len(steps) / 2)][:MOST_ENVS]}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= CLEAR and 1 - shares[best] < (1 - in_order) / 4 else None


def _stride_shown_by_advantages(steps: Rollout, gamma: float, lam: float) -> int | None:
    """Where the values say nothing, the k for which Âₜ builds on Âₜ₊ₖ far better than on Âₜ₊₁."""
    if steps.advantages is None or (not steps.linked and np.ptp(steps.values) > 0):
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


# Rows that are no steps


def _without_masked_rows(reading: Reading) -> Iterator[Reading]:
    steps, masked = reading.steps, reading.steps.masked
    if masked is None or not masked.any():
        yield reading
        return
    ignored = reading.but("mask_ignored", 0, masked=None)
    if any(np.array_equal(masked, flags) for flags in (steps.ends, steps.terminated)):  # it is 1 − done
        yield ignored
        return

    skipping = _without(reading, masked).but("masked", masked.sum())
    yield skipping
    yield ignored
    # Other code masks only the loss, and its sums run through numbers that it has since overwritten.
    before_masked = (following(masked, steps.last_rows, False) & ~steps.ends)[~masked]
    if (before_masked & ~skipping.steps.trusted).any() and before_masked.mean() <= 0.5:
        yield skipping.trusting("before_masked", before_masked)


def _without(reading: Reading, skipped: Flags) -> Reading:
    """The step before a skipped stretch leads straight to what the stretch led to."""
    steps, kept = reading.steps, np.flatnonzero(~skipped)
    _, stretch_end = stretch_of(steps.ends | steps.last_rows | ~np.roll(skipped, -1))
    # Padding leads nowhere, so the step before it keeps its own next value.
    source = np.where((steps.ends | ~steps.last_rows)[stretch_end], stretch_end, np.arange(len(steps)))
    bridged = (source != np.arange(len(steps))) & ~steps.ends[source]
    next_values = np.where(bridged, np.roll(steps.values, -1)[source], steps.next_values[source])

    flags = {"terminated": steps.terminated[source], "truncated": steps.truncated[source]}
    joined = replace(steps, next_values=next_values, unknown=steps.trusted[source], masked=None, **flags)  # type: ignore[arg-type]
    return Reading(joined, reading.rows).take(kept)


def _reset_rows(steps: Rollout) -> Flags:
    """Gymnasium's vector environments spend the row after an end on the reset, which pays nothing and ends nothing."""
    after_ends = preceding(steps.ends, steps.last_rows, False)
    # The end before an environment's first row is not in the file.
    unused = False if steps.advantages is None else steps.advantages == 0
    first_rows = np.roll(steps.last_rows, 1) & (unused if steps.starts is None else steps.starts)
    is_idle = (steps.rewards == 0) & ~steps.ends
    from_final_state = ~np.roll(breaks(steps) & steps.time_limits, 1) if after_ends.any() else True
    resets = (after_ends | (first_rows & is_idle)) & (is_idle & from_final_state)[after_ends].all()
    return resets & (not resets.all())


# Several environments, one after another


def _with_unmarked_seams(reading: Reading) -> Iterator[Reading]:
    steps = reading.steps
    seams = breaks(steps) & steps.goes_on
    if steps.linked or not seams.any():
        yield reading
        return
    evenly = _evenly_spaced(seams)
    if seams.sum() <= steps.goes_on.sum() / 2 or (evenly[-1] and not evenly.all()):
        yield reading.with_seams("stacked", seams if evenly.all() else evenly)
    yield reading.but("sum_crosses_breaks", seams.sum())


def _evenly_spaced(seams: Flags) -> Flags:
    """With the seams between them, if these cut the rows into equal lengths. One that is also an end does not show."""
    length = np.gcd.reduce(np.append(np.flatnonzero(seams) + 1, len(seams)))
    evenly = np.arange(1, len(seams) + 1) % length == 0
    return evenly if evenly.sum() <= 2 * (seams.sum() + 1) else seams


def _is_even(seams: Flags) -> bool:
    return len(set(np.diff(np.flatnonzero(seams), prepend=-1))) == 1


def with_marked_seams(reading: Reading, wrong_rows: Flags) -> Reading | None:
    """People mark each environment's last row as truncated. Their code saw no time limit there."""
    steps = reading.steps
    marked = steps.time_limits & ~wrong_rows
    if steps.envs is not None or not steps.ends[-1] or not marked.any():
        return None
    if not wrong_rows.any() and not _is_even(marked | steps.last_rows):  # then some of them are real time limits
        evenly = _evenly_spaced(marked)
        if not (_is_even(evenly) and steps.ends[evenly].all()):
            return None
    if not wrong_rows.any() and not marked[-1] and marked.sum() < 2:
        return None
    return reading.with_seams("marked_seams", marked, truncated=steps.truncated & ~marked)


# Rows whose successors are not in the file


def may_be_cut_off(steps: Rollout) -> Flags:
    return steps.last_rows & ~steps.ends


def as_cut_off(reading: Reading, wrong_rows: Flags) -> Reading | None:
    cut_off = may_be_cut_off(reading.steps)
    return reading.trusting("cut_off", cut_off) if (wrong_rows & cut_off).any() else None


def trusting_the_wrong_rows(reading: Reading, wrong_rows: Flags) -> Reading | None:
    """A reading that leaves out every row that breaks the recursion, if right code can account for all of them."""
    steps, cut_off = reading.steps, may_be_cut_off(reading.steps)
    if not wrong_rows.any():
        return None
    if not (wrong_rows & ~cut_off).any():
        return as_cut_off(reading, wrong_rows)
    # Code that does not keep the state that a time limit reached may give that step no advantage at all.
    if steps.advantages is not None and not (wrong_rows & ~(steps.time_limits & (steps.advantages == 0))).any():
        return reading.trusting("zero_at_time_limits", wrong_rows)
    return _unseen(reading, wrong_rows)


def _unseen(reading: Reading, wrong_rows: Flags) -> Reading | None:
    """Seams and time limits that the file's own columns could not have shown."""
    steps, cut_off = reading.steps, may_be_cut_off(reading.steps)
    if steps.envs is None and (steps.linked or np.ptp(steps.values) == 0):  # the values cannot show a seam
        seams = _evenly_spaced(wrong_rows)
        if _is_even(seams) and seams[-1] and 3 * seams.sum() <= len(seams) and (wrong_rows & ~steps.ends)[:-1].any():
            return reading.with_seams("stacked", seams, unknown=steps.trusted | seams)
    # One flag cannot tell a time limit from an end, and code that can may have added a value that the file lacks.
    if steps.starts is not None and not (wrong_rows & ~steps.ends & ~cut_off).any():
        return reading.trusting("bootstrapped_ends", wrong_rows)
    return None
