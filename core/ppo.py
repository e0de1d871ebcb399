"""PPO's clipped objective, L = min(r Â, clip(r, 1 − ε, 1 + ε) Â). Everything works elementwise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks
from .common.arrays import Flags, Floats
from .common.checks import InputError


def ratio(new_prob: ArrayLike, old_prob: ArrayLike) -> Floats:
    """r = π_new(a|s) / π_old(a|s)."""
    return checks.array("new_prob", new_prob, 0, 1) / checks.array("old_prob", old_prob, 1 / checks.LARGEST, 1)


def _checked(ratio: ArrayLike, advantage: ArrayLike, epsilon: float) -> tuple[Floats, Floats]:
    r, a = checks.array("ratio", ratio, 0), checks.array("advantage", advantage)
    checks.number("epsilon", epsilon, 0)
    try:
        np.broadcast(r, a)
    except ValueError:
        raise InputError("advantage", f"of shape {a.shape} does not fit ratio of shape {r.shape}") from None
    return r, a


def terms(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> tuple[Floats, Floats]:
    """The unclipped term and the clipped term."""
    r, a = _checked(ratio, advantage, epsilon)
    return r * a, clipped_ratio(r, epsilon) * a


def clipped_ratio(r: Floats, epsilon: float) -> Floats:
    """clip(r, 1 − ε, 1 + ε)."""
    return np.clip(r, 1 - epsilon, 1 + epsilon)


def clipped_objective(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> Floats:
    return np.minimum(*terms(ratio, advantage, epsilon=epsilon))


def clipped_slope(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> Floats:
    """dL/dr: Â wherever the min takes the unclipped term, and 0 where the clipped one is strictly less."""
    r, a = _checked(ratio, advantage, epsilon)
    gained_enough = outside_band(r, epsilon) & ((r > 1) == (a > 0))
    return a * ~gained_enough + 0.0  # adding 0.0 turns −0.0 into 0.0


def clip_alone_slope(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> Floats:
    """The slope without the min: 0 on both sides of the band, so a step the wrong way is never undone."""
    r, a = _checked(ratio, advantage, epsilon)
    return a * ~outside_band(r, epsilon) + 0.0


def outside_band(r: Floats, epsilon: float) -> Flags:
    """The band's edges count as inside, also when division has left 0.16 / 0.2 a hair below 0.8."""
    return np.abs(r - 1) > epsilon + 1e-12


def normalise(advantages: Floats) -> Floats:
    """(Â − mean) / (sd + 1e-8) along the last axis. A batch of one, or of equals, gives zeros."""
    centred = advantages - advantages[..., :1]  # equal values cancel exactly
    return (centred - centred.mean(-1, keepdims=True)) / (centred.std(-1, keepdims=True) + 1e-8)


@dataclass(frozen=True)
class Divergence:
    exact: float  # KL(old ‖ new) = Σ old · log(old / new)
    plain: Floats  # [actions], −log r, which can be negative
    safe: Floats  # [actions], r − 1 − log r, which cannot


def divergence(old_probs: ArrayLike, new_probs: ArrayLike) -> Divergence:
    """KL(old ‖ new), and the two one-sample estimates that have it as their mean under the old policy."""
    old = checks.distribution("old_probs", checks.vector("old_probs", old_probs, 1 / checks.LARGEST))
    new = checks.distribution("new_probs", checks.vector("new_probs", new_probs, 1 / checks.LARGEST), length=len(old))
    r = ratio(new, old)
    return Divergence(float(old @ np.log(old / new)), -np.log(r), r - 1 - np.log(r))
