"""Runs the app without a browser, playing the tab's part, and reads what it would show."""

import json
import re
from functools import cached_property
from html import unescape
from itertools import accumulate
from urllib.parse import parse_qsl, urlsplit

import pyarrow as pa
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from pages.ui.shell import navigation

LESSONS = {page: each.LESSON for page in navigation.PAGES if hasattr(each := navigation.module(page), "LESSON")}
VIEWS = [(page, view) for page, lesson in LESSONS.items() for view in lesson.view.options]
_REGISTRY = None  # finding components takes AppTest 50 ms, so all visits share what the first one found


def _script():
    from pages.ui.shell.navigation import main

    main()


def numbers(text):
    return re.findall(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?", text.replace("−", "-"))


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def unlinked(markdown):
    return re.sub(r"\[([^\[\]]*)\]\(#term-\w+\)", r"\1", markdown).replace("\xa0", " ")


class Visit:
    def __init__(self, link):
        global _REGISTRY
        self.app, self.reports = AppTest.from_function(_script, default_timeout=60), 0
        self.app._bidi_component_manager = _REGISTRY
        self.app.query_params = dict(parse_qsl(self._turn_to(link), keep_blank_values=True))
        self.run()
        _REGISTRY = self.app._bidi_component_manager

    def __getattr__(self, name):
        return getattr(self.app, name)

    def _turn_to(self, link):
        """AppTest can switch only to pages that are files, hence the hash."""
        parts = urlsplit(link)
        self.page = parts.path.strip("/") or "home"
        self.app._page_hash = calc_hash(self.page)
        return parts.query

    def run(self, report=None):
        """A whole run, because AppTest would show only a fragment after running one."""
        widgets = self.app._tree.get_widget_states()
        if report:
            self.reports += 1
            report = {"number": self.reports, "page": self.page, "arrived": 0, "entries": [], "widgets": {}} | report
            widgets.widgets.add(id=self._component("unseen-tab").id, json_value=json.dumps({"report": report}))
        self.app._run(widgets)
        assert not self.app.exception, self.app.exception[0].stack_trace
        return self

    def go(self, link):
        return self.run({"query": self._turn_to(link), "arrived": self.reports + 1})

    def type(self, name, text, at=None):
        """As a box or the knob reports it."""
        return self.run({"entries": [{"number": self.reports + 1, "name": name, "at": at, "text": text}]})

    def widget(self, kind, name):
        (found,) = (each for each in self.app.get(kind) if re.match(rf"{self.page}\.{name}\b", each.key))
        return found

    def slide(self, name, value):
        self.widget("slider", name).set_value(value)
        return self.run()

    def press(self, name):
        self.app.button(f"{self.page}.{name}").click()
        return self.run()

    def _component(self, key):
        return next((each.proto for each in self.app.get("bidi_component") if f"-{key}" in each.proto.id), None)

    def data(self, key):
        proto = self._component(key)
        return proto and json.loads(proto.bytes or proto.json)

    @property
    def query(self):
        return dict(parse_qsl(self.data("unseen-answer")["query"], keep_blank_values=True))

    @property
    def link(self):
        return f"/{self.page}?{self.data('unseen-answer')['query']}"

    @property
    def values(self):
        return self.app.session_state["visit"].values

    @property
    def knob(self):
        return self.data("knob-")

    def _rows(self, name, count, by_part, read):
        data = self.data(f"live-{name}")
        slots = [slot for slot in data["slots"] if slot.get("byPart", False) == by_part]
        columns = [list(accumulate(column.split("|"), lambda last, entry: entry or last)) for column in data["columns"]]
        used = {int(index) for index in re.findall(r"\{(\d+)\}", str([{**slot, "refused": 0} for slot in slots]))}
        assert {len(columns[index]) for index in used} <= {count}

        def text(slot, cells):
            if "refused" in slot:
                return slot["refused"]
            return read(slot["templates"][int(slot["chosen"].format(*cells))].format(*cells))

        rows = ([column[row % len(column)] for column in columns] for row in range(count))
        return [[text(slot, cells) for slot in slots] for cells in rows]

    def frames(self, name="readout", read=plain):
        """For each of the knob's frames, the text in each slot of a live component."""
        count = len(self.knob["values"].split("|")) if self.knob else 1
        return self._rows(name, count, False, read) if self.data(f"live-{name}") else [[]]

    def parts(self, name):
        """For each part of each frame, the markup in the one slot that follows them."""
        return [only for (only,) in self._rows(name, sum(self.knob["parts"]["counts"]), True, str)]

    def shown(self, name):
        return self.frames(name)[self.knob["frame"] if self.knob else 0]

    @property
    def readout(self):
        return " ".join(self.shown("readout"))

    @property
    def tables(self):
        keys = (each.proto.id.partition("-live-")[2] for each in self.app.get("bidi_component"))
        return [key for key in keys if key not in ("", "readout", "typing", "boxes", "answer")]

    @property
    def prose(self):
        """Everything else that is written on the page."""
        kinds = ("title", "markdown", "caption", "error", "warning", "info", "success")
        return unlinked("\n".join(each.value for kind in kinds for each in getattr(self.app, kind)))

    @property
    def html(self):
        return [each.proto.body for each in self.app.get("html")]

    @property
    def charts(self):
        return [Chart(each.proto) for each in self.app.get("vega_lite_chart")]


class Chart:
    def __init__(self, proto):
        self.alt, self.spec, self._datasets = proto.alt, json.loads(proto.spec), proto.datasets

    @cached_property
    def tables(self):
        return {each.name: pa.ipc.open_stream(each.data.data).read_pandas() for each in self._datasets}

    @property
    def limits(self):
        return self.tables["limits"]

    def marks(self, kind, tone=None):
        """The rows of each such mark that are on screen."""
        found = []
        for layer in self.spec["layer"]:
            colour = layer["encoding"].get("color", {}).get("value")
            if layer["mark"]["type"] == kind and colour and tone in (None, colour):
                rows = self.tables[layer["data"]["name"]]
                if "gap" in rows:
                    rows = rows.assign(y=rows[f"y_at_{self.limits.frame[0]:.0f}"])[~rows.gap]
                found.append(rows[rows.frame == self.limits.frame[0]] if "frame" in rows else rows)
        return found

    def curve(self, tone, *at):
        """The heights of the first line of this colour, at these x."""
        rows = self.marks("line", tone)[0]
        return [float(rows.y[(rows.x - x).abs() < 1e-5 * max(abs(x), 1)].iloc[0]) for x in at]

    @property
    def words(self):
        return [text for rows in self.marks("text") for text in rows.text]


visit = Visit
