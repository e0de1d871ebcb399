"""Action, reward and policy, met by doing: the visitor pulls the arms, and a learner watches."""

import numpy as np

from core import machines, reinforce
from core.common.arrays import Floats
from pages.text.digits import cells, places_to_tell
from pages.ui.charts.axes import Axis
from pages.ui.charts.marks import Tone, dots, level, line
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.state.settings import SEED, Letters, Number
from pages.ui.state.values import Changes, Values
from pages.ui.widgets.controls import next_seed
from pages.ui.widgets.live import Live

PULLS = Letters("pulls", "", "AB", machines.MOST_PULLS)
STEP_SIZE = Number("lr", 0.4, 0.1, 1.0, 0.1)
SETTINGS = (PULLS, STEP_SIZE, SEED)
TONES: dict[str, Tone] = {"A": "orange", "B": "blue"}
OWN_PULLS = 10  # that the learner makes at one press


def _arms(values: Values) -> list[int]:
    return [PULLS.alphabet.index(letter) for letter in values[PULLS]]


def _pulled(values: Values, machine: str) -> Changes:
    return {PULLS: (values[PULLS] + machine)[: PULLS.most]} if machine in TONES else {}


def _left_to_the_learner(values: Values) -> Changes:
    arms = machines.choose(_arms(values), count=OWN_PULLS, step_size=values[STEP_SIZE], seed=values[SEED])
    return {PULLS: "".join(PULLS.alphabet[arm] for arm in arms)}


COMMANDS = {"pull": _pulled}


def pull(screen: Screen) -> None:
    letters = screen[PULLS]
    with screen.side:
        screen.button("own_pulls", _left_to_the_learner, icon="smart_toy", disabled=len(letters) == PULLS.most)
        screen.button("again", lambda values: {PULLS: "", SEED: next_seed(values)}, icon="casino")
    with screen.folded:
        step_size = screen.slider(STEP_SIZE)

    experiment = call(machines.play, _arms(screen.values), step_size=step_size, seed=screen[SEED])
    result = experiment()

    _draw_machines(screen, result)
    _plot_policy(screen, result.probs[:, 1])

    if letters:
        before, after = 100 * result.probs[-2:, _arms(screen.values)[-1]]
        change = {"before": before, "after": after, "places": places_to_tell(before, after, least=0)}
        screen.say("won" if result.rewards[-1] else "lost", count=len(letters), machine=letters[-1], **change)
    else:
        screen.say("start")
    if len(letters) == PULLS.most:
        screen.say("full", most=PULLS.most)
    screen.take_home(
        experiment,
        f"round(100 * result.probs[-1, {_arms(screen.values)[-1] if letters else 0}])",
        code=(reinforce.reinforce, machines.play),
        data=lambda: {"pull": np.arange(len(result.probs))[:, None], "machine": list(TONES), "chance": result.probs},
    )


def _draw_machines(screen: Screen, result: machines.Play) -> None:
    """The markup never changes, so a machine keeps the keyboard's focus from one pull to the next."""
    words, letters, live = screen.words, screen[PULLS], Live()
    shares, buttons, bar = cells(result.probs[-1], ".0%"), [], []
    for arm, (name, tone) in enumerate(TONES.items()):
        window = f"+{cells(result.rewards[-1])}".replace("+0", "0") if letters[-1:] == name else "·"
        tally = words("tally", wins=result.wins[arm], pulls=result.pulls[arm])
        buttons.append(
            f'<button type="button" data-command="pull" value="{name}" style="--tone:var(--{tone})">'
            f"<b>{words('machine', name=name)}</b><output {live.slot([window])}></output>"
            f"<small {live.slot([tally])}></small></button>"
        )
        bar.append(f'<i style="--tone:var(--{tone});flex-grow:{result.probs[-1, arm]:.3f}">{name} {shares[arm]}</i>')
    policy = live.slot([f"<span>{words('policy')}</span>{''.join(bar)}"])
    screen.draw("machines", f'<div class="machines">{"".join(buttons)}<div class="shares" {policy}></div></div>', live)


def _plot_policy(screen: Screen, chance_of_b: Floats) -> None:
    pulls = np.arange(len(chance_of_b))
    screen.plot(
        "policy",
        Axis(screen.words("pulls"), -0.6, 20 * (pulls[-1] // 20 + 1), whole=True),
        Axis(None, 0, 100),
        level(50.0),
        line(pulls, 100 * chance_of_b, "blue"),
        dots(pulls[-1], 100 * chance_of_b[-1], "blue"),
    )
