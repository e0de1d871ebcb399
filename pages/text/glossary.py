"""The one glossary, and finding its terms in a text.

A language's `glossary.toml` gives each term's `forms`, split by |, and its `meaning`. `formulas/glossary.toml` gives
its `symbols`, and the pages that they are `only` for where a letter has two meanings.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from . import FALLBACK, Words, catalogue

TERMS = tuple(key.split(".")[1] for key in catalogue(FALLBACK) if re.fullmatch(r"glossary\.\w+\.meaning", key))
LATEX = {
    r"\\textcolor\{\w+\}|\\mathrm": "",
    r"\\hat A": "Â",
    r"\\mathbb\{E\}": "E[",
    r"([saG])_t": r"\1ₜ",
    r"s_0|s_\{t\+1\}|s\^\\prime|(?<=[( ])s(?=\))": "sₜ",
    r"(?<=\()a(?=[ )])": "aₜ",
    r"e_a": "eₐ",
    r"b\^\*": "b*",
    **{
        rf"\\{name}": glyph
        for name, glyph in zip(
            "pi theta tau nabla gamma lambda delta varepsilon sigma alpha beta sum prod".split(),  # noqa: SIM905
            "πθτ∇γλδεσαβΣΠ",
            strict=True,
        )
    },
    r"\\[A-Za-z]+": " ",
}


def _listed(term: str, key: str, language: str) -> list[str]:
    return [each for each in catalogue(language).get(f"glossary.{term}.{key}", "").split("|") if each]


def title(term: str, words: Words) -> str:
    name, symbols = _listed(term, "forms", words.language)[0], _listed(term, "symbols", words.language)[:1]
    return " &ensp;".join([name[0].upper() + name[1:], *symbols]).removesuffix("[")


@cache
def forms(language: str, page: str) -> dict[str, str]:
    """Every way of writing a term on this page, with the term that it stands for."""
    found: dict[str, str] = {}
    for term in TERMS:
        names, only = _listed(term, "forms", language), _listed(term, "only", language)
        symbols = _listed(term, "symbols", language) if page in only or not only else []
        found |= dict.fromkeys([*names, *(name[0].upper() + name[1:] for name in names), *symbols], term)
    return found


@cache
def pattern(language: str, page: str) -> str:
    """The longest form wins, and a Latin letter counts only at the edge of a word. Browsers read this too."""

    def whole(form: str) -> str:
        before, after = (bool(re.match("[A-Za-z]", edge)) for edge in (form[0], form[-1]))
        return "(?<![A-Za-z’])" * before + re.escape(form) + "(?![A-Za-z0-9])" * after

    return "|".join(map(whole, sorted(forms(language, page), key=len, reverse=True)))


@cache
def _finder(language: str, page: str, skipped: str) -> re.Pattern[str]:
    return re.compile(rf"{skipped}|(?P<form>{pattern(language, page)})")


def terms_in(text: str, words: Words) -> list[tuple[str, str]]:
    """Each term that the text uses, in order, with the form that it takes."""
    known = forms(words.language, words.page)
    return [(known[form], form) for form in re.findall(pattern(words.language, words.page), text)]


def as_glyphs(latex: str) -> str:
    for command, glyph in LATEX.items():
        latex = re.sub(command, glyph, latex)
    return latex


@cache
def symbols_in(latex: str, words: Words) -> dict[str, str]:
    found = {term: form.removesuffix("[") for term, form in terms_in(as_glyphs(latex), words)}
    return {term: form if f"{form[0]}_t" in latex else form.removesuffix("ₜ") for term, form in found.items()}


def _linked(text: str, words: Words, skipped: str, link: Callable[[str, str], str], seen: set[str]) -> str:
    """A term is linked where it is first used and where it is bold, or a paragraph would be all underlines."""
    known = forms(words.language, words.page)

    def replaced(found: re.Match[str]) -> str:
        term = known.get(found["form"] or found[0].removeprefix("**").removesuffix("**"))
        if term is None or (term in seen and found["form"]) or found[0].endswith("["):
            return found[0]
        seen.add(term)
        return link(found[0], term)

    return _finder(words.language, words.page, skipped).sub(replaced, text)


def markdown_link(text: str, term: str) -> str:
    escaped = text.replace("b*", r"b\*")
    return f"[{escaped}](#term-{term})"


def in_markdown(text: str, words: Words) -> str:
    return "\n".join([_line_in_markdown(line, words) for line in text.split("\n")])


@lru_cache(maxsize=2048)  # by the line, because a move changes the numbers in few of them
def _line_in_markdown(line: str, words: Words) -> str:
    """A bold term is linked from outside its stars: in Chinese, Markdown would not make **[…]** bold."""
    skipped = r"\*\*.+?\*\*|`[^`]*`|:[a-z]+\[|\[[^\]]*\]\([^)]*\)"
    return _linked(line, words, skipped, markdown_link, set())


@lru_cache(maxsize=1024)
def in_html(text: str, words: Words, unless: str = "") -> str:
    """Tags, entities and placeholders are left alone."""
    skipped = r"<[^>]*>|&\w+;|\{[^}]*\}"
    return _linked(text, words, skipped, lambda form, term: f'<a href="#term-{term}">{form}</a>', {unless})
