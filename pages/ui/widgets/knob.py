"""The main knob: a slider that repaints while it is dragged.

Python computes every position (a frame) in advance. The browser only picks one, and tells the server on release.
`st.slider` is silent during a drag, and a slider inside a Vega chart can drive neither a sentence nor a second chart.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from core.common.arrays import Floats, Ints
from pages.text.digits import AS_GIVEN, written
from pages.ui.state.component import Component, compact
from pages.ui.state.link import PRESENT
from pages.ui.state.settings import Number
from pages.ui.state.visit import Box

from .controls import Controls

KNOB = Component("knob", Path(__file__).with_suffix(".js"))


# A setting that counts finer steps within a frame, and how many each frame has. The player then goes by these.
Parts = tuple[Number[int], Ints]


@dataclass(frozen=True)
class Knob:
    box: Box  # what it sets
    label: str
    step: float
    low: float
    values: Floats  # one per frame
    frame: int
    speeds: tuple[int, ...]  # frames a second; with none, there is no playback
    parts: Parts | None = None

    @property
    def value(self) -> float:
        return float(self.values[self.frame])


def lay_out(box: Box, span: Number[Any], value: float, label: str, speeds: tuple[int, ...]) -> Knob:
    """A typed or linked value between two notches takes the nearer notch's place, so that it is shown exactly."""
    notches = np.arange(int((span.high - span.low) / span.step + 1e-9) + 1, dtype=np.float64)
    values = (span.low + span.step * notches).round(10)
    exact = min(max(value, span.low), span.high)
    frame = int(np.abs(values - exact).argmin())
    values[frame] = exact
    return Knob(box, label, span.step, span.low, values, frame, speeds)


def mount(controls: Controls, knob: Knob) -> None:
    visit, (setting, index) = controls.visit, knob.box
    data: dict[str, object] = {
        "name": setting.name,
        "at": index,
        "parameter": setting.write(controls[setting]),
        "label": knob.label,
        "low": knob.low,
        "step": knob.step,
        "values": written(knob.values, AS_GIVEN),
        "frame": knob.frame,
        "heard": visit.heard,
        "speeds": knob.speeds,
        "presenting": controls[PRESENT],
        "words": {name: controls.words(f"player.{name}") for name in ("play", "pause", "back", "forward", "speed")},
    }
    if knob.parts:
        part, counts = knob.parts
        data["parts"] = {"name": part.name, "counts": counts.tolist(), "at": controls[part]}
    KNOB.mount(f"knob-{visit.page}-{controls.words.view}", compact(data))
