"""The settings of /check. The link says which data is being checked, but never holds a visitor's own."""

from core import mistakes, rollout
from pages.ui.state.settings import Choice, Number
from pages.ui.state.values import Changes

EXAMPLE = Choice("example", "truncation_as_terminal", mistakes.EXAMPLES)
GAMMA = Number("gamma", 0.99, 0.0, 1.0, 0.01)
LAM = Number("lam", 0.95, 0.0, 1.0, 0.01)
STEP = Number("t", -1, -1, rollout.MOST_ROWS, 1)  # −1: the first step that differs
SOURCE = Choice("source", "example", ("example", "upload", "paste"))
DONE = Choice("done", "", rollout.DONE_MEANINGS)  # what a lone `done` column marks
SETTINGS = (EXAMPLE, GAMMA, LAM, STEP, SOURCE, DONE)


def starting_on(source: str) -> Changes:
    return {SOURCE: source, STEP: STEP.default, DONE: DONE.default}
