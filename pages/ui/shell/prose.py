"""A view's formulas and explanation, in which a term or a symbol can be tapped for its meaning."""

import html
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import streamlit as st

from pages.text import Words, glossary
from pages.ui.state.component import Component, compact
from pages.ui.widgets.live import attributes

MEANINGS = Component("meanings", Path(__file__).with_name("meanings.js"))


@lru_cache(maxsize=1024)
def paragraphs(text: str, words: Words) -> str:
    """Markdown with its terms linked, and with no line break inside a difference or a trajectory's letters."""
    unbroken = re.sub(r"(?<=\S) −\s|\b[AB]( [LR] [AB])+\b", lambda found: found[0].replace(" ", "\xa0"), text)
    return glossary.in_markdown(unbroken, words)


def displayed(latex: str) -> str:
    """Each line is its own inline formula, so that a phone can wrap it."""
    return "\n\n".join(rf"$\displaystyle {line}$" for line in latex.splitlines())


def formulas(words: Words, *, presenting: bool) -> None:
    if latex := words.get("formula"):
        with st.container(key="formulas", gap="xsmall"):
            st.markdown(displayed(latex))
            if not presenting and (symbols := glossary.symbols_in(latex, words)):
                links = " &ensp;".join(glossary.markdown_link(symbol, term) for term, symbol in symbols.items())
                st.caption(f"{words('symbols')} {links}")
            if presenting and (code := words.get("as_code")):
                st.code(code, wrap_lines=True)


def explanation(words: Words, values: Mapping[str, object]) -> None:
    with st.container(key="prose"):
        st.markdown(paragraphs(words("explain", **values), words))
        if title := words.get("detail_title"):
            with st.expander(title):
                st.markdown(f"{paragraphs(words('detail'), words)}\n\n{displayed(words.get('detail_formula') or '')}")
                if code := words.get("as_code"):  # even folded away, st.code would fetch 1.4 MB of highlighter
                    st.html(f'<pre class="plain-code">{html.escape(code)}</pre>')


def questions(words: Words) -> None:
    """Questions to explore. Each line of the text is a link, a space, and the question."""
    if lines := words.get("questions"):
        pairs = (line.split(" ", 1) for line in lines.splitlines())
        items = "".join(f"<li><a {attributes(href=f'.{link}')}>{question}</a></li>" for link, question in pairs)
        st.html(f'<div class="questions"><p>{words("common.explore")}</p><ul>{items}</ul></div>')


@cache
def _meanings(language: str, page: str) -> bytes:
    words, neutral = Words(language, page), Words(language)
    entries = {
        term: (glossary.title(term, words), glossary.in_html(words(f"glossary.{term}.meaning"), neutral, unless=term))
        for term in glossary.TERMS
    }
    forms, pattern = glossary.forms(language, page), glossary.pattern(language, page)
    return compact({"entries": entries, "forms": forms, "pattern": pattern, "close": words("challenge.close")})


def offer_meanings(words: Words) -> None:
    MEANINGS.mount("unseen-meanings", _meanings(words.language, words.page))
