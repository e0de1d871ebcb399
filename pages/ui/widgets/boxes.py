"""Boxes in which a setting can be typed exactly."""

from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from pages.text.digits import AS_GIVEN, cells
from pages.text.filling import as_text
from pages.ui.state.settings import Number, Numbers, Setting
from pages.ui.state.visit import Box

from .controls import Controls
from .knob import Knob
from .live import Live, attributes


def _number_of(box: Box) -> Any:
    setting, index = box
    return setting.each if isinstance(setting, Numbers) and index is not None else setting


def _current(controls: Controls, box: Box) -> str:
    setting, index = box
    return ", ".join(cells(controls[setting] if index is None else controls[setting][index], AS_GIVEN).flat)


def _wanted(controls: Controls, box: Box) -> str:
    number = _number_of(box)
    if number in controls.visit.schema.same_length[1:]:
        return controls.words(
            "expected.so_many", count=len(controls[number]), each=number.each.expected(controls.words)
        )
    return number.expected(controls.words)


def box_markup(controls: Controls, live: Live, box: Box, knob: Knob | None, **more: object) -> str:
    (setting, index), number = box, _number_of(box)
    if box in controls.visit.refused:
        slot = live.refused(controls.visit.refused[box])
    else:
        text = cells(knob.values, AS_GIVEN) if knob and knob.box == box else _current(controls, box)
        slot = live.slot(["{text}"], 0, {"text": text})
    # A phone's keypad for decimals has no minus sign and no space.
    keys = "decimal" if isinstance(number, Number) and number.low >= 0 else "text"
    named = {"type": "text", "name": setting.name, "data_at": "" if index is None else index, "inputmode": keys}
    return f'<input {attributes(**named | more)} autocomplete="off" enterkeyhint="done" {slot}>'


def name_refusals(controls: Controls, labels: Iterable[tuple[Box, str]]) -> None:
    for box, label in labels:
        if (typed := controls.visit.refused.get(box)) is not None:
            details = {"where": label, "typed": as_text(typed), "wanted": _wanted(controls, box)}
            problem = "typed.bad" if typed.strip() else "typed.empty"
            st.error(controls.words(problem, **details, kept=_current(controls, box)))


def show(controls: Controls, name: str, labels: Mapping[Setting[Any], str], knob: Knob | None = None) -> None:
    live = Live()
    rows = (
        f"<label><span>{label}</span>{box_markup(controls, live, (setting, None), knob)}</label>"
        for setting, label in labels.items()
    )
    live.mount(controls.visit, name, f'<div class="boxes">{"".join(rows)}</div>')
    name_refusals(controls, (((setting, None), label) for setting, label in labels.items()))
