"""Six weights, from the whole return to the advantage: one mean, and six variances."""

import numpy as np

from core import gradient, mdp
from core.common.arrays import Floats
from pages.text.digits import cells
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import Tone, bars, shade, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import OFFSET, RUNG, STEPS

ROOM_POLICY = (0.5, 0.25)  # the one that the rooms open with
DOORS = ("left", "right")
NAMES = ("G", "Gₜ", "G−J", "Gₜ−V", "δ", "Q−V")
NUMBERED = [f"{number}: {name}" for number, name in enumerate(NAMES, 1)]


def ladder(screen: Screen) -> None:
    with screen.folded:
        offset, steps = screen.slider(OFFSET), screen.slider(STEPS)
    knob = screen.knob(RUNG)

    experiment = call(gradient.ladder, ROOM_POLICY, reward_offset=offset, steps=steps)
    means, variances = experiment.shared()

    _plot_rungs(screen, "means", means[:, 0], "blue")
    _plot_rungs(screen, "variances", variances, "orange")
    _work_the_example(screen, offset)

    screen.formula(mean=means[:, 0], variance=variances)
    screen.say(gradient.WEIGHTS)
    screen.take_home(
        call(gradient.moments, ROOM_POLICY, weight=gradient.WEIGHTS[knob.frame], reward_offset=offset, steps=steps),
        "result.mean[0], result.variance",
        code=(gradient.weights, gradient.estimate, gradient.moments),
        data=lambda: {"weight": gradient.WEIGHTS, "mean": means[:, 0], "variance": variances},
    )


def _work_the_example(screen: Screen, offset: float) -> None:
    policy, path = mdp.policy_table(ROOM_POLICY), mdp.PATHS[[mdp.EXAMPLE]]
    first, second = np.array([gradient.weights(each, policy, path, offset)[0] for each in gradient.WEIGHTS]).T
    columns = {"weight": NUMBERED, "first": list(cells(first, ".5r")), "second": list(cells(second, ".5r"))}
    with screen.aside:
        screen.table("weights", {screen.words(name): each for name, each in columns.items()})

    (s0, _, s1, _, s2), (v, q) = path[0], mdp.values(policy, mdp.STEPS, offset)
    rewards = dict(zip(("r0", "r1"), mdp.REWARD[[s1, s2]] + offset, strict=True))
    doors = {"left": policy[s1], "by_left": mdp.TRANSITION[s1, :, 1], "q_left": q[1, s1]}
    screen.prose_values = {
        **rewards,
        **{name.replace("left", door): each[at] for name, each in doors.items() for at, door in enumerate(DOORS)},
        **{f"w{number}": each for number, each in enumerate(second, 1)},
        "whole": second[0],
        "first_delta": first[gradient.WEIGHTS.index("td_error")],
        "j": mdp.START @ v[0],
        "v0": v[0, s0],
        "v1": v[1, s1],
    }


def _plot_rungs(screen: Screen, name: str, heights: Floats, tone: Tone) -> None:
    place = np.arange(len(NAMES))
    screen.plot(
        name,
        categories(None, [str(number) for number in range(1, len(NAMES) + 1)]),
        fitted(None, 0, heights, headroom=0.3, hidden=True),
        shade(place - 0.5, place + 0.5, moving=True),
        bars(place, heights, tone, opacity=0.4),
        bars(place, heights, tone, moving=True),
        text(place, heights, cells(heights, ".3g"), tone, dy=-9, scale=0.9),
    )
