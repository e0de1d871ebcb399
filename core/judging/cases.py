"""Small rollouts that between them reveal every known mistake. The smallest come first, and can be worked by hand."""

from dataclasses import dataclass

import numpy as np

from ..steps import Rollout


@dataclass(frozen=True)
class Case:
    about: str
    steps: Rollout
    gamma: float = 0.9
    lam: float = 0.5


def _rollout(ends: str, rewards: list[float], values: list[float], reached: list[float]) -> Rollout:
    """`ends` has a letter for each step: . goes on, T terminated, L time limit, B both.

    `reached` holds V(s′) for each end and for the last row. Elsewhere it is the next row's value.
    """
    letters = np.array(list(ends))
    next_values = np.roll(np.array(values, float), -1)
    next_values[(letters != ".") | (np.arange(len(ends)) == len(ends) - 1)] = reached
    flags = np.isin(letters, ["T", "B"]), np.isin(letters, ["L", "B"])
    return Rollout(np.array(rewards, float), np.array(values, float), next_values, *flags)


def _varied(ends: str) -> Rollout:
    """No two numbers alike, so that no two mistakes give the same result."""
    t = np.arange(len(ends))
    reached = (7 + 2 * np.cos(1.3 * t))[(np.array(list(ends)) != ".") | (t == t[-1])]
    waves = 0.5 + 1.5 * np.sin(2.1 * t + 1), 3 + 2 * np.sin(0.9 * t * t + 2), reached
    return _rollout(ends, *(wave.round(2).tolist() for wave in waves))


REVEALING = Case("several episodes, with both kinds of end", _varied("....L.....T....L...T....."))
CASES = (
    Case("no episode ends", _rollout("..", [1, 2], [2, 3], [5])),
    Case("the episode terminates at the last step", _rollout(".T", [1, 2], [2, 3], [5])),
    Case("a time limit at the last step", _rollout(".L", [1, 2], [2, 3], [5])),
    Case("the episode terminates at step 1", _rollout(".T.", [1, 0, 2], [2, 3, 1], [5, 4])),
    Case("a time limit after step 1", _rollout(".L.", [1, 0, 2], [2, 3, 1], [5, 4])),
    Case("both flags at step 1, which counts as terminated", _rollout(".B.", [1, 0, 2], [2, 3, 1], [5, 4])),
    Case("other rates", _rollout("...", [1, 0, 2], [2, 3, 1], [4]), 0.8, 0.75),
    Case("episodes of one step", _rollout("TL.T", [1, 0, 2, -1], [2, 3, 1, 4], [5, 6, 2])),
    REVEALING,
    Case("the usual rates", REVEALING.steps, 0.99, 0.95),
    Case("lam = 0, which gives the TD errors", REVEALING.steps, 0.9, 0.0),
    Case("gamma = lam = 1", REVEALING.steps, 1.0, 1.0),
    Case("a long episode", _varied("." * 300), 0.99, 0.99),
)
