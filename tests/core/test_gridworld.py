import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx

from core import gridworld

UNIFORM = np.full((3, 4, 4), 0.25)
slips, costs = st.floats(0, 1), st.floats(0, 1)


def policy_of(*rows):
    """Top row first, as it is drawn. The wall and the ends are left as zeros."""
    return np.array([[np.array(list("^>v<")) == arrow for arrow in row] for row in reversed(rows)], float)


def by_sweeping(policy, slip, cost):
    """The Bellman equation, repeated until it settles, with the world written out again."""
    v, ends = np.zeros((3, 4)), {(2, 3): 1, (1, 3): -1}
    steps = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    moves, pay = np.zeros((3, 4, 3, 4)), np.zeros((3, 4))
    for cell in set(np.ndindex(3, 4)) - {(1, 1), *ends}:
        for action in range(4):
            for turn, chance in ((0, 1 - slip), (1, slip / 2), (3, slip / 2)):
                to = tuple(np.add(cell, steps[(action + turn) % 4]))
                to = to if to in set(np.ndindex(3, 4)) - {(1, 1)} else cell
                moves[cell][to] += policy[cell][action] * chance
                pay[cell] += policy[cell][action] * chance * (ends.get(to, 0) - cost)
    for _ in range(20):  # each round doubles the horizon
        v, moves, pay = pay, np.tensordot(moves, moves), pay + np.tensordot(moves, pay)
    return v


def test_the_best_policys_values():
    values = gridworld.state_values(policy_of(">>>.", "^.^.", "^<<<"))
    expected = [[0.8116, 0.8678, 0.9178, 0], [0.7616, 0, 0.6603, 0], [0.7053, 0.6553, 0.6114, 0.3879]]
    assert values[::-1] == approx(np.array(expected), abs=5e-5)
    assert gridworld.best_return(gridworld.World()) == approx(values[0, 0])


def test_the_uniform_policys_values():
    expected = [[-1.2714, -0.8734, -0.3154, 0], [-1.5094, 0, -0.9129, 0], [-1.5873, -1.5053, -1.2633, -1.2116]]
    assert gridworld.state_values(UNIFORM)[::-1] == approx(np.array(expected), abs=5e-5)


@given(arrays(float, (3, 4, 4), elements=st.floats(0.2, 1)), slips, costs)
def test_any_policys_values_solve_the_bellman_equation_and_none_beats_the_best(weights, slip, cost):
    policy = weights / weights.sum(-1, keepdims=True)
    values = gridworld.state_values(policy, slip=slip, step_cost=cost)
    assert values == approx(by_sweeping(policy, slip, cost), abs=1e-6)
    assert values[0, 0] <= gridworld.best_return(gridworld.World(slip, cost)) + 1e-9


@pytest.mark.parametrize(("slip", "cost", "best"), [(0, 0.04, 0.8), (0, 0, 1), (0.2, 0, 1), (0, 3, -13)])
def test_the_best_return_by_hand(slip, cost, best):
    assert gridworld.best_return(gridworld.World(slip, cost)) == approx(best)


def test_a_policy_that_never_ends_is_worth_minus_infinity_only_where_it_can_be_caught():
    circling = policy_of(">>>.", "v.^.", "><^<")
    values = gridworld.state_values(circling, slip=0)
    assert values[0].tolist() == [-np.inf, -np.inf, approx(0.88), approx(0.84)]
    assert values[2, 0] == approx(0.88)
    assert gridworld.state_values(circling, slip=0, step_cost=0)[0].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("rare", [1e-9, 1e-20, 1e-300])
def test_a_policy_that_almost_never_ends_keeps_its_precision(rare):
    policy = policy_of(">>>.", "^.^.", "><^<")
    policy[0, 0] = [rare, 1 - rare, 0, 0]  # each failure costs two moves
    assert gridworld.state_values(policy, slip=0)[0, 0] == approx(0.8 - 0.08 * (1 / rare - 1), rel=1e-12)


@given(
    arrays(int, (3, 4), elements=st.integers(0, 3)), st.sampled_from([0, 1e-200, 0.2, 1]), st.sampled_from([0, 0.04])
)
def test_no_certain_policy_gives_nan(actions, slip, cost):
    assert (gridworld.state_values(np.eye(4)[actions], slip=slip, step_cost=cost) <= 1 + 1e-12).all()


@pytest.mark.parametrize("policy", [np.full((4, 3, 4), 0.25), np.full((3, 4, 4), 0.3), [[1]], "up", -UNIFORM])
def test_an_impossible_policy_is_refused_by_name(policy):
    with pytest.raises(ValueError, match="policy"):
        gridworld.state_values(policy)


def test_the_callers_policy_is_left_alone():
    policy = UNIFORM * (1 + 1e-7)
    gridworld.state_values(policy)
    assert (policy == 0.25 * (1 + 1e-7)).all()
