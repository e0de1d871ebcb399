"""A student's rollout, read from a table or from a library's arrays. docs/rollout-format.md describes the files."""

import csv
import io
import os
from collections.abc import Mapping
from typing import BinaryIO, get_args

import numpy as np
from numpy.typing import ArrayLike

from .cells import RolloutError
from .common.checks import InputError
from .common.progress import Progress
from .files import archive, layouts, table
from .files.fields import MOST_BYTES, MOST_ROWS
from .files.layouts import DoneMeans
from .steps import Layout, Rollout

__all__ = ["DONE_MEANINGS", "LAYOUTS", "MOST_BYTES", "MOST_ROWS", "Rollout", "read", "read_csv", "to_csv"]

LAYOUTS, DONE_MEANINGS = get_args(Layout), get_args(DoneMeans)
Source = str | os.PathLike[str] | BinaryIO


def read(
    source: Source,
    *,
    layout: Layout | None = None,
    done_means: DoneMeans | None = None,
    progress: Progress | None = None,
) -> Rollout:
    """Read a CSV or an .npz from a path or a binary file, or raise a RolloutError that names the cause.

    Without a `layout`, the names in the file decide. They cannot for a lone `done`, which may mark a real end, a time
    limit or an episode's first step: `done_means` says which.
    """
    if layout not in (None, *LAYOUTS):
        raise InputError("layout", 'must be "steps", "sb3", "cleanrl" or None')
    if done_means not in (None, *DONE_MEANINGS):
        raise InputError("done_means", 'must be "terminated", "truncated", "first" or None')
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            return read(file, layout=layout, done_means=done_means, progress=progress)
    data = source.read(MOST_BYTES + 1) if hasattr(source, "read") else None
    if not isinstance(data, bytes):
        raise InputError("source", 'must be a path, or a file opened with "rb"')
    if len(data) > MOST_BYTES:
        raise RolloutError("too_large", megabytes=MOST_BYTES >> 20)

    fields = archive.read(data) if data.startswith(archive.SIGNATURES) else table.read(data, progress)
    return layouts.interpret(fields, layout, done_means)


def read_csv(path_or_binary_file: Source, *, done_means: DoneMeans | None = None) -> Rollout:
    """`read`, with the layout left to the file's own names."""
    return read(path_or_binary_file, done_means=done_means)


def to_csv(columns: Mapping[str, ArrayLike]) -> str:
    """Columns of equal length as comma-separated text, every digit kept."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True))
    return text.getvalue()
