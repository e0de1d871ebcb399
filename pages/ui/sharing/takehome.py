"""The code behind a picture, and what a student can take away: the data and a snippet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from core.rollout import to_csv
from pages.text import Words
from pages.ui import waiting

from .calls import CORE, source

SECONDS_PER_CELL = 1e-6


@dataclass(frozen=True)
class Keepsakes:
    snippet: Callable[[], str]
    sources: tuple[Any, ...]
    data: Callable[[], Mapping[str, ArrayLike]]  # columns that broadcast together


def show(panel: str, keepsakes: Keepsakes, words: Words) -> None:
    if panel == "code":
        st.code(source(*keepsakes.sources), wrap_lines=True)
        return
    download(words("take.csv"), f"{words.page}-{words.view}.csv", keepsakes)
    st.markdown(words("take.image"))
    st.markdown(words("take.snippet_checkout" if CORE == "core" else "take.snippet_installed"))
    st.code(keepsakes.snippet(), wrap_lines=True)


def as_csv(keepsakes: Keepsakes) -> str:
    data = keepsakes.data()
    columns = np.broadcast_arrays(*data.values())
    table = {name: column.ravel() for name, column in zip(data, columns, strict=True)}
    return waiting.outside_a_run(lambda _: to_csv(table), seconds=len(columns) * columns[0].size * SECONDS_PER_CELL)


def download(label: str, file_name: str, keepsakes: Keepsakes) -> None:
    """The file is written only when the button is pressed."""
    st.download_button(
        label, lambda: as_csv(keepsakes), file_name, "text/csv", on_click="ignore", icon=":material/download:"
    )
