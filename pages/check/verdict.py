"""What the diagnosis comes to, in words, with the fix for each mistake that fits."""

from dataclasses import replace

import streamlit as st

from core.diagnosis import Diagnosis
from core.judging import advice
from core.steps import Rollout
from pages.text import Words, verdicts
from pages.ui.screen import Screen

from .settings import GAMMA, LAM, SOURCE


def give_verdict(screen: Screen, steps: Rollout, result: Diagnosis, source_name: str) -> None:
    if screen[SOURCE] == "example":  # its mistake was planted
        result = replace(result, doubts=())
    alert = {"unchecked": st.info, "matches": st.success, "undecided": st.warning, "differs": st.error}[result.verdict]
    with screen.status:
        alert(_headline(screen.words, steps, result, source_name))
    with screen.below:
        _doubts(screen, steps, result)
        _mistakes(screen, steps, result)
        if result.verdict == "differs" and (result.together or not result.explanations):
            _where_it_enters(screen.words, steps, result)
        _how_it_was_read(screen.words, steps, result)
        _blind_spots(screen.words, result)


def _headline(words: Words, steps: Rollout, result: Diagnosis, source_name: str) -> str:
    if result.verdict in ("unchecked", "undecided"):
        kind = result.verdict
    elif result.matches:
        kind = "right_in_part" if result.left_out else "right_so_far" if result.hidden else "right"
    else:
        kind = "together" if result.together else ("none", "one", "several")[min(len(result.explanations), 2)]
    about = {
        "source": source_name,
        "steps": int(result.judged.sum()),
        "first": verdicts.step(words, steps, result.first_difference or 0),
        "names": verdicts.mistakes(words, result),
        "doubts": words("or").join(words(f"doubt.{each}.short") for each in result.doubts),
    }

    sentences = [words(f"verdict.{kind}", **about)]
    if kind == "none" and result.entry:
        sentences.append(words("verdict.enters", places=verdicts.places(words, result)))
    if result.notes:
        notes = (words(f"note.{note.kind}.short", count=note.count) for note in result.notes)
        sentences.append(words("verdict.read", notes=words("separator").join(notes)))
    return words("space").join(sentences)


def _doubts(screen: Screen, steps: Rollout, result: Diagnosis) -> None:
    """The reading under which their code is right comes before any fix, which would break that code."""
    row = result.entry.row if result.entry else 0
    reward, first = steps.rewards[row], verdicts.step(screen.words, steps, row)
    paid = round(reward - screen[GAMMA] * steps.next_values[row], 4)
    for kind in result.doubts:
        st.markdown(screen.words(f"doubt.{kind}.how", first=first, reward=reward, paid=paid))
    if screen[SOURCE] != "example":
        for each in [each for each in result.explanations if (each.gamma, each.lam) != (screen[GAMMA], screen[LAM])][
            :1
        ]:
            screen.button("use_rates", {GAMMA: each.gamma, LAM: each.lam})


def _mistakes(screen: Screen, steps: Rollout, result: Diagnosis) -> None:
    words = screen.words
    for name, each in zip(verdicts.mistake_names(words, result), result.explanations, strict=True):
        title = words("verdict.otherwise", name=name) if result.doubts else f"**{name}**"
        st.markdown(f"{title}\n\n{words(f'mistake.{each.mistake}.why')}")
        st.code(advice.fix(each.mistake, steps.layout), wrap_lines=True)


def _where_it_enters(words: Words, steps: Rollout, result: Diagnosis) -> None:
    entry = result.entry
    if entry is None or steps.advantages is None:
        st.markdown(words("enters.gradual"))
        return
    numbers = {"count": entry.count, "expected": entry.expected, "theirs": steps.advantages[entry.row]}
    where = words("verdict.enters", places=verdicts.places(words, result))
    st.markdown(
        where + words("space") + words("enters.working", first=verdicts.step(words, steps, entry.row), **numbers)
    )
    if not result.explanations:
        st.markdown(words("enters.hint"))


def _how_it_was_read(words: Words, steps: Rollout, result: Diagnosis) -> None:
    lines = [words(f"note.{note.kind}.long", count=note.count) for note in result.notes]
    if steps.envs is not None:
        lines.append(words("place.drawn", count=int(steps.last_rows.sum())))
    if lines:
        st.markdown("\n- ".join((words("how_read"), *lines)))


def _blind_spots(words: Words, result: Diagnosis) -> None:
    """Only beside a match: until then there is a mistake to mend."""
    if result.matches and result.hidden:
        lines = (
            words("blind_spot", name=_plain_name(words, each), needs=words(f"mistake.{each}.needs"))
            for each in result.hidden
        )
        st.warning("\n- ".join((words("hidden"), *lines)))


def _plain_name(words: Words, mistake: str) -> str:
    """A wrong rate's full name holds a number, and here there is none."""
    name = words.get(f"option.example.{mistake}") or words(f"mistake.{mistake}.name")
    return name[0].upper() + name[1:] if name[0].isascii() else name
