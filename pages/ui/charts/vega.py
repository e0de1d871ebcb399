"""Marks become a Vega-Lite chart. Altair builds each spec once; after that only the data changes."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa
import streamlit as st

from .axes import Axis
from .marks import DASHES, Mark, Style

# Altair would validate every object as it is made, at 40 ms a chart. A test validates the finished specs instead.
alt.utils.schemapi.disable_debug_mode()

LABEL_GAPS = {"tall": 0.085, "short": 0.18}  # as shares of the chart's height, which only the browser knows


def draw(
    marks: Iterable[Mark | list[Mark]], x: Axis, y: Axis, *, title: str | None, description: str, frame: int, font: int
) -> None:
    flat = [mark for entry in marks for mark in (entry if isinstance(entry, list) else [entry])]
    datasets = {f"mark{index}": _table(mark.columns) for index, mark in enumerate(flat)}
    last_tick = y.high if y.ticks_up_to is None else y.ticks_up_to
    limits = {"x": (x.low, x.high), "y": (y.low, y.high), "frame": (frame, frame), "last_tick": (last_tick, last_tick)}
    numbers = {name: np.array(pair, np.float64) for name, pair in limits.items()}
    datasets["limits"] = pa.table(numbers | {"title": [title or ""] * 2})
    if labelled := [mark for mark in flat if mark.label]:
        heights = [y.fraction(mark.label_at) for mark in labelled]
        names = {"text": [mark.label for mark in labelled], "tone": [mark.style.tone for mark in labelled]}
        datasets["labels"] = pa.table(names | {size: _apart(heights, gap) for size, gap in LABEL_GAPS.items()})
    bare_x, bare_y = (
        replace(axis, low=0, high=0, ticks_up_to=None if axis.ticks_up_to is None else 0) for axis in (x, y)
    )
    spec = _spec(tuple(mark.style for mark in flat), bare_x, bare_y, bool(title), bool(labelled), font)
    st.vega_lite_chart(spec=spec | {"datasets": datasets}, width="stretch", height="stretch", alt=description)


def _table(columns: dict[str, np.ndarray]) -> pa.Table:
    """float32 is finer than a screen and half the bytes. Rows that cannot be drawn, such as log 0, are left out."""
    numbers = {name: values for name, values in columns.items() if values.dtype.kind in "fi" and values.itemsize == 8}
    drawable = np.logical_and.reduce([np.abs(values) < 1e38 for values in numbers.values()])
    compact = columns | {name: values.clip(-1e38, 1e38).astype(np.float32) for name, values in numbers.items()}
    return pa.table(compact if drawable.all() else {name: values[drawable] for name, values in compact.items()})


def _apart(fractions: list[float], gap: float) -> list[float]:
    """Move labels just far enough not to overlap, keeping their order and keeping them on the chart."""
    order = np.argsort(fractions, kind="stable")
    gaps = gap * np.arange(len(order))
    placed = np.empty(len(order))
    placed[order] = np.minimum(np.maximum.accumulate(np.array(fractions)[order] - gaps), 1 - gaps[-1]) + gaps
    return placed.tolist()


def _position(channel: Any, field: str, axis: Axis, font: int) -> Any:
    limits = alt.ExprRef(f"pluck(data('limits'), '{field}')")
    scale = alt.Scale(domain=limits, nice=False, **{"type": "log"} if axis.log else {"zero": False})
    # Counted from the container: the plot's own size depends on the tick labels, and the two would chase each other.
    pixels, side, spacing = ("width", 0, 7.5 * font) if field == "x" else ("height", 1, 4.5 * font)
    ticks: dict[str, Any] = {
        "tickCount": alt.ExprRef(f"{pixels} && max(3, round(containerSize()[{side}] / {spacing}))")
    }
    if axis.names:
        ticks = {"values": list(range(len(axis.names))), "labelExpr": f"{list(axis.names)}[datum.value]"}
        ticks |= {"tickCount": len(axis.names)}  # or a short chart would thin them out
    elif axis.log:
        ticks = {"values": [digit * 10.0**power for power in range(-12, 13) for digit in (1, 3)], "format": ".6~g"}
    elif axis.whole:
        ticks |= {"tickMinStep": 1, "format": "d"}
    else:
        ticks |= {"format": ".6~g"}
    if axis.ticks_up_to is not None and not axis.names:
        ticks |= {"labelExpr": "datum.value <= data('limits')[0].last_tick ? datum.label : ''"}
    drawn = alt.Axis(
        title=axis.title,
        grid=field == "y" and axis.ticks_up_to is None,
        aria=False,
        labelOverlap=field == "x" or not axis.names,  # a row without its name means nothing
        labelFlush=False,
        **ticks,
    )
    return channel(f"{field}:Q", scale=scale, axis=None if axis.hidden else drawn)


def _layer(name: str, style: Style, font: int) -> alt.Chart:
    options: dict[str, Any] = {key: list(value) if isinstance(value, tuple) else value for key, value in style.options}
    encoding: dict[str, Any] = {field: f"{field}:Q" for field in ("x", "y", "x2", "y2") if field in style.fields}
    encoding["color"] = alt.value(style.tone)
    if options.pop("follows", False):
        encoding["x"] = alt.XDatum(alt.ExprRef("knob"), type="quantitative")
    if "group" in style.fields:
        encoding["detail"] = "group:N"
    if "weight" in style.fields:
        channel, sizes = ("size", [0, 2600]) if style.kind == "point" else ("strokeWidth", [0.3, 30])
        scale = alt.Scale(domain=[0, 1], range=sizes)
        encoding[channel] = {"field": "weight", "type": "quantitative", "scale": scale, "legend": None}
    if style.kind == "text":
        encoding["text"] = "text:N"
        options = {"fontSize": font * options.pop("scale", 1), "fontWeight": 600} | options
        if "y" not in style.fields:
            options |= {"y": 2 + options.pop("row", 0) * (font + 3), "baseline": "top"}
        if options.pop("beside", False):
            crowded = "scale('x', datum.x) > 0.7 * width"
            options |= {"align": alt.ExprRef(f"{crowded} ? 'right' : 'left'"), "dx": alt.ExprRef(f"{crowded} ? -6 : 6")}
    chart = alt.Chart(alt.NamedData(name), mark=alt.MarkDef(style.kind, aria=False, **options)).encode(**encoding)
    if "gap" in style.fields:
        return chart.encode(y="y:Q").transform_calculate(y="datum.gap ? null : datum['y_at_' + knob]")
    return chart.transform_filter(style.shown) if style.shown else chart


@lru_cache(maxsize=256)
def _spec(styles: tuple[Style, ...], x: Axis, y: Axis, titled: bool, labelled: bool, font: int) -> dict[str, Any]:
    axes = alt.Chart(alt.NamedData("limits")).mark_point(opacity=0, size=0, aria=False)
    layers = [axes.encode(_position(alt.X, "x", x, font), _position(alt.Y, "y", y, font))]
    layers += [_layer(f"mark{index}", style, font) for index, style in enumerate(styles)]
    if labelled:
        place: dict[str, Any] = {
            "x": alt.ExprRef("width + 10"),
            "y": alt.ExprRef(f"height * (1 - (height < {13 * font} ? datum.short : datum.tall))"),
        }
        tones = alt.Color("tone:N", scale=alt.Scale(domain=list(DASHES), range=list(DASHES)), legend=None)
        labels = alt.MarkDef("text", align="left", fontSize=font, fontWeight=600, aria=False, **place)
        layers.append(alt.Chart(alt.NamedData("labels"), mark=labels).encode(text="text:N", color=tones))

    spec = alt.layer(*layers).to_dict(validate=False)
    if titled:
        # Streamlit's own limit stays at the width that the chart was first drawn with.
        text, limit = {"expr": "data('limits')[0].title"}, {"expr": f"width && containerSize()[0] - {font}"}
        spec["title"] = {"text": text, "limit": limit, "fontSize": font + 1, "offset": 8, "aria": False}
    axis_fonts = {
        "labelFontSize": font - 1,
        "titleFontSize": font,
        "titlePadding": 6,
        "labelPadding": 4,
        "labelLimit": 300,
    }
    return spec | {
        "config": {"axis": axis_fonts},
        "padding": {"left": font // 4, "right": 8, "top": 6, "bottom": 2},
        "params": [
            # Vega-Lite passes `on` through to Vega, so the knob's window event needs no input inside the chart.
            {"name": "dragged", "value": -1, "on": [{"events": "window:knob", "update": "event.detail"}]},
            {"name": "knob", "expr": "dragged < 0 ? data('limits')[0].frame : dragged"},
        ],
    }
