"""A baseline moves every sample's gradient and changes their variance, but not their mean."""

import numpy as np

from core import baseline, proof
from core.common.arrays import Floats
from pages.text.digits import places_to_tell
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import dots, line, segments, signpost, text, upright
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call
from pages.ui.widgets.controls import ARMS, by_arm
from pages.ui.widgets.knob import Knob

from .proof import written_sums
from .settings import POLICY, WINS, B, last_arm, policy_controls

SMALLEST_DOT = 0.01  # that can still be seen


def spread(screen: Screen) -> None:
    policy_controls(screen)
    knob, probs, wins = screen.knob(B), screen[POLICY], screen[WINS]

    pulls = baseline.outcomes(probs, wins, knob.values)
    plain, mean = baseline.outcomes(probs, wins, [0]).variance[0], pulls.mean[:, -1]

    plot_samples(screen, pulls)
    _plot_variance(screen, knob, pulls.variance)

    places = places_to_tell(pulls.variance, plain, least=4)
    screen.formula(b=knob.values, mean=mean, variance=pulls.variance, places=places)
    screen.say(by_sign(pulls.variance - plain), plain=plain, places=places)
    _say_why_the_mean_stays(screen, knob)
    example = {"won": pulls.gradient[knob.frame, -1, -1], "lost": pulls.gradient[knob.frame, 0, -1], "b": knob.value}
    screen.prose_values = {"chances": by_arm(wins, screen.words), "arm": last_arm(screen), "pi": probs[-1], **example}
    screen.take_home(
        call(baseline.outcomes, probs, wins, [knob.value]),
        "result.mean[0, -1], result.variance[0]",
        code=(baseline.moments, baseline.least_variance, baseline.score_weights, baseline.value),
        data=lambda: {"b": knob.values, "mean": mean, "variance": pulls.variance},
    )


def _say_why_the_mean_stays(screen: Screen, knob: Knob) -> None:
    terms = proof.terms(screen[POLICY], knob.values, logit=len(screen[POLICY]) - 1)
    sums, places, equals = written_sums(terms, terms.sum(1))
    screen.say("cancels", terms=sums, total=terms.sum(1), places=places, equals=equals)


def plot_samples(screen: Screen, pulls: baseline.Outcomes) -> None:
    """One row per action, with its win above its loss."""
    actions, gradient, mean = len(screen[POLICY]), pulls.gradient[..., -1], pulls.mean[0, -1]
    sizes = np.maximum(pulls.chance / 3, SMALLEST_DOT) * (pulls.chance > 0)
    x, won = fitted(screen.words("gradient_of", arm=last_arm(screen)), gradient), pulls.reward == 1
    rows = pulls.arm + np.where(won, 0.2, -0.2)
    screen.plot(
        "samples",
        x,
        Axis(None, -0.6, 1.3 * actions - 0.5, names=tuple(ARMS[:actions])),
        segments(mean, rows, gradient, rows, "orange", strokeWidth=1, moving=True),
        dots(gradient[:, won], rows[won], "orange", weight=sizes[won], moving=True),
        dots(gradient[:, ~won], rows[~won], "orange", weight=sizes[~won], filled=False, moving=True),
        upright(mean, "blue", strokeWidth=3, strokeDash=(1, 0)),
        text(mean, None, screen.words("mean", mean=mean), "blue", beside=True),
    )


def _plot_variance(screen: Screen, knob: Knob, variance: Floats) -> None:
    probs, wins = np.array(screen[POLICY]), np.array(screen[WINS])
    value, best = baseline.value(probs, wins), baseline.optimal_baseline(probs, wins)
    screen.plot(
        "variance",
        Axis(screen.label(B), B.low, B.high),
        fitted(None, 0, variance),
        signpost(0, "0"),
        signpost(value, screen.words("value", b=value), row=1),
        signpost(best, screen.words("best", b=best), "green", row=2),
        line(knob.values, variance, "orange", solid=True),
        dots(knob.values, variance, "violet", size=200, moving=True),
    )
