"""The ways in which right code lays out its rows. None of them is a mistake, so each is read as it was meant."""

from collections.abc import Iterator

import numpy as np

from ..steps import Rollout
from .environments import orders, with_unmarked_seams
from .reading import Reading
from .skipping import reset_rows, without, without_masked_rows


def readings(rollout: Rollout, gamma: float, lam: float) -> Iterator[Reading]:
    """Those that the data allows, the likeliest first."""
    as_read = Reading(rollout, np.arange(len(rollout)))
    for ordered in orders(as_read, gamma, lam):
        for unmasked in without_masked_rows(ordered):
            for reading in with_unmarked_seams(unmasked):
                yield reading
                if (resets := reset_rows(reading.steps)).any():
                    yield without(reading, resets).but("reset_rows", resets.sum())
