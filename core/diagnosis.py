"""Are a student's advantages right, and if not, which known mistake gives exactly their numbers?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from . import gae, mistakes, precision
from .common import checks
from .common.arrays import Flags, Floats
from .common.checks import InputError
from .rollout import Rollout


@dataclass(frozen=True)
class Explanation:
    mistake: str  # a key of mistakes.KNOWN, "wrong_gamma", "wrong_lambda" or "wrong_both"
    gamma: float  # the values with which it gives their numbers
    lam: float


@dataclass(frozen=True)
class Diagnosis:
    deltas: Floats
    advantages: Floats  # the right ones
    targets: Floats  # Â + V, for the critic
    differs: Flags | None = None  # per step; None when they gave no advantages
    explanations: tuple[Explanation, ...] = ()
    hidden: tuple[str, ...] = ()  # mistakes that would give the right numbers on this rollout

    @property
    def matches(self) -> bool:
        return self.differs is not None and not self.differs.any()

    @property
    def first_difference(self) -> int | None:
        return None if self.differs is None or self.matches else int(self.differs.argmax())


def diagnose(rollout: Rollout, *, gamma: float, lam: float) -> Diagnosis:
    deltas, right = rollout.deltas(gamma=gamma), rollout.right_advantages(gamma=gamma, lam=lam)
    if not len(right):
        raise InputError("rollout", "must have at least one step")
    targets = gae.critic_targets(right, rollout.values)
    if rollout.advantages is None:
        return Diagnosis(deltas, right, targets)
    theirs = checks.vector("advantages", rollout.advantages, length=len(right))
    candidates = [(name, each) for name, mistake in mistakes.KNOWN.items() for each in mistake(rollout, gamma, lam)]
    # A sum that runs past an episode's end gathers more rounding than the right one does.
    endless = replace(rollout, terminated=np.zeros_like(rollout.ends), truncated=np.zeros_like(rollout.ends))
    readings = (precision.tolerances(each, theirs, gamma=gamma, lam=lam) for each in (rollout, endless))

    explanations: list[Explanation] = []
    for allowed, allowed_past_ends in zip(*readings, strict=True):
        differs = np.abs(theirs - right) > allowed
        if not differs.any():
            break
        special = dict.fromkeys(mistakes.MOVE_THE_ENDS, np.maximum(allowed, allowed_past_ends))
        special["normalised"] = _after_normalising(allowed, theirs, right)
        explanations = [
            Explanation(name, gamma, lam)
            for name, numbers in candidates
            if _close(numbers, theirs, special.get(name, allowed)) and not _close(numbers, right, allowed)
        ]
        explanations += _other_rates(rollout, theirs, allowed, ("wrong_gamma", "wrong_lambda"), gamma, lam)
        if not explanations and len(theirs) >= 5:  # two free numbers can fit a few steps by luck
            explanations += _other_rates(rollout, theirs, allowed, ("wrong_both",), gamma, lam)
        if explanations:
            break

    candidates += [
        ("wrong_gamma", rollout.right_advantages(gamma=mistakes.other_than(gamma), lam=lam)),
        ("wrong_lambda", rollout.right_advantages(gamma=gamma, lam=mistakes.other_than(lam))),
    ]
    named = {each.mistake for each in explanations}
    hidden = (name for name, numbers in candidates if name not in named and _close(numbers, right, allowed))
    return Diagnosis(deltas, right, targets, differs, tuple(dict.fromkeys(explanations)), tuple(dict.fromkeys(hidden)))


def _close(numbers: Floats, others: Floats, allowed: Floats) -> bool:
    return bool((np.abs(numbers - others) <= allowed).all())


def _after_normalising(allowed: Floats, theirs: Floats, right: Floats) -> Floats:
    """Errors in the inputs are divided by the advantages' spread, and reach every step through the mean."""
    own = precision.rounding(theirs)
    return own + np.minimum((allowed - own).max() * (2 + np.abs(theirs)) / (right.std() + 1e-8), 0.1) + 1e-5


def _other_rates(
    rollout: Rollout, theirs: Floats, allowed: Floats, names: tuple[str, ...], gamma: float, lam: float
) -> Iterator[Explanation]:
    """For each name, the shortest γ and λ near the best fit that give their numbers."""
    for name in names:
        fitted = _fit_rates(rollout, theirs, name, gamma, lam)
        for used_gamma, used_lam in dict.fromkeys(tuple(fitted.round(places).tolist()) for places in (1, 2, 3, 4)):
            used = Explanation(
                name, gamma if name == "wrong_lambda" else used_gamma, lam if name == "wrong_gamma" else used_lam
            )
            if _close(rollout.right_advantages(gamma=used.gamma, lam=used.lam), theirs, allowed):
                yield used
                break


def _fit_rates(rollout: Rollout, theirs: Floats, name: str, gamma: float, lam: float) -> Floats:
    """Âₜ − rₜ + V(sₜ) = γ · V(sₜ₊₁) + γλ · Âₜ₊₁ is linear in γ and γλ, so least squares finds what they used."""
    known = theirs - rollout.rewards + rollout.values
    bootstrap = rollout.next_values * ~rollout.terminated
    carried = np.append(theirs[1:], 0) * ~rollout.ends

    def solve(target: Floats, *columns: Floats) -> Floats:
        return np.linalg.lstsq(np.column_stack(columns), target, rcond=None)[0]

    if name == "wrong_gamma":
        (gamma,) = solve(known, bootstrap + lam * carried)
    elif name == "wrong_lambda":
        (lam,) = solve(known - gamma * bootstrap, gamma * carried)
    else:
        gamma, product = solve(known, bootstrap, carried)
        lam = product / max(gamma, 1e-9)
    return np.clip([gamma, lam], 0, 1)
