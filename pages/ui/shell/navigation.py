"""The list of pages, and the function that Streamlit runs for each move."""

import gc
import importlib
import threading
from functools import partial
from itertools import pairwise
from types import ModuleType

import streamlit as st

from pages.text import Words
from pages.ui import waiting
from pages.ui.state import tab
from pages.ui.state.link import PRESENT, Schema
from pages.ui.state.visit import Visit, current

from . import path, privacy, theme

# In teaching order. Each name is the page's address, its folder and its text file.
FURTHER = ("groups", "continuous", "train", "check")
PAGES = (*path.PAGES, *FURTHER, "room")


def module(page: str) -> ModuleType:
    return importlib.import_module(f"pages.{page}")


def schema_of(page: str) -> Schema:
    return module(page).LESSON.schema if hasattr(module(page), "LESSON") else module(page).SCHEMA


def main() -> None:
    visit = current()
    with waiting.turn(visit, whole_page=True):
        _run(visit)


def _run(visit: Visit) -> None:
    privacy.enforce()
    tab.listen(visit, PAGES, schema_of)

    if not visit.page:  # the navigation needs the link's language before it can tell which page is open
        visit.open("", Schema(), tab.requested_query())
    chosen = _navigation(visit)
    page = chosen.url_path or PAGES[0]
    if page != visit.page:
        if visit.heard:  # only the tab knows of a step along the path, or of Back with the network down
            st.switch_page(visit.page_links[visit.page])
        visit.open(page, schema_of(page), tab.requested_query())
    st.set_page_config(
        f"{chosen.title} · {Words(visit.language)('app')}", theme.ICON, layout="wide", initial_sidebar_state="collapsed"
    )
    theme.apply(visit.language, presenting=visit.values[PRESENT])
    chosen.run()


def main_as_a_script() -> None:
    """Before any `st.navigation`, Streamlit runs a script as a page of its own, and would then drop its widgets."""
    if not current().page_links:
        _navigation(current())
        st.rerun()
    main()


def _navigation(visit: Visit) -> st.Page:
    words = Words(visit.language)
    visit.page_links = {
        name: st.Page(partial(_show, visit), title=words(f"{name}.name"), url_path=name, default=name == PAGES[0])
        for name in PAGES
    }
    groups = {"": (*path.PAGES, "room"), words("further"): FURTHER}
    return st.navigation({name: [visit.page_links[page] for page in groups[name]] for name in groups}, position="top")


def _show(visit: Visit) -> None:
    from . import anatomy  # brings Altair and pandas, which `warm_up` loads while the server starts

    page = module(visit.page)
    following = dict(pairwise((path.PAGES[-1], *FURTHER))).get(visit.page, PAGES[0])
    if hasattr(page, "LESSON"):
        anatomy.show(visit, page.LESSON, following)
    else:
        anatomy.show_plain(visit, page.show, following)


def warm_up() -> None:
    """Load the pages while the first browser is still fetching Streamlit."""

    def load() -> None:
        importlib.import_module(".anatomy", __package__)
        for page in PAGES:
            module(page)
        gc.freeze()  # the libraries live for good, so later collections need not walk them
        gc.set_threshold(10_000)  # a move makes several thousand objects, and nearly all are freed by its end

    privacy.enforce()
    threading.Thread(target=load, daemon=True).start()
