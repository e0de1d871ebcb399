"""The settings of /agent, and the learner's controls, which both its views share."""

from core import actor_critic, gridworld
from pages.ui.charts.axes import Axis, fitted
from pages.ui.screen import Screen
from pages.ui.state.settings import SEED, Choice, Number
from pages.ui.state.values import Values

METHOD = Choice("method", "gae", actor_critic.METHODS)
RIVAL = Choice("rival", "return", actor_critic.METHODS)
LAM = Number("lam", 0.8, 0.0, 1.0, 0.05)
STEP_SIZE = Number("lr", 1.0, 0.1, 5.0, 0.1)
EPISODES = Number("episodes", 1, 1, 8, 1)
SLIP = Number("slip", 0.2, 0.0, 0.6, 0.05)
STEP_COST = Number("cost", 0.04, 0.0, 0.2, 0.01)
PLAYED = Number("at", 0, 0, actor_critic.Recipe.updates, 1)
MOVE = Number("move", 0, 0, actor_critic.LONGEST_EPISODE, 1)
UPDATE = Number("update", PLAYED.high, 0, PLAYED.high, 1)
SETTINGS = (METHOD, RIVAL, LAM, STEP_SIZE, EPISODES, SLIP, STEP_COST, PLAYED, MOVE, UPDATE, SEED)


def world_of(values: Values) -> gridworld.World:
    return gridworld.World(values[SLIP], values[STEP_COST])


def recipe_of(values: Values, method: Choice = METHOD, *, episodes: int = 1) -> actor_critic.Recipe:
    return actor_critic.Recipe(values[method], values[LAM], values[STEP_SIZE], episodes, seed=values[SEED])


def learner_controls(screen: Screen, *methods: Choice) -> None:
    with screen.side:
        if {screen.choice(method) for method in methods} & {"gae", "ppo"}:
            screen.slider(LAM)
        screen.new_seed()
    with screen.folded:
        for setting in (STEP_SIZE, SLIP, STEP_COST):
            screen.slider(setting)


def return_axis(title: str | None, start: float, best: float) -> Axis:
    """From somewhat below the untrained policy. A policy that hardly ever finishes lies far under that."""
    return fitted(title, start - 0.25 * (best - start), best)
