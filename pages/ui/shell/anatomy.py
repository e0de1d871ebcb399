"""The parts of every page, in order: question, tools, views, picture and knob, formula, prose, code, next page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from pages.text import LANGUAGES, Words
from pages.ui.lesson import Lesson, View
from pages.ui.screen import Screen
from pages.ui.sharing import share, takehome
from pages.ui.state import tab
from pages.ui.state.component import Component
from pages.ui.state.link import LANGUAGE, PANEL, PERSONAL, PRESENT
from pages.ui.state.visit import Visit
from pages.ui.widgets.controls import Controls

from . import challenges

CLIPBOARD = Component("clipboard", Path(share.__file__).with_name("clipboard.js"))


def heading(visit: Visit, words: Words, title: str, lesson: Lesson | None = None) -> None:
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        with st.container(key="tools", horizontal=True, width="content", gap="small"):
            _tools(visit, words, lesson)
    with st.container(key="notices"):
        for problem in visit.problems:
            st.warning(problem.message(words))
    CLIPBOARD.mount("unseen-clipboard", None)
    if visit.wants_to_share:
        share.show(visit, words)
        visit.wants_to_share = False


def _tools(visit: Visit, words: Words, lesson: Lesson | None) -> None:
    def tool(name: str, label: str, icon: str, move: Callable[[], object]) -> None:
        Controls(visit, words).action(f"tool-{name}", label, move, icon=icon, type="tertiary")

    for language in LANGUAGES:
        if language != words.language:
            tool(language, Words(language)("language"), "translate", partial(visit.change, {LANGUAGE: language}))
    tool("share", words("tool.share"), "qr_code_2", partial(setattr, visit, "wants_to_share", True))
    if visit.values[PRESENT]:
        tool("leave", words("tool.leave"), "close_fullscreen", partial(visit.change, {PRESENT: False}))
    elif lesson:
        tool("present", words("tool.present"), "open_in_full", partial(visit.change, {PRESENT: True}))
    if lesson:
        tool("reset", words("tool.reset"), "restart_alt", partial(visit.reset, lesson.view))


def show(visit: Visit, lesson: Lesson) -> None:
    detour = challenges.Detour(visit, lesson)
    posed = detour.unanswered
    view = posed.view if posed else lesson.views[lesson.view.options.index(visit.values[lesson.view])]
    words = Words(visit.language, visit.page, view.__name__)

    heading(visit, words, words(f"quiz.{posed.name}.title" if posed else "question"), lesson)
    with st.container(key="views", horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        with st.container(key="view-list", width="content"):
            if len(lesson.views) > 1 and not posed:
                Controls(visit, words).choice(lesson.view, labelled=False)
        challenges.menu(detour, words)
    with st.container(key="challenge"):
        if detour.challenge:
            challenges.card(detour, detour.challenge, words)

    _board(detour, words, posed.pose if posed else view, _above_the_board(detour))


def _above_the_board(detour: challenges.Detour) -> object:
    """Everything that the heading, the list of views and the challenge's card depend on."""
    visit, challenge = detour.visit, detour.challenge
    settings = [visit.values[each] for each in (detour.lesson.view, *PERSONAL)]
    card = challenge and (challenge.name, detour.guess, detour.is_on_screen(challenge))
    return settings, card, visit.problems, visit.wants_to_share, visit.resets


@st.fragment
def _board(detour: challenges.Detour, words: Words, view: View, drawn_above: object) -> None:
    """A move of one of the view's own controls runs only this."""
    visit, posed = detour.visit, detour.unanswered
    tab.listen_within_view(visit)
    if _above_the_board(detour) != drawn_above:
        st.rerun()
    screen = Screen(visit, words, posed.values if posed else None)
    view(screen)
    screen.finish()
    if not posed and not screen.presenting:
        with screen.below:
            _explain(screen)
    tab.answer(visit)


def _explain(screen: Screen) -> None:
    words = screen.words
    if formulas := words.get("formula"):
        # Each line is its own inline formula, so that a phone can wrap it.
        lines = (rf"$\displaystyle {line}$" for line in formulas.splitlines())
        st.container(key="formulas").markdown("\n\n".join(lines))
    st.container(key="prose").markdown(words("explain", **screen.prose_values))
    if screen.keepsakes and (panel := screen.choice(PANEL, labelled=False)):
        with st.container(key="code" if panel == "code" else "take"):
            takehome.show(panel, screen.keepsakes, words)
