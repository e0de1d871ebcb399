"""Predict, then see: the student commits to an answer, and the page is set up to show what happens."""

import streamlit as st

from ..text import Words
from .lesson import Changes, Lesson
from .state import Visit


def menu(visit: Visit, words: Words, lesson: Lesson) -> None:
    if not lesson.challenges:
        return
    key = f"{visit.page}.predict.{words.language}"
    st.menu_button(
        words("challenge.open"),
        lesson.quiz.options,
        key=key,
        format_func=lambda name: words(f"quiz.{name}.title"),
        on_click=lambda: visit.change({lesson.quiz: st.session_state[key] or "", lesson.guess: ""}),
        icon=":material/psychology_alt:",
    )


def card(visit: Visit, words: Words, lesson: Lesson) -> None:
    name, guess = visit.values[lesson.quiz], visit.values[lesson.guess]
    if not name:
        return
    position = lesson.quiz.options.index(name)
    challenge = lesson.challenges[position]
    setup = {setting.name: value for setting, value in challenge.settings.items()}
    answered = guess in challenge.options

    with st.container(border=True, gap="xsmall"):
        st.markdown(words(f"quiz.{name}.ask", **setup))
        if answered:
            answer, numbers = challenge.solution
            verdict = words(
                "challenge.right" if guess == answer else "challenge.wrong",
                guess=words(f"quiz.{name}.option.{guess}"),
                reply=words(f"quiz.{name}.reply.{guess}", **setup | numbers),
                outcome=words(f"quiz.{name}.outcome", **setup | numbers),
            )
            st.markdown(verdict)
        with st.container(horizontal=True, vertical_alignment="center"):
            if not answered:
                for option in challenge.options:
                    shown: Changes = {lesson.view: challenge.view.__name__, lesson.quiz: name, lesson.guess: option}
                    label, changes = words(f"quiz.{name}.option.{option}"), {**shown, **challenge.settings}
                    st.button(label, f"guess-{option}", on_click=visit.start_from, args=(changes,), wrap=True)
            elif position + 1 < len(lesson.challenges):
                following = {lesson.quiz: lesson.quiz.options[position + 1], lesson.guess: ""}
                st.button(words("challenge.next"), "challenge-next", on_click=visit.change, args=(following,))
            closed = {lesson.quiz: "", lesson.guess: ""}
            st.button(
                words("challenge.close"), "challenge-close", type="tertiary", on_click=visit.change, args=(closed,)
            )
