"""A run's turn at the scheduler, and what its visitor sees while waiting: a place in the queue, or a progress bar."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType

from core.common.progress import Progress
from pages.text import Words
from pages.work.scheduler import Scheduler

from .state.visit import Visit

Result = TypeVar("Result")

SCHEDULER = Scheduler()
PAGE_WEIGHT = 3  # a student with a finger on a slider goes before one who is opening the same view
BAR_PAUSE = 0.15  # seconds
# Inline, because a first visit may wait before it has a stylesheet.
NOTICE = (
    "position:fixed;z-index:999991;top:4rem;left:50%;translate:-50%;width:max-content;max-width:90vw;"
    "padding:0.4rem 1rem;border-radius:1rem;background:#1b2430;color:#fff;outline:1px solid #fff8"
)


def this_run() -> Any:
    return get_script_run_ctx()


def _drop_if_unwanted() -> None:
    """Streamlit stops the run of a visitor who has left or turned the page, but not of one who has moved a slider."""
    this_run().yield_check()
    if this_run().script_requests._state is ScriptRequestType.RERUN:
        st.rerun()


class _Notice:
    def __init__(self, visit: Visit) -> None:
        self.visit, self._place, self._slot = visit, 0, st.empty()

    def show(self, place: int) -> None:
        this_run().yield_check()
        if place != self._place:
            text = Words(self.visit.language)("queued", place=place)
            self._slot.html(f'<p class="queued" role="status" style="{NOTICE}">{text}</p>')
        self._place = place

    def clear(self) -> None:
        if self._place:
            self._slot.empty()
        self._place = 0


@contextmanager
def turn(visit: Visit, *, whole_page: bool) -> Iterator[None]:
    page = visit.page or this_run().pages_manager.intended_page_name
    kind = (str(page)[:20], st.query_params.get("view", "")[:20], whole_page)
    notice = st.session_state["notice"] = _Notice(visit)
    with SCHEDULER.turn(kind, notice.show, weight=PAGE_WEIGHT if whole_page else 1):
        notice.clear()
        yield


def job(work: Callable[[Progress], Result], message: str, *, seconds: float = 0) -> Result:
    """Work that may be long. Its progress bar goes in the current container. See `Scheduler.job`."""
    notice, bar, drawn_at = st.session_state["notice"], None, time.monotonic()

    def waiting(place: int) -> None:
        _drop_if_unwanted()
        notice.show(place)

    def progress(done: float) -> None:
        nonlocal bar, drawn_at
        _drop_if_unwanted()
        notice.clear()
        if not done or time.monotonic() - drawn_at > BAR_PAUSE:
            bar, drawn_at = (bar or st).progress(done, message), time.monotonic()

    _drop_if_unwanted()
    try:
        return SCHEDULER.job(work, waiting, progress, seconds=seconds)
    finally:
        notice.clear()
        if bar:
            bar.empty()


def outside_a_run(work: Callable[[Progress], Result], *, seconds: float) -> Result:
    """For a download, which has no page to show its progress on."""
    with SCHEDULER.turn("download", lambda _: None):
        return SCHEDULER.job(work, lambda _: None, lambda _: None, seconds=seconds)
