"""What a view draws on: pictures, the main knob, the live lines, and what can be taken home."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from core.common.arrays import Floats

from ..text import Words
from . import charts, knob
from .calls import Call
from .charts import Axis
from .controls import ARMS, Controls
from .lesson import Changes, Values
from .marks import Mark, Tone
from .readout import Readout
from .settings import Number
from .state import PRESENT, Visit, query_of

FONT, PRESENTING_FONT = 14, 20


@dataclass(frozen=True)
class Keepsakes:
    snippet: Callable[[], str]
    sources: tuple[Any, ...]
    data: Callable[[], Mapping[str, ArrayLike]]  # columns that broadcast together


class Screen(Controls):
    """Controls go `with screen.side`, a table that belongs to the picture `aside`, and anything longer `below`."""

    def __init__(self, visit: Visit, words: Words) -> None:
        super().__init__(visit, words)
        self.presenting = visit.shared[PRESENT]
        self.keepsakes: Keepsakes | None = None
        self._readout = Readout()
        self._knob: tuple[knob.Knob, Callable[[float], Changes]] | None = None

        board = st.container(key="board", gap="medium")
        stage = board.container(key="stage", gap="xsmall")
        self.status = stage.container(key="status")
        self._pictures = stage.container(key="pictures", horizontal=True, height=300, border=False, wrap=False)
        self._panel = stage.container(key="panel")
        side = board.container(key="side", gap="xsmall")
        self.aside = side.container(key="aside", gap="xsmall")
        self.side = side.expander(words("settings")) if self.presenting else side.container(gap="xsmall")
        self.below = board.container(key="below")

    def knob(
        self,
        setting: Number[Any],
        *,
        within: tuple[float, float] | None = None,
        value: float | None = None,
        changes: Callable[[float], Changes] | None = None,
        label: str | None = None,
        speeds: tuple[int, ...] = (),
    ) -> knob.Knob:
        """A setting as the main knob, narrowed to `within`. With `changes` and `value` it stands for something else."""
        span = replace(setting, low=within[0], high=within[1]) if within else setting
        laid_out = knob.lay_out(span, self[setting] if value is None else value, label or self.label(setting), speeds)
        self._knob = laid_out, changes or (lambda new: {setting: type(setting.default)(new)})
        return laid_out

    def plot(self, name: str, x: Axis, y: Axis, /, *marks: Mark | list[Mark], **values: object) -> None:
        """The text has `alt.<name>`, and `title.<name>` if the chart needs one; `values` fill them."""
        with self._pictures:
            charts.draw(
                marks,
                x,
                y,
                title=self.words.get(f"title.{name}") and self.words(f"title.{name}", **values),
                description=self.words(f"alt.{name}", **values),
                frame=self._knob[0].frame if self._knob else 0,
                font=PRESENTING_FONT if self.presenting else FONT,
            )

    def formula(self, key: ArrayLike = "live", /, **values: object) -> None:
        self._line("formula", key, values)

    def say(self, key: ArrayLike = "say", /, **values: object) -> None:
        """Keys and values are single, or one for each of the knob's frames."""
        self._line("sentence", key, values)

    def pull(self, name: str, tone: Tone, probs: Floats, key: ArrayLike, **values: object) -> None:
        """A live line that starts with a method's name and its policy, [frames, arms], as a divided bar."""
        arms = ARMS[: probs.shape[1]]
        bar = "".join(f'<i style="flex-grow:{{{arm}}}">{arm}</i>' for arm in arms)
        lead = f'<b class="method {tone}">{name}</b><span class="policy" style="--tone:var(--{tone})">{bar}</span>'
        shares = dict(zip(arms, (100 * probs.T).round().astype(int), strict=True))
        self._line("formula", key, values | shares, lead)

    def link(self, page: str, label: str, view: str) -> None:
        """A link to a view of another page, which keeps that page's settings."""
        left = self.visit.pages.get(page, Values()).changed
        st.page_link(self.visit.links[page], label=label, query_params=query_of(left) | {"view": view})

    def _line(self, kind: str, key: ArrayLike, values: Mapping[str, object], lead: str = "") -> None:
        keys, chosen = np.unique(key, return_inverse=True)
        wordings = [lead + self.words(str(each)) for each in keys]
        self._readout.add(kind, wordings, chosen if len(keys) > 1 else 0, values)

    def table(self, columns: Mapping[str, Sequence[object]]) -> None:
        """Keys are headings. Cells are Markdown, and never a visitor's text."""
        rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
        st.markdown("\n".join(f"| {' | '.join(map(str, row))} |" for row in rows))

    def keep(
        self, call: Call[Any], printed: str, *, data: Callable[[], Mapping[str, ArrayLike]], code: Sequence[Any] = ()
    ) -> Keepsakes:
        """The call that gives the numbers on screen, what to print of its result, and the data behind the picture."""
        self.keepsakes = Keepsakes(lambda: call.snippet(printed), (*code,) or (call.function,), data)
        return self.keepsakes

    def finish(self) -> None:
        with self._panel:
            if self._knob:
                knob.mount(self, self._knob[0], self._readout, self._knob[1], focus=self.presenting)
            elif self._readout.lines:
                st.html(self._readout.html())


def by_sign(values: ArrayLike, prefix: str = "say") -> np.ndarray:
    """The key `<prefix>.below`, `.level` or `.above` for each value. Rounding dust counts as level."""
    signs = np.sign(np.asarray(values).round(12)).astype(int)
    return np.array([f"{prefix}.{side}" for side in ("below", "level", "above")])[signs + 1]
