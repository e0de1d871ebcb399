"""The predictions of /train."""

from core import corridor, training
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import dots, text
from pages.ui.lesson import Challenge, Solution, nearest
from pages.ui.screen import Screen, by_sign
from pages.ui.state.values import Values

from .climb import climb, plot_hill
from .parts import contest_of, parts
from .settings import BATCH, CLIP, FLOOR, START, recipe_of


def _before_training(screen: Screen) -> None:
    p, start = screen[START], corridor.expected_return(screen[START])
    here = [
        dots(p, start, "violet", filled=False, size=200),
        text(p, start, screen.words("here"), "violet", align="left", dx=12),
    ]
    plot_hill(screen, "given", Axis(screen.words("return"), FLOOR, 0), here)


def _promise(values: Values) -> Solution:
    result = training.train(recipe_of(values), runs=1)
    promised, true = training.surrogates(result, result.p[0, 1:2]).unclipped[0, 0], result.returns[0, 1]
    answer = nearest(promised - true, less=-5, right=0, more=5)
    return answer, {"promised": promised, "true": true, "p": result.p[0, 1]}


def _without_clip(values: Values) -> Solution:
    result = contest_of(values)()
    standard, yours = result.returns.value[:, -1]
    return by_sign(result.gap.side_of(0), ("worse", "same", "better")), {"standard": standard, "yours": yours}


CHALLENGES = (
    Challenge("promise", ("less", "right", "more"), {CLIP: False, BATCH: 1}, _before_training, climb, _promise),
    Challenge("noclip", ("better", "same", "worse"), {CLIP: False}, _before_training, parts, _without_clip),
)
