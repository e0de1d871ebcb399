"""The settings of /trajectory."""

from pages.ui.state.settings import SEED, Number, column

START = Number("start", 0.6, 0.0, 1.0, 0.01)
ACTIONS = column("pi", (0.5, 0.25), 0, 1, most=30)
TRANSITIONS = column("env", (0.8, 0.4), 0, 1, most=30)
STEP = Number("step", 0, 0, ACTIONS.most - 1, 1)
LEFT_IN_A = Number("left_a", 0.5, 0.0, 1.0, 0.05)
LEFT_IN_B = Number("left_b", 0.25, 0.0, 1.0, 0.05)
SAMPLES = Number("n", 500, 20, 5000, 20)
RARE = Number("p", 0.25, 0.05, 0.95, 0.05)
FACTOR = Number("factor", 0.1, 0.01, 0.99, 0.01)
COUNT = Number("count", 40, 1, 500, 1)
SETTINGS = (START, ACTIONS, TRANSITIONS, STEP, LEFT_IN_A, LEFT_IN_B, SAMPLES, RARE, FACTOR, COUNT, SEED)
