"""A diagnosis in words, as both the page and `pglab check` give it."""

from collections.abc import Callable, Iterable, Sequence

from core.cells import RolloutError
from core.diagnosis import Diagnosis
from core.marking import Mark
from core.steps import Rollout

from . import Words

COLUMNS = ("file", "verdict", "mistake", "step", "notes")
TYPED = ("cell", "column")  # the details of a problem that may be a visitor's own text


def problem(words: Words, error: RolloutError, quoted: Callable[[object], str]) -> str:
    details = {name: quoted(each) if name in TYPED else str(each) for name, each in error.details.items()}
    return words(f"problem.{error.problem}", **details)


def mistake_names(words: Words, result: Diagnosis) -> list[str]:
    return [words(f"mistake.{each.mistake}.name", gamma=each.gamma, lam=each.lam) for each in result.explanations]


def mistakes(words: Words, result: Diagnosis) -> str:
    return words("and" if result.together else "or").join(mistake_names(words, result))


def step(words: Words, steps: Rollout, row: int) -> str:
    at, env = steps.place(row)
    return words("place.step", step=str(at)) if env is None else words("place.env", step=str(at), env=env)


def places(words: Words, result: Diagnosis) -> str:
    return words("and").join(words(f"enters.{place}") for place in result.entry.places) if result.entry else ""


def mark_sheet(words: Words, names: Sequence[str], marks: Iterable[Mark]) -> dict[str, list[str]]:
    """Plain text, by column."""
    rows = [
        (name, words(f"mark.{mark.verdict}"), *_findings(words, mark)) for name, mark in zip(names, marks, strict=True)
    ]
    return {words(f"column.{name}"): [row[at] for row in rows] for at, name in enumerate(COLUMNS)}


def _findings(words: Words, mark: Mark) -> tuple[str, str, str]:
    steps, result = mark.steps, mark.diagnosis
    if steps is None or result is None:
        assert mark.error
        return "", "", problem(words, mark.error, lambda typed: f"“{typed}”").replace("`", "")

    notes = [words(f"doubt.{kind}.short") for kind in result.doubts]
    if result.entry and not result.explanations:
        notes.append(words("brief.enters", places=places(words, result)))
    notes += [words(f"note.{note.kind}.short", count=note.count) for note in result.notes]
    if result.matches and result.hidden:
        notes.append(words("brief.hidden", count=len(result.hidden)))
    remarks = words("separator").join(notes).replace("`", "")

    if result.first_difference is None:
        return "", "", remarks
    at, env = steps.place(result.first_difference)
    where = str(at) if env is None else words("brief.env", step=str(at), env=env)
    return mistakes(words, result) or words("brief.unknown"), where, remarks
