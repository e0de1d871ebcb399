"""Are a student's advantages right, and if not, which known mistake gives exactly their numbers?"""

from dataclasses import dataclass

import numpy as np

from . import checks, gae, mistakes, precision
from .checks import Flags, Floats, InputError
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
    tolerance = precision.tolerance(rollout, theirs, gamma=gamma, lam=lam)

    candidates = [
        (Explanation(name, gamma, lam), numbers)
        for name, mistake in mistakes.KNOWN.items()
        for numbers in mistake(rollout, gamma, lam)
    ]
    for allowed in (tolerance.tight, tolerance.loose):
        differs = np.abs(theirs - right) > allowed
        explanations = _explain(rollout, theirs, candidates, allowed, gamma, lam) if differs.any() else ()
        if explanations or not differs.any():
            break

    probes = [
        (probe, rollout.right_advantages(gamma=probe.gamma, lam=probe.lam))
        for probe in (
            Explanation("wrong_gamma", mistakes.other_than(gamma), lam),
            Explanation("wrong_lambda", gamma, mistakes.other_than(lam)),
        )
    ]
    hidden = (each.mistake for each, numbers in candidates + probes if _close(numbers, right, allowed))
    return Diagnosis(deltas, right, targets, differs, explanations, tuple(dict.fromkeys(hidden)))


def _close(numbers: Floats, others: Floats, allowed: Floats) -> bool:
    return bool((np.abs(numbers - others) <= allowed).all())


def _explain(
    rollout: Rollout,
    theirs: Floats,
    candidates: list[tuple[Explanation, Floats]],
    allowed: Floats,
    gamma: float,
    lam: float,
) -> tuple[Explanation, ...]:
    found = [each for each, numbers in candidates if _close(numbers, theirs, allowed)]
    # Normalising divides the rounding of the inputs by the advantages' spread, and shifts every step by its mean.
    spread = rollout.right_advantages(gamma=gamma, lam=lam).std() + 1e-8
    rescaled = precision.rounding(theirs) + (allowed - precision.rounding(theirs)).max() * (2 + abs(theirs)) / spread
    if rescaled.max() < 0.1:
        found += [e for e, numbers in candidates if e.mistake == "normalised" and _close(numbers, theirs, rescaled)]

    for name in ("wrong_gamma", "wrong_lambda", "wrong_both"):
        if name == "wrong_both" and (found or len(theirs) < 5):  # two free numbers can fit a few steps by luck
            break
        fitted = _fit_rates(rollout, theirs, name, gamma, lam)
        rounded = dict.fromkeys(tuple(np.round(fitted, places).tolist()) for places in (1, 2, 3, 4))
        for rounded_gamma, rounded_lam in rounded:
            rates = Explanation(
                name, gamma if name == "wrong_lambda" else rounded_gamma, lam if name == "wrong_gamma" else rounded_lam
            )
            if _close(rollout.right_advantages(gamma=rates.gamma, lam=rates.lam), theirs, allowed):
                found.append(rates)
                break
    return tuple(dict.fromkeys(found))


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
