"""The short corridor of Sutton and Barto, Reinforcement Learning (2nd ed.), example 13.1.

Three states and a goal, −1 per step, no discount. The middle state swaps left and right, and the policy
cannot tell the states apart: it is one number, p = P(right).
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from .common import checks
from .common.arrays import Floats, Ints

GOAL = 3
NEXT_STATE = np.array([[0, 1], [2, 0], [1, GOAL]])  # [state, left or right]
STEP_REWARD = -1.0
BEST_P = 2 - math.sqrt(2)


def expected_return(p_right: ArrayLike) -> Floats:
    """J(p) = (2p − 4) / (p (1 − p)). A policy with p = 0 or 1 never arrives, and its J is −∞."""
    p = checks.array("p_right", p_right, 0, 1)

    with np.errstate(divide="ignore", over="ignore"):
        return (2 * p - 4) / (p * (1 - p))


def state_values(p_right: float) -> Floats:
    """Solve V = −1 + P V for the three states, where P is the chance of moving from one to another."""
    p = checks.number("p_right", p_right, 1e-12, 1 - 1e-12)

    arrives = np.eye(GOAL + 1)[NEXT_STATE][..., :GOAL]
    moves = (1 - p) * arrives[:, 0] + p * arrives[:, 1]
    return np.linalg.solve(np.eye(GOAL) - moves, np.full(GOAL, STEP_REWARD))


def walk(start: Ints, actions: Ints) -> tuple[Ints, Ints]:
    """Each step's state and next state, as [runs, steps]. Reaching the goal restarts the episode."""
    restarting = NEXT_STATE % GOAL
    states = [start]
    for action in actions.T[:-1]:
        states.append(restarting[states[-1], action])
    visited = np.array(states).T
    return visited, NEXT_STATE[visited, actions]
