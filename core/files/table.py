"""The fields of a table, as pandas, a spreadsheet or a person wrote it."""

import csv
import io
import re
from itertools import islice
from operator import itemgetter

import numpy as np
from charset_normalizer import from_bytes

from .. import cells
from ..cells import RolloutError
from .fields import FLAGS, MOST_ROWS, Fields, field_of, find

MOST_COLUMNS = 1000
HEADER_SEARCH = 100  # lines
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
SEPARATORS = ",;\t，； "
ELLIPSES = {"..", "..."}  # where print(df) has left out rows or columns
FOOTER = re.compile(r"#|```|\[\d+ rows x \d+ columns\]")  # a comment, a code block's end, or print(df)'s last line


def read(data: bytes) -> Fields:
    # A table has too few words to guess a language by, so the sample is tiny and the first encoding that fits wins.
    text = from_bytes(data, steps=1, chunk_size=1, threshold=1.0, cp_isolation=ENCODINGS).best()
    if text is None or "\0" in str(text):
        raise RolloutError("not_text")

    header_line, separator, header = _find_header(str(text))
    positions = find(header[:MOST_COLUMNS])
    rows, lines = _rows(str(text), header_line, separator, header, positions)
    written = dict(zip(positions, map(list, zip(*rows, strict=True)), strict=True))
    if "advantage" in written and not any(map(str.strip, written["advantage"])):
        del written["advantage"]  # a template's column, left empty

    columns = cells.numbers({name: written[name] for name in written if name not in (*FLAGS, "env")}, lines, separator)
    columns |= {name: cells.flags(written[name]) for name in FLAGS if name in written}
    if "env" in written:
        labels: dict[str, int] = {}
        columns["env"] = np.array([labels.setdefault(cell.strip(), len(labels)) for cell in written["env"]], float)

    def fault(name: str, row: int) -> RolloutError:
        return cells.bad_cell("bad_flag" if name in FLAGS else "bad_number", lines[row], name, written[name][row])

    return Fields(columns, {name: header[position] for name, position in positions.items()}, fault, lines.__getitem__)


def _find_header(text: str) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most known column names."""
    if not text.strip():
        raise RolloutError("empty")
    best, found = 0, (0, "", [""])
    for number, line in enumerate(islice(io.StringIO(text, newline=None), HEADER_SEARCH), 1):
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
    text: str, header_line: int, separator: str, header: list[str], positions: dict[str, int]
) -> tuple[list[tuple[str, ...]], list[int]]:
    """The known cells of each data row, and the line of the file that the row is on."""
    body = islice(io.StringIO(text, newline=None), header_line, None)
    reader = csv.reader(map(str.strip, body) if separator == " " else body, delimiter=separator, skipinitialspace=True)
    width = max(position for position, heading in enumerate(header, 1) if heading.strip())
    pick, last_used, indexed = itemgetter(*positions.values()), max(positions.values()), None
    rows: list[tuple[str, ...]] = []
    lines: list[int] = []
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
            if len(rows) == MOST_ROWS:
                raise RolloutError("too_many_rows", rows=f"{MOST_ROWS:,}")
            rows.append(pick(data))
            lines.append(line)
    except csv.Error:
        raise RolloutError("broken_row", row=lines[-1] + 1 if lines else header_line + 1) from None
    if not rows:
        raise RolloutError("no_rows")
    return rows, lines
