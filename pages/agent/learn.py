"""An actor and a critic learn a small world, move by move, beside the exact values of what they have learned."""

import numpy as np

from core import actor_critic, gridworld
from core.common.arrays import Floats
from pages.text.digits import Arithmetic, cells, working_out
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import dots, level, line
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.knob import Knob

from .settings import METHOD, MOVE, PLAYED, learner_controls, recipe_of, return_axis, world_of
from .world import Moves, draw_world

SPEEDS = (20, 200, 2)  # moves a second
ARROWS = np.array(list("↑→↓←"))


def learn(screen: Screen) -> None:
    learner_controls(screen, METHOD)
    world = world_of(screen.values)

    experiment = call(actor_critic.film, recipe_of(screen.values), world)
    film, best = experiment.shared(), gridworld.best_return(world)
    moves, y = Moves(film), return_axis(None, film.returns[0], best)
    knob = screen.knob(PLAYED, speeds=SPEEDS, parts=(MOVE, moves.per_episode))
    worked = working_out(lambda r, after, before: r + after - before, *moves.terms, gives=moves.deltas, least=2)

    draw_world(screen, film, moves, cells(moves.deltas, "+.*f", worked["places"]))
    _plot_returns(screen, knob, film.returns, best, y)

    _tell_each_move(screen, moves, worked)
    numbers = {"n": knob.values, "j": film.returns, "guess": film.guesses[:, gridworld.START], "best": best}
    screen.say(np.where(film.returns < y.low, "lost", "exact"), **numbers)
    screen.prose_values = {"slip": world.slip, "cost": world.step_cost, "most": actor_critic.LONGEST_EPISODE}
    screen.take_home(
        experiment,
        f"result.returns[{knob.frame}], result.guesses[{knob.frame}, 0]",
        code=(actor_critic.train, actor_critic.estimate, actor_critic.improve, actor_critic.refit, gridworld.values),
        data=lambda: {
            "episode": film.updates + 1,
            "cell": film.states,
            "action": film.actions,
            "reward": film.rewards,
            "next_cell": film.next_states,
            "delta": film.deltas,
            "weight": film.weights,
            "exact_j": film.returns[film.updates],
        },
    )


def _tell_each_move(screen: Screen, moves: Moves, worked: Arithmetic) -> None:
    cases = {
        "start": moves.number == 0,
        "goal": moves.next_states == gridworld.GOAL,
        "pit": moves.next_states == gridworld.PIT,
        "slipped": moves.next_states != gridworld.NEIGHBOUR[moves.states, moves.actions],
        "blocked": moves.next_states == moves.states,
    }
    r, after, before = moves.terms
    numbers = {"r": r, "after": after, "before": before, "delta": moves.deltas, **worked}
    wording = np.select(list(cases.values()), list(cases), "moved")
    screen.say_by_part(wording, move=moves.number, chose=ARROWS[moves.actions], **numbers)


def _plot_returns(screen: Screen, knob: Knob, returns: Floats, best: float, y: Axis) -> None:
    shown = np.maximum(returns, y.low)
    screen.plot(
        "returns",
        Axis(None, -2, PLAYED.high),
        y,
        level(best, "green", label=screen.words("best")),
        line(knob.values, shown, "blue", growing=True),
        dots(knob.values, shown, "blue", moving=True),
    )
