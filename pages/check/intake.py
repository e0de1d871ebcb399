"""A visitor's own rollout, uploaded or pasted. On the server it lives in their session's memory and nowhere else."""

import io
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core import rollout
from core.cells import RolloutError
from pages.text.filling import as_text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import Call, call
from pages.ui.state.component import Component
from pages.ui.state.tab import PASTED
from pages.ui.state.visit import Submission

from .settings import DONE, SOURCE, starting_on

PASTE = Component("paste", Path(__file__).with_name("paste.js"))


def in_use(screen: Screen) -> Submission | None:
    return screen.visit.submissions.get((screen.visit.page, screen[SOURCE]))


def uploader(screen: Screen) -> None:
    """The file moves into the visit and the uploader starts afresh, so it never shows one that is not in use."""
    visit, fresh = screen.visit, st.session_state.setdefault("uploader", uuid4().hex)
    if file := st.file_uploader(screen.words("label.upload"), key=f"upload.{fresh}.{visit.resets}"):
        visit.submissions[visit.page, "upload"] = Submission(file.getvalue(), file.name)
        visit.change(starting_on("upload"))
        if context := get_script_run_ctx():  # or Streamlit would hold every file until the session ends
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        del st.session_state["uploader"]
        st.rerun()


def paste_box(screen: Screen) -> None:
    words, submission = screen.words, in_use(screen)
    data = {
        "entry": PASTED,
        "also": [(setting.name, None, setting.write(value)) for setting, value in starting_on("paste").items()],
        "missing": screen[SOURCE] == "paste" and submission is None,
        "checking": submission and str(id(submission)),
        "resets": screen.visit.resets,
        "mostBytes": rollout.MOST_BYTES,
        "words": {
            "label": words("label.paste"),
            "placeholder": words("header"),
            "button": words("check_it"),
            "tooLarge": words("problem.too_large", megabytes=rollout.MOST_BYTES >> 20),
        },
    }
    PASTE.mount("paste", data)


def reading(screen: Screen, submission: Submission) -> Call[rollout.Rollout]:
    """As a snippet would read it."""
    options = {"done_means": screen[DONE]} if screen[DONE] else {}
    return call(rollout.read_csv, submission.file_name or "rollout.csv", **options)


def read(screen: Screen, submission: Submission) -> rollout.Rollout | None:
    """The rollout, or None after saying what is wrong with it."""
    done_means: Any = screen[DONE] or None
    try:
        if done_means not in submission.readings:
            submission.readings.clear()
            submission.readings[done_means] = rollout.read_csv(io.BytesIO(submission.content), done_means=done_means)
    except RolloutError as error:
        details = {name: as_text(each) if name == "cell" else each for name, each in error.details.items()}
        (st.warning if error.problem == "lone_done" else st.error)(screen.words(f"problem.{error.problem}", **details))
        if error.problem == "lone_done":
            screen.choice(DONE)
        return None
    if done_means:
        screen.choice(DONE)
    return submission.readings[done_means]
