"""The main knob: a slider that repaints while it is dragged.

Python computes every position (a frame) in advance. The browser only picks one, and tells the server on release.
`st.slider` is silent during a drag, and a slider inside a Vega chart can drive neither a sentence nor a second chart.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import streamlit as st

from core.common.arrays import Floats

from ..text.filling import written
from .controls import Controls
from .lesson import Changes
from .readout import Readout
from .settings import Number

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
MARKUP = Path(__file__).with_suffix(".html").read_text("utf-8")


@dataclass(frozen=True)
class Knob:
    label: str
    step: float
    low: float
    values: Floats  # one per frame
    frame: int
    speeds: tuple[int, ...]  # frames a second; with none, there is no playback

    @property
    def value(self) -> float:
        return float(self.values[self.frame])


def lay_out(number: Number[float] | Number[int], value: float, label: str, speeds: tuple[int, ...]) -> Knob:
    """A typed or linked value between two notches takes the nearer notch's place, so that it is shown exactly."""
    notches = np.arange(int((number.high - number.low) / number.step + 1e-9) + 1, dtype=np.float64)
    values = (number.low + number.step * notches).round(10)
    exact = min(max(value, number.low), number.high)
    frame = int(np.abs(values - exact).argmin())
    values[frame] = exact
    return Knob(label, number.step, number.low, values, frame, speeds)


@dataclass
class _Position:
    """The browser follows the server only when `revision` changes, so a late reply cannot pull the knob back."""

    known: tuple[float, float] | None = None
    revision: int = 0


def mount(controls: Controls, knob: Knob, readout: Readout, moved: Callable[[float], Changes], *, focus: bool) -> None:
    key = f"{controls.visit.page}-{controls.words.view}-knob"
    position = st.session_state.setdefault(f"{key}.position", _Position())
    if position.known != (knob.low, knob.value):
        position.known, position.revision = (knob.low, knob.value), position.revision + 1

    def released() -> None:
        frame = st.session_state[key].get("released")
        if isinstance(frame, int) and 0 <= frame < len(knob.values):
            position.known = knob.low, float(knob.values[frame])
            controls.visit.change(moved(knob.values[frame].item()))

    data = {
        "label": knob.label,
        "low": knob.low,
        "step": knob.step,
        "values": written(knob.values, None),
        "frame": knob.frame,
        "revision": position.revision,
        "speeds": knob.speeds,
        "focus": focus,
        "words": {name: controls.words(f"player.{name}") for name in ("play", "pause", "back", "forward", "speed")},
        "lines": readout.lines,
        "columns": readout.columns,
    }
    if "knob.component" not in st.session_state:
        st.session_state["knob.component"] = st.components.v2.component(
            "knob", html=MARKUP, js=SCRIPT, isolate_styles=False
        )
    compact = json.dumps(data, ensure_ascii=False).encode()  # as plain JSON, each minus sign would take six bytes
    st.session_state["knob.component"](key=key, data=compact, on_released_change=released)
