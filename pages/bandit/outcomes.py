"""Everything that one pull can give, and why the outcomes together favour the better arm."""

import numpy as np

from core import baseline
from core.common import policy
from core.common.arrays import Floats
from pages.text.digits import cells, working_out
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import bars, level, text
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call
from pages.ui.widgets.controls import ARMS

from .experiment import best_arm
from .settings import LEVEL, WINS


def outcomes(screen: Screen) -> None:
    with screen.folded:
        wins = screen.arm_sliders(WINS)
    knob, arm = screen.knob(LEVEL), best_arm(screen)
    probs, logit = np.full(len(wins), 1 / len(wins)), ARMS.index(arm)

    pulls = baseline.outcomes(probs, wins, knob.values)
    shares, mean = pulls.shares[..., logit], pulls.mean[:, logit]
    worked = working_out(lambda *each: sum(each), *shares.T, gives=mean, least=4)

    _plot_shares(screen, pulls, shares, mean, arm)
    _tabulate(screen, pulls, logit, cells(shares, "+.*r", worked["places"][:, None]))

    screen.say(by_sign(mean, ("level", "level", "above")), arm=arm, b=knob.values, mean=mean, places=worked["places"])
    screen.prose_values = {"arm": arm, "pi": probs[logit]}
    screen.take_home(
        call(baseline.outcomes, probs, wins, [knob.value]),
        f"result.mean[0, {logit}]",
        code=(baseline.outcomes, policy.scores),
        data=lambda: {"b": knob.values[:, None], "arm": pulls.arm, "reward": pulls.reward, "share": shares},
    )


def _names(screen: Screen, pulls: baseline.Outcomes) -> list[str]:
    pairs = zip(pulls.arm, pulls.reward, strict=True)
    return [screen.words("won" if won else "lost", arm=ARMS[arm]) for arm, won in pairs]


def _plot_shares(screen: Screen, pulls: baseline.Outcomes, shares: Floats, mean: Floats, arm: str) -> None:
    place = np.arange(len(pulls.arm))
    screen.plot(
        "shares",
        categories(None, [*_names(screen, pulls), screen.words("sum")]),
        fitted(None, shares, mean, 0, headroom=0.15),
        level(0.0, solid=True),
        bars(place, shares, "orange", moving=True),
        bars(len(place), mean, "blue", moving=True),
        text(len(place), mean, cells(mean, "+.3r"), "blue", dy=-10, moving=True),
        arm=arm,
    )


def _tabulate(screen: Screen, pulls: baseline.Outcomes, logit: int, shares: np.ndarray) -> None:
    words, arm = screen.words, ARMS[logit]
    columns = {
        words("outcome"): _names(screen, pulls),
        words("chance"): list(cells(pulls.chance)),
        words("signal_column"): list(cells(pulls.signal, "+.10r").T),
        words("push", arm=arm): list(cells(pulls.gradient[..., logit], "+.4r").T),
        words("share"): list("<b>" + shares.T + "</b>"),
    }
    with screen.aside:
        screen.table("outcomes", columns)
