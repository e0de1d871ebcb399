"""Numbers as people type them: .1, 0,5, 1/3, 50%, 1e-3, or from a Chinese keyboard."""

import re

from core import cells

LONGEST = 500  # characters
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


def _plain(text: str) -> str:
    if len(text) > LONGEST:
        raise ValueError("too long")
    return cells.plain(text)


def number(text: str, *, whole: bool = False) -> float:
    """Or ValueError. 1,000 is a thousand where a whole number is wanted, and elsewhere too ambiguous to take."""
    plain = _plain(text).replace("_", "?")
    if THOUSANDS.fullmatch(plain):
        plain = plain.replace(",", "" if whole else "?")
    top, slash, bottom = plain.removesuffix("%").replace(",", ".").partition("/")
    divisor = (float(bottom) if slash else 1) * (100 if plain.endswith("%") else 1)
    if divisor == 0:
        raise ValueError(text)
    return float(f"{float(top) / divisor:.10g}")


def entries(text: str) -> list[str]:
    """A list's entries. A comma between digits is a decimal mark only where something else separates the entries."""
    plain = re.sub(r"\s*/\s*", "/", _plain(text).strip("()[], "))
    parts = re.split(r"\s*[;、_]\s*|\s*,\s+|\s+,?", plain)
    if len(parts) == 1:
        return plain.split(",")
    return [each for part in parts for each in (part.split(",") if "." in part else [part])]
