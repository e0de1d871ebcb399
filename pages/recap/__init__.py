"""Each tool, the problem that it solves and its formula, on one screen. The whole glossary is below."""

import streamlit as st

from pages.text import Words, glossary
from pages.ui.shell.prose import displayed
from pages.ui.state.link import Schema

SCHEMA = Schema()
TOOLS = ("trajectory", "theorem", "baseline", "delta", "gae", "clip")


def show(words: Words) -> None:
    with st.container(key="recap"):
        for tool in TOOLS:
            card = glossary.in_markdown(words(f"{tool}.text"), words)
            st.container(border=True).markdown(f"{card}\n\n{displayed(words(f'{tool}.formula'))}")
    entries = (
        f"<dt>{glossary.title(term, words)}</dt><dd>{words(f'glossary.{term}.meaning')}</dd>" for term in glossary.TERMS
    )
    st.container(key="terms").expander(words("all_terms")).html(f'<dl class="terms">{"".join(entries)}</dl>')
