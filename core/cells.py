"""The cells of a rollout file as numbers and flags, and the errors that reading one can raise."""

import contextlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from .common.arrays import Floats

LARGEST_CELL = 1e30

PROBLEMS = {
    "no_such_file": "there is no such file",
    "cannot_open": "the file cannot be opened",
    "too_large": "the file is larger than {megabytes} MB",
    "too_many_rows": "the file has more than {rows} rows",
    "not_text": "the file is neither an .npz nor text in UTF-8, UTF-16 or GBK; save it as CSV or with numpy.savez",
    "empty": "the file is empty",
    "no_header": "no line names the columns reward, value, next_value, terminated, truncated",
    "no_rows": "there are no rows below the header",
    "repeated_column": "two columns are both named {column}",
    "missing_columns": "these columns are missing: {columns}",
    "missing_flags": "these columns are missing: {columns}; fill one with 0 if it never happens",
    "missing_next_value": "next_value is missing, and at an episode's end it is not the next row's value",
    "lone_done": "row {row}: does done mark a real end, a time limit or a first step? Give done_means or layout",
    "shortened": "row {row}: print() has left out part of the table; use to_csv() or to_string()",
    "long_row": "row {row} is longer than {megabytes} MB; a table has one short line for each step",
    "row_length": "row {row} has {found} cells, but the header has {expected}",
    "broken_row": "row {row} cannot be split into cells; look for an unclosed quote",
    "empty_cell": "row {row}, column {column}: the cell is empty",
    "bad_number": "row {row}, column {column}: {cell} is not a finite number below 1e30",
    "ambiguous_number": "row {row}, column {column}: {cell} could hold a decimal mark or a thousands separator",
    "bad_flag": "row {row}, column {column}: {cell} is not 0, 1, true or false",
    "nan_advantage": "row {row}: the advantage is nan; normalising one step, or equal ones, divides 0 by 0",
    "too_large_unpacked": "the arrays are larger than {megabytes} MB once unpacked",
    "broken_archive": "the file is a damaged .npz, or another kind of archive; save it as CSV or with numpy.savez",
    "unnamed_arrays": "the arrays have no names; save them as numpy.savez(file, rewards=..., values=...)",
    "not_numbers": "the array {column} does not hold plain numbers, and pickled objects are never opened",
    "bad_shape": "the array {column} has shape {shape}, but {expected} is needed",
    "bad_entry": "the array {column} holds {cell} at step {step} of environment {env}",
}

TRUE_WORDS = "true t yes y wahr vrai verdadero vero verdadeiro waar prawda sant ja oui 是 真"
FALSE_WORDS = "false f no n falsch faux falso onwaar fałsz falskt nein non 否 假"
FLAG_WORDS = dict.fromkeys(TRUE_WORDS.split(), True) | dict.fromkeys(FALSE_WORDS.split(), False)

ASCII_SIGNS = str.maketrans("−–。⁄", "--./")
EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is a thousand or just over one
# One number as Python prints it: [1.0], np.float32(1.0), tensor([1.], device='cuda:0')
WRAPPED = re.compile(r"(?:[A-Za-z][\w.]*\(|\[)[\[ ]*([^\s,()\[\]]+)[\] ]*(?:, *\w+=[^=]*)*?[\])]")
GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")


class RolloutError(ValueError):
    """A file that cannot be read. `problem` and `details` let a page say why in its own language."""

    def __init__(self, problem: str, **details: object) -> None:
        super().__init__(PROBLEMS[problem].format(**details))
        self.problem, self.details = problem, details


class Column(str):
    """A column's cells as one text, with NUL between them, in a quarter of the memory that a list would take."""

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        return cls("\0".join(cells))

    def cells(self) -> Iterator[str]:
        """Split a stretch at a time, so that the whole list never exists."""
        start, stretch = 0, 50_000  # characters
        while (end := self.find("\0", start + stretch)) >= 0:
            yield from self[start:end].split("\0")
            start = end + 1
        yield from self[start:].split("\0")


def bad_cell(problem: str, row: int, column: str, cell: str) -> RolloutError:
    if not cell.strip():
        return RolloutError("empty_cell", row=row, column=column)
    return RolloutError(problem, row=row, column=column, cell=cell.strip()[:40])


def plain(text: str) -> str:
    """Full-width digits, typographic signs and no-break spaces become their ASCII forms."""
    return text.strip() if text.isascii() else unicodedata.normalize("NFKC", text).translate(ASCII_SIGNS).strip()


def _tidy(cell: str) -> str:
    text = plain(cell)
    wrapped = text.endswith((")", "]")) and len(text) < 200 and WRAPPED.fullmatch(text)
    return wrapped[1] if wrapped else text


def numbers(columns: dict[str, Column], lines: Sequence[int], separator: str) -> dict[str, Floats]:
    """NaN stands for a cell that is no number. The columns together show which decimal mark the file uses."""
    columns = {name: _tidy_column(column) for name, column in columns.items()}
    marks = _decimal_marks(columns, separator)
    groups = _group_marks(columns)
    return {name: _number_column(name, column, lines, marks, groups) for name, column in columns.items()}


def _tidy_column(column: Column) -> Column:
    is_tidy = column.isascii() and not any(sign in column for sign in "]) ")
    return column if is_tidy else Column.of(map(_tidy, column.cells()))


def _decimal_marks(columns: dict[str, Column], separator: str) -> set[str]:
    """The marks that some cell can only be using as a decimal mark; failing that, the separator's usual partner."""
    marks = set()
    for mark in ".,":
        with_mark = (cell for column in columns.values() if mark in column for cell in column.cells())
        if any(_is_decimal(mark, cell) for cell in with_mark):
            marks.add(mark)
    if marks:
        return marks
    commas = any("," in column for column in columns.values())
    if separator == ";":
        return {","} if commas else set()
    return set() if commas else {"."}


def _group_marks(columns: dict[str, Column]) -> set[str]:
    """The marks that a cell such as 1,234.5 shows to separate thousands."""
    text = "\0".join(column for column in columns.values() if "," in column and "." in column)
    return {mark for mark, other in (",.", ".,") if re.search(rf"\d\{mark}\d{{3}}\{other}", text)}


def _is_decimal(mark: str, cell: str) -> bool:
    if cell.count(mark) != 1 or EITHER_MARK.fullmatch(cell):
        return False
    return re.fullmatch(rf"[+-]?[\d., '’]*\{mark}\d*([eE][+-]?\d+)?", cell) is not None


def _number_column(name: str, column: Column, lines: Sequence[int], marks: set[str], groups: set[str]) -> Floats:
    if "_" not in column and not any(mark in column for mark in {".", ","} - (marks if len(marks) == 1 else set())):
        with contextlib.suppress(ValueError):  # nearly every file: no cell needs a closer look
            return np.fromiter(map(float, Column(column.replace(",", ".")).cells()), np.float64)
    placed = zip(column.cells(), lines, strict=True)
    return np.array([_number(cell, marks, groups, line, name) for cell, line in placed])


def _number(cell: str, marks: set[str], groups: set[str], line: int, column: str) -> float:
    text = cell.strip()
    if EITHER_MARK.fullmatch(text) and text[-4] not in groups - marks:
        # Beside "0,5", "1.234" is a thousand if a spreadsheet wrote it and just over one if a person typed it.
        if marks != {text[-4]}:
            raise bad_cell("ambiguous_number", line, column, cell)
    elif grouped := GROUPED.fullmatch(text):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    return _float(text)


def _float(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("_", "?"))
    except ValueError:
        return np.nan


def flags(column: Column) -> Floats:
    """1 for a word that means true, 0 for false, and otherwise the cell as a number."""
    words = {cell: _tidy(cell).casefold() for cell in set(column.cells())}
    meanings = {cell: FLAG_WORDS[word] if word in FLAG_WORDS else _float(word) for cell, word in words.items()}
    return np.fromiter(map(meanings.__getitem__, column.cells()), np.float64)
