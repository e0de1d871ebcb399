"""PPO's clipped objective, its gradient, and how far a policy has moved.

Ratios and advantages pair off entry by entry: one of each per sample, or a single number for all samples.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks
from .common.arrays import Flags, Floats

RAREST = 1 / checks.LARGEST  # the least probability that may be divided by
NO_CLIP = checks.LARGEST  # an ε too wide to reach


def ratio(new_prob: ArrayLike, old_prob: ArrayLike) -> Floats:
    """r = π_new(a|s) / π_old(a|s), for each sample."""
    new = checks.array("new_prob", new_prob, 0, 1)
    old = checks.array("old_prob", old_prob, RAREST, 1)
    checks.elementwise(new_prob=new, old_prob=old)

    return new / old


@dataclass(frozen=True)
class Reweighted:
    mean: Floats  # of r · f over old samples, which is the mean of f over new ones
    variance: Floats


def reweighted(old_probs: ArrayLike, new_probs: ArrayLike, values: ArrayLike) -> Reweighted:
    """Importance sampling: E_new[f] = E_old[r · f]. All are [actions], and a policy may be a table, one to a row.

    Sutton and Barto, Reinforcement Learning (2nd ed.), section 5.5.
    """
    old = checks.array("old_probs", old_probs, 0, 1)
    actions = old.shape[-1] if old.ndim else 0
    old = checks.summing_to_one("old_probs", checks.rows("old_probs", old, 0, 1, length=actions))
    new = checks.summing_to_one("new_probs", checks.rows("new_probs", new_probs, 0, 1, length=actions))
    f = checks.vector("values", values, length=actions)
    checks.elementwise(old_probs=old, new_probs=new)
    if ((old < RAREST) & (new > 0)).any():
        raise checks.InputError("old_probs", "must give a chance to every action that new_probs does")

    r = ratio(new, np.maximum(old, RAREST))  # an action that neither policy takes adds nothing
    mean = np.vecdot(old, r * f)
    deviation = r * f - mean[..., None]
    return Reweighted(mean, np.vecdot(old * deviation, deviation))


def trajectory_ratio_variance(old_probs: ArrayLike, new_probs: ArrayLike, *, steps: int) -> Floats:
    """Var(r₁ r₂ … r_T) = (1 + Var r)ᵀ − 1, when every step has these two policies."""
    steps = checks.count("steps", steps, 0, 10**6)
    one_step = reweighted(old_probs, new_probs, np.ones(len(checks.vector("old_probs", old_probs))))

    with np.errstate(over="ignore"):  # ∞ is the honest answer
        return (1 + one_step.variance) ** steps - 1


def _checked(ratio: ArrayLike, advantage: ArrayLike, epsilon: float) -> tuple[Floats, Floats]:
    r = checks.array("ratio", ratio, 0)
    a = checks.array("advantage", advantage)
    checks.elementwise(ratio=r, advantage=a)
    checks.number("epsilon", epsilon, 0)
    return r, a


def clipped_ratio(r: Floats, epsilon: float) -> Floats:
    """clip(r, 1 − ε, 1 + ε)."""
    checks.number("epsilon", epsilon, 0)

    return np.clip(r, 1 - epsilon, 1 + epsilon)


def terms(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> tuple[Floats, Floats]:
    """The unclipped term r Â, and the clipped term clip(r, 1 − ε, 1 + ε) Â."""
    r, a = _checked(ratio, advantage, epsilon)

    return r * a, clipped_ratio(r, epsilon) * a


def clipped_objective(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> Floats:
    """L = min(r Â, clip(r, 1 − ε, 1 + ε) Â), for each sample.

    Schulman, Wolski, Dhariwal, Radford and Klimov (2017), "Proximal Policy Optimization Algorithms", equation 7.
    """
    unclipped, clipped = terms(ratio, advantage, epsilon=epsilon)
    return np.minimum(unclipped, clipped)


def clipped_slope(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> Floats:
    """dL/dr: Â wherever the min takes the unclipped term, and 0 where the clipped one is strictly less."""
    r, a = _checked(ratio, advantage, epsilon)

    gained_enough = outside_band(r, epsilon) & ((r > 1) == (a > 0))
    return a * ~gained_enough + 0.0  # adding 0.0 turns −0.0 into 0.0


def clip_alone_slope(ratio: ArrayLike, advantage: ArrayLike, *, epsilon: float) -> Floats:
    """The slope without the min: 0 on both sides of the band, so a step the wrong way is never undone."""
    r, a = _checked(ratio, advantage, epsilon)

    return a * ~outside_band(r, epsilon) + 0.0


def clipped_gradient(ratio: Floats, advantage: Floats, score: Floats, *, epsilon: float) -> Floats:
    """∇L = dL/dr · r · ∇ log π(a), because ∇r = r ∇ log π(a). One for each sample, in the shape of `score`."""
    checks.elementwise(ratio=ratio, advantage=advantage, score=score)

    return clipped_slope(ratio, advantage, epsilon=epsilon) * ratio * score


def outside_band(r: Floats, epsilon: float) -> Flags:
    """The band's edges count as inside, also when division has left 0.16 / 0.2 a hair below 0.8."""
    checks.number("epsilon", epsilon, 0)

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
    """KL(old ‖ new), and the two one-sample estimates that have it as their mean under the old policy.

    Both policies are [actions]. The estimates are k1 and k3 of Schulman (2020), "Approximating KL Divergence".
    """
    old = checks.distribution("old_probs", old_probs, RAREST)
    new = checks.distribution("new_probs", new_probs, RAREST, length=len(old))

    r = new / old
    return Divergence(exact=float(old @ np.log(old / new)), plain=-np.log(r), safe=r - 1 - np.log(r))
