"""The settings of /groups."""

from core import groups
from pages.ui.charts.marks import Tone
from pages.ui.state.settings import SEED, Choice, Number, Numbers

REWARDS = Numbers("rewards", (1, 0, 0, 0), Number("rewards", 0, 0, 1, 1), 2, 8)
METHOD = Choice("method", "mean", groups.METHODS)
RATIO = Number("ratio", 1.0, 0.5, 1.5, 0.01)
EPSILON = Number("eps", 0.2, 0.05, 0.4, 0.05)
CHANCE = Number("p", 0.1, 0.01, 0.99, 0.01)
SIZE = Number("size", 8, 2, 32, 1)
LENGTH = Number("length", 4, 1, 16, 1)
BASELINE = Number("b", 0.5, 0.0, 1.0, 0.1)
SETTINGS = (REWARDS, METHOD, RATIO, EPSILON, CHANCE, SIZE, LENGTH, BASELINE, SEED)
TONES: dict[str, Tone] = {"mean": "orange", "leave_one_out": "green", "grpo": "blue"}
