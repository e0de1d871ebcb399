"""The settings of /continuous."""

from core.gaussian import Joint
from pages.ui.charts.marks import Tone
from pages.ui.state.settings import SEED, TORCH, Number, Switch
from pages.ui.state.values import Values

MU = Number("mu", -0.5, -2.0, 3.0, 0.05)
SIGMA = Number("sigma", 0.8, 0.2, 1.5, 0.05)
TARGET = Number("target", 1.0, -1.0, 2.0, 0.1)
OFFSET = Number("offset", 0.0, -20.0, 20.0, 0.5)
BASELINE = Switch("baseline", True)
SAMPLES = Number("n", 200, 20, 2000, 20)
UPDATE = Number("update", 300, 0, 300, 1)
SETTINGS = (MU, SIGMA, TARGET, OFFSET, BASELINE, SAMPLES, UPDATE, SEED, TORCH)

METHODS: tuple[tuple[str, Tone], ...] = (("without", "orange"), ("with", "blue"))


def joint_of(values: Values) -> Joint:
    return Joint(values[TARGET], values[OFFSET])
