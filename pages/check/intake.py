"""A visitor's own rollout, uploaded or pasted. On the server it lives in their session's memory and nowhere else."""

from pathlib import Path
from uuid import uuid4

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core import rollout
from pages.serving.uploads import ALLOWANCE, TURNED_AWAY
from pages.ui.screen import Screen
from pages.ui.state.component import Component
from pages.ui.state.tab import PASTED
from pages.ui.state.visit import Submission, Visit
from pages.ui.waiting import this_run
from pages.work.results import size_of

from .settings import SOURCE, starting_on

PASTE = Component("paste", Path(__file__).with_name("paste.js"))
MOST_FILES, MOST_CLASS_BYTES, MOST_CLASS_ROWS = 500, 100 * 2**20, 2_000_000
LONGEST_MESSAGE = 200_000  # bytes. A larger paste goes as a file, which the server can turn away before it has it all.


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
        size = sum(int(file.getvalue()) if file.type == TURNED_AWAY else file.size for file in files)
        if len(files) > MOST_FILES or size > MOST_CLASS_BYTES:
            st.session_state["too_many_files"] = True
        else:
            _take(visit, sorted(files, key=lambda file: file.name))
        _keep_if_room(visit)
        for file in files:  # or Streamlit would hold them until the session ends
            this_run().uploaded_file_mgr.remove_file(this_run().session_id, file.file_id)
            ALLOWANCE.forget(this_run().session_id, file.file_id)
        del st.session_state["uploader"], st.session_state[key]  # the widget has a copy of each
        st.rerun()
    if st.session_state.pop("too_many_files", False):
        refuse_the_class(screen)


def _take(visit: Visit, files: list[UploadedFile]) -> None:
    """The earlier upload goes even if these are turned away, or its verdict would pass for theirs."""
    _discard(visit, "upload")
    visit.turned_away = any(file.type == TURNED_AWAY for file in files)
    for number, file in enumerate([] if visit.turned_away else files):
        visit.submissions[visit.page, f"upload{number or ''}"] = Submission(file.getvalue(), file.name)
    visit.change(starting_on("upload"))


def _discard(visit: Visit, way_in: str = "") -> None:
    visit.submissions = {key: each for key, each in visit.submissions.items() if not key[1].startswith(way_in)}


def _claim_room(visit: Visit) -> bool:
    size = sum(
        len(each.content or b"") + size_of((each.steps.result, each.diagnosis.result))
        for each in visit.submissions.values()
    )
    return ALLOWANCE.keep(this_run().session_id, size, lambda: _discard(visit))


def _keep_if_room(visit: Visit) -> bool:
    """The submission in use goes first, as the one that has just arrived or grown. The other goes only if it must."""
    if not (fits := _claim_room(visit)):
        _discard(visit, visit.values[SOURCE])
        visit.turned_away = True
        if not _claim_room(visit):
            _discard(visit)
    return fits


def count_against_the_allowance(screen: Screen) -> None:
    """After a run, because a file's numbers can take far more memory than the file."""
    if not _keep_if_room(screen.visit):
        st.rerun()


def ask_again(screen: Screen) -> None:
    if screen.visit.turned_away:
        screen.status.warning(screen.words("busy"))
    else:
        screen.status.info(screen.words(f"missing.{screen[SOURCE]}"))


def refuse_the_class(screen: Screen) -> None:
    limits = {"files": MOST_FILES, "megabytes": MOST_CLASS_BYTES >> 20, "rows": f"{MOST_CLASS_ROWS:,}"}
    screen.status.error(screen.words("class.too_many", **limits))


def paste_box(screen: Screen) -> None:
    words, submission = screen.words, in_use(screen)
    data = {
        "entry": PASTED,
        "also": [(setting.name, None, setting.write(value)) for setting, value in starting_on("paste").items()],
        "missing": screen[SOURCE] == "paste" and submission is None and not screen.visit.turned_away,
        "checking": submission and str(id(submission)),
        "resets": screen.visit.resets,
        "mostBytes": rollout.MOST_BYTES,
        "longestMessage": LONGEST_MESSAGE,
        "words": {
            "label": words("label.paste"),
            "placeholder": words("header"),
            "button": words("check_it"),
            "tooLarge": words("problem.too_large", megabytes=rollout.MOST_BYTES >> 20),
        },
    }
    PASTE.mount("paste", data)
