"""One way to read a rollout's rows, and the evidence that its values give."""

from dataclasses import dataclass, replace

import numpy as np

from .. import precision
from ..common.arrays import Flags, Floats, Ints
from ..steps import Rollout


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


def same_value(values: Floats, others: Floats, slack: float) -> Flags:
    """A second pass of the critic over the same state may differ in its last digits."""
    return np.abs(values - others) <= slack + 1e-4 * np.abs(values)


def value_slack(steps: Rollout) -> float:
    """And so, once rounded, by one in the last place. Very short values are taken as exact."""
    last_place = 2 * float(np.median(precision.rounding(steps.values[:1000])))
    return last_place * (precision.decimals(steps.values) > 1) + 1e-6


def breaks(steps: Rollout) -> Flags:
    """The rows whose next_value is not the next row's value, though within an episode the two are one state's."""
    return ~same_value(steps.next_values, np.roll(steps.values, -1), value_slack(steps)) & ~steps.last_rows


def values_are_silent(steps: Rollout) -> bool:
    """They cannot show which row follows which if they are all alike, or if another critic gave the next values."""
    alike = same_value(steps.values, np.roll(steps.values, len(steps) // 3 + 1), value_slack(steps))
    unrelated = 2 * (breaks(steps) & steps.goes_on).sum() > steps.goes_on.sum()
    return bool(steps.linked or alike.mean() > 0.25 or unrelated)
