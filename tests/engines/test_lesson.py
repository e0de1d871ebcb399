"""A lesson in the oldest Chromium that it supports, in WebKit and in Firefox."""

import time

import pytest

from tests.engines import drivers
from tests.harness import SETTLED, serve

KNOB = "#main-knob"
READOUT = "document.querySelector('.readout').innerText"
DRAWING = """[...document.querySelectorAll('.stVegaLiteChart .role-mark > *')]
    .map((shape) => shape.getAttribute('d') + shape.getAttribute('transform'))"""
LAMBDA_IN_THE_ADDRESS = "new URLSearchParams(location.search).get('lam')"


@pytest.fixture(scope="module")
def server():
    with serve() as server:
        yield server


@pytest.fixture(scope="module", params=[drivers.chromium_112, drivers.webkit, drivers.firefox])
def engine(request):
    with request.param() as engine:
        yield engine


def settle(engine):
    for _ in range(2):
        time.sleep(0.12)
        drivers.wait_until(lambda: engine.evaluate(f"Boolean(({SETTLED})())"), "the page to settle")


@pytest.fixture
def lesson(engine, server):
    engine.open(f"{server.url}/gae?lang=en")
    settle(engine)
    return engine


def style(engine, selector, name):
    return engine.evaluate(f"getComputedStyle(document.querySelector('{selector}')).{name}")


def test_the_sentence_the_chart_and_the_address_follow_the_knob(lesson):
    def knob():
        return lesson.evaluate(f"document.querySelector('{KNOB}').value")

    for move in (lesson.click, lesson.press_left):
        value, sentence, drawing = knob(), lesson.evaluate(READOUT), lesson.evaluate(DRAWING)
        move(KNOB)
        assert knob() != value
        drivers.wait_until(lambda: lesson.evaluate(LAMBDA_IN_THE_ADDRESS) == knob(), "the address to follow the knob")
        settle(lesson)
        assert lesson.evaluate(READOUT) != sentence
        assert lesson.evaluate(DRAWING) not in (drawing, [])


def test_the_colours_are_there(lesson):
    assert style(lesson, ".readout .blue", "color") == "rgb(11, 99, 173)"
    assert style(lesson, KNOB, "backgroundImage") != "none"
