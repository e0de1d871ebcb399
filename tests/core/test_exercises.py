from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import exercises


def clip(n, r):
    return min(max(r, 1 - n.epsilon), 1 + n.epsilon)


def objective(n, r):
    return min(r * n.advantage, clip(n, r) * n.advantage)


def summed(n, first, second, third):
    return first * n.delta0 + second * n.delta1 + third * n.delta2


# What a student would write on paper, from the numbers that the question gives.
ON_PAPER = {
    "probability": lambda n: {
        "right": n.start * n.pi0 * n.env0 * n.pi1 * n.env1,
        "added": n.start + n.pi0 + n.env0 + n.pi1 + n.env1,
        "no_start": n.pi0 * n.env0 * n.pi1 * n.env1,
        "policy_only": n.pi0 * n.pi1,
        "no_last": n.start * n.pi0 * n.env0 * n.pi1,
    },
    "gradient": lambda n: {
        "right": (1 - n.pi - n.pi) * n.whole,
        "no_return": 1 - n.pi - n.pi,
        "first_only": (1 - n.pi) * n.whole,
        "sign": (1 - n.pi + n.pi) * n.whole,
    },
    "baseline": lambda n: {
        "right": n.score * (n.reward + n.after - n.v),
        "whole_return": n.score * (n.before + n.reward + n.after - n.v),
        "no_baseline": n.score * (n.reward + n.after),
        "one_reward": n.score * (n.reward - n.v),
        "no_score": n.reward + n.after - n.v,
    },
    "bandit": lambda n: {
        "right": -n.pi * (n.reward - n.b),
        "other_arm": (1 - n.pi) * (n.reward - n.b),
        "no_baseline": -n.pi * n.reward,
        "sign": n.pi * (n.reward - n.b),
    },
    "delta": lambda n: {
        "right": n.r + n.gamma * n.next_v - n.v,
        "no_discount": n.r + n.next_v - n.v,
        "target_only": n.r + n.gamma * n.next_v,
        "sign": n.v - n.r - n.gamma * n.next_v,
        "swapped": n.r + n.gamma * n.v - n.next_v,
    },
    "advantage": lambda n: {
        "right": summed(n, 1, n.gamma * n.lam, (n.gamma * n.lam) ** 2),
        "no_lambda": summed(n, 1, n.gamma, n.gamma**2),
        "no_gamma": summed(n, 1, n.lam, n.lam**2),
        "no_powers": summed(n, 1, n.gamma * n.lam, n.gamma * n.lam),
        "first_weighted": summed(n, *((n.gamma * n.lam) ** k for k in (1, 2, 3))),
    },
    "objective": lambda n: {
        "right": objective(n, n.new / n.old),
        "larger": max(n.new / n.old * n.advantage, clip(n, n.new / n.old) * n.advantage),
        "upside_down": objective(n, n.old / n.new),
        "loss": -objective(n, n.new / n.old),
    },
    "critic": lambda n: {
        "right": 0.7 * n.v + 0.3 * (n.v + n.advantage),
        "whole_way": n.v + n.advantage,
        "change_only": 0.3 * n.advantage,
        "sign": n.v - 0.3 * n.advantage,
    },
    "group": lambda n: {
        "right": 1 - (n.right - 1) / (n.size - 1),
        "included": 1 - n.right / n.size,
        "baseline_only": (n.right - 1) / (n.size - 1),
        "wrong_answer": -n.right / (n.size - 1),
    },
}


@pytest.mark.parametrize("kind", exercises.KINDS)
@given(seed=st.integers(0, 10**6))
def test_the_right_answer_and_every_slip_are_named_exact_or_rounded(kind, seed):
    problem = exercises.pose(kind, seed=seed)
    worked = ON_PAPER[kind](SimpleNamespace(**problem.numbers))
    assert worked == approx({"right": problem.answer, **problem.slips})
    for name, value in worked.items():
        assert {exercises.mark(problem, float(f"{round(value, 9):.{digits}g}")) for digits in (2, 3, 9)} == {name}


@pytest.mark.parametrize("kind", exercises.KINDS)
def test_the_numbers_are_fresh(kind):
    assert len({round(exercises.pose(kind, seed=seed).answer, 9) for seed in range(40)}) > 6


@pytest.mark.parametrize(
    ("answer", "typed", "mark"),
    [
        (0.0864, 0.086, "right"),
        (0.0864, 0.087, "close"),
        (0.0864, 0.09, "close"),
        (0.0864, 0.1, "wrong"),
        (0.0864, 0, "wrong"),
        (0.125, 0.12, "right"),
        (0.125, 0.13, "right"),
        (-2.4, -2.44, "close"),
        (-2.4, 2.4, "wrong"),
        (-2.4, -2, "wrong"),
    ],
)
def test_an_answer_needs_two_significant_digits(answer, typed, mark):
    assert exercises.mark(exercises.Problem(answer, {}, {}), typed) == mark
