"""Several files at once: one row of marks for each, and any of them opened in full."""

import html
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import streamlit as st

from core import marking
from core.common.progress import Progress
from pages.text import verdicts
from pages.ui import waiting
from pages.ui.screen import Screen
from pages.ui.state.visit import Submission

from . import intake, reading
from .settings import DONE, GAMMA, LAM, STEP

SECONDS_PER_FILE = 0.1  # high enough that even two files, which may be large, are marked in the background
STYLE = """<style>
.marks-sheet { max-height: 60vh; overflow: auto; font-size: 0.9rem; }
.marks-sheet table { width: 100%; border-collapse: collapse; }
.marks-sheet :is(th, td) { padding: 0.3rem 0.5rem; border-bottom: 1px solid #8884; text-align: start; }
.marks-sheet td { vertical-align: top; }
.marks-sheet td:first-child { overflow-wrap: anywhere; min-width: 7rem; }
.marks-sheet td:nth-child(2) { font-weight: 600; white-space: nowrap; }
.marks-sheet td:nth-child(3) { min-width: 8rem; }
.marks-sheet td:last-child { min-width: 14rem; }
</style>"""


class TooManyRows(Exception):
    pass


def show(screen: Screen, files: list[Submission]) -> Submission | None:
    """The marks, unless one file has been opened: then that file is returned."""
    words, names = screen.words, [marking.printable(file.file_name or "") for file in files]
    with screen.status:
        opened = st.selectbox(
            words("label.opened"),
            [None, *range(len(files))],
            format_func=lambda number: words("class.whole") if number is None else f"{number + 1}. {names[number]}",
            key=f"opened.{id(files[0])}.{words.language}",
            on_change=screen.visit.later(lambda: screen.visit.change({STEP: STEP.default})),
            placeholder=words("class.whole"),
            label_visibility="collapsed",
        )
        for number, file in enumerate(files):
            if number != opened:
                reading.forget(file)
        if opened is not None:
            return files[opened]
        try:
            sheet, asks_about_done = _marks(screen, files, names)
        except TooManyRows:
            intake.refuse_the_class(screen)
            return None

        matched = sheet[words("column.verdict")].count(words("mark.matches"))
        tally = words("tally", matched=matched, files=len(files), gamma=screen[GAMMA], lam=screen[LAM])
        (st.success if matched == len(files) else st.info)(tally)
        if asks_about_done or screen[DONE]:
            screen.choice(DONE)
        # The byte-order mark tells Excel the encoding.
        as_csv = marking.sheet(sheet).encode("utf-8-sig")
        st.download_button(words("class.download"), as_csv, "marks.csv", "text/csv", on_click="ignore")
        st.html(STYLE + _table(sheet, words("class.table")))
    return None


def _marks(screen: Screen, files: list[Submission], names: list[str]) -> tuple[dict[str, list[str]], bool]:
    """The sheet, and whether some file needs to be told what `done` means."""
    options: dict[str, Any] = {"gamma": screen[GAMMA], "lam": screen[LAM], "done_means": screen[DONE] or None}
    problems = set[str]()

    def one_by_one(progress: Progress) -> Iterator[marking.Mark]:
        rows = 0
        for done, file in enumerate(files, 1):
            mark = marking.mark(io.BytesIO(file.content or b""), **options)
            if (rows := rows + len(mark.steps or ())) > intake.MOST_CLASS_ROWS:  # a small .npz can hold very many
                raise TooManyRows
            problems.update([mark.error.problem] if mark.error else [])
            yield mark
            progress(done / len(files))

    def mark_all(progress: Progress) -> tuple[dict[str, list[str]], bool]:
        return verdicts.mark_sheet(screen.words, names, one_by_one(progress)), "lone_done" in problems

    return files[0].marks.given(
        (options, screen.words.language),
        lambda: waiting.job(mark_all, screen.words("class.progress"), seconds=len(files) * SECONDS_PER_FILE),
    )


def _table(sheet: Mapping[str, Sequence[str]], label: str) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(marking.printable(cell))}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row("td", cells) for cells in zip(*sheet.values(), strict=True))
    table = f"<table><thead>{row('th', list(sheet))}</thead><tbody>{body}</tbody></table>"
    return f'<div class="marks-sheet" role="region" tabindex="0" aria-label="{html.escape(label)}">{table}</div>'
