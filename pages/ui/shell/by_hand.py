"""A problem to work by hand: the question, a box for the answer, the mark and the working."""

import streamlit as st

from core import exercises
from pages.text import Words
from pages.text.digits import AS_GIVEN, written
from pages.text.filling import as_text
from pages.ui.lesson import Exercise
from pages.ui.widgets.controls import Controls
from pages.ui.widgets.live import Live, attributes

from .place import PROGRESS
from .prose import paragraphs


def show(controls: Controls, exercise: Exercise) -> None:
    visit, words = controls.visit, Words(controls.words.language, "exercises", exercise.kind)
    problem = exercises.pose(exercise.kind, seed=controls[exercise.number])
    typed, refused = controls[exercise.answer], visit.refused.get((exercise.answer, None))

    def told(key: str) -> str:
        return paragraphs(words(key, **problem.numbers, answer=problem.answer), controls.words)

    def another() -> None:
        visit.refused.pop((exercise.answer, None), None)
        visit.change({exercise.number: visit.values[exercise.number] % exercise.number.high + 1, exercise.answer: None})

    with st.container(key="exercise", border=True, gap="small"):
        st.markdown(f"{words('heading')}\n\n{told('ask')}")
        _answer_box(controls, exercise, words, refused)
        with st.container(key="marking", gap="small"):
            if refused is not None:
                st.error(words("unreadable", typed=as_text(refused)) if refused.strip() else words("empty"))
            elif typed is not None:
                mark = exercises.mark(problem, typed)
                verdict = words("right" if mark == "right" else "not_right", typed=written(typed, AS_GIVEN))
                (st.success if mark == "right" else st.warning)(f"{verdict} {told(f'mark.{mark}')}")
                st.markdown(told("working"))
                if mark == "right":
                    PROGRESS.mount("unseen-solved", {"solved": f"{visit.page}.{exercise.kind}"})
            else:
                st.expander(words("stuck")).markdown(told("working"))
        controls.action(f"another-{exercise.kind}", words("another"), another, icon="refresh")


def _answer_box(controls: Controls, exercise: Exercise, words: Words, refused: str | None) -> None:
    live, typed = Live(), controls[exercise.answer]
    slot = live.slot(["" if typed is None else written(typed, AS_GIVEN)]) if refused is None else live.refused(refused)
    named = attributes(type="text", name=exercise.answer.name, autocomplete="off", enterkeyhint="go")
    # The problem's number is in the markup, so that a new problem empties the box.
    markup = (
        f'<form class="boxes answer" data-problem="{controls[exercise.number]}">'
        f"<label><span>{words('your_answer')}</span><input {named} {slot}></label>"
        f"<button>{words('check')}</button></form>"
    )
    live.mount(controls.visit, "answer", markup)
