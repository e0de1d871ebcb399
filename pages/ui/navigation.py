"""The list of pages, and the function that Streamlit runs for each move."""

import gc
import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from types import ModuleType

import streamlit as st

from ..text import Words
from . import state, theme

# In teaching order. Each name is the page's path, its module and its text file.
PAGES = (
    "home",
    "trajectory",
    "baseline",
    "bandit",
    "gae",
    "ppo",
    "continuous",
    "train",
    "check",
)


def module(page: str) -> ModuleType:
    return importlib.import_module(f"..{page}", __package__)


def main() -> None:
    visit = state.current()
    state.follow_language(visit)
    words = Words(visit.language)
    pages = {
        name: st.Page(partial(_show, name), title=words(f"{name}.name"), url_path=name, default=name == PAGES[0])
        for name in PAGES
    }
    visit.links = pages
    chosen = st.navigation(list(pages.values()), position="top")
    st.set_page_config(f"{chosen.title} · {words('app')}", theme.ICON, layout="wide", initial_sidebar_state="collapsed")
    chosen.run()


def _show(page: str) -> None:
    from . import anatomy  # brings Altair and pandas, which `warm_up` loads while the server starts

    visit, lesson = state.current(), getattr(module(page), "LESSON", None)
    problems = state.arrive(visit, page, lesson)
    theme.apply(visit.language, presenting=visit.shared[state.PRESENT])
    if lesson:
        anatomy.show(visit, lesson, problems)
    else:
        anatomy.heading(visit, Words(visit.language, page), None, problems)
        module(page).show(visit)
    following = PAGES[(PAGES.index(page) + 1) % len(PAGES)]
    with st.container(key="onward"):
        st.page_link(visit.links[following], label=Words(visit.language, page)("next"), icon=":material/arrow_forward:")


@asynccontextmanager
async def warm_up(_: object) -> AsyncIterator[None]:
    """Load the pages while the first browser is still fetching Streamlit."""

    def load() -> None:
        importlib.import_module(".anatomy", __package__)
        for page in PAGES:
            module(page)
        gc.freeze()  # the libraries live for good, so later collections need not walk them

    threading.Thread(target=load, daemon=True).start()
    yield
