"""An editable table whose columns are settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import east_asian_width

import pandas as pd
import streamlit as st

from ..text.filling import as_text
from .controls import Controls
from .settings import Numbers

Table = dict[Numbers, tuple[float, ...]]


@dataclass
class _Edition:
    """The editor lays its edits over the data it is given, so a change from elsewhere needs a fresh editor."""

    table: Table
    resets: int
    number: int = 0


def _is_flag(column: Numbers) -> bool:
    return isinstance(column.each.default, int)


def _apply(table: Table, edits: Mapping[int, Mapping[str, Any]]) -> tuple[Table, list[tuple[int, Numbers, Any]]]:
    """The table with every valid edit made, and the cells that were refused."""
    edited, refused = {column: list(values) for column, values in table.items()}, []
    for column, values in edited.items():
        for row, cells in edits.items():
            if column.name in cells and int(row) < len(values):
                typed = cells[column.name]
                try:
                    values[int(row)] = column.each.read(str(int(bool(typed)) if _is_flag(column) else typed))
                except ValueError:
                    refused.append((int(row), column, typed))
    return {column: tuple(values) for column, values in edited.items()}, refused


def edit(
    controls: Controls, columns: Sequence[Numbers], computed: Mapping[str, Sequence[str]], *, new_row: Sequence[float]
) -> None:
    """`computed` columns are read-only, and keyed by their headings."""
    visit, words = controls.visit, controls.words
    table = {column: controls[column] for column in columns}
    edition = st.session_state.setdefault(f"{visit.page}.edition", _Edition(table, visit.resets))
    if (edition.table, edition.resets) != (table, visit.resets):
        edition.table, edition.resets, edition.number = table, visit.resets, edition.number + 1
    key = f"{visit.page}.editor.{edition.number}"

    def accept() -> None:
        latest = {column: controls[column] for column in columns}  # the knob may have moved since this run
        edition.table, _ = _apply(latest, st.session_state[key]["edited_rows"])
        visit.change(dict(edition.table.items()))

    rows = len(table[columns[0]])
    data: dict[str, Any] = {"t": range(rows)}
    config: dict[str, Any] = {"t": st.column_config.NumberColumn("t", width=22)}
    for column, values in table.items():
        heading = words(f"heading.{column.name}")
        # As narrow as the heading allows, so that a phone shows every column.
        width = max(44, 30 + sum(13 if east_asian_width(letter) == "W" else 6 for letter in heading))
        if _is_flag(column):
            data[column.name] = [bool(value) for value in values]
            config[column.name] = st.column_config.CheckboxColumn(heading, width=width)
        else:
            # No min or max: the editor would quietly clamp a slip, where a message can name it.
            data[column.name] = [float(value) for value in values]
            config[column.name] = st.column_config.NumberColumn(heading, format="plain", width=width)
    for index, (heading, cells) in enumerate(computed.items()):
        data[f"computed{index}"] = cells
        config[f"computed{index}"] = st.column_config.TextColumn(heading, width=45, alignment="right")
    st.data_editor(
        pd.DataFrame(data),
        key=key,
        on_change=accept,
        column_config=config,
        disabled=[name for name in data if name not in {column.name for column in columns}],
        hide_index=True,
        placeholder="",
        alt=words("table_alt"),
    )

    for row, column, typed in _apply(table, st.session_state[key]["edited_rows"])[1]:
        where = {"row": row, "column": words(f"heading.{column.name}"), "kept": table[column][row]}
        problem = "table.empty_cell" if typed is None else "table.bad_cell"
        st.error(words(problem, **where, typed=as_text(typed), wanted=column.each.expected(words)))

    with st.container(horizontal=True):
        longer = {column: (*table[column], value) for column, value in zip(columns, new_row, strict=True)}
        shorter = {column: values[:-1] for column, values in table.items()}
        controls.button("table.add", dict(longer.items()), icon="add", disabled=rows >= columns[0].most)
        controls.button("table.remove", dict(shorter.items()), icon="remove", disabled=rows <= columns[0].fewest)
