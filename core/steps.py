"""A rollout as the checker holds it: one row per step, whatever file it came from."""

from dataclasses import dataclass, fields, replace
from typing import Literal

import numpy as np

from . import gae
from .common.arrays import Flags, Floats, Ints

Layout = Literal["steps", "sb3", "cleanrl"]


@dataclass(frozen=True)
class Note:
    """Something that a verdict rests on, for the reader to be told."""

    kind: str
    count: int = 0  # of rows, or of environments


@dataclass(frozen=True)
class Rollout:
    """Every array is [rows]. The flags describe the transition out of a step, as in `gae`."""

    rewards: Floats
    values: Floats
    next_values: Floats
    terminated: Flags
    truncated: Flags
    advantages: Floats | None = None  # the student's own
    envs: Ints | None = None  # each row's environment, counted from 0; one's rows all come before the next one's
    masked: Flags | None = None  # rows that are no steps: padding, a prompt, a reset
    unknown: Flags | None = None  # rows whose Â cannot be worked out, because what follows them is not in the file
    starts: Flags | None = None  # the file's own flags, if they marked each episode's first step
    linked: bool = False  # whether next_values were taken from the next row, for want of their own column
    layout: Layout = "steps"
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.rewards)

    @property
    def ends(self) -> Flags:
        return self.terminated | self.truncated

    @property
    def time_limits(self) -> Flags:
        return self.truncated & ~self.terminated

    @property
    def last_rows(self) -> Flags:
        """Each environment's last row. The sum stops there, though no episode need have ended."""
        return last_of_each(np.zeros(len(self), np.intp) if self.envs is None else self.envs)

    @property
    def trusted(self) -> Flags:
        """The rows that are not judged. Their own Â is taken as it stands, so that the rows before them can be."""
        return np.zeros(len(self), bool) if self.unknown is None else self.unknown

    @property
    def goes_on(self) -> Flags:
        """The rows whose sum takes in the next row's."""
        return ~(self.ends | self.last_rows | self.trusted)

    def deltas(self, *, gamma: float) -> Floats:
        return gae.td_errors(self.rewards, self.values, self.next_values, gamma=gamma, terminated=self.terminated)

    def right_advantages(self, *, gamma: float, lam: float) -> Floats:
        given = 0.0 if self.advantages is None else self.advantages
        terms = np.where(self.trusted, given, self.deltas(gamma=gamma))
        return gae.discounted_sums(terms, gamma * lam * self.goes_on)

    def take(self, rows: Ints) -> "Rollout":
        """These rows, in this order."""
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(self, **{name: part[rows] for name, part in parts.items() if isinstance(part, np.ndarray)})  # type: ignore[arg-type]

    def noting(self, kind: str, count: int | np.integer = 0) -> "Rollout":
        return replace(self, notes=(*self.notes, Note(kind, int(count))))

    def place(self, row: int) -> tuple[int, int | None]:
        """A row's step within its environment, and that environment if the file has several."""
        if self.envs is None or not self.envs.any():
            return row, None
        return row - int(np.searchsorted(self.envs, self.envs[row])), int(self.envs[row])

    def columns(self) -> dict[str, np.ndarray]:
        """The table that `rollout.read` would read back."""
        next_values = np.where(self.trusted, np.nan, self.next_values)
        table = {"reward": self.rewards, "value": self.values, "next_value": next_values}
        flags = {"terminated": self.terminated.astype(int), "truncated": self.truncated.astype(int)}
        mask = None if self.masked is None else (~self.masked).astype(int)
        optional = {"advantage": self.advantages, "env": self.envs, "mask": mask}
        return table | flags | {name: column for name, column in optional.items() if column is not None}


def last_of_each(envs: Ints) -> Flags:
    return np.diff(envs, append=-1) != 0


def following(column: np.ndarray, last_rows: Flags, at_last: np.ndarray | float) -> np.ndarray:
    """column[t + 1] within each environment."""
    return np.where(last_rows, at_last, np.roll(column, -1))


def preceding(column: np.ndarray, last_rows: Flags, at_first: np.ndarray | float) -> np.ndarray:
    """column[t − 1] within each environment."""
    return np.where(np.roll(last_rows, 1), at_first, np.roll(column, 1))


def stretch_of(stops: Flags) -> tuple[Ints, Ints]:
    """For each row, the first and the last row of its stretch, where a stretch ends at a stop. The last row is one."""
    lasts = np.flatnonzero(stops)
    which: Ints = np.cumsum(stops) - stops
    return np.append(0, lasts[:-1] + 1)[which], lasts[which]
