"""A visitor's own rollout, uploaded or pasted. It lives in their session's memory and nowhere else."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

import streamlit as st

from core import rollout
from core.cells import RolloutError

from ..text.filling import as_text
from .lesson import Changes
from .screen import Screen

DONE_MEANINGS = ("terminated", "truncated")


@dataclass
class Intake:
    source: str = "example"  # whichever was used last: "example", "upload" or "paste"
    done_means: rollout.DoneMeans | None = None
    read: dict[object, rollout.Rollout] = field(default_factory=dict)  # the last rollout, so a move need not reread it

    def use(self, source: str) -> None:
        self.source, self.done_means = source, None
        self.read.clear()


def of(screen: Screen) -> Intake:
    """Resetting the page drops the visitor's data."""
    resets, intake = st.session_state.get("intake", (None, None))
    if resets != screen.visit.resets:
        intake = Intake()
        st.session_state["intake"] = screen.visit.resets, intake
    return cast(Intake, intake)


def ask(screen: Screen, intake: Intake, on_new_data: Callable[[], None]) -> bytes | None:
    """Draw the two ways in. Returns the data in use, or None for the example."""

    def arguments(source: str) -> dict[str, Any]:
        def changed() -> None:
            intake.use(source)
            on_new_data()

        return {
            "label": screen.words(f"label.{source}"),
            "key": f"{source}.{screen.visit.resets}",
            "on_change": changed,
        }

    upload = st.file_uploader(**arguments("upload"))
    pasted = st.text_area(**arguments("paste"), height=90, placeholder=screen.words("header"), persist_state="session")
    given = {"upload": upload.getvalue() if upload else None, "paste": pasted.encode() if pasted.strip() else None}
    if intake.source != "example" and given[intake.source] is None:
        intake.use(next((source for source, data in given.items() if data is not None), "example"))
    return given.get(intake.source)


def read(screen: Screen, intake: Intake, data: bytes) -> rollout.Rollout | None:
    """The rollout, or None after saying what is wrong with it."""
    try:
        if intake.done_means not in intake.read:
            intake.read = {intake.done_means: rollout.read_csv(io.BytesIO(data), done_means=intake.done_means)}
    except RolloutError as error:
        details = {name: as_text(each) if name == "cell" else each for name, each in error.details.items()}
        (st.warning if error.problem == "lone_done" else st.error)(screen.words(f"problem.{error.problem}", **details))
        if error.problem == "lone_done":
            _ask_about_done(screen, intake)
        return None
    if intake.done_means:
        _ask_about_done(screen, intake)
    return intake.read[intake.done_means]


def _ask_about_done(screen: Screen, intake: Intake) -> None:
    def changes(meaning: rollout.DoneMeans) -> Changes:
        intake.done_means = meaning
        return {}

    st.pills(
        screen.words("label.done"),
        DONE_MEANINGS,
        format_func=lambda meaning: screen.words(f"option.done.{meaning}"),
        wrap=True,
        **screen.tied(f"done.{screen.words.language}", intake.done_means, changes),
    )
