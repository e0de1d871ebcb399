"""Where an episode ends the sum stops, and only a real end drops the next value."""

import numpy as np

from core import gae
from core.common.arrays import Floats
from pages.text.digits import cells
from pages.ui.charts.axes import categories, fitted
from pages.ui.charts.episodes import episode_ends
from pages.ui.charts.marks import bars, dots, level
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call

from .settings import GAMMA, LAM, ROLLOUT, TERMINATED, TRUNCATED, VALUES
from .table import arguments_of, next_row, warn_of_mismatch


def rollout(screen: Screen) -> None:
    with screen.side:
        screen.slider(GAMMA)
    knob, arguments = screen.knob(LAM), arguments_of(screen.values)

    first = gae.breakdown(**arguments, lams=[0])
    advantages = np.array([gae.advantages(**arguments, lam=lam) for lam in knob.values])

    warn_of_mismatch(screen)
    _plot_advantages(screen, first.deltas, advantages)
    screen.editor(ROLLOUT, {"δ": cells(first.deltas[:, None]), "Â": cells(advantages.T)}, new_row=next_row)

    screen.formula(advantage=advantages[:, 0], target=gae.critic_targets(advantages[:, 0], screen[VALUES][0]))
    screen.say("finished" if first.finished else "cut", last=first.last_step)
    screen.take_home(
        call(gae.advantages, **arguments, lam=knob.value),
        "result[0]",
        code=(gae.advantages, gae.discounted_sums, gae.td_errors, gae.episode_ends),
        data=lambda: (
            {each.name: screen[each] for each in ROLLOUT} | {"delta": first.deltas, "advantage": advantages[knob.frame]}
        ),
    )


def _plot_advantages(screen: Screen, deltas: Floats, advantages: Floats) -> None:
    steps = np.arange(len(deltas))
    screen.plot(
        "advantages",
        categories(screen.words("step"), [str(each) for each in steps]),
        fitted(None, advantages, deltas, 0, headroom=0.2),
        level(0.0, solid=True),
        episode_ends(screen.words, steps, screen[TERMINATED], screen[TRUNCATED]),
        bars(steps, advantages, "blue", opacity=0.5, moving=True, label="Â", label_at=advantages.max() / 2),
        dots(steps, deltas, "orange", shape="diamond", label="δ"),
    )
