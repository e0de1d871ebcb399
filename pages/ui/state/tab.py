"""The server's half of its exchange with the browser tab. docs/architecture.md describes it, and `tab.js` is the rest.

Every run starts by hearing the tab's report and ends by answering it with the link to what was drawn.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from .component import Component
from .link import GUESS, OWN_SETTINGS, PERSONAL, QUIZ, Schema
from .visit import Shown, Submission, Visit

TAB = Component("tab", Path(__file__).with_suffix(".js"))
ANSWER = Component("answer", Path(__file__).with_name("answer.js"))
PASTED = "pasted"  # the name of the one entry that is no setting


class Entry(TypedDict):
    """The knob let go, or something typed."""

    number: int
    name: str
    at: int | None
    text: str


class Report(TypedDict):
    number: int
    page: str
    query: str
    arrived: int  # the number of the report that first brought this address
    entries: list[Entry]
    widgets: dict[str, tuple[int, Any]]


def listen(visit: Visit, pages: Sequence[str], schema_of: Callable[[str], Schema]) -> None:
    personal = [setting.name for setting in PERSONAL]
    names = {"pages": pages, "personal": personal, "quiz": QUIZ, "guess": GUESS, "own": OWN_SETTINGS.name}
    names["pasted"] = PASTED
    report: Report | None = TAB.mount("unseen-tab", names, on_report_change=lambda: None).get("report")
    if report and report["number"] > visit.heard:
        _restore(visit, report, pages, schema_of)
        _hear(visit, report)
    listen_within_view(visit)


def listen_within_view(visit: Visit) -> None:
    """Once all is well, the tab reports its entries through the answer's component, which reruns only the view."""
    to_page, to_view = (st.session_state.get(key, {}).get("report") for key in ("unseen-tab", "unseen-answer"))
    if to_page and to_page["number"] > visit.heard:  # it came in one request with a move in the view
        st.rerun()
    if to_view and to_view["arrived"] <= visit.heard < to_view["number"]:
        _hear(visit, to_view)
    visit.make_moves()


def _restore(visit: Visit, report: Report, pages: Sequence[str], schema_of: Callable[[str], Schema]) -> None:
    if not visit.page:  # a new session for a tab that was already open
        visit.widgets = {
            name: Shown(generation, value, value) for name, (generation, value) in report["widgets"].items()
        }
    if not visit.page or report["arrived"] > visit.heard:
        page = report["page"] if report["page"] in pages else pages[0]
        visit.open(page, schema_of(page), report["query"])


def _hear(visit: Visit, report: Report) -> None:
    for entry in report["entries"]:
        if entry["number"] > visit.heard:
            _take(visit, entry)
    visit.heard = report["number"]


def _take(visit: Visit, entry: Entry) -> None:
    if entry["name"] == PASTED:
        visit.submissions[visit.page, "paste"] = Submission(entry["text"].encode(errors="replace"))
        visit.turned_away = False
    elif command := visit.schema.commands.get(entry["name"]):
        visit.change(command(visit.values, entry["text"]))
    elif setting := visit.schema.parameters.get(entry["name"]):
        visit.enter(setting, entry["at"], entry["text"])


def requested_query() -> str:
    """For a browser whose tab has had nothing to report yet."""
    return urlencode(st.query_params.to_dict())


def answer(visit: Visit) -> None:
    if visit.has_moves_waiting:  # found while drawing, by a new session
        st.rerun()
    widgets = {
        name: (shown.generation, shown.value) for name, shown in visit.widgets.items() if name.startswith(visit.page)
    }
    drawn = {"heard": visit.heard, "page": visit.page, "query": visit.query, "widgets": widgets}
    ANSWER.mount("unseen-answer", drawn, on_report_change=lambda: None)
    # A host that frames the app copies these to its own address bar. On the first run `tab.js` is not yet in charge.
    if st.session_state.get("answered") and visit.query != requested_query():
        st.query_params.from_dict(dict(parse_qsl(visit.query, keep_blank_values=True)))
    st.session_state["answered"] = True
