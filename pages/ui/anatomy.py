"""The parts of every page, in order: question, tools, views, picture and knob, formula, prose, code, next page."""

from collections.abc import Callable

import streamlit as st

from ..text import LANGUAGES, Words
from . import challenges, share, takehome
from .controls import Controls
from .lesson import PANEL, Lesson
from .screen import Screen
from .state import LANGUAGE, PRESENT, Visit, publish


def heading(visit: Visit, words: Words, lesson: Lesson | None, problems: list[str]) -> None:
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(words("question"), anchor=False)
        with st.container(key="tools", horizontal=True, width="content", gap="small"):
            _tools(visit, words, lesson)
    with st.container(key="notices"):
        for problem in problems:
            st.warning(problem)


def _tools(visit: Visit, words: Words, lesson: Lesson | None) -> None:
    def tool(name: str, label: str, icon: str, action: Callable[..., None], *args: object) -> bool:
        return st.button(label, f"tool-{name}", icon=f":material/{icon}:", type="tertiary", on_click=action, args=args)

    for language in LANGUAGES:
        if language != words.language:
            tool(language, Words(language)("language"), "translate", visit.change_everywhere, {LANGUAGE: language})
    if tool("share", words("tool.share"), "qr_code_2", visit.touch):
        share.show(visit, words)
    if visit.shared[PRESENT]:
        tool("leave", words("tool.leave"), "close_fullscreen", visit.change_everywhere, {PRESENT: False})
    elif lesson:
        tool("present", words("tool.present"), "open_in_full", visit.change_everywhere, {PRESENT: True})
    if lesson:
        tool("reset", words("tool.reset"), "restart_alt", visit.start_from, {lesson.view: visit.values[lesson.view]})


def show(visit: Visit, lesson: Lesson, problems: list[str]) -> None:
    view = visit.values[lesson.view]
    words = Words(visit.language, visit.page, view)
    heading(visit, words, lesson, problems)
    with st.container(key="views", horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        if len(lesson.views) > 1:
            Controls(visit, words).choice(lesson.view, labelled=False)
        challenges.menu(visit, words, lesson)
    with st.container(key="challenge"):
        challenges.card(visit, words, lesson)
    _board(visit, words, lesson, link_was_faulty=bool(problems))


@st.fragment
def _board(visit: Visit, words: Words, lesson: Lesson, *, link_was_faulty: bool) -> None:
    """A move of one of the view's own controls runs only this."""
    if visit.moved:
        if link_was_faulty or visit.values[lesson.view] != words.view:
            st.rerun()
        publish(visit)
    screen = Screen(visit, words)
    lesson.views[lesson.view.options.index(words.view)](screen)
    screen.finish()
    if screen.presenting:
        return

    with screen.below:
        if formulas := words.get("formula"):
            # Each line is its own inline formula, so that a phone can wrap it.
            lines = (rf"$\displaystyle {line}$" for line in formulas.splitlines())
            st.container(key="formulas").markdown("\n\n".join(lines))
        st.container(key="prose").markdown(words("explain"))
        if screen.keepsakes and (panel := screen.choice(PANEL, labelled=False)):
            with st.container(key="code" if panel == "code" else "take"):
                takehome.show(panel, screen.keepsakes, words)
