import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import machines

games = given(st.lists(st.integers(0, 1), max_size=30), st.integers(0, 99))


@games
def test_each_pull_moves_the_scores_as_by_hand(pulled, seed):
    game, lead = machines.play(pulled, step_size=0.3, seed=seed), 0.0  # B's score minus A's
    for arm, reward, after in zip(pulled, game.rewards, game.probs[1:, 1], strict=True):
        lead += 2 * 0.3 * (arm - 1 / (1 + math.exp(-lead))) * (reward - 0.5)
        assert after == approx(1 / (1 + math.exp(-lead)))
    assert game.pulls.tolist() == [pulled.count(0), pulled.count(1)]
    assert game.wins[1] == game.rewards @ pulled == game.rewards.sum() - game.wins[0]


@games
def test_the_learners_own_pulls_leave_the_past_unchanged(pulled, seed):
    longer = machines.choose(pulled, count=3, seed=seed)
    assert (longer[:-3], len(longer)) == (pulled, len(pulled) + 3)
    assert (machines.play(longer, seed=seed).rewards[:-3] == machines.play(pulled, seed=seed).rewards).all()


def test_the_machines_pay_three_and_seven_times_in_ten():
    wins = sum(machines.play([0, 1] * 100, seed=seed).wins for seed in range(20))
    assert wins / 2000 == approx([0.3, 0.7], abs=0.03)


def test_left_alone_the_learner_finds_the_better_machine_and_stops_at_the_limit():
    games = [machines.choose([], count=200, seed=seed) for seed in range(5)]
    assert np.mean([game[100:] for game in games]) > 0.85
    assert machines.choose(games[0], count=10) == games[0]
