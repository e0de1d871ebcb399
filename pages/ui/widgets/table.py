"""Tables that follow the main knob. A cell is one piece of text, or one for each frame, and never a visitor's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from pages.text.digits import AS_GIVEN, cells
from pages.ui.state.settings import Numbers
from pages.ui.state.values import Changes, Values
from pages.ui.state.visit import Box

from .boxes import box_markup, name_refusals
from .controls import Controls
from .knob import Knob
from .live import Live, as_html, attributes

PHONE_WIDTH = 32  # characters in a row, past which it wraps on a phone


def _markup(headings: Iterable[str], rows: Iterable[Iterable[str]], **named: object) -> str:
    head = "".join(f"<th>{as_html(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f"<table {attributes(**named)}><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def show(controls: Controls, name: str, columns: Mapping[str, Iterable[Any]]) -> None:
    """Keys are headings."""
    live = Live()
    rows = ([live.cell(content) for content in row] for row in zip(*columns.values(), strict=True))
    live.mount(controls.visit, name, _markup(columns, rows, **{"class": f"numbers {name}"}))


def edit(
    controls: Controls,
    columns: Sequence[Numbers],
    results: Mapping[str, np.ndarray],
    knob: Knob | None,
    *,
    new_row: Callable[[Values], Sequence[float]],
) -> None:
    """Each of `columns` is a setting. `results` are read-only, keyed by their headings, and [rows, frames]."""
    words, live, steps = controls.words, Live(), range(len(controls[columns[0]]))
    headings = {column: words(f"heading.{column.name}") for column in columns}
    labels: dict[Box, str] = {
        (column, row): words("table.cell", row=row, column=headings[column]) for row in steps for column in columns
    }

    def editable(column: Numbers, row: int) -> str:
        label, cell = labels[column, row], f"<td {attributes(data_heading=headings[column])}>"
        if not isinstance(column.each.default, int):
            return f"{cell}{box_markup(controls, live, (column, row), knob, aria_label=label)}</td>"
        named = attributes(type="checkbox", name=column.name, data_at=row, aria_label=label)
        return f"{cell}<input {named} {live.slot([str(controls[column][row])])}></td>"

    rows = [
        [f"<th>{row}</th>", *(editable(column, row) for column in columns)]
        + [live.cell(each[row], data_heading=name) for name, each in results.items()]
        for row in steps
    ]
    texts = (*(cells(controls[column], AS_GIVEN) for column in columns), *results.values())
    crowded = sum(max(np.char.str_len(each).max(), 2) + 1 for each in texts) > PHONE_WIDTH
    with st.container(key="crowded" if crowded else "roomy"):
        named = {"class": "numbers editable", "aria_label": words("table_alt")}
        live.mount(controls.visit, "editor", _markup(["t", *headings.values(), *results], rows, **named))
    name_refusals(controls, labels.items())
    _row_buttons(controls, columns, new_row)


def _row_buttons(controls: Controls, columns: Sequence[Numbers], new_row: Callable[[Values], Sequence[float]]) -> None:
    first = columns[0]

    def longer(values: Values) -> Changes:
        added = zip(columns, new_row(values), strict=True)
        return {column: (*values[column], entry)[: first.most] for column, entry in added}

    def shorter(values: Values) -> Changes:
        return {column: values[column][: max(len(values[column]) - 1, first.fewest)] for column in columns}

    with st.container(horizontal=True):
        controls.button("table.add", longer, icon="add", disabled=len(controls[first]) >= first.most)
        controls.button("table.remove", shorter, icon="remove", disabled=len(controls[first]) <= first.fewest)
