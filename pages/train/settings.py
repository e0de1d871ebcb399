"""The settings of /train, and the recipe's controls, which all its views share."""

from core.training import Recipe
from pages.ui.screen import Screen
from pages.ui.state.settings import SEED, Number, Switch
from pages.ui.state.values import Values

STANDARD = Recipe()
CLIP = Switch("clip", STANDARD.clip)
BASELINE = Switch("baseline", STANDARD.baseline)
NORMALISE = Switch("normalise", STANDARD.normalise)
LAM = Number("lam", STANDARD.lam, 0.0, 1.0, 0.05)
EPSILON = Number("eps", STANDARD.epsilon, 0.05, 0.9, 0.05)
EPOCHS = Number("epochs", STANDARD.epochs, 1, 100, 1)
LEARNING_RATE = Number("lr", STANDARD.learning_rate, 0.01, 1.0, 0.01)
PARTS = (CLIP, BASELINE, NORMALISE, LAM, EPSILON, EPOCHS, LEARNING_RATE)
START = Number("start", STANDARD.start, 0.05, 0.95, 0.05)
BATCH = Number("batch", 5, 1, STANDARD.batches, 1)
STEP = Number("t", 0, 0, STANDARD.steps - 1, 1)
SETTINGS = (*PARTS, START, BATCH, STEP, SEED)

FLOOR = -60.0  # of the J axis: J itself has no floor


def recipe_of(values: Values) -> Recipe:
    return Recipe(
        start=values[START],
        baseline=values[BASELINE],
        lam=values[LAM],
        clip=values[CLIP],
        epsilon=values[EPSILON],
        epochs=values[EPOCHS],
        normalise=values[NORMALISE],
        learning_rate=values[LEARNING_RATE],
        seed=values[SEED],
    )


def recipe_controls(screen: Screen) -> None:
    with screen.side:
        for switch in (CLIP, BASELINE, NORMALISE):
            screen.toggle(switch)
        screen.slider(EPOCHS)
        screen.slider(EPSILON)
        screen.slider(LAM)
        screen.new_seed()
        with screen.folded:
            screen.slider(LEARNING_RATE)
            screen.slider(START)
