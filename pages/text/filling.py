"""Putting values into sentences. A placeholder is {name} or {name:format}, with a format from `digits`."""

import re
from collections.abc import Mapping

from .digits import written

PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]+))?\}")


def filled_in(placeholder: re.Match[str], values: Mapping[str, object]) -> str:
    """A format's * takes the value named `places`."""
    return written(values[placeholder[1]], placeholder[2], values.get("places"))


def fill(template: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: filled_in(found, values), template)


def as_text(typed: object) -> str:
    """Something a visitor typed, as a Markdown code span: inside one, nothing is a link, an image or markup."""
    shown = " ".join(str(typed).replace("`", "'").split())
    return f"`{shown[:60] or ' '}{'…' * (len(shown) > 60)}`"
