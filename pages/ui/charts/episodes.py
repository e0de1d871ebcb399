"""Where the episodes of a rollout end, as three pages draw it."""

import numpy as np
from numpy.typing import ArrayLike

from pages.text import Words

from .marks import Mark, text, upright


def episode_ends(words: Words, steps: np.ndarray, terminated: ArrayLike, truncated: ArrayLike) -> list[Mark]:
    """Each kind of end is named once, on a line of its own, so that no two names can overprint."""
    ended = np.asarray(terminated, dtype=bool)
    cut = np.asarray(truncated, dtype=bool) & ~ended
    marks = []
    for row, (name, flags, dash) in enumerate((("terminated", ended, (1, 0)), ("truncated", cut, (3, 3)))):
        edges = steps[flags] + 0.5
        marks += [
            upright(edges, strokeDash=dash, opacity=0.5),
            text(edges[-1:], None, words(f"flag.{name}"), row=row, beside=True),
        ]
    return marks
