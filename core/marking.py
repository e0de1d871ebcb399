"""A class's files, each judged by itself, and a mark sheet that is safe to open in a spreadsheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from . import rollout
from .cells import RolloutError
from .diagnosis import Diagnosis, diagnose
from .rollout import DoneMeans, Layout, Rollout, Source

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Mark:
    """Either the rollout and its diagnosis, or why the file could not be read."""

    steps: Rollout | None = None
    diagnosis: Diagnosis | None = None
    error: RolloutError | None = None

    @property
    def verdict(self) -> str:
        return self.diagnosis.verdict if self.diagnosis else "unreadable"


def mark(
    source: Source, *, gamma: float, lam: float, layout: Layout | None = None, done_means: DoneMeans | None = None
) -> Mark:
    """A file that cannot be read gets a mark too, so that it does not stop the rest."""
    try:
        steps = rollout.read(source, layout=layout, done_means=done_means)
    except RolloutError as error:
        return Mark(error=error)
    except (FileNotFoundError, IsADirectoryError):
        return Mark(error=RolloutError("no_such_file"))
    except OSError:
        return Mark(error=RolloutError("cannot_open"))
    return Mark(steps, diagnose(steps, gamma=gamma, lam=lam))


def printable(text: str) -> str:
    """A file's name may hold line breaks, a terminal's escape codes, or bytes that are no characters."""
    return "".join(each if each.isprintable() or each == "\u3000" else ascii(each)[1:-1] for each in text)


def sheet(columns: Mapping[str, Sequence[str]]) -> str:
    """As CSV. An apostrophe keeps a spreadsheet from running a cell such as =1+1 as a formula."""

    def as_text(cell: str) -> str:
        return "'" * cell.lstrip().startswith(FORMULA_STARTS) + printable(cell)

    return rollout.to_csv({heading: [as_text(cell) for cell in column] for heading, column in columns.items()})
