"""Old samples can speak for a new policy once they are reweighted, at a price in variance."""

import numpy as np

from core import ppo
from core.common.arrays import Floats
from pages.text.digits import cells, working_out
from pages.ui.charts.axes import Axis, categories, fitted
from pages.ui.charts.marks import bars, dots, line, signpost, text
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.widgets.knob import Knob

from .settings import MOVED_TO, OLD

ADVANTAGES = (4.0, -1.0)
LONG = 100  # steps


def reuse(screen: Screen) -> None:
    with screen.folded:
        first = screen.slider(OLD)
    knob = screen.knob(MOVED_TO)
    old, policies = np.array([first, round(1 - first, 10)]), np.column_stack([knob.values, 1 - knob.values]).round(10)

    r = ppo.ratio(policies, old)
    reused, fresh = ppo.reweighted(old, policies, ADVANTAGES), ppo.reweighted(policies, policies, ADVANTAGES).variance
    mean, variance = reused.mean, reused.variance
    chained = ppo.trajectory_ratio_variance(old, policies, steps=LONG)

    _plot_policies(screen, old, policies, r)
    _plot_variances(screen, knob, variance, fresh)

    def by_hand(*ratios: Floats) -> Floats:
        return np.dot(old * ADVANTAGES, ratios)

    worked = working_out(by_hand, *r.T, gives=mean, least=3, result_places=3)
    given = {"old_a": old[0], "old_b": old[1], "a": ADVANTAGES[0], "b": ADVANTAGES[1]}
    screen.formula(**given, r_a=r[:, 0], r_b=r[:, 1], mean=mean, **worked)
    screen.say("mean", plain=ppo.reweighted(old, old, ADVANTAGES).mean, variance=variance, fresh=fresh)
    screen.say("chained", steps=LONG, chained=chained)
    screen.take_home(
        call(ppo.reweighted, old, policies[knob.frame], ADVANTAGES),
        "result.mean, result.variance",
        code=(ppo.reweighted, ppo.ratio, ppo.trajectory_ratio_variance),
        data=lambda: {"new": knob.values, "mean": mean, "variance": variance, "variance_of_fresh_samples": fresh},
    )


def _plot_policies(screen: Screen, old: Floats, policies: Floats, r: Floats) -> None:
    place = np.arange(len(old))
    names = [screen.words(name, advantage=each) for name, each in zip(("good", "bad"), ADVANTAGES, strict=True)]
    screen.plot(
        "policies",
        categories(None, names),
        Axis(None, 0, 1.3, ticks_up_to=1),
        bars(place - 0.17, old, "gray", width=0.32, opacity=0.5),
        bars(place + 0.17, policies, "blue", width=0.32, moving=True),
        text(-0.6, None, screen.words("old_policy"), beside=True),
        text(-0.6, None, screen.words("new_policy"), "blue", beside=True, row=1),
        text(place, np.maximum(old, policies), "r = " + cells(r, ".3r"), dy=-10, moving=True),
    )


def _plot_variances(screen: Screen, knob: Knob, variance: Floats, fresh: Floats) -> None:
    screen.plot(
        "variances",
        Axis(screen.label(MOVED_TO), 0, 1),
        fitted(None, 0, variance),
        signpost(screen[OLD], screen.words("old")),
        line(knob.values, fresh, "green", label=screen.words("fresh")),
        line(knob.values, variance, "orange", solid=True, label=screen.words("reused")),
        dots(knob.values, variance, "orange", size=200, moving=True),
    )
