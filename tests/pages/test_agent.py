"""Every move that the player can show, against the world's rules and the numbers drawn in its cells."""

import re
from decimal import Decimal

import numpy as np
import pytest

from core import gridworld
from tests.pages.driver import numbers, plain, visit

STEPS = {"↑": (0, -1), "→": (1, 0), "↓": (0, 1), "←": (-1, 0)}
ENDS = {(3, 0): ("the goal", 1), (3, 1): ("the pit", -1)}
OPEN = [(x, 2 - row) for row in range(3) for x in range(4) if (x, 2 - row) not in (*ENDS, (1, 1))]


@pytest.mark.parametrize("query", ["", "method=return&slip=0.5&cost=0.13&lr=5&seed=2"])
def test_each_moves_sentence_is_true_of_the_drawing(query):
    screen = visit(f"/agent?{query}")
    cost, counts = screen.query.get("cost", "0.04"), screen.knob["parts"]["counts"]
    lines, walkers, met = screen.parts("readout"), screen.parts("world"), set()
    frames = np.arange(len(counts)).repeat(counts)
    guesses = [
        {cell: float(numbers(text)[0]) for cell, text in zip(OPEN, frame, strict=False)}
        for frame in screen.frames("world", read=lambda html: plain(html.replace("<", " <")))
    ]
    here = None
    for line, walker, frame in zip(map(plain, lines), walkers, frames, strict=True):
        left, reached = (tuple(map(int, each)) for each in re.findall(r"(\d)00px,(\d)00px", walker))
        if not line.startswith("Move"):
            assert (reached, plain(walker)) == ((0, 2), "")
        else:
            chose, event, equals = re.fullmatch(r"Move \d+, (.),? ?(.*): δ = .* ([=≈]) .*", line).groups()
            aimed = tuple(np.add(left, STEPS[chose]))
            aimed = aimed if aimed in (*OPEN, *ENDS) else left
            expected = "slips" if reached != aimed else "blocked" if reached == left else ""
            assert (left, event) == (here, ENDS.get(reached, [expected])[0])
            _, r, *after, before, delta = map(Decimal, numbers(line))
            assert r == ENDS.get(reached, (0, 0))[1] - Decimal(cost)
            assert equals == "≈" or r + sum(after) - before == delta
            drawn = [guesses[frame].get(reached, 0), guesses[frame][left]]
            assert drawn == pytest.approx([float(sum(after)), float(before)], abs=0.0101)
            assert Decimal(*numbers(plain(walker))) == delta
            met.add(event)
        here = reached
    assert met == {"", "slips", "blocked", "the goal", "the pit"}


def test_the_exact_values_drawn_are_those_of_the_arrows_drawn():
    cells = visit("/agent").frames("world", read=str)[30][: len(OPEN)]
    policy, drawn = np.full((3, 4, 4), 0.25), np.zeros((3, 4))
    for (x, y), cell in zip(OPEN, cells, strict=True):
        areas = np.array(re.findall(r"scale\((.*?)\)", cell), float) ** 2
        policy[2 - y, x], drawn[2 - y, x] = areas / areas.sum(), numbers(plain(cell.replace("<", " <")))[1]
    assert drawn == pytest.approx(gridworld.state_values(policy), abs=0.03)


def test_an_answer_is_flipped_by_a_tap():
    screen = visit("/groups?method=grpo").type("flip", "2").type("flip", "0").type("flip", "9")
    assert screen.query == {"method": "grpo", "rewards": "0_0_1_0"}
    assert [each.split("Â ")[1] for each in screen.shown("answers")] == ["−0.5", "−0.5", "+1.5", "−0.5"]
    assert "teaches nothing" in screen.type("flip", "2").readout
