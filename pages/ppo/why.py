"""Without the min, a step in the wrong direction could never be undone."""

import numpy as np
import streamlit as st

from core import ppo, torch_reference
from pages.text.digits import places_to_tell
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .sample import plot_objective, sample_controls
from .settings import ADVANTAGE, EPSILON, OLD


def why(screen: Screen) -> None:
    knob = sample_controls(screen)
    with screen.folded:
        autograd = screen.torch_switch()
    advantage, epsilon = screen[ADVANTAGE], screen[EPSILON]

    r = ppo.ratio(knob.values, screen[OLD])
    with_min, alone = (each(r, advantage, epsilon=epsilon) for each in (ppo.clipped_slope, ppo.clip_alone_slope))

    plot_objective(screen, "min", r, advantage, with_min=True)
    plot_objective(screen, "alone", r, advantage, with_min=False)

    screen.formula("slopes", r=r, with_min=with_min, alone=alone, places=places_to_tell(abs(r - 1), epsilon, least=3))
    if autograd:
        with screen.status, st.spinner(screen.words("loading_torch")):
            checked = torch_reference.ppo_slopes(r, advantage, epsilon=epsilon)
        agrees = np.isclose(checked, (with_min, alone), atol=0).all(0)
        screen.formula(np.where(agrees, "autograd", "corner"), with_min=checked[0], alone=checked[1])
    screen.say(np.where(with_min == alone, "same", "stuck") if advantage else "flat")
    screen.prose_values = {"old": screen[OLD]}
    screen.take_home(
        call(ppo.clipped_slope, call(ppo.ratio, knob.value, screen[OLD]), advantage, epsilon=epsilon),
        "result",
        code=(ppo.clipped_slope, ppo.clip_alone_slope, torch_reference.ppo_slopes),
        data=lambda: {"ratio": r, "slope_with_min": with_min, "slope_of_clip_alone": alone},
    )
