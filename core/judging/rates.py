"""The γ and λ that a student's code really used."""

from collections.abc import Iterator

import numpy as np

from ..common.arrays import Flags, Floats
from .comparison import Comparison


def candidates(numbers: Comparison, name: str, rows: Flags) -> Iterator[tuple[float, float]]:
    """The best fit on these rows, to more and more decimal places. `name` says which of the two are free."""
    fitted, given = _fit(numbers, name, rows), (numbers.bench.gamma, numbers.bench.lam)
    rounded = (fitted.round(places).tolist() for places in (1, 2, 3, 4))
    kept = ((given[0] if name == "wrong_lambda" else g, given[1] if name == "wrong_gamma" else l) for g, l in rounded)  # noqa: E741
    both_differ = (each for each in kept if name != "wrong_both" or (each[0] != given[0] and each[1] != given[1]))
    return iter(dict.fromkeys(each for each in both_differ if each != given))


def _fit(numbers: Comparison, name: str, rows: Flags) -> Floats:
    """Âₜ − rₜ + V(sₜ) = γ · V(sₜ₊₁) + γλ · Âₜ₊₁ is linear in γ and γλ, so least squares finds them."""
    steps, gamma, lam = numbers.bench.steps, numbers.bench.gamma, numbers.bench.lam
    known = numbers.theirs - steps.rewards + steps.values
    bootstrap = steps.next_values * ~steps.terminated
    carried = np.roll(numbers.theirs, -1) * steps.goes_on

    def solve(target: Floats, *columns: Floats) -> Floats:
        return np.linalg.lstsq(np.column_stack(columns)[rows], target[rows], rcond=None)[0]

    if name == "wrong_gamma":
        (gamma,) = solve(known, bootstrap + lam * carried)
    elif name == "wrong_lambda":
        (lam,) = solve(known - gamma * bootstrap, gamma * carried)
    else:
        gamma, product = solve(known, bootstrap, carried)
        lam = product / max(gamma, 1e-9)
    return np.clip([gamma, lam], 0, 1)
