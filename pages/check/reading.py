"""A submission read and diagnosed. Both are kept, so that a move repeats neither."""

import io
from typing import Any

import streamlit as st

from core import rollout
from core.cells import RolloutError
from core.common.progress import Progress
from core.diagnosis import Diagnosis, diagnose
from pages.text import verdicts
from pages.text.filling import as_text
from pages.ui import waiting
from pages.ui.screen import Screen
from pages.ui.sharing.calls import Call, call
from pages.ui.state.visit import Kept, Submission

from .settings import DONE, GAMMA, LAM

LARGE = 2**20  # bytes
SECONDS_PER_BYTE, SECONDS_PER_ROW = 5e-8, 3e-6  # to read, and to diagnose: enough to tell a long job from a short one


def as_call(screen: Screen, submission: Submission) -> Call[rollout.Rollout]:
    """As a snippet would read it."""
    options = {"done_means": screen[DONE]} if screen[DONE] else {}
    return call(rollout.read, submission.file_name or "rollout.csv", **options)


def read(screen: Screen, submission: Submission, *, alone: bool) -> rollout.Rollout | None:
    """The rollout, or None after saying what is wrong with it. A class's files may have to be marked again."""
    done_means = screen[DONE]
    if submission.content is None and submission.steps.inputs != (done_means,):
        st.info(screen.words("missing.upload"))
        return None
    steps = submission.steps.given((done_means,), lambda: _steps_or_error(screen, submission.content or b""))

    is_asked = isinstance(steps, RolloutError) and steps.problem == "lone_done"
    if isinstance(steps, RolloutError):
        (st.warning if is_asked else st.error)(verdicts.problem(screen.words, steps, as_text))
    if is_asked or done_means:
        screen.choice(DONE)
    elif alone and len(submission.content or b"") > LARGE:  # no control can call for another reading
        submission.content = None
    return None if isinstance(steps, RolloutError) else steps


def _steps_or_error(screen: Screen, content: bytes) -> rollout.Rollout | RolloutError:
    done_means: Any = screen[DONE] or None

    def work(progress: Progress) -> rollout.Rollout | RolloutError:
        try:
            return rollout.read(io.BytesIO(content), done_means=done_means, progress=progress)
        except RolloutError as error:
            return RolloutError(error.problem, **error.details)  # its traceback would keep every cell alive

    return waiting.job(work, screen.words("reading"), seconds=len(content) * SECONDS_PER_BYTE)


def diagnosed(screen: Screen, submission: Submission, steps: rollout.Rollout) -> Diagnosis:
    rates, message = {"gamma": screen[GAMMA], "lam": screen[LAM]}, screen.words("diagnosing")
    return submission.diagnosis.given(
        (rates, screen[DONE]),
        lambda: waiting.job(lambda _: diagnose(steps, **rates), message, seconds=len(steps) * SECONDS_PER_ROW),
    )


def forget(submission: Submission) -> None:
    submission.steps, submission.diagnosis = Kept(), Kept()
