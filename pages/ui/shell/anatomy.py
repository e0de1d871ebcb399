"""The parts of every page, in order: question, place, situation, picture, formula, prose, problem, what follows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from pages.text import LANGUAGES, Words
from pages.ui import waiting
from pages.ui.lesson import Lesson, View
from pages.ui.room import widget
from pages.ui.screen import Screen
from pages.ui.sharing import share, takehome
from pages.ui.state import tab
from pages.ui.state.component import Component
from pages.ui.state.link import LANGUAGE, PANEL, PERSONAL, PRESENT
from pages.ui.state.visit import Visit
from pages.ui.widgets.controls import Controls

from . import by_hand, challenges, path, prose
from .place import Place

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
    prose.offer_meanings(words)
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
    else:
        tool("present", words("tool.present"), "open_in_full", partial(visit.change, {PRESENT: True}))
    if lesson:
        tool("reset", words("tool.reset"), "restart_alt", partial(visit.reset, lesson.view))


def show(visit: Visit, lesson: Lesson, following: str) -> None:
    detour = challenges.Detour(visit, lesson)
    posed, opened = detour.unanswered, visit.values[lesson.view]
    view = posed.view if posed else lesson.views[lesson.view.options.index(opened)]
    words, place = Words(visit.language, visit.page, view.__name__), Place(visit, opened)

    heading(visit, words, words(f"quiz.{posed.name}.title" if posed else "question"), lesson)
    widget.mount(visit, posed.name if posed else "")
    with _row_of_views():
        place.bar()
        _views(Controls(visit, words), lesson, hidden=bool(posed))
        challenges.menu(detour, words)
    with st.container(key="challenge"):
        if detour.challenge:
            challenges.card(detour, detour.challenge, words)
    with st.container(key="lead"):
        if not (detour.challenge or visit.values[PRESENT]) and words.get("lead"):
            st.markdown(prose.paragraphs(words("lead"), words))

    _board(detour, words, posed.pose if posed else view, _above_the_board(detour))
    later = lesson.view.options[lesson.view.options.index(opened) + 1 :]
    _onward(place, words, following, *later[:1], quietly=bool(posed))


def show_plain(visit: Visit, body: Callable[[Words], None], following: str) -> None:
    """A page with no views and no settings."""
    words, place = Words(visit.language, visit.page), Place(visit, "")
    heading(visit, words, words("question"))
    widget.mount(visit)
    with _row_of_views():
        place.bar()
    body(words)
    _onward(place, words, following, quietly=False)
    tab.answer(visit)


def _row_of_views() -> Any:
    return st.container(key="views", horizontal=True, vertical_alignment="center", gap="small")


def _views(controls: Controls, lesson: Lesson, *, hidden: bool) -> None:
    """Those on the path are in plain sight, and the others behind one control."""
    words, everything = controls.words, lesson.view.options
    shown = [step.view for step in path.STEPS if step.page == words.page] or everything
    with st.container(key="view-list"):
        if len(shown) > 1 and not hidden:
            controls.choice(lesson.view, labelled=False, among=shown)
    others = {view: words(f"option.view.{view}") for view in everything if view not in shown}
    if others and not hidden:
        controls.menu_button(
            "more", words("more_views"), others, lambda view: controls.visit.change({lesson.view: view})
        )


def _onward(place: Place, words: Words, following: str, next_view: str = "", *, quietly: bool) -> None:
    with st.container(key="onward"):
        if words.get("takeaway") and not (quietly or place.visit.values[PRESENT]):
            st.container(key="takeaway").markdown(
                prose.paragraphs(words("common.takeaway_box", text=words("takeaway")), words)
            )
        place.buttons(following, next_view)
    if words.page == path.PAGES[0] and not place.visit.values[PRESENT]:
        place.contents()


def _above_the_board(detour: challenges.Detour) -> object:
    """Everything that the heading, the list of views and the challenge's card depend on."""
    visit, challenge = detour.visit, detour.challenge
    settings = [visit.values[each] for each in (detour.lesson.view, *PERSONAL)]
    card = challenge and (challenge.name, detour.guess, detour.is_on_screen(challenge))
    return settings, card, visit.problems, visit.wants_to_share, visit.resets


@st.fragment
def _board(detour: challenges.Detour, words: Words, view: View, drawn_above: object) -> None:
    """A move of one of the view's own controls runs only this."""
    with waiting.turn(detour.visit, whole_page=False):
        _draw_board(detour, words, view, drawn_above)


def _draw_board(detour: challenges.Detour, words: Words, view: View, drawn_above: object) -> None:
    visit, posed = detour.visit, detour.unanswered
    tab.listen_within_view(visit)
    if _above_the_board(detour) != drawn_above:
        st.rerun()
    screen = Screen(visit, words, posed.values if posed else None)
    try:
        view(screen)
        screen.finish()
        if screen.beside:
            with screen.beside:
                prose.formulas(words, presenting=True)
        elif not posed:
            with screen.below:
                _explain(screen, detour.lesson, view)
    finally:
        screen.keepsakes = None  # the widgets' callbacks keep the screen for the whole session, and it the results
    tab.answer(visit)


def _explain(screen: Screen, lesson: Lesson, view: View) -> None:
    words = screen.words
    if words.get("guide"):  # how to read the picture, which a phone keeps in view meanwhile
        screen.guide.markdown(prose.paragraphs(words("guide", **screen.prose_values), words))
    prose.formulas(words, presenting=False)
    prose.explanation(words, screen.prose_values)
    if screen.keepsakes and (panel := screen.choice(PANEL, labelled=False)):
        with st.container(key="code" if panel == "code" else "take"):
            takehome.show(panel, screen.keepsakes, words)
    for exercise in lesson.exercises:
        if exercise.view is view:
            by_hand.show(screen, exercise)
    prose.questions(words)
