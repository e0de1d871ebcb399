"""A student's rollout, read from a table as pandas, a spreadsheet or a person wrote it."""

import csv
import io
import os
import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO, Literal

import numpy as np
from charset_normalizer import from_bytes

from . import cells, gae
from .cells import RolloutError
from .common.arrays import Flags, Floats
from .common.checks import InputError

MOST_ROWS = 200_000
MOST_BYTES = 20 * 2**20
MOST_COLUMNS = 1000
HEADER_SEARCH = 100  # lines
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]  # in order of preference: a table has too few words to guess by
SEPARATORS = ",;\t，； "

SPELLINGS = {
    "reward": "reward rew 奖励",
    "value": "value val 价值",
    "next_value": "nextvalue valuenext valuesnext nextval 下一价值 下一状态价值",
    "terminated": "terminated termination terminal 终止",
    "truncated": "truncated truncation timeout 截断",
    "advantage": "advantage adv 优势",
    "done": "done",
}
COLUMN_OF = {word + plural: name for name, words in SPELLINGS.items() for word in words.split() for plural in ("", "s")}
NUMBER_COLUMNS = ("reward", "value", "next_value", "advantage")

DoneMeans = Literal["terminated", "truncated"]


@dataclass(frozen=True)
class Rollout:
    rewards: Floats
    values: Floats
    next_values: Floats
    terminated: Flags
    truncated: Flags
    advantages: Floats | None = None  # the student's own

    @property
    def ends(self) -> Flags:
        return self.terminated | self.truncated

    def deltas(self, *, gamma: float) -> Floats:
        return gae.td_errors(self.rewards, self.values, self.next_values, gamma=gamma, terminated=self.terminated)

    def right_advantages(self, *, gamma: float, lam: float) -> Floats:
        flags = {"terminated": self.terminated, "truncated": self.truncated}
        return gae.advantages(self.rewards, self.values, self.next_values, gamma=gamma, lam=lam, **flags)

    def columns(self) -> dict[str, np.ndarray]:
        """The table that `read_csv` would read back."""
        table = {"reward": self.rewards, "value": self.values, "next_value": self.next_values}
        flags = {"terminated": self.terminated.astype(int), "truncated": self.truncated.astype(int)}
        return table | flags | ({} if self.advantages is None else {"advantage": self.advantages})


def read_csv(path_or_binary_file: str | os.PathLike[str] | BinaryIO, *, done_means: DoneMeans | None = None) -> Rollout:
    """Read the format of docs/rollout-format.md, or raise a RolloutError that names the cause.

    `done_means` settles a lone `done` column, which by itself cannot tell a real end from a time limit.
    """
    if done_means not in (None, "terminated", "truncated"):
        raise InputError("done_means", 'must be "terminated", "truncated" or None')
    if isinstance(path_or_binary_file, str | os.PathLike):
        with open(path_or_binary_file, "rb") as file:
            return read_csv(file, done_means=done_means)

    text = _decode(path_or_binary_file.read(MOST_BYTES + 1))
    header_line, separator, header = _find_header(text)
    positions = _positions(header)
    rows, lines = _rows(text, header_line, separator, header, max(positions.values()))
    table = {name: [row[position] for row in rows] for name, position in positions.items()}
    if "advantage" in table and not any(map(str.strip, table["advantage"])):
        del table["advantage"]  # a template's column, left empty

    numbers = cells.numbers({name: table[name] for name in NUMBER_COLUMNS if name in table}, lines, separator)
    flags = {name: cells.flags(name, table[name], lines) for name in table if name not in NUMBER_COLUMNS}
    terminated, truncated = _end_flags(flags, lines, done_means)
    return Rollout(
        numbers["reward"], numbers["value"], numbers["next_value"], terminated, truncated, numbers.get("advantage")
    )


def _decode(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise RolloutError("too_large", megabytes=MOST_BYTES >> 20)
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in str(match):
        raise RolloutError("not_text")
    return str(match)


def _column(heading: str) -> str | None:
    return COLUMN_OF.get(re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading)).casefold())


def _find_header(text: str) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most known column names."""
    if not text.strip():
        raise RolloutError("empty")
    best, found = 0, (0, "", [""])
    for number, line in enumerate(islice(io.StringIO(text, newline=None), HEADER_SEARCH), 1):
        for separator in SEPARATORS:
            header = next(csv.reader([line[:100_000].removeprefix("# ")], delimiter=separator, skipinitialspace=True))
            known = len({_column(heading) for heading in header[:MOST_COLUMNS]} - {None})
            # A title such as "reward, value and advantage" has known words too, so spaces only win outright.
            if known > best or (known == best > 0 and found[1] == " " != separator):
                best, found = known, (number, separator, header)
    if not best:
        raise RolloutError("no_header")
    return found


def _positions(header: list[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, heading in enumerate(header[:MOST_COLUMNS]):
        if name := _column(heading):
            if name in positions:
                raise RolloutError("repeated_column", column=name)
            positions[name] = position
    if {"terminated", "truncated"} <= positions.keys():
        positions.pop("done", None)
    needed = ["reward", "value"] + ([] if "done" in positions else ["terminated", "truncated"])
    if missing := [name for name in needed if name not in positions]:
        only_flags = {"reward", "value"}.isdisjoint(missing)
        raise RolloutError("missing_flags" if only_flags else "missing_columns", columns=", ".join(missing))
    if "next_value" not in positions:
        raise RolloutError("missing_next_value")
    return positions


def _rows(
    text: str, header_line: int, separator: str, header: list[str], last_used: int
) -> tuple[list[list[str]], list[int]]:
    """The data rows, and the line of the file that each is on."""
    body = islice(io.StringIO(text, newline=None), header_line, None)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    width = max(position for position, heading in enumerate(header, 1) if heading.strip())
    rows: list[list[str]] = []
    lines: list[int] = []
    try:
        for row in reader:
            if row == header or not "".join(row).strip():  # appending to a file repeats its header
                continue
            line = header_line + reader.line_num
            if len(row) != width and (len(row) <= last_used or "".join(row[width:]).strip()):
                if row[0].startswith(("#", "```")):  # a comment, or the end of a pasted code block
                    continue
                raise RolloutError("row_length", row=line, found=len(row), expected=width)
            if len(rows) == MOST_ROWS:
                raise RolloutError("too_many_rows", rows=f"{MOST_ROWS:,}")
            rows.append(row[: last_used + 1])
            lines.append(line)
    except csv.Error:
        raise RolloutError("broken_row", row=lines[-1] + 1 if lines else header_line + 1) from None
    if not rows:
        raise RolloutError("no_rows")
    return rows, lines


def _end_flags(flags: dict[str, Flags], lines: list[int], done_means: DoneMeans | None) -> tuple[Flags, Flags]:
    if "done" not in flags:
        return flags["terminated"], flags["truncated"]
    done = flags["done"]
    if "terminated" in flags:
        return flags["terminated"], done & ~flags["terminated"]
    if "truncated" in flags:
        return done & ~flags["truncated"], flags["truncated"]
    if done.any() and done_means is None:
        raise RolloutError("lone_done", row=lines[int(done.argmax())])
    return done & (done_means == "terminated"), done & (done_means == "truncated")


def to_csv(columns: dict[str, np.ndarray]) -> str:
    """Columns of equal length as comma-separated text, every digit kept."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True))
    return text.getvalue()
