"""Putting numbers into sentences.

A placeholder is {name} or {name:format}. The formats are Python's `f`, `g`, `e` and `%`, and `r`, which rounds and
drops trailing zeros. A leading + shows the sign, and a leading ( puts a negative number in brackets.
"""

import re
from collections.abc import Mapping

import numpy as np

PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]+))?\}")
SEPARATOR = "|"
FORMAT = re.compile(r"(\(?)(\+?)\.(\d+)([fger%])")


def written(values: object, spec: str | None) -> str:
    """One value, or many joined by SEPARATOR. One % operation writes them all, which a 500-frame knob needs."""
    if isinstance(values, str):
        return values
    column = np.ravel(np.asarray(values))
    if column.dtype.kind in "UO":
        return SEPARATOR.join(column.tolist())
    if column.dtype.kind in "iub" and not spec:
        return SEPARATOR.join(map(str, column.tolist())).replace("-", "−")

    parts = FORMAT.fullmatch(spec or ".4r")
    if parts is None:
        raise ValueError(f"unknown number format {spec!r}")
    brackets, sign, digits, kind = parts.groups()
    numbers = column * (100.0 if kind == "%" else 1.0)
    if kind in "fr%":
        numbers = numbers.round(int(digits))
    one = {"r": f"%{sign}.10g", "%": f"%{sign}.{digits}f%%"}.get(kind, f"%{sign}.{digits}{kind}")
    text = SEPARATOR.join([one] * len(numbers)) % tuple((numbers + 0.0).tolist())  # adding 0.0 unsigns a zero
    if sign and kind == "r":
        text = re.sub(r"\+0(?![.\d])", "0", text)
    if brackets:
        text = re.sub(rf"(?<!e)-[^{SEPARATOR}]+", r"(\g<0>)", text)
    return text.replace("-", "−").replace("inf", "∞")


def fill(template: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: written(values[found[1]], found[2]), template)


def as_text(typed: object) -> str:
    """Something a visitor typed, as a Markdown code span: inside one, nothing is a link, an image or markup."""
    shown = " ".join(str(typed).replace("`", "'").split())
    return f"`{shown[:60] or ' '}{'…' * (len(shown) > 60)}`"
