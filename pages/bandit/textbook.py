"""The same engine reproduces the textbook's figure."""

import numpy as np

from core import reinforce
from core import textbook as book
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import Tone, band
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import CENTRE

TONES: tuple[Tone, ...] = ("blue", "green", "orange", "violet")


def textbook(screen: Screen) -> None:
    with screen.side:
        centre, seed = screen.slider(CENTRE), screen.new_seed()

    experiment = call(book.figure, centre=centre, seed=seed)
    with screen.status:
        result = experiment.shared(screen.words("training"))

    _plot_figure(screen, result)

    final, names = result.best[:, -1], ("with_small", "with_large", "without_small", "without_large")
    screen.say(**dict(zip(names, final.value, strict=True)), margin=final.margin.max())
    screen.prose_values = {"centre": centre}
    step, used = np.array(book.VARIANTS).T[..., None]
    screen.take_home(
        experiment,
        "result.best.value[:, -1]",
        code=(reinforce.reinforce, book.MeanSoFar, book.figure),
        data=lambda: {
            "step_size": step,
            "baseline": used.astype(int),
            "step": result.steps,
            "p_best": result.best.value,
        },
    )


def _plot_figure(screen: Screen, result: book.Figure) -> None:
    names = [screen.words("with" if used else "without", step=step) for step, used in book.VARIANTS]
    curves = (band(result.steps, result.best[index], TONES[index], label=name) for index, name in enumerate(names))
    screen.plot("figure", Axis(screen.words("steps"), 0, int(result.steps[-1])), Axis(None, 0, 1), *curves)
