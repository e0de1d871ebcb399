"""What a view draws on: pictures, the main knob, the live lines, and what can be taken home."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from core import torch_reference
from core.common.estimates import sign
from pages.text import Words, glossary

from . import waiting
from .charts import vega
from .charts.axes import Axis
from .charts.marks import Mark
from .sharing.calls import Call
from .sharing.takehome import Keepsakes
from .state.link import PRESENT
from .state.settings import TORCH, Number, Numbers
from .state.values import Values
from .state.visit import Visit
from .widgets import boxes, knob, table
from .widgets.controls import Controls
from .widgets.knob import Knob, Parts
from .widgets.live import Live, as_html

FONT, PRESENTING_FONT = 14, 20


class Screen(Controls):
    """Controls go `with screen.side`, or `folded` if they are rarely needed.

    A table that belongs to the picture goes `aside`, and anything longer `below`.
    """

    def __init__(self, visit: Visit, words: Words, values: Values | None = None) -> None:
        super().__init__(visit, words, values)
        self.presenting = visit.values[PRESENT]
        self.keepsakes: Keepsakes | None = None
        self.prose_values: dict[str, object] = {}  # for the placeholders of `guide` and `explain`
        self._readout, self._lines = Live(), list[str]()
        self._knob: Knob | None = None

        board = st.container(key="board", gap="medium")
        bench = board.container(key="bench", gap="xsmall")  # on a phone, the pictures stay in view all through it
        stage = bench.container(key="stage", gap="xsmall")
        self.status = stage.container(key="status")
        self._pictures = stage.container(key="pictures", horizontal=True, height=300, border=False, wrap=False)
        self._panel = stage.container(key="panel", gap=None)
        self.guide = bench.container(key="guide")
        side = bench.container(key="side", gap="xsmall")
        on_show = self.presenting and values is None
        self.beside = side.container(key="beside") if on_show else None  # for a presenter's formula
        self.aside = side.container(key="aside", gap="xsmall")
        self._settings = side.expander(words("settings")) if on_show else side
        self.side = self._settings.container(gap="xsmall")
        self.below = board.container(key="below")

    @cached_property
    def folded(self) -> Any:
        return self._settings.expander(self.words("more"))

    def knob(
        self,
        setting: Number[Any],
        *,
        within: tuple[float, float] | None = None,
        value: float | None = None,
        label: str | None = None,
        speeds: tuple[int, ...] = (),
        parts: Parts | None = None,
    ) -> Knob:
        """A setting as the main knob, narrowed to `within`. `value` says where a default such as "the first" lies."""
        span = replace(setting, low=within[0], high=within[1]) if within else setting
        label = label or self.label(setting)
        laid_out = knob.lay_out((setting, None), span, self[setting] if value is None else value, label, speeds)
        self._knob = replace(laid_out, parts=parts)
        self.typeable = {setting: label} | self.typeable
        return self._knob

    def entry_knob(self, setting: Numbers, index: int, *, label: str) -> Knob:
        """One entry of a list as the main knob."""
        self._knob = knob.lay_out((setting, index), setting.each, self[setting][index], label, ())
        return self._knob

    def boxes(self, *settings: Number[Any] | Numbers) -> None:
        """Boxes in plain sight. Every other number with a control gets one behind a fold."""
        labels = {each: self.typeable.pop(each, "") or self.label(each) for each in settings}
        boxes.show(self, "boxes", dict(labels.items()))

    def view_button(self, name: str, view: str, *, icon: str) -> None:
        self.button(name, {self.visit.schema.parameters["view"]: view}, icon=icon)

    def torch_switch(self) -> bool:
        if not find_spec("torch"):
            st.info(self.words("no_torch"))
            return False
        if (on := self.toggle(TORCH)) and not torch_reference.load.cache_info().currsize:
            with self.status:
                waiting.job(lambda _: torch_reference.load(), self.words("loading_torch"), seconds=3)
        return on

    def plot(self, name: str, x: Axis, y: Axis, /, *marks: Mark | list[Mark], **values: object) -> None:
        """The text has `alt.<name>`, and `title.<name>` if the chart needs one; `values` fill them."""
        with self._pictures:
            vega.draw(
                marks,
                x,
                y,
                title=self.words.get(f"title.{name}") and self.words(f"title.{name}", **values),
                description=self.words(f"alt.{name}", **values),
                frame=self._knob.frame if self._knob else 0,
                font=PRESENTING_FONT if self.presenting else FONT,
            )

    def draw(self, name: str, markup: str, live: Live) -> None:
        """A picture made of HTML, for a thing that is no chart."""
        with self._pictures:
            live.mount(self.visit, name, markup)

    def formula(self, wording: ArrayLike = "", lead: str = "", /, **values: object) -> None:
        """A line of live numbers: the text `live`, or `live.<wording>`, after the HTML `lead`."""
        self._line("formula", "live", wording, values, lead)

    def say(self, wording: ArrayLike = "", /, **values: object) -> None:
        """The sentence `say`, or `say.<wording>`. Wordings and values are single, or one for each frame."""
        self._line("sentence", "say", wording, values)

    def say_by_part(self, wording: ArrayLike, /, **values: object) -> None:
        """The line `part.<wording>`, with an entry for every part of every frame."""
        self._line("formula", "part", wording, values)

    def _line(self, kind: str, family: str, wording: ArrayLike, values: Mapping[str, object], lead: str = "") -> None:
        names, chosen = np.unique(wording, return_inverse=True)
        texts = (self.words(f"{family}.{name}" if name else family) for name in names)
        wordings = [lead + glossary.in_html(as_html(each), self.words) for each in texts]
        slot = self._readout.slot(wordings, chosen, values, by_part=family == "part")
        self._lines.append(f'<p class="{kind}" {slot}></p>')

    def table(self, name: str, columns: Mapping[str, Iterable[Any]]) -> None:
        table.show(self, name, columns)

    def editor(
        self,
        columns: Sequence[Numbers],
        results: Mapping[str, np.ndarray],
        *,
        new_row: Callable[[Values], Sequence[float]],
    ) -> None:
        with self.aside:
            table.edit(self, columns, results, self._knob, new_row=new_row)

    def take_home(
        self, call: Call[Any], printed: str, *, data: Callable[[], Mapping[str, ArrayLike]], code: Sequence[Any] = ()
    ) -> Keepsakes:
        """The call that gives the numbers on screen, what to print of its result, and the data behind the picture."""
        self.keepsakes = Keepsakes(lambda: call.snippet(printed), (*code,) or (call.function,), data)
        return self.keepsakes

    def finish(self) -> None:
        with self._panel:
            if self._knob:
                knob.mount(self, self._knob)
            if self._lines:
                markup = f'<div class="readout" role="status">{"".join(self._lines)}</div>'
                self._readout.mount(self.visit, "readout", markup)
        if self.typeable:
            with self._settings.expander(self.words("type_them")):  # outside `side`, or a new slider would close it
                boxes.show(self, "typing", self.typeable, self._knob)


def by_sign(values: ArrayLike, names: Sequence[str] = ("below", "level", "above")) -> Any:
    """The name for each value's side of 0."""
    return np.array(names)[sign(values) + 1]
