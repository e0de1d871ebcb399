"""What the diagnosis comes to, in words, with the fix for each mistake that fits."""

import streamlit as st

from core.diagnosis import Diagnosis
from pages.ui.screen import Screen


def give_verdict(screen: Screen, result: Diagnosis, source_name: str) -> None:
    words = screen.words
    about = {"source": source_name, "steps": len(result.deltas)}
    named = [words(f"mistake.{each.mistake}.name", gamma=each.gamma, lam=each.lam) for each in result.explanations]
    with screen.status:
        if result.differs is None:
            st.info(words("verdict.unchecked", **about))
        elif result.matches:
            st.success(words("verdict.right_so_far" if result.hidden else "verdict.right", **about))
        else:
            fits = ("none", "one", "several")[min(len(named), 2)]
            st.error(words(f"verdict.{fits}", **about, first=result.first_difference, names=words("or").join(named)))
    with screen.below:
        for name, each in zip(named, result.explanations, strict=True):
            st.markdown(f"**{name}**\n\n{words(f'mistake.{each.mistake}.why')}")
            st.code(words(f"fix.{each.mistake}"), wrap_lines=True)
        if result.hidden:
            blind_spots = (
                f"- {words(f'option.example.{name}')} ({words(f'mistake.{name}.needs')})" for name in result.hidden
            )
            st.warning("\n".join((words("hidden"), *blind_spots)))
