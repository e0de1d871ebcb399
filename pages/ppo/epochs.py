"""Over many epochs on one batch, the clip takes away the reason to move on, but it is no fence."""

import numpy as np

from core import epochs as reusing
from core import ppo
from core.common.arrays import Ints
from pages.text.digits import cells, places_to_tell
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import Tone, area, cursor, dots, line
from pages.ui.screen import Screen
from pages.ui.sharing.calls import Call, call
from pages.ui.state.settings import SEED
from pages.ui.state.values import Values
from pages.ui.widgets.controls import ARMS

from .settings import BATCH, EPOCH, EPSILON, LEARNING_RATE


def epochs(screen: Screen) -> None:
    with screen.side:
        screen.choice(BATCH)
        epsilon = screen.slider(EPSILON)
        screen.slider(LEARNING_RATE)
        if screen[BATCH] == "drawn":
            screen.new_seed()
    knob = screen.knob(EPOCH, speeds=(2,))

    experiment = reuse_of(screen.values, clipping=True)
    clipped, free = experiment(), reuse_of(screen.values, clipping=False)()
    places = places_to_tell(abs(clipped.farthest - 1), epsilon, least=4)

    y = fitted(screen.words("ratio"), 0, clipped.ratios, free.ratios, 1 + epsilon)
    _plot_ratios(screen, "clipped", "blue", clipped, y)
    _plot_ratios(screen, "free", "orange", free, y)
    _tabulate(screen, clipped, places)

    for name, run in (("clipped", clipped), ("free", free)):
        screen.formula(name, fraction=run.clip_fraction, kl=run.kl, objective=run.objective)
    wording = np.where(ppo.outside_band(clipped.farthest, epsilon), "outside", "inside")
    screen.say(wording, r=clipped.farthest, places=places)
    screen.take_home(
        experiment,
        f"result.ratios[{knob.frame}], result.kl[{knob.frame}]",
        code=(ppo.clipped_gradient, reusing.reuse, ppo.divergence),
        data=lambda: {
            "clip": np.array([1, 0])[:, None, None],
            "epoch": knob.values[:, None],
            "action": list(ARMS[: clipped.ratios.shape[1]]),
            "ratio": [clipped.ratios, free.ratios],
            "clip_fraction": np.array([clipped.clip_fraction, free.clip_fraction])[..., None],
            "kl": np.array([clipped.kl, free.kl])[..., None],
        },
    )


def reuse_of(values: Values, *, clipping: bool) -> Call[reusing.Reuse]:
    named = {"one": reusing.ONE_SAMPLE, "pair": reusing.OPPOSITE_PAIR}
    batch = named.get(values[BATCH]) or call(reusing.drawn_batch, values[SEED])
    steps = {"learning_rate": values[LEARNING_RATE], "epochs": EPOCH.high}
    return call(reusing.reuse, batch, epsilon=values[EPSILON], clip=clipping, **steps)


def _plot_ratios(screen: Screen, name: str, tone: Tone, run: reusing.Reuse, y: Axis) -> None:
    steps, epsilon = np.arange(len(run.ratios)), screen[EPSILON]
    screen.plot(
        name,
        Axis(screen.label(EPOCH), 0, EPOCH.high, whole=True),
        y,
        area([0, EPOCH.high], 1 - epsilon, 1 + epsilon, "green"),
        cursor(),
        [line(steps, ratios, tone, strokeWidth=2, label=ARMS[arm]) for arm, ratios in enumerate(run.ratios.T)],
        dots(steps[:, None], run.ratios, tone, size=70, moving=True),
    )


def _tabulate(screen: Screen, run: reusing.Reuse, places: Ints) -> None:
    divergences = [ppo.divergence(run.probs[0], probs) for probs in run.probs]
    columns = {
        screen.words("action"): ARMS[: run.ratios.shape[1]],
        "r": cells(run.ratios.T, ".*f", places),
        screen.words("gradient"): cells(run.gradient.T, ".4f"),
        "−log r": cells([each.plain for each in divergences], ".4f").T,
        "r − 1 − log r": cells([each.safe for each in divergences], ".4f").T,
    }
    with screen.below:
        screen.table("ratios", columns)
