"""The fields of a table, as pandas, a spreadsheet or a person wrote it."""

import csv
import io
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter

import numpy as np
from charset_normalizer import from_bytes

from .. import cells
from ..cells import Column, RolloutError
from ..common.progress import Progress
from .fields import FLAGS, MOST_ROWS, Fields, field_of, find

MOST_COLUMNS = 1000
HEADER_SEARCH = 100  # lines
LONGEST_LINE = 2**20  # bytes
LINE_BREAKS = (b"\n", b"\r")
BLOCK = 2000  # rows whose cells are apart at one time
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
SEPARATORS = ",;\t，； "
ELLIPSES = {"..", "..."}  # where print(df) has left out rows or columns
FOOTER = re.compile(r"#|```|\[\d+ rows x \d+ columns\]")  # a comment, a code block's end, or print(df)'s last line

Row = tuple[int, tuple[str, ...]]  # the line of the file that it is on, and its known cells


def read(data: bytes, progress: Progress | None = None) -> Fields:
    _refuse_long_lines(data)
    encoding = _encoding(data)
    header_line, separator, header = _find_header(io.TextIOWrapper(io.BytesIO(data), encoding))
    positions = find(header[:MOST_COLUMNS])

    with io.TextIOWrapper(source := io.BytesIO(data), encoding) as text:
        rows = _rows(text, header_line, separator, header, positions)
        lines, columns = _as_columns(rows, lambda: progress and progress(source.tell() / len(data)))
    headings = {name: header[position] for name, position in positions.items()}
    return _fields(dict(zip(positions, columns, strict=True)), headings, lines, separator)


def _as_columns(rows: Iterator[Row], after_a_block: Callable[[], object]) -> tuple[Sequence[int], list[Column]]:
    lines, blocks = array("l"), []
    while block := list(islice(rows, BLOCK)):
        block_lines, block_cells = zip(*block, strict=True)
        lines.extend(block_lines)
        blocks.append([Column.of(each) for each in zip(*block_cells, strict=True)])
        after_a_block()
    if not lines:
        raise RolloutError("no_rows")
    return lines, [Column.of(parts) for parts in zip(*blocks, strict=True)]


def _fields(written: dict[str, Column], headings: dict[str, str], lines: Sequence[int], separator: str) -> Fields:
    if "advantage" in written and not any(map(str.strip, written["advantage"].cells())):
        del written["advantage"]  # a template's column, left empty

    columns = cells.numbers({name: written[name] for name in written if name not in (*FLAGS, "env")}, lines, separator)
    columns |= {name: cells.flags(written[name]) for name in FLAGS if name in written}
    if "env" in written:
        labels: dict[str, int] = {}
        envs = [labels.setdefault(cell.strip(), len(labels)) for cell in written["env"].cells()]
        columns["env"] = np.array(envs, float)

    def fault(name: str, row: int) -> RolloutError:
        problem = "bad_flag" if name in FLAGS else "bad_number"
        return cells.bad_cell(problem, lines[row], name, next(islice(written[name].cells(), row, None)))

    return Fields(columns, headings, fault, lines.__getitem__)


def _refuse_long_lines(data: bytes) -> None:
    """Before anything is decoded, because one line's cells are all in memory at once."""
    start = 0
    while len(data) - start > LONGEST_LINE:
        last_break = max(data.rfind(each, start, start + LONGEST_LINE + 1) for each in LINE_BREAKS)
        if last_break < 0:
            row = max(data.count(each, 0, start) for each in LINE_BREAKS) + 1
            raise RolloutError("long_row", row=row, megabytes=LONGEST_LINE >> 20)
        start = last_break + 1


def _encoding(data: bytes) -> str:
    # A table has too few words to guess a language by, so the sample is tiny and the first encoding that fits wins.
    text = from_bytes(data, steps=1, chunk_size=1, threshold=1.0, cp_isolation=ENCODINGS).best()
    if text is None or "\0" in str(text):
        raise RolloutError("not_text")
    if not str(text).strip():
        raise RolloutError("empty")
    return "utf_8_sig" if text.encoding == "utf_8" else text.encoding


def _find_header(text: Iterable[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most known column names."""
    best, found = 0, (0, "", [""])
    for number, line in enumerate(islice(text, HEADER_SEARCH), 1):
        if not re.search(r"[^\W\deE]", line):  # numbers alone
            continue
        for separator in SEPARATORS:
            header = next(csv.reader([line[:100_000].removeprefix("# ")], delimiter=separator, skipinitialspace=True))
            known = len({field_of(heading) for heading in header[:MOST_COLUMNS]} - {None})
            # A title such as "reward, value and advantage" has known words too, so spaces only win outright.
            if known > best or (known == best > 0 and found[1] == " " != separator):
                best, found = known, (number, separator, header)
    if not best:
        raise RolloutError("no_header")
    if found[1] == " " and (ELLIPSES | {"\\"}) & set(found[2]):
        raise RolloutError("shortened", row=found[0])
    return found


def _rows(
    text: Iterable[str], header_line: int, separator: str, header: list[str], positions: dict[str, int]
) -> Iterator[Row]:
    body = islice(text, header_line, None)
    reader = csv.reader(map(str.strip, body) if separator == " " else body, delimiter=separator, skipinitialspace=True)
    width = max(position for position, heading in enumerate(header, 1) if heading.strip())
    pick, last_used, indexed = itemgetter(*positions.values()), max(positions.values()), None
    count, last_line = 0, header_line
    try:
        for row in reader:
            if row == header or not "".join(row).strip():  # appending to a file repeats its header
                continue
            line = header_line + reader.line_num
            if separator == " " and FOOTER.match(" ".join(row)):  # its words may be as many as the columns
                continue
            if row[0] in ELLIPSES:
                raise RolloutError("shortened", row=line)
            if indexed is None:  # print(df) gives its index no heading
                indexed = separator == " " and len(row) == width + 1 and row[0].isdigit()
            data = row[1:] if indexed else row
            if len(data) != width and (len(data) <= last_used or "".join(data[width:]).strip()):
                if FOOTER.match(row[0]):
                    continue
                raise RolloutError("row_length", row=line, found=len(data), expected=width)
            if count == MOST_ROWS:
                raise RolloutError("too_many_rows", rows=f"{MOST_ROWS:,}")
            count, last_line = count + 1, line
            yield line, pick(data)
    except csv.Error:
        raise RolloutError("broken_row", row=last_line + 1) from None
