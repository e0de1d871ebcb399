"""Writing numbers: one way of rounding, and enough digits for a sentence to be true of them.

A format is Python's `.3f`, `.3g`, `.3e` or `.3%`, or `.3r`, which rounds and drops trailing zeros. A leading + shows
the sign, and a leading ( puts a negative number in brackets. With * for the 3, the caller gives the places.
"""

import re
from collections.abc import Callable
from itertools import chain
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from core.common.arrays import Flags, Floats, Ints
from core.common.estimates import Estimate, sign

SEPARATOR = "|"
FORMAT = re.compile(r"(\(?)(\+?)\.(\d+|\*)([fger%])")
USUAL, AS_GIVEN = ".4r", ".10g"
# A half rounds away from zero, as it does by hand, even where binary has left it a hair short.
PAST_THE_HALF = 1 + 1e-12


def rounded(values: ArrayLike, places: ArrayLike) -> Floats:
    scale = 10.0 ** np.asarray(places)
    return np.rint(np.multiply(values, PAST_THE_HALF) * scale) / scale + 0.0  # adding 0.0 unsigns a zero


def written(values: Any, spec: str | None = None, places: Any = None) -> str:
    """One value, or many joined by SEPARATOR. One % operation writes them all, which a 500-frame knob needs."""
    if isinstance(values, str):
        return values
    numbers = np.asarray(values)
    if numbers.dtype.kind in "UO":
        return SEPARATOR.join(numbers.ravel().tolist())
    if numbers.dtype.kind in "iub" and not spec:
        return SEPARATOR.join(map(str, numbers.ravel().tolist())).replace("-", "−")

    parts = FORMAT.fullmatch(spec or USUAL)
    if parts is None:
        raise ValueError(f"unknown number format {spec!r}")
    brackets, plus, digits, kind = parts.groups()
    numbers = numbers * (100.0 if kind == "%" else 1.0)
    if kind in "fr%":
        numbers = rounded(numbers, places if digits == "*" else int(digits))
    else:
        numbers = numbers * PAST_THE_HALF + 0.0
    arguments = numbers.ravel().tolist()
    if digits == "*" and kind != "r":
        arguments = [*chain(*zip(np.broadcast_to(places, numbers.shape).ravel().tolist(), arguments, strict=True))]
    one = {"r": f"%{plus}.15g", "%": f"%{plus}.{digits}f%%"}.get(kind, f"%{plus}.{digits}{kind}")
    text = SEPARATOR.join([one] * numbers.size) % tuple(arguments)
    if plus and kind == "r":
        text = re.sub(r"\+0(?![.\d])", "0", text)
    if brackets:
        text = re.sub(rf"(?<!e)-[^{SEPARATOR}]+", r"(\g<0>)", text)
    return text.replace("-", "−").replace("inf", "∞")


def cells(values: ArrayLike, spec: str = USUAL, places: Any = None) -> np.ndarray:
    """Numbers for a table or a chart, written as the sentences write them. The shape is kept."""
    shape = np.broadcast_shapes(np.shape(values), np.shape(places))
    return np.array(written(np.broadcast_to(values, shape), spec, places).split(SEPARATOR)).reshape(shape)


def _fewest_places(holds: Callable[[Any], Flags], least: Any, most_extra: int = 10) -> tuple[Ints, Flags]:
    """For each frame, the first number of places at which a claim holds, and whether there is one."""
    found = np.asarray(holds(least))
    places = np.broadcast_to(least, found.shape)
    for extra in range(1, most_extra + 1):
        if found.all():
            break
        now = holds(least + extra) & ~found
        places, found = np.where(now, least + extra, places), found | now
    return places, found


def places_to_tell(first: ArrayLike, second: ArrayLike, *, least: int) -> Ints:
    """Enough places for two numbers that differ to look different."""
    same = sign(np.subtract(first, second)) == 0
    return _fewest_places(lambda places: (rounded(first, places) == rounded(second, places)) == same, least)[0]


def places_for_interval(estimate: Estimate, truth: Any = 0.0, *, least: int) -> Ints:
    """Enough places for the interval to have a width, and to lie on its real side of `truth`, as ± or by its ends."""
    side, flat = estimate.side_of(truth), sign(estimate.margin) == 0

    def holds(places: int) -> Flags:
        value, margin, low, high, mark = (
            rounded(each, places) for each in (estimate.value, estimate.margin, estimate.low, estimate.high, truth)
        )
        by_ends = Estimate(value, low, high).side_of(mark) == side
        by_margin = (Estimate(value, value - margin, value + margin).side_of(mark) == side) | ~symmetric
        return by_ends & by_margin & (flat | (margin > 0))

    symmetric = np.isclose(estimate.value - estimate.low, estimate.margin, atol=0)
    return _fewest_places(holds, least)[0]


class Arithmetic(TypedDict):
    places: Ints
    equals: np.ndarray  # ≈ where no rounding works out, as with thirds


def working_out(
    work: Callable[..., Any], *operands: Any, gives: Any, least: Any, result_places: int | None = None
) -> Arithmetic:
    """Places at which a reader who does `work` on the printed operands gets the printed result.

    The result has as many places as the operands, unless it has `result_places`.
    """

    def holds(places: int) -> Flags:
        shown = places if result_places is None else result_places
        by_hand = rounded(work(*(rounded(each, places) for each in operands)), shown)
        return by_hand == rounded(gives, shown)

    places, found = _fewest_places(holds, least, most_extra=5)
    return {"places": places, "equals": np.where(found, "=", "≈")}
