"""The 4×3 world of Russell and Norvig, Artificial Intelligence: A Modern Approach, and any policy's exact values.

Cells are numbered along the rows from the bottom left. There is no discount.

     8   9  10  +1
     4  ██   6  −1
     0   1   2   3
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .common import checks
from .common.arrays import Floats, Ints

ROWS, COLUMNS = 3, 4
CELLS = ROWS * COLUMNS
START, WALL, PIT, GOAL = 0, 5, 7, 11
OPEN = np.setdiff1d(np.arange(CELLS), (WALL, PIT, GOAL))  # where the agent can stand and choose
PAYOFF = np.bincount([PIT, GOAL], [-1, 1], CELLS).astype(np.float64)  # for entering a cell
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # up, right, down and left, as rows and columns
TURNS = np.array([0, 1, -1])  # a move goes straight, or slips to one side or the other


def _neighbour(cell: int, direction: tuple[int, int]) -> int:
    row, column = np.add(divmod(cell, COLUMNS), direction)
    is_free = 0 <= row < ROWS and 0 <= column < COLUMNS and row * COLUMNS + column != WALL
    return row * COLUMNS + column if is_free and cell in OPEN else cell


NEIGHBOUR: Ints = np.array([[_neighbour(cell, direction) for direction in DIRECTIONS] for cell in range(CELLS)])


@dataclass(frozen=True)
class World:
    slip: float = 0.2  # both sides together
    step_cost: float = 0.04

    def __post_init__(self) -> None:
        checks.number("slip", self.slip, 0, 1)
        checks.number("step_cost", self.step_cost, 0, 1e6)

    @property
    def turn_probs(self) -> Floats:
        return np.array([1 - self.slip, self.slip / 2, self.slip / 2])

    @cached_property
    def transitions(self) -> Floats:
        """p(s′ | s, a), as [s, a, s′]."""
        headings = (np.arange(len(DIRECTIONS))[:, None] + TURNS) % len(DIRECTIONS)
        return np.einsum("t,satn->san", self.turn_probs, np.eye(CELLS)[NEIGHBOUR[:, headings]])


def values(policies: Floats, world: World) -> Floats:
    """Solve V = Σ π p (r + V′), from [policies, cells, actions] to [policies, cells]. Never ending is worth −∞.

    This is Gaussian elimination, one cell at a time, with each pivot 1 − p(stay) found as the sum of the ways to
    leave (Grassmann, Taksar and Heyman, 1985). With no subtraction, a policy that almost never ends stays exact.
    """
    moves = np.einsum("nsa,sat->nst", policies, world.transitions)  # where each cell leads, by way of eliminated ones
    steps = np.ones(moves.shape[:2])  # and how long that takes

    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        for cell in OPEN:
            moves[:, cell, cell] = 0
            leaving = moves[:, cell].sum(1)
            steps[:, cell] /= leaving
            trapped = leaving == 0
            moves[:, cell, WALL] += trapped  # the wall stands for "nowhere", and pays nothing
            moves[:, cell] /= (leaving + trapped)[:, None]

            entering = moves[:, :, cell].copy()
            moves[:, :, cell] = 0
            moves += entering[:, :, None] * moves[:, None, cell]
            steps += np.where(entering > 0, entering * steps[:, None, cell], 0)
        costs = world.step_cost * steps if world.step_cost else 0
    return np.where(np.isin(np.arange(CELLS), OPEN), moves @ PAYOFF - costs, 0)


def state_values(policy: ArrayLike, *, slip: float = 0.2, step_cost: float = 0.04) -> Floats:
    """From [row from the bottom, column, (up, right, down, left)], gives [3, 4], with 0 at the wall and the ends."""
    pi = checks.array("policy", policy, 0, 1)
    if pi.shape != (ROWS, COLUMNS, len(DIRECTIONS)):
        raise checks.InputError("policy", f"must have the shape (3, 4, 4), not {pi.shape}")
    by_cell = pi.reshape(CELLS, -1)
    by_cell[OPEN] = [checks.distribution("policy", by_cell[cell]) for cell in OPEN]

    return values(by_cell[None], World(slip, step_cost)).reshape(ROWS, COLUMNS)


def best_return(world: World) -> float:
    """The greatest J of any policy, by policy iteration: value the policy, take each cell's best action, repeat."""
    policy = np.full((CELLS, len(DIRECTIONS)), 1 / len(DIRECTIONS))
    while True:
        v = values(policy[None], world)[0]
        q = world.transitions[OPEN] @ (PAYOFF + v)
        improves = q.max(1) > (policy[OPEN] * q).sum(1) + 1e-12 * (1 + np.abs(q).max())
        if not improves.any():
            return float(v[START])
        policy[OPEN[improves]] = np.eye(len(DIRECTIONS))[q[improves].argmax(1)]
