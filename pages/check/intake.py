"""A visitor's own rollout, uploaded or pasted. On the server it lives in their session's memory and nowhere else."""

import io
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core import rollout
from core.cells import RolloutError
from core.diagnosis import Diagnosis, diagnose
from pages.text import verdicts
from pages.text.filling import as_text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import Call, call
from pages.ui.state.component import Component
from pages.ui.state.tab import PASTED
from pages.ui.state.visit import Submission, Visit

from .settings import DONE, SOURCE, starting_on

PASTE = Component("paste", Path(__file__).with_name("paste.js"))
MOST_FILES, MOST_CLASS_BYTES, MOST_CLASS_ROWS = 500, 100 * 2**20, 2_000_000


def in_use(screen: Screen) -> Submission | None:
    return screen.visit.submissions.get((screen.visit.page, screen[SOURCE]))


def uploads(screen: Screen) -> list[Submission]:
    """One, or a class's."""
    held = screen.visit.submissions.items()
    return [each for (page, way_in), each in held if page == screen.visit.page and way_in.startswith("upload")]


def uploader(screen: Screen) -> None:
    """The files move into the visit and the uploader starts afresh, so it never shows one that is not in use."""
    visit, fresh = screen.visit, st.session_state.setdefault("uploader", uuid4().hex)
    key = f"upload.{fresh}.{visit.resets}"
    if files := st.file_uploader(screen.words("label.upload"), accept_multiple_files=True, key=key):
        too_many = len(files) > MOST_FILES or sum(file.size for file in files) > MOST_CLASS_BYTES
        if not too_many:
            _keep(visit, [Submission(file.getvalue(), file.name) for file in sorted(files, key=lambda f: f.name)])
        if context := get_script_run_ctx():  # or Streamlit would hold every file until the session ends
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        del st.session_state["uploader"]
        st.session_state["too_many_files"] = too_many
        st.rerun()
    if st.session_state.pop("too_many_files", False):
        refuse_the_class(screen)


def _keep(visit: Visit, files: list[Submission]) -> None:
    others = {key: each for key, each in visit.submissions.items() if not key[1].startswith("upload")}
    visit.submissions = others | {(visit.page, f"upload{number or ''}"): file for number, file in enumerate(files)}
    visit.change(starting_on("upload"))


def refuse_the_class(screen: Screen) -> None:
    limits = {"files": MOST_FILES, "megabytes": MOST_CLASS_BYTES >> 20, "rows": f"{MOST_CLASS_ROWS:,}"}
    screen.status.error(screen.words("class.too_many", **limits))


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
    return call(rollout.read, submission.file_name or "rollout.csv", **options)


def read(screen: Screen, submission: Submission) -> rollout.Rollout | None:
    """The rollout, or None after saying what is wrong with it."""
    done_means: Any = screen[DONE] or None
    try:
        if submission.readings.get("done_means", "") != done_means:
            steps = rollout.read(io.BytesIO(submission.content), done_means=done_means)
            submission.readings.update(done_means=done_means, steps=steps, rates=None)
    except RolloutError as error:
        (st.warning if error.problem == "lone_done" else st.error)(verdicts.problem(screen.words, error, as_text))
        if error.problem == "lone_done" or done_means:
            screen.choice(DONE)
        return None
    if done_means:
        screen.choice(DONE)
    return submission.readings["steps"]


def diagnosed(submission: Submission, *, gamma: float, lam: float) -> Diagnosis:
    """Of the rollout that `read` gave. It is kept, because a move of the knob changes nothing in it."""
    kept = submission.readings
    if kept["rates"] != (gamma, lam):
        kept.update(diagnosis=diagnose(kept["steps"], gamma=gamma, lam=lam), rates=(gamma, lam))
    return kept["diagnosis"]
