"""HTML that follows the main knob: sentences, tables and boxes to type in, written out for every frame."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from pages.text.digits import SEPARATOR, written
from pages.text.filling import PLACEHOLDER, filled_in
from pages.ui.state.component import Component, compact
from pages.ui.state.visit import Visit

LIVE = Component("live", Path(__file__).with_suffix(".js"))


@lru_cache(maxsize=1024)
def as_html(wording: str) -> str:
    """The two pieces of Streamlit's Markdown that live text uses: :colour[…] and **bold**."""
    coloured = re.sub(r":(blue|orange|green|violet|gray)\[([^\]]*)\]", r'<span class="\1">\2</span>', wording)
    return (
        re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", coloured)
        .replace(" ± ", "&nbsp;±&nbsp;")
        .replace(" = <b>", "&nbsp;=&nbsp;<b>")
    )


@dataclass
class Live:
    """Fixed markup with slots in it. In a slot's templates, {n} stands for column n, which has an entry per frame."""

    slots: list[dict[str, Any]] = field(default_factory=list)
    columns: dict[str, int] = field(default_factory=dict)

    def slot(
        self,
        wordings: Sequence[str],
        chosen: object = 0,
        values: Mapping[str, object] | None = None,
        *,
        by_part: bool = False,
    ) -> str:
        """The attribute that makes an element show the wording `chosen` at each frame, or at each of their parts."""
        known: dict[str, str] = {}

        def to_column(found: re.Match[str]) -> str:
            if found[0] not in known:
                known[found[0]] = self._reference(filled_in(found, values or {}))
            return known[found[0]]

        templates = [PLACEHOLDER.sub(to_column, as_html(wording)) for wording in wordings]
        return self._add(
            templates=templates, chosen=self._reference(written(chosen)), **{"byPart": True} if by_part else {}
        )

    def cell(self, content: object, **named: object) -> str:
        """A table's cell, from one piece of text or one for each frame."""
        return f"<td {attributes(**named)} {self.slot(['{text}'], 0, {'text': np.asarray(content, str)})}></td>"

    def refused(self, text: str) -> str:
        """The attribute that keeps a visitor's text in its box. It is never read as a template."""
        return self._add(refused=text)

    def _add(self, **slot: object) -> str:
        self.slots.append(slot)
        return f'data-slot="{len(self.slots) - 1}"'

    def _reference(self, column: str) -> str:
        """A column's only value is written in place. Equal columns are sent once, and a repeat is left empty."""
        entries = column.split(SEPARATOR)
        if entries.count(entries[0]) == len(entries):
            return entries[0]
        changes = ["" if entry == last else entry for entry, last in zip(entries, ["", *entries], strict=False)]
        return f"{{{self.columns.setdefault(SEPARATOR.join(changes), len(self.columns))}}}"

    def mount(self, visit: Visit, name: str, markup: str) -> None:
        data = {"markup": markup, "slots": self.slots, "columns": list(self.columns), "heard": visit.heard}
        LIVE.mount(f"live-{name}", compact(data))


def attributes(**named: object) -> str:
    return " ".join(f'{name.replace("_", "-")}="{html.escape(str(value))}"' for name, value in named.items())
