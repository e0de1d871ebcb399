"""Runs the app without a browser, and reads what it would show."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from pages.ui import navigation

LESSONS = {page: navigation.module(page).LESSON for page in navigation.PAGES[1:]}
VIEWS = [(page, view) for page, lesson in LESSONS.items() for view in lesson.view.options]


def _script():
    from pages.ui.navigation import main

    main()


def go(app, link):
    """Follow a link in the same session. AppTest can switch only to pages that are files, hence the hash."""
    parts = urlsplit(link)
    app._page_hash = calc_hash(parts.path.strip("/") or "home")
    app.query_params = dict(parse_qsl(parts.query, keep_blank_values=True))
    return run(app)


def run(app):
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def visit(link):
    return go(AppTest.from_function(_script, default_timeout=60), link)


def query(app):
    return {name: value[-1] if isinstance(value, list) else value for name, value in app.query_params.items()}


def readouts(app):
    """The live lines as plain text: one string for each of the knob's frames, and the index of the one on screen."""
    if knobs := app.get("bidi_component"):
        data = json.loads(knobs[0].proto.bytes)
        columns = [column.split("|") for column in data["columns"]]

        def at(frame):
            cells = [column[frame % len(column)] for column in columns]
            return " ".join(line["templates"][int(cells[line["chosen"]])].format(*cells) for line in data["lines"])

        frames = len(data["values"].split("|"))
        assert {len(column) for column in columns} <= {1, frames}
        pieces, shown = [at(frame) for frame in range(frames)], data["frame"]
    else:
        pieces, shown = [" ".join(each.proto.body for each in app.get("html") if '"readout"' in each.proto.body)], 0
    return [re.sub(r"&\w+;", " ", re.sub(r"<[^>]*>", "", piece)) for piece in pieces], shown


def readout(app):
    frames, shown = readouts(app)
    return frames[shown]


def prose(app):
    """Everything else that is written on the page."""
    elements = (*app.title, *app.markdown, *app.caption, *app.error, *app.warning, *app.info, *app.success)
    return "\n".join(each.value for each in elements)


def numbers(text):
    return re.findall(r"-?\d+\.?\d*(?:e[+-]?\d+)?", text.replace("−", "-"))
