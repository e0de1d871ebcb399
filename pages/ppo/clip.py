"""The objective goes flat once the policy has moved far enough the way that the advantage points."""

import numpy as np

from core import ppo
from pages.text.digits import places_to_tell
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .sample import plot_objective, sample_controls
from .settings import ADVANTAGE, EPSILON, OLD


def clip(screen: Screen) -> None:
    knob = sample_controls(screen)
    old, advantage, epsilon = screen[OLD], screen[ADVANTAGE], screen[EPSILON]

    r = ppo.ratio(knob.values, old)
    unclipped, clipped = ppo.terms(r, advantage, epsilon=epsilon)
    objective, slope = (each(r, advantage, epsilon=epsilon) for each in (ppo.clipped_objective, ppo.clipped_slope))

    plot_objective(screen, "chosen", r, advantage, with_min=True)
    plot_objective(screen, "opposite", r, -advantage, with_min=True)

    terms = {"unclipped": unclipped, "clipped": clipped, "objective": objective}
    screen.formula(new=knob.values, old=old, r=r, **terms, places=places_to_tell(unclipped, clipped, least=3))
    cases = [np.full(len(r), advantage == 0), ~ppo.outside_band(r, epsilon), slope == 0]
    screen.say(np.select(cases, ["flat", "inside", "clipped"], "wrong_way"), slope=slope)
    low, high, held = ppo.clipped_ratio(np.array([0, np.inf, r[knob.frame]]), epsilon)
    given = {"old": old, "epsilon": epsilon, "advantage": advantage}
    screen.prose_values = {**given, "low": low, "high": high, "r": r[knob.frame], "held": held}
    screen.take_home(
        call(ppo.clipped_objective, call(ppo.ratio, knob.value, old), advantage, epsilon=epsilon),
        "result",
        code=(ppo.clipped_objective, ppo.terms, ppo.clipped_ratio, ppo.ratio, ppo.clipped_slope),
        data=lambda: {"ratio": r, **terms, "slope": slope},
    )
