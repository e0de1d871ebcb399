"""The live formula and sentence under a picture, written out for every position of the knob."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypedDict

import numpy as np

from ..text.filling import PLACEHOLDER, SEPARATOR, written


@lru_cache(maxsize=1024)
def _html(template: str) -> str:
    """The two pieces of Streamlit's Markdown that sentences use: :colour[…] and **bold**."""
    coloured = re.sub(r":(blue|orange|green|violet|gray)\[([^\]]*)\]", r'<span class="\1">\2</span>', template)
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", coloured).replace(" ± ", "&nbsp;±&nbsp;")


class Line(TypedDict):
    kind: str
    templates: list[str]
    chosen: int  # the column that picks among them


@dataclass
class Readout:
    """Lines of HTML in which {n} stands for column n. A column has one entry, or one for each frame."""

    lines: list[Line] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)

    def add(self, kind: str, wordings: list[str], chosen: object, values: Mapping[str, object]) -> None:
        """`chosen` picks the wording that is true at each frame."""
        known: dict[str, str] = {}

        def to_column(found: re.Match[str]) -> str:
            if found[0] not in known:
                known[found[0]] = f"{{{self._column(values[found[1]], found[2])}}}"
            return known[found[0]]

        templates = [PLACEHOLDER.sub(to_column, _html(wording)) for wording in wordings]
        self.lines.append({"kind": kind, "templates": templates, "chosen": self._column(chosen, None)})

    def _column(self, values: object, spec: str | None) -> int:
        """Equal columns are sent once, and so is a column's only value."""
        column = written(values, spec)
        if len(distinct := set(column.split(SEPARATOR))) == 1:
            column = distinct.pop()
        if column not in self.columns:
            self.columns.append(column)
        return self.columns.index(column)

    def html(self) -> str:
        """For a view without a knob, where every column has one entry."""
        paragraphs = []
        for line in self.lines:
            template = line["templates"][int(self.columns[line["chosen"]])]
            text = re.sub(r"\{(\d+)\}", lambda found: self.columns[int(found[1])], template)
            paragraphs.append(f'<p class="{line["kind"]}">{text}</p>')
        return f'<div class="readout" role="status">{"".join(paragraphs)}</div>'


def cells(values: object, spec: str) -> list[str]:
    """A table column's numbers, written as the sentences write them."""
    return written(np.asarray(values), spec).split(SEPARATOR)
