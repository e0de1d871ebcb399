"""Are a student's advantages right, and if not, which known mistake gives exactly their numbers?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from . import gae, precision
from .common import checks
from .common.arrays import Flags, Floats
from .common.checks import InputError
from .judging import conventions, doubts, entry, environments, excuses, search
from .judging.comparison import Comparison
from .judging.entry import Entry
from .judging.loop import Bench
from .judging.reading import Reading
from .judging.search import Explanation
from .judging.trial import check_function
from .steps import Note, Rollout, stretch_of

__all__ = ["Diagnosis", "Explanation", "check_function", "diagnose"]


@dataclass(frozen=True)
class Diagnosis:
    """The arrays have one entry for each of the rollout's rows."""

    deltas: Floats
    advantages: Floats  # the right ones; 0 where a row is masked, and their own where it cannot be judged
    targets: Floats  # Â + V, for the critic
    judged: Flags
    notes: tuple[Note, ...]  # how the rows were read, and which were left out
    differs: Flags | None = None  # None when they gave no advantages
    explanations: tuple[Explanation, ...] = ()
    together: bool = False  # whether all the explanations are at work, and not just one of them
    doubts: tuple[str, ...] = ()  # kinds of right code that give their numbers too
    entry: Entry | None = None
    hidden: tuple[str, ...] = ()  # mistakes that would give the right numbers on this rollout

    @property
    def matches(self) -> bool:
        return self.differs is not None and not self.differs.any()

    @property
    def first_difference(self) -> int | None:
        return None if self.differs is None or self.matches else int(self.differs.argmax())

    @property
    def left_out(self) -> int:
        return int((~self.judged).sum())

    @property
    def verdict(self) -> str:
        if self.differs is None:
            return "unchecked"
        return "matches" if self.matches else "undecided" if self.doubts else "differs"


@dataclass(frozen=True)
class _Attempt:
    """Their advantages under one reading of the rows."""

    reading: Reading
    gamma: float
    lam: float

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The strictest first."""
        steps, rates = self.reading.steps, {"gamma": self.gamma, "lam": self.lam}
        assert steps.advantages is not None
        bench, right = Bench(steps, self.gamma, self.lam), steps.right_advantages(**rates)
        slacks = precision.slacks(steps, steps.advantages, right, **rates)
        return [Comparison(bench, steps.advantages, right, slack) for slack in slacks]

    @cached_property
    def match(self) -> Comparison | None:
        """Short inputs may have been rounded, unless taking them as exact gives a known mistake's very numbers."""
        strict, loose = self.comparisons[0], self.comparisons[-1]
        if loose.differs.any() or not loose.judged.any():
            return None
        if not strict.differs.any():
            return strict
        return None if search.beyond_luck(strict) else loose

    def reread(self, reading: Reading | None) -> list["_Attempt"]:
        return [replace(self, reading=reading)] if reading else []


def diagnose(rollout: Rollout, *, gamma: float, lam: float) -> Diagnosis:
    """A convention is never blamed: the rows are read in every way that the data allows before a mistake is sought."""
    gamma, lam = checks.number("gamma", gamma, 0, 1), checks.number("lam", lam, 0, 1)
    if not len(rollout.deltas(gamma=gamma)):
        raise InputError("rollout", "must have at least one step")
    if rollout.advantages is not None:
        rollout = replace(rollout, advantages=checks.vector("advantages", rollout.advantages, length=len(rollout)))

    readings = conventions.readings(rollout, gamma, lam)
    if rollout.advantages is None:
        return _right_values(rollout, next(readings), gamma, lam)
    attempts = []
    for reading in readings:
        attempts.append(attempt := _Attempt(reading, gamma, lam))
        if attempt.match:
            return _matching(rollout, attempt, attempt.match)
    if not any(attempt.comparisons[0].judged.any() for attempt in attempts):
        return _right_values(rollout, attempts[0].reading, gamma, lam)
    return _not_matching(rollout, attempts)


def _matching(rollout: Rollout, attempt: _Attempt, numbers: Comparison) -> Diagnosis:
    """Time limits that may be only seams must not count towards what the rollout could reveal."""
    for marked in attempt.reread(environments.with_marked_seams(attempt.reading, numbers.differs)):
        attempt, numbers = marked, replace(numbers, bench=marked.comparisons[0].bench)
    return _judged(rollout, attempt, numbers)


def _not_matching(rollout: Rollout, attempts: list[_Attempt]) -> Diagnosis:
    """A known mistake comes before an excuse, which could otherwise cover for it."""
    attempts = sorted(attempts, key=lambda attempt: attempt.comparisons[-1].wrong_rows.mean() > 0.5)[:3]
    excused = next((each for each in _excuses(attempts) if each.match), None)
    likeliest = attempts[0]
    wrong_rows = likeliest.comparisons[-1].wrong_rows
    attempts += likeliest.reread(environments.with_marked_seams(likeliest.reading, wrong_rows))
    cut_off = likeliest.reread(excuses.as_cut_off(likeliest.reading, wrong_rows))

    # Rows that right code can account for are blamed only on mistakes that have no number to fit.
    alone = search.in_the_loop if excused else search.alone
    for find, among in ((alone, attempts), (search.together, attempts), (alone, cut_off)):
        for attempt in among:
            for numbers in attempt.comparisons:
                if numbers.differs.any() and (found := find(numbers)):
                    return _judged(rollout, attempt, numbers, found, together=find is search.together)
    if excused and excused.match:
        return _matching(rollout, excused, excused.match)
    if found := _envs_mixed(likeliest):
        return _judged(rollout, likeliest, likeliest.comparisons[-1], found)
    # Any other reading has to mend more rows than it could by chance.
    closest = min(attempts, key=lambda attempt: attempt.comparisons[-1].wrong_rows.sum() - 2 * (attempt is likeliest))
    return _judged(rollout, closest, closest.comparisons[-1])


def _excuses(attempts: list[_Attempt]) -> Iterator[_Attempt]:
    for attempt in attempts:
        for numbers in attempt.comparisons:
            yield from attempt.reread(excuses.trusting_the_wrong_rows(attempt.reading, numbers.wrong_rows))


def _envs_mixed(attempt: _Attempt) -> list[Explanation]:
    """Environments that take turns, summed as if they were one."""
    steps, rows = attempt.reading.steps, attempt.reading.rows
    if steps.envs is None:
        return []
    first_row, _ = stretch_of(steps.last_rows)
    in_turns = np.argsort(np.arange(len(rows)) - first_row, kind="stable")
    as_one = replace(attempt, reading=Reading(replace(steps.take(in_turns), envs=None), rows[in_turns]))
    return [Explanation("envs_mixed", attempt.gamma, attempt.lam)] if as_one.match else []


def _right_values(rollout: Rollout, reading: Reading, gamma: float, lam: float) -> Diagnosis:
    steps = reading.steps
    right = steps.right_advantages(gamma=gamma, lam=lam)
    deltas = np.where(steps.trusted, 0.0, steps.deltas(gamma=gamma))

    notes = [*steps.notes, *([Note(steps.layout)] if steps.layout != "steps" else [])]
    counted = sum(note.count for note in notes if note.kind in excuses.LEFT_UNJUDGED)
    if steps.trusted.sum() > counted:
        notes.append(Note("no_final_value", int(steps.trusted.sum() - counted)))
    deltas, right, judged = (_in_place(rollout, reading, each) for each in (deltas, right, ~steps.trusted))
    return Diagnosis(deltas, right, gae.critic_targets(right, rollout.values), judged, tuple(notes))


def _in_place(rollout: Rollout, reading: Reading, column: np.ndarray) -> np.ndarray:
    """From the reading's order back to the rollout's."""
    placed = np.zeros(len(rollout), column.dtype)
    placed[reading.rows] = column
    return placed


def _judged(
    rollout: Rollout,
    attempt: _Attempt,
    numbers: Comparison,
    found: list[Explanation] | None = None,
    *,
    together: bool = False,
) -> Diagnosis:
    reading, found = attempt.reading, found or []
    in_doubt = [doubts.about(each.mistake, numbers) for each in found]
    enters = entry.of_the_error(numbers) if numbers.differs.any() else None
    return replace(
        _right_values(rollout, reading, attempt.gamma, attempt.lam),
        differs=_in_place(rollout, reading, numbers.differs),
        explanations=tuple(found),
        together=together and len(found) > 1,
        doubts=() if together and not all(in_doubt) else tuple(dict.fromkeys(filter(None, in_doubt))),
        entry=enters and replace(enters, row=int(reading.rows[enters.row])),
        hidden=tuple(name for name in search.hidden(numbers) if name not in {each.mistake for each in found}),
    )
