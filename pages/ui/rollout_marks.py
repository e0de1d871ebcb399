"""Where the episodes of a rollout end, as three pages draw it."""

import numpy as np
from numpy.typing import ArrayLike

from ..text import Words
from .marks import Mark, text, upright

MOST_NAMED = 3  # more names than this would run into each other


def episode_ends(words: Words, steps: np.ndarray, terminated: ArrayLike, truncated: ArrayLike) -> list[Mark]:
    ended = np.asarray(terminated, dtype=bool)
    cut = np.asarray(truncated, dtype=bool) & ~ended
    marks = []
    for row, (name, flags, dash) in enumerate((("terminated", ended, (1, 0)), ("truncated", cut, (3, 3)))):
        edges = steps[flags] + 0.5
        named = edges if len(edges) <= MOST_NAMED else edges[-1:]
        marks += [
            upright(edges, strokeDash=dash, opacity=0.5),
            text(named, None, words(f"flag.{name}"), row=row, beside=True),
        ]
    return marks
