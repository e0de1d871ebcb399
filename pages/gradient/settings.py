"""The settings of /gradient."""

from core import gradient
from pages.ui.state.settings import SEED, Number
from pages.ui.state.values import Values

THETA = Number("theta", 0.0, -3.0, 3.0, 0.1)
LEFT_IN_B = Number("left_b", 0.25, 0.05, 0.95, 0.05)
SAMPLES = Number("n", 100, 20, 2000, 20)
SETTINGS = (THETA, LEFT_IN_B, SAMPLES, SEED)


def policy_of(values: Values) -> tuple[float, float]:
    """The chance of L in each room."""
    return float(gradient.probability_of(values[THETA])), values[LEFT_IN_B]
