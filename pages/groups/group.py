"""The other answers to the same prompt are each answer's baseline."""

import numpy as np

from core import groups, ppo
from core.common.arrays import Floats
from pages.text.digits import cells
from pages.ui.charts.axes import Axis, fitted
from pages.ui.charts.marks import dots, line, upright
from pages.ui.screen import Screen
from pages.ui.sharing.calls import call
from pages.ui.state.settings import Number
from pages.ui.state.values import Changes, Values
from pages.ui.widgets.knob import Knob
from pages.ui.widgets.live import Live

from .settings import EPSILON, METHOD, RATIO, REWARDS


def _flipped(values: Values, answer: str) -> Changes:
    return {REWARDS: tuple(1 - reward if str(at) == answer else reward for at, reward in enumerate(values[REWARDS]))}


COMMANDS = {"flip": _flipped}


def group(screen: Screen) -> None:
    rewards, size = screen[REWARDS], Number("answers", 2, REWARDS.fewest, REWARDS.most, 1)
    with screen.side:
        method = screen.choice(METHOD)
        screen.proxy_slider(screen.words("label.size"), size, len(rewards), _resized)
    with screen.folded:
        epsilon = screen.slider(EPSILON)
    knob = screen.knob(RATIO)

    by_method = {each: groups.advantages(rewards, method=each) for each in groups.METHODS}
    advantages = by_method[method]
    right, wrong = advantages.max(), advantages.min()
    objectives = [ppo.clipped_objective(knob.values, each, epsilon=epsilon) for each in (right, wrong)]
    slopes = [ppo.clipped_slope(knob.values, each, epsilon=epsilon) for each in (right, wrong)]

    _draw_answers(screen, advantages)
    _plot_objectives(screen, knob, *objectives)
    _tabulate(screen, by_method)

    screen.formula(r=knob.values, right=objectives[0], wrong=objectives[1])
    cases = [np.full(len(knob.values), right == wrong), slopes[0] == 0, slopes[1] == 0]
    screen.say(np.select(cases, ["silent", "risen", "fallen"], "pushing"), up=right, down=wrong)
    screen.prose_values = {"mean": np.mean(rewards), "deviation": groups.deviation(np.array(rewards))[0]}
    screen.take_home(
        call(groups.advantages, rewards, method=method),
        "result",
        code=(groups.within_groups, ppo.clipped_objective),
        data=lambda: {"reward": rewards, **by_method},
    )


def _resized(values: Values, size: int) -> Changes:
    return {REWARDS: (*values[REWARDS], *[0] * size)[:size]}


def _draw_answers(screen: Screen, advantages: Floats) -> None:
    words, live, cards = screen.words, Live(), []
    for at, (reward, advantage) in enumerate(zip(screen[REWARDS], cells(advantages, "+.3r"), strict=True)):
        answer = words("right_answer") if reward else words("wrong_answers").split()[at]
        tone, mark = ("green", "✓") if reward else ("orange", "✗")
        face = f'<b class="{tone}">{answer} {mark}</b><small>Â {advantage}</small>'
        cards.append(f'<button type="button" data-command="flip" value="{at}" {live.slot([face])}></button>')
    screen.draw("answers", f'<div class="answers"><p>{words("prompt")}</p>{"".join(cards)}</div>', live)


def _plot_objectives(screen: Screen, knob: Knob, right: Floats, wrong: Floats) -> None:
    epsilon = screen[EPSILON]
    screen.plot(
        "objectives",
        Axis(screen.label(RATIO), RATIO.low, RATIO.high),
        fitted(None, right, wrong, 0),
        upright([1 - epsilon, 1 + epsilon]),
        line(knob.values, right, "green", solid=True, label=screen.words("right")),
        line(knob.values, wrong, "orange", label=screen.words("wrong")),
        dots(knob.values, right, "green", moving=True),
        dots(knob.values, wrong, "orange", moving=True),
    )


def _tabulate(screen: Screen, by_method: dict[str, Floats]) -> None:
    words, rewards = screen.words, screen[REWARDS]
    columns = {words("advantage_by"): [words(f"option.method.{method}") for method in by_method]}
    for name, reward in (("right", 1), ("wrong", 0)):
        if reward in rewards:
            columns[words(name)] = list(cells([each[rewards.index(reward)] for each in by_method.values()], "+.3r"))
    with screen.aside:
        screen.table("methods", columns)
