"""GAE's loop as a set of parts. Each part names the column that the code reads there, and the defaults are right.

δₜ = reward + discount · next_value · (1 − drop) − value
Âₜ = δₜ + decay · (1 − stop) · carried
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from .. import gae
from ..common.arrays import Flags, Floats, Ints
from ..steps import Rollout, following, preceding, stretch_of

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Loop:
    reward: str = "reward"
    value: str = "value"
    next_value: str = "next_value"
    after_time_limit: str = ""  # in place of next_value there
    after_last_row: str = ""  # likewise; "skipped" leaves that row's Â at 0
    drop: str = "terminated"
    stop: str = "ended"
    seam: str = "last"  # where one environment's sum ends
    discount: str = "γ"
    decay: str = "γλ"
    direction: str = "backwards"
    result: str = "Â"  # or "Â + V", or Â in the reverse order within each "env", each "episode" or "all"

    @cached_property
    def changes(self) -> dict[str, str]:
        """The parts that are not the right ones."""
        return {part.name: used for part in fields(self) if (used := getattr(self, part.name)) != part.default}

    def combined_with(self, other: "Loop") -> "Loop | None":
        """Both mistakes in one loop, unless they change the same part."""
        if self.changes.keys() & other.changes.keys():
            return None
        return replace(self, **other.changes)

    def applies_to(self, steps: Rollout) -> bool:
        """Nobody mixes the environments of a rollout that has one, or swaps the flags of one that has a single flag."""
        if self.seam == "last of all":
            return steps.envs is not None
        return self.drop != "truncated" or steps.starts is None

    def terms(self, columns: Columns, gamma: float, lam: float) -> tuple[Floats, Floats]:
        """Each row's δ, and the weight of the Â that is carried into it."""
        next_value = columns[self.next_value]
        if self.after_time_limit:
            next_value = np.where(columns["time_limit"], columns[self.after_time_limit], next_value)
        if self.after_last_row not in ("", "skipped"):
            next_value = np.where(columns["last"], columns[self.after_last_row], next_value)
        discount = {"γ": gamma, "1": 1.0}[self.discount]
        decay = {"γλ": gamma * lam, "γ": gamma, "λ": lam}[self.decay]

        deltas = columns[self.reward] + discount * next_value * ~columns[self.drop] - columns[self.value]
        if self.after_last_row == "skipped":
            deltas = deltas * ~columns["last"]
        return deltas, decay * ~(columns[self.stop] | columns[self.seam])


RIGHT = Loop()


def columns_of(steps: Rollout) -> Columns:
    """Everything that a loop might read. Past an environment's edge, a flag is 0 and a number stays as it is."""
    last, values = steps.last_rows, steps.values
    first_row, _ = stretch_of(last)
    columns = {
        "reward": steps.rewards,
        "reward[t+1]": following(steps.rewards, last, steps.rewards),
        "reward[t-1]": preceding(steps.rewards, last, steps.rewards),
        "value": values,
        "value[t+1]": following(values, last, steps.next_values),
        "value[t-1]": preceding(values, last, values),
        "value[0]": values[first_row],
        "next env's value[0]": np.roll(values, -1),
        "next_value": steps.next_values,
        "next_value[t+1]": following(steps.next_values, last, steps.next_values),
        "0": np.zeros(len(steps)),
        "never": np.zeros(len(steps), bool),
        "time_limit": steps.time_limits,
        "first": np.roll(last, 1),
        "last": last,
        "last of all": np.arange(len(steps)) == len(steps) - 1,
    }
    for name, flags in (("terminated", steps.terminated), ("truncated", steps.truncated), ("ended", steps.ends)):
        before = preceding(flags, last, False) if steps.starts is None else steps.starts & (name != "truncated")
        columns |= {name: flags, f"not {name}": ~flags, f"{name}[t+1]": following(flags, last, False)}
        columns |= {f"{name}[t-1]": before, f"{name}[t-1], but right at the last row": np.where(last, flags, before)}
    columns["ended[t] or ended[t+1]"] = steps.ends | columns["ended[t+1]"]
    columns["terminated, but not at the last row"] = steps.terminated & ~last
    return columns


class Bench:
    """Runs any loop on one rollout."""

    def __init__(self, steps: Rollout, gamma: float, lam: float, columns: Columns | None = None) -> None:
        self.steps, self.gamma, self.lam, self.columns = steps, gamma, lam, columns or columns_of(steps)

    def _reversed(self, within: str) -> Ints:
        last = self.columns["last"]
        stops = {"env": last, "episode": last | self.steps.ends, "all": self.columns["last of all"]}[within]
        first_row, last_row = stretch_of(stops)
        return first_row + last_row - np.arange(len(last))

    def sums_behind(self, loop: Loop, results: Floats) -> Floats:
        """What the loop's sums must have been, for it to hand back these results."""
        if loop.result == "Â + V":
            return results - self.steps.values
        return results if loop.result == "Â" else results[self._reversed(loop.result)]

    def run(self, loop: Loop, theirs: Floats | None = None, trusted: Flags | None = None) -> Floats:
        """The loop's results. With `theirs`, the trusted rows keep those."""
        deltas, decays = loop.terms(self.columns, self.gamma, self.lam)
        if theirs is not None:
            trusted = self.steps.trusted if trusted is None else trusted
            deltas, decays = np.where(trusted, self.sums_behind(loop, theirs), deltas), decays * ~trusted
        way = 1 if loop.direction == "backwards" else -1
        sums = gae.discounted_sums(deltas[::way], decays[::way])[::way]
        return sums + self.steps.values if loop.result == "Â + V" else self.sums_behind(loop, sums)
