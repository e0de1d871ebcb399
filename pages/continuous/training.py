"""In training, the runs with a baseline ignore the offset and the others wander."""

import numpy as np

from core import baseline, gaussian
from core.common import estimates
from core.common.arrays import Floats
from core.common.estimates import Estimate
from pages.text.digits import places_for_interval, rounded
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import band, cursor, level, threads
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call

from .settings import METHODS, MU, OFFSET, SIGMA, TARGET, UPDATE, joint_of

EVERY_FOURTH = slice(None, None, 4)


def training(screen: Screen) -> None:
    with screen.side:
        screen.slider(OFFSET)
        mu, sigma, seed = screen.slider(MU), screen.slider(SIGMA), screen.new_seed()
    knob = screen.knob(UPDATE, speeds=(50,))

    experiment = call(gaussian.train, joint_of(screen.values), mu=mu, sigma=sigma, updates=UPDATE.high, seed=seed)
    result = experiment()
    shortfall, gain = estimates.median(result.shortfall, 1), result.gain

    _plot_runs(screen, knob.values, result)
    _plot_shortfall(screen, knob.values, shortfall)

    screen.formula(plain=shortfall.value[0], based=shortfall.value[1])
    lead = Estimate(*rounded([gain.value, gain.low, gain.high], 6))  # Adam's first steps differ only by its ε
    places = places_for_interval(lead, least=3)
    screen.say(by_sign(lead.side_of(0)), gain=lead.value, low=lead.low, high=lead.high, places=places)
    used, run, update = np.indices(result.mu.shape)
    screen.take_home(
        experiment,
        f"result.gain.value[{knob.frame}]",
        code=(gaussian.batch_gradient, baseline.leave_one_out, gaussian.train),
        data=lambda: {"baseline": used, "run": run + 1, "update": update, "mu": result.mu, "sigma": result.sigma},
    )


def _plot_runs(screen: Screen, updates: Floats, result: gaussian.Training) -> None:
    runs = [
        threads(updates[EVERY_FOURTH], mu[:, EVERY_FOURTH], tone, growing=True, label=screen.words(key))
        for mu, (key, tone) in zip(result.mu, METHODS, strict=True)
    ]
    x, target = Axis(screen.label(UPDATE), 0, UPDATE.high), screen[TARGET]
    screen.plot("mu", x, fitted(None, result.mu, target), runs, level(target, label="a*"))


def _plot_shortfall(screen: Screen, updates: Floats, shortfall: Estimate) -> None:
    curves = (
        band(updates[EVERY_FOURTH], shortfall[index, EVERY_FOURTH], tone, label=screen.words(key))
        for index, (key, tone) in enumerate(METHODS)
    )
    y = Axis(None, shortfall.low.min() / 3, 2 * shortfall.high.max(), log=True)
    screen.plot("shortfall", Axis(screen.label(UPDATE), 0, UPDATE.high), y, cursor(), *curves)
