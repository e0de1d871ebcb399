"""Links and snippets of format version 1 give what they gave when released.

released.jsonl was written by commit b569f41, and is never written again. It has three links for each view, and one
for each answered challenge. A column's size is the sum of its absolute values.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from pages.ui.sharing import takehome
from tests.pages.driver import LESSONS, VIEWS, visit

RELEASED = [json.loads(line) for line in Path(__file__).with_name("released.jsonl").read_text("utf-8").splitlines()]
released = pytest.mark.parametrize("then", RELEASED, ids=lambda then: then["link"][:60])


def printed_by(snippet):
    printed = []
    exec(snippet, {"print": lambda *arrays: printed.extend(np.concatenate(arrays, axis=None))})
    return printed


def as_released(then, what):
    # With negative rewards and no baseline, a run magnifies the last bit of exp(), which differs between processors:
    # b569f41 itself prints 0.7862829 with AVX2 and 0.7862831 with AVX-512. The slack is two runs of the 2,000.
    slack = 1e-3 if "textbook.figure(centre=-" in then["snippet"] else 1e-9
    return pytest.approx(then[what], rel=slack, abs=slack)


@released
def test_a_released_snippet_prints_the_same(then):
    assert printed_by(then["snippet"]) == as_released(then, "printed")


@released
def test_a_released_link_opens_the_same_settings_and_numbers(then, monkeypatch):
    offered = []
    monkeypatch.setattr(takehome, "download", lambda label, name, keepsakes: offered.append(keepsakes))
    screen = visit(f"{then['link']}&show=data")
    assert not screen.session_state["visit"].problems

    parameters, settings = LESSONS[screen.page].schema.parameters, dict(e.split("=") for e in then["settings"].split())
    assert {name: parameters[name].write(screen.values[parameters[name]]) for name in settings} == settings
    assert printed_by(screen.code[-1].value) == as_released(then, "printed")
    data = offered[-1].data()
    columns = dict(zip(data, np.broadcast_arrays(*data.values()), strict=True))
    sizes = {name: np.abs(np.ma.masked_invalid(columns[name] * 1.0)).sum() for name in then["column_sizes"]}
    assert sizes == as_released(then, "column_sizes")


def test_all_thirty_released_views_are_held():
    held = {
        (then["link"][1:].partition("?")[0], then["settings"].split()[0].removeprefix("view=")) for then in RELEASED
    }
    assert len(held) == 30
    assert held <= set(VIEWS)
