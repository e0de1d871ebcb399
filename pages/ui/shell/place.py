"""The reader's place on the path, and the ways to move along it: Back, Next, a clicker and the list of lessons."""

from pathlib import Path

import streamlit as st

from pages.text import Words
from pages.ui.state.component import Component
from pages.ui.state.link import PERSONAL, PRESENT
from pages.ui.state.visit import Visit
from pages.ui.widgets.live import attributes

from . import path
from .path import STEPS

CLICKER = Component("clicker", Path(__file__).with_name("clicker.js"))
PROGRESS = Component("progress", Path(__file__).with_name("progress.js"))


class Place:
    def __init__(self, visit: Visit, view: str) -> None:
        self.visit, self.words = visit, Words(visit.language, visit.page)
        self.index = path.index_of(visit.page, view)
        if self.index is not None:
            visit.last_step = self.index
        # For a link that is opened in a new tab.
        self._personal = {each.name: each.write(visit.values[each]) for each in PERSONAL if visit.values[each]}

    @property
    def _way_back(self) -> int | None:
        """From a lesson's view off the path: the step that the reader left, or the lesson's first."""
        steps = [index for index, step in enumerate(STEPS) if step.page == self.visit.page]
        return self.visit.last_step if self.visit.last_step in steps else next(iter(steps), None)

    def _link(self, index: int, label: str, **named: object) -> str:
        if not 0 <= index < len(STEPS):
            return ""
        return f"<a {attributes(href=STEPS[index].link(**self._personal), **named)}>{label}</a>"

    def bar(self) -> None:
        words, here = self.words, self._way_back
        if here is None:
            return
        if self.index is None:
            inside = self._link(here, words("path.rejoin"), **{"class": "wide"})
        else:
            count = words("path.place", number=here + 1, total=len(STEPS))
            back = self._link(here - 1, "‹", aria_label=words("path.back"))
            onward = self._link(here + 1, "›", aria_label=words("path.next"))
            start = self._link(1, words("path.start"), **{"class": "wide primary"})
            inside = (
                f'{back}<span style="--done:{(here + 1) / len(STEPS):.0%}">{count}</span>{onward if here else start}'
            )
            PROGRESS.mount("unseen-progress", {"step": STEPS[here].id, "resumable": here > 0})
        st.html(f'<nav class="place" {attributes(aria_label=words("path.name"))}>{inside}</nav>', width="content")
        if here == 0:
            self._offer_to_resume()
        if self.visit.values[PRESENT]:
            links = [step.link() for step in STEPS]
            CLICKER.mount("unseen-clicker", {"links": links, "here": here, "astray": self.index is None})

    def _offer_to_resume(self) -> None:
        links = (
            self._link(index, self.words("path.resume", number=index + 1), data_if_last=step.id, hidden="")
            for index, step in enumerate(STEPS)
        )
        with st.container(key="resume", width="content"):
            PROGRESS.mount("resume-link", {"markup": "".join(links)})

    def buttons(self, following: str, next_view: str = "") -> None:
        """Off the path, Next goes to the page's `next_view` if it has one, and else to the `following` page."""
        words, here, primary = self.words, self._way_back, {"class": "primary", "rel": "next"}
        links = [self._link(self.index - 1, f"‹ {words('path.back')}", rel="prev")] if self.index else []
        if here is None and next_view:
            href = path.link(self.visit.page, view=next_view, **self._personal)
            label = words("path.next_view", name=words(f"option.view.{next_view}"))
            links.append(f"<a {attributes(href=href, **primary)}>{label} ›</a>")
        elif here is None or here == len(STEPS) - 1:
            links.append(
                f"<a {attributes(href=path.link(following, **self._personal), **primary)}>{words('next')} ›</a>"
            )
        elif self.index is None:
            links.append(self._link(here, words("path.rejoin"), **primary))
        else:
            links.append(self._link(here + 1, f"{words('path.next')} ›" if here else words("path.start"), **primary))
        st.html(f'<div class="onward">{"".join(links)}</div>')

    def contents(self) -> None:
        """The lessons, with the ticks that this browser has earned."""
        words, rows = self.words, []
        for page in path.PAGES[1:]:
            steps = [index for index, step in enumerate(STEPS) if step.page == page]
            ids = [STEPS[index].id for index in steps]
            read = f"<small hidden {attributes(data_if_read=' '.join(ids))}>{words('path.read')}</small>"
            solved = f'<small hidden data-if-solved="{page}">{words("path.solved")}</small>'
            rows.append(
                f"<li>{self._link(steps[0], words(f'{page}.name'))} {read} {solved}<p>{words(f'idea.{page}')}</p></li>"
            )
        markup = f'<div class="contents"><h2>{words("contents")}</h2><ol>{"".join(rows)}</ol></div>'
        PROGRESS.mount("contents", {"markup": markup})
