"""What a picture is made of. Each mark is a style, which goes into the chart's spec, and arrays, which do not.

Arrays broadcast against each other. A `moving` mark has the knob's frames along its first axis.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from core.common.estimates import Estimate
from pages.text.digits import cells

Kind = Literal["line", "area", "point", "rule", "rect", "text"]
# The theme gives each name its shade, and each has its own dash so that lines differ by more than colour.
Tone = Literal["blue", "orange", "green", "violet", "gray"]
DASHES: dict[Tone, tuple[int, ...]] = {
    "blue": (),
    "orange": (8, 4),
    "green": (2, 3),
    "violet": (10, 3, 2, 3),
    "gray": (4, 4),
}


@dataclass(frozen=True)
class Style:
    kind: Kind
    tone: Tone
    fields: tuple[str, ...]
    shown: str | None  # the Vega filter that picks this frame's rows
    options: tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Mark:
    style: Style
    columns: dict[str, np.ndarray] = field(repr=False)
    label: str | None = None  # written in the margin
    label_at: float = 0.0  # its height: the mark's last point, unless another is given


def _mark(
    kind: Kind,
    tone: Tone,
    arrays: dict[str, ArrayLike | None],
    *,
    moving: bool = False,
    growing: bool = False,
    bending: bool = False,
    label: str | None = None,
    label_at: float | None = None,
    **options: Any,
) -> Mark:
    """`growing` marks are drawn up to the x that equals the frame's number.

    `bending` is `moving` for many lines whose y alone changes. They become one path with gaps, which moves quickly.
    """
    given = {name: values for name, values in arrays.items() if values is not None}
    columns = dict(zip(given, np.broadcast_arrays(*given.values()), strict=True))
    shape = next(iter(columns.values())).shape
    if moving:
        columns["frame"] = np.indices(shape, np.int16)[0]
    if bending:
        x, y = (np.pad(columns[name], ((0, 0), (0, 0), (0, 1))) for name in "xy")
        columns = {"x": x[0], "gap": np.indices(x[0].shape)[-1] == shape[-1]}
        columns |= {f"y_at_{frame}": each for frame, each in enumerate(y)}
        options["order"] = False  # or Vega-Lite would sort all the lines' points by x
    elif kind == "line" and len(shape) - moving == 2:
        columns["group"] = np.indices(shape, np.int16)[-2]
    shown = "datum.frame == knob" if moving else "datum.x <= knob" if growing else None
    style = Style(kind, tone, tuple(columns), shown, tuple(options.items()))
    if label and label_at is None:
        label_at = columns["y"].flat[-1]
    return Mark(style, {name: values.ravel() for name, values in columns.items()}, label, label_at or 0.0)


def _over(defaults: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    return defaults | options


def line(x: ArrayLike, y: ArrayLike, tone: Tone, *, solid: bool = False, **options: Any) -> Mark:
    """Two-dimensional arrays give one line per row."""
    defaults = {"strokeWidth": 2.5, "strokeDash": DASHES["blue" if solid else tone], "clip": True}
    return _mark("line", tone, {"x": x, "y": y}, **_over(defaults, options))


def threads(x: ArrayLike, y: ArrayLike, tone: Tone, **options: Any) -> Mark:
    """Thin lines, one per run."""
    return line(x, y, tone, solid=True, **_over({"strokeWidth": 1, "opacity": 0.35}, options))


def area(x: ArrayLike, low: ArrayLike, high: ArrayLike, tone: Tone, **options: Any) -> Mark:
    return _mark("area", tone, {"x": x, "y": low, "y2": high}, **_over({"opacity": 0.16, "clip": True}, options))


def band(x: ArrayLike, estimate: Estimate, tone: Tone, **options: Any) -> list[Mark]:
    """An estimate along x, inside its interval."""
    return [area(x, estimate.low, estimate.high, tone), line(x, estimate.value, tone, **options)]


def dots(x: ArrayLike, y: ArrayLike, tone: Tone, *, weight: ArrayLike | None = None, **options: Any) -> Mark:
    """`weight`, from 0 to 1, sets each dot's area."""
    defaults = {"filled": True, "opacity": 1, **({"size": 130} if weight is None else {})}
    return _mark("point", tone, {"x": x, "y": y, "weight": weight}, **_over(defaults, options))


def whiskers(x: ArrayLike, estimate: Estimate, tone: Tone, **options: Any) -> list[Mark]:
    """Separate estimates, each with its interval."""
    return [
        segments(x, estimate.low, x, estimate.high, tone, clip=True),
        dots(x, estimate.value, tone, size=45, clip=True, **options),
    ]


def segments(
    x: ArrayLike,
    y: ArrayLike,
    x2: ArrayLike,
    y2: ArrayLike,
    tone: Tone,
    *,
    weight: ArrayLike | None = None,
    **options: Any,
) -> Mark:
    """`weight`, from 0 to 1, sets each segment's thickness."""
    defaults = {"strokeWidth": 2} if weight is None else {"strokeCap": "round"}
    return _mark("rule", tone, {"x": x, "y": y, "x2": x2, "y2": y2, "weight": weight}, **_over(defaults, options))


def bars(x: ArrayLike, y: ArrayLike, tone: Tone, *, base: ArrayLike = 0.0, width: float = 0.7, **options: Any) -> Mark:
    sides = {"x": np.subtract(x, width / 2), "x2": np.add(x, width / 2)}
    return _mark("rect", tone, {**sides, "y": y, "y2": base}, **_over({"clip": True}, options))


def labelled_bars(heights: ArrayLike, tone: Tone) -> list[Mark]:
    """Bars at 0, 1, 2, …, each under its number."""
    place = np.arange(np.size(heights))
    return [bars(place, heights, tone), text(place, np.maximum(heights, 0), cells(heights, ".4g"), tone, dy=-10)]


def shade(left: ArrayLike, right: ArrayLike, tone: Tone = "gray", **options: Any) -> Mark:
    """A strip of the chart's full height."""
    return _mark("rect", tone, {"x": left, "x2": right}, **_over({"opacity": 0.14, "clip": True}, options))


def level(y: ArrayLike, tone: Tone = "gray", *, solid: bool = False, **options: Any) -> Mark:
    """A horizontal line."""
    defaults = {"strokeWidth": 1.5, "strokeDash": DASHES["blue" if solid else tone], "clip": True}
    return _mark("rule", tone, {"y": y}, **_over(defaults, options))


def upright(x: ArrayLike, tone: Tone = "gray", **options: Any) -> Mark:
    """A vertical line."""
    return _mark("rule", tone, {"x": x}, **_over({"strokeWidth": 1.2, "strokeDash": (3, 3), "clip": True}, options))


def cursor() -> Mark:
    """A vertical line at the x that equals the frame's number. It needs no row per frame."""
    return _mark("rule", "gray", {"at": [0.0]}, strokeWidth=1.2, strokeDash=(3, 3), follows=True)


def text(x: ArrayLike, y: ArrayLike | None, words: ArrayLike, tone: Tone = "gray", **options: Any) -> Mark:
    """Words, or numbers written by `digits.cells`. With no y they hang from the top, on line `row`.

    With `beside=True` they sit next to x, on whichever side has room.
    """
    return _mark("text", tone, {"x": x, "y": y, "text": words}, **options)


def signpost(x: ArrayLike, words: ArrayLike, tone: Tone = "gray", *, row: int = 0) -> list[Mark]:
    return [upright(x, tone), text(x, None, words, tone, row=row, beside=True)]
