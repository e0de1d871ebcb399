"""The proof that the baseline term is zero, in the student's numbers, and the one line of it that can fail."""

import numpy as np

from core import baseline, proof
from core.common import policy
from core.common.arrays import Floats, Ints
from pages.text.digits import cells, places_to_tell, working_out
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.marks import bars, dots, level, text
from pages.ui.screen import Screen, by_sign
from pages.ui.sharing.calls import call
from pages.ui.widgets.controls import ARMS
from pages.ui.widgets.knob import Knob

from .settings import EXTRA, POLICY, WINS, B, last_arm, policy_controls


def lines(screen: Screen) -> None:
    """Every line comes to zero, whatever b is."""
    policy_controls(screen, rewards=False)
    knob = screen.knob(B)

    _work_through(screen, knob, list(knob.values))

    screen.say(arm=last_arm(screen))
    screen.prose_values = {"arm": last_arm(screen)}


def broken(screen: Screen) -> None:
    """A b that depends on the action cannot leave the sum, and the mean gradient moves."""
    with screen.side:
        b = screen.slider(B)
    policy_controls(screen)
    knob = screen.knob(EXTRA, label=screen.words("label.extra", arm=last_arm(screen)))
    probs, wins = screen[POLICY], screen[WINS]

    baselines = [np.array([b] * (len(probs) - 1) + [round(b + extra, 10)]) for extra in knob.values]
    noise = baseline.win_variance(np.array(wins))
    true, *means = (
        baseline.gradient_moments(probs, wins, noise, each).mean[-1] for each in (np.zeros(len(probs)), *baselines)
    )

    _work_through(screen, knob, baselines)

    wording, places = (
        by_sign(np.subtract(means, true), ("biased", "sound", "biased")),
        places_to_tell(means, true, least=3),
    )
    screen.say(wording, arm=last_arm(screen), true=true, mean=means, places=places)


def _work_through(screen: Screen, knob: Knob, baselines: list[Floats]) -> None:
    probs, last = screen[POLICY], len(screen[POLICY]) - 1
    proofs = proof.evaluate_each(probs, np.reshape(baselines, (len(baselines), -1)) + np.zeros(len(probs)), logit=last)
    terms, totals = np.array([each.terms for each in proofs]), np.array([each.lines[1] for each in proofs])
    sums, places, equals = written_sums(terms, totals)

    _plot_terms(screen, terms, totals, places)
    _tabulate(screen, proofs, first_line=sums + " " + equals + " <b>" + cells(totals, ".*r", places) + "</b>")

    screen.formula("terms", terms=sums, total=totals, places=places, equals=equals)
    screen.take_home(
        call(proof.evaluate, probs, baselines[knob.frame], logit=last),
        "result.terms, result.lines",
        code=(proof.work_out, policy.scores_on),
        data=lambda: {"action": list(ARMS[: last + 1]), "pi": probs, "term": terms[knob.frame]},
    )


def written_sums(terms: Floats, totals: Floats) -> tuple[np.ndarray, Ints, np.ndarray]:
    """Each row as a sum, with enough places to add up to its total and for its largest term not to vanish."""
    least = places_to_tell(np.abs(terms).max(1), 0, least=3)
    worked = working_out(lambda *each: sum(each), *terms.T, gives=totals, least=least)
    rows = cells(terms, ".*r", worked["places"][:, None]).tolist()
    return np.array([" + ".join(row).replace("+ −", "− ") for row in rows]), worked["places"], worked["equals"]


def _plot_terms(screen: Screen, terms: Floats, totals: Floats, places: Ints) -> None:
    actions = terms.shape[1]
    place, gains, losses = np.arange(actions), terms.clip(min=0).sum(1), terms.clip(max=0).sum(1)
    # Neighbouring labels take turns above and below, so that long ones have room.
    labels, above = cells(terms, "+.*r", places[:, None]), (actions - place) % 2 == 1
    screen.plot(
        "terms",
        categories(None, [*ARMS[:actions], "Σ"]),
        fitted(None, gains, 1.15 * losses, headroom=0.15),
        level(0.0, solid=True),
        bars(place, terms, "violet", opacity=0.6, moving=True),
        text(place[above], terms[:, above].clip(min=0), labels[:, above], "violet", dy=-10, moving=True),
        text(place[~above], terms[:, ~above].clip(max=0), labels[:, ~above], "violet", dy=12, moving=True),
        dots(actions, totals, "blue", size=200, moving=True),
        text(actions, totals, cells(totals, ".*r", places), "blue", dy=18, moving=True),
    )


def _tabulate(screen: Screen, proofs: list[proof.Proof], *, first_line: np.ndarray) -> None:
    """Below the first line, only the b in front follows the knob."""
    words, first = screen.words, proofs[0]
    sums, _, equals = written_sums(first.summands[1:], np.zeros(3))
    whole = " + ".join(f"π({arm})" for arm in ARMS[: len(screen[POLICY])])
    inside = [*(f"({each}) {mark}" for each, mark in zip(sums, equals, strict=True)), f"∇({whole}) =", "0 ="]
    outside, totals = cells([each.outside for each in proofs], "(.6r"), cells([each.lines[2:] for each in proofs])
    worked = [outside + f" × {each} <b>" + total + "</b>" for each, total in zip(inside, totals.T, strict=True)]

    failing = {line: [each.broken_line == line for each in proofs] for line in range(1, 7)}
    warning = f'<b class="orange">{words("fails")}</b>'
    columns = {
        words("line.0"): [np.where(fails, "≠ ", "= ") + words(f"line.{line}") for line, fails in failing.items()],
        words("your_numbers"): [first_line, *worked],
        words("reason"): [np.where(fails, warning, words(f"why.{line}")) for line, fails in failing.items()],
    }
    with screen.aside:
        screen.table("proof", columns)
