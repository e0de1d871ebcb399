"""A student's advantages beside the right ones, and beside those of any other loop."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .. import precision
from ..common.arrays import Flags, Floats, Ints
from ..precision import Slack
from .loop import RIGHT, Bench, Columns, Loop

SAMPLE = 24  # rows of each kind


@dataclass(frozen=True)
class Comparison:
    bench: Bench
    theirs: Floats
    right: Floats
    slack: Slack

    @cached_property
    def judged(self) -> Flags:
        return ~self.bench.steps.trusted

    @cached_property
    def differs(self) -> Flags:
        return (np.abs(self.theirs - self.right) > self.slack.right) & self.judged

    @cached_property
    def wrong_rows(self) -> Flags:
        """Where Âₜ = δₜ + γλ Âₜ₊₁ fails with their own Âₜ₊₁. An error shows only at the row where it is made."""
        return self.misfits(RIGHT, slice(None), self.bench.columns)

    @cached_property
    def ordinary(self) -> Flags:
        """The rows that no end is near."""
        stops = ~self.bench.steps.goes_on
        return ~(stops | np.roll(stops, 1) | np.roll(stops, -1))

    @cached_property
    def sample(self) -> tuple[Ints, Columns]:
        """A few rows of each kind, on which nearly every loop that does not fit fails at once."""
        steps = self.bench.steps
        edges = [steps.terminated, steps.time_limits, steps.last_rows]
        kinds = [self.wrong_rows, self.ordinary, *(np.roll(edge, by) for edge in edges for by in (-1, 0, 1))]
        rows = np.unique(np.concatenate([np.flatnonzero(kind)[:SAMPLE] for kind in kinds]))
        return rows, {name: column[rows] for name, column in self.bench.columns.items()}

    @cached_property
    def _sums(self) -> dict[tuple[str, str], tuple[Floats, Floats, Floats]]:
        return {}

    def _held_and_carried(self, loop: Loop) -> tuple[Floats, Floats, Floats]:
        """The Â that this loop would have held at each row, the one carried into it, and the slack between them."""
        key = loop.result, loop.direction
        if key not in self._sums:
            held = self.bench.sums_behind(loop, self.theirs)
            slack = self.slack.row if key == ("Â", "backwards") else np.full(len(held), 2 * self.slack.row.max())
            self._sums[key] = held, np.roll(held, -1 if loop.direction == "backwards" else 1), slack
        return self._sums[key]

    def misfits(self, loop: Loop, rows: Ints | slice, columns: Columns) -> Flags:
        """Which of these rows break the loop's own recursion."""
        held, carried, slack = self._held_and_carried(loop)
        deltas, decays = loop.terms(columns, self.bench.gamma, self.bench.lam)
        return (np.abs(held[rows] - deltas - decays * carried[rows]) > slack[rows]) & self.judged[rows]

    def fits(self, loop: Loop, spared: Flags | None = None) -> bool:
        """Whether the loop gives all their numbers, but for the `spared` rows, where the right loop would not."""
        counted = self.judged if spared is None else self.judged & ~spared
        rows, columns = self.sample
        if not loop.applies_to(self.bench.steps) or (self.misfits(loop, rows, columns) & counted[rows]).any():
            return False
        if (self.misfits(loop, slice(None), self.bench.columns) & counted).any():
            return False

        numbers = self.bench.run(loop, self.theirs, ~counted)
        if (np.abs(numbers - self.bench.run(RIGHT, self.theirs, ~counted)) <= self.slack.right).all():
            return False
        # One that mends a row is told apart row by row. One that mends none has only the whole sums to show for itself.
        return bool((self.wrong_rows & counted).any() or (np.abs(numbers - self.theirs) <= self.slack.wrong).all())

    def with_rates(self, gamma: float, lam: float) -> "Comparison":
        bench = Bench(self.bench.steps, gamma, lam, self.bench.columns)
        return replace(self, bench=bench, right=bench.run(RIGHT, self.theirs))

    def unscaled(self, scale: float, shift: float) -> "Comparison":
        """Their numbers as they were before a scale and a shift, which were fitted and so add an error of their own."""
        raw, extra = (self.theirs - shift) / scale, 2 * precision.rounding(self.theirs).max() / abs(scale)
        slack = Slack(*(2 * (each + extra) for each in (self.slack.right, self.slack.wrong, self.slack.row)))
        return Comparison(self.bench, raw, self.bench.run(RIGHT, raw), slack)
