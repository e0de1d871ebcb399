"""The cells of a rollout file as numbers and flags, and the errors that reading one can raise."""

import contextlib
import re
import unicodedata

import numpy as np

from .common.arrays import Flags, Floats

LARGEST_CELL = 1e30

PROBLEMS = {
    "too_large": "the file is larger than {megabytes} MB",
    "too_many_rows": "the file has more than {rows} rows",
    "not_text": "the file is not text in UTF-8, UTF-16 or GBK; save it as CSV",
    "empty": "the file is empty",
    "no_header": "no line names the columns reward, value, next_value, terminated, truncated",
    "no_rows": "there are no rows below the header",
    "repeated_column": "two columns are both named {column}",
    "missing_columns": "these columns are missing: {columns}",
    "missing_flags": "these columns are missing: {columns}; fill one with 0 if it never happens",
    "missing_next_value": "next_value is missing, and at an episode's end it is not the next row's value",
    "lone_done": "row {row}: done cannot tell terminated from truncated; give both columns, or done_means",
    "row_length": "row {row} has {found} cells, but the header has {expected}",
    "broken_row": "row {row} cannot be split into cells; look for an unclosed quote",
    "empty_cell": "row {row}, column {column}: the cell is empty",
    "bad_number": "row {row}, column {column}: {cell} is not a finite number below 1e30",
    "ambiguous_number": "row {row}, column {column}: {cell} could hold a decimal mark or a thousands separator",
    "bad_flag": "row {row}, column {column}: {cell} is not 0, 1, true or false",
}

TRUE_WORDS = "true t yes y wahr vrai verdadero vero verdadeiro waar prawda sant ja oui 是 真"
FALSE_WORDS = "false f no n falsch faux falso onwaar fałsz falskt nein non 否 假"
FLAG_WORDS = dict.fromkeys(TRUE_WORDS.split(), True) | dict.fromkeys(FALSE_WORDS.split(), False)

EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is a thousand or just over one
GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")


class RolloutError(ValueError):
    """A file that cannot be read. `problem` and `details` let a page say why in its own language."""

    def __init__(self, problem: str, **details: object) -> None:
        super().__init__(PROBLEMS[problem].format(**details))
        self.problem, self.details = problem, details


def _bad_cell(problem: str, row: int, column: str, cell: str) -> RolloutError:
    if not cell.strip():
        return RolloutError("empty_cell", row=row, column=column)
    return RolloutError(problem, row=row, column=column, cell=cell.strip()[:40])


def _tidy(cell: str) -> str:
    """Full-width digits, a typographic minus and no-break spaces become their ASCII forms."""
    return cell.strip() if cell.isascii() else unicodedata.normalize("NFKC", cell).strip().replace("−", "-")


def numbers(columns: dict[str, list[str]], lines: list[int], separator: str) -> dict[str, Floats]:
    """Read the columns together, because the whole file shows which decimal mark it uses."""
    marks = _decimal_marks(columns, separator)
    groups = _group_marks(columns)
    return {name: _number_column(name, column, lines, marks, groups) for name, column in columns.items()}


def _decimal_marks(columns: dict[str, list[str]], separator: str) -> set[str]:
    """The marks that some cell can only be using as a decimal mark; failing that, the separator's usual partner."""
    marks = set()
    for mark in ".,":
        with_mark = (_tidy(cell) for column in columns.values() if mark in "".join(column) for cell in column)
        if any(_is_decimal(mark, cell) for cell in with_mark):
            marks.add(mark)
    if marks:
        return marks
    commas = any("," in "".join(column) for column in columns.values())
    if separator == ";":
        return {","} if commas else set()
    return set() if commas else {"."}


def _group_marks(columns: dict[str, list[str]]) -> set[str]:
    """The marks that a cell such as 1,234.5 shows to separate thousands."""
    text = "\n".join("\n".join(column) for column in columns.values())
    both_marks = "," in text and "." in text
    return {mark for mark, other in (",.", ".,") if both_marks and re.search(rf"\d\{mark}\d{{3}}\{other}", text)}


def _is_decimal(mark: str, cell: str) -> bool:
    if cell.count(mark) != 1 or EITHER_MARK.fullmatch(cell):
        return False
    return re.fullmatch(rf"[+-]?[\d., '’]*\{mark}\d*([eE][+-]?\d+)?", cell) is not None


def _number_column(name: str, column: list[str], lines: list[int], marks: set[str], groups: set[str]) -> Floats:
    values, joined = None, "".join(column)
    if "_" not in joined and not any(mark in joined for mark in {".", ","} - (marks if len(marks) == 1 else set())):
        with contextlib.suppress(ValueError):  # nearly every file: no cell needs a closer look
            values = np.array([cell.replace(",", ".") for cell in column] if "," in marks else column, np.float64)
    if values is None:
        values = np.array([_number(cell, marks, groups, line, name) for cell, line in zip(column, lines, strict=True)])
    usable = np.abs(values) < LARGEST_CELL
    if not usable.all():
        index = int(usable.argmin())
        raise _bad_cell("bad_number", lines[index], name, column[index])
    return values


def _number(cell: str, marks: set[str], groups: set[str], line: int, column: str) -> float:
    text = _tidy(cell)
    if EITHER_MARK.fullmatch(text) and text[-4] not in groups - marks:
        # Beside "0,5", "1.234" is a thousand if a spreadsheet wrote it and just over one if a person typed it.
        if marks != {text[-4]}:
            raise _bad_cell("ambiguous_number", line, column, cell)
    elif grouped := GROUPED.fullmatch(text):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    try:
        return float(text.replace(",", ".").replace("_", "?"))
    except ValueError:
        raise _bad_cell("bad_number", line, column, cell) from None


def flags(name: str, column: list[str], lines: list[int]) -> Flags:
    meanings = {}
    for cell in dict.fromkeys(column):  # each spelling once, in the order met
        word = _tidy(cell).casefold()
        with contextlib.suppress(ValueError):
            word = {0.0: "false", 1.0: "true"}.get(float(word.replace(",", ".")), word)
        if word not in FLAG_WORDS:
            raise _bad_cell("bad_flag", lines[column.index(cell)], name, cell)
        meanings[cell] = FLAG_WORDS[word]
    return np.array([meanings[cell] for cell in column], dtype=bool)
