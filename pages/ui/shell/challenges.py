"""Predict, then see. A challenge is a detour: the student's own settings wait in the link until it is closed."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from pages.text import Words, glossary
from pages.ui.lesson import Challenge, Lesson
from pages.ui.state.link import OWN_SETTINGS, PERSONAL
from pages.ui.state.values import Changes, Values
from pages.ui.state.visit import Visit
from pages.ui.widgets.controls import Controls


@dataclass(frozen=True)
class Detour:
    visit: Visit
    lesson: Lesson

    @property
    def challenge(self) -> Challenge | None:
        return next((each for each in self.lesson.challenges if each.name == self.visit.values[self.lesson.quiz]), None)

    @property
    def guess(self) -> str | None:
        guess = self.visit.values[self.lesson.guess]
        return guess if self.challenge and guess in self.challenge.options else None

    @property
    def unanswered(self) -> Challenge | None:
        return None if self.guess else self.challenge

    def _own_settings(self) -> Values:
        values = self.visit.values
        if self.guess:
            values, _ = self.lesson.schema.read(dict(parse_qsl(values[OWN_SETTINGS])))
        return values.without(self.lesson.quiz, self.lesson.guess, OWN_SETTINGS, *PERSONAL)

    def pose(self, name: str) -> None:
        self.visit.start_from(self._own_settings().changed | {self.lesson.quiz: name})

    def close(self) -> None:
        self.visit.start_from(self._own_settings().changed)

    def answer(self, challenge: Challenge, guess: str) -> None:
        lesson, own = self.lesson, urlencode(self._own_settings().query())
        chosen: Changes = {lesson.view: challenge.view.__name__, lesson.quiz: challenge.name, lesson.guess: guess}
        self.visit.start_from({**chosen, **challenge.settings, OWN_SETTINGS: own})

    def is_on_screen(self, challenge: Challenge) -> bool:
        values = self.visit.values
        same_view = values[self.lesson.view] == challenge.view.__name__
        return same_view and all(values[each] == challenge.values[each] for each in self.lesson.settings)


def menu(detour: Detour, words: Words) -> None:
    if titles := {name: words(f"quiz.{name}.title") for name in detour.lesson.quiz.options}:
        controls = Controls(detour.visit, words)
        controls.menu_button("predict", words("challenge.open"), titles, detour.pose, icon=":material/psychology_alt:")


def card(detour: Detour, challenge: Challenge, words: Words) -> None:
    controls, guess = Controls(detour.visit, words), detour.guess
    setup = {setting.name: value for setting, value in challenge.settings.items()}
    later = detour.lesson.challenges[detour.lesson.challenges.index(challenge) + 1 :]

    with st.container(border=True, gap="xsmall"):
        st.markdown(glossary.in_markdown(words(f"quiz.{challenge.name}.ask", **setup), words))
        if guess:
            st.markdown(_verdict(challenge, guess, words, setup, on_screen=detour.is_on_screen(challenge)))
        with st.container(horizontal=True, vertical_alignment="center"):
            for option in () if guess else challenge.options:
                label = words(f"quiz.{challenge.name}.option.{option}")
                controls.action(f"guess-{option}", label, partial(detour.answer, challenge, option), wrap=True)
            if guess and not detour.is_on_screen(challenge):
                controls.action("challenge-again", words("challenge.again"), partial(detour.answer, challenge, guess))
            if guess and later:
                controls.action("challenge-next", words("challenge.next"), partial(detour.pose, later[0].name))
            controls.action("challenge-close", words("challenge.close"), detour.close, type="tertiary")


def _verdict(challenge: Challenge, guess: str, words: Words, setup: dict[str, object], *, on_screen: bool) -> str:
    """The outcome's numbers are quoted only while the picture shows them."""
    (answer, numbers), quiz = challenge.solution, f"quiz.{challenge.name}"
    return words(
        "challenge.right" if guess == answer else "challenge.wrong",
        guess=words(f"{quiz}.option.{guess}"),
        answer=words(f"{quiz}.option.{answer}"),
        reply=words(f"{quiz}.reply.{guess}", **setup | numbers),
        outcome=words(f"{quiz}.outcome", **setup | numbers) if on_screen else words("challenge.moved"),
    )
