"""The proof that E[∇ log π(a) · b] = 0, with every line evaluated on one logit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .baseline import per_action
from .common import checks, estimates
from .common.arrays import Floats
from .common.policy import sample, scores, softmax


@dataclass(frozen=True)
class Proof:
    summands: Floats  # [4, actions], inside the Σ of lines 1 to 4
    outside: float  # the b in front of the sum
    lines: Floats  # [7], from the expectation down to b ∇1
    broken_line: int | None  # the first line that differs from the one above it

    @property
    def terms(self) -> Floats:
        """π(a) · ∇ log π(a) · b(a), the terms that should cancel."""
        return self.summands[0]


def evaluate(probs: ArrayLike, baseline: ArrayLike, *, logit: int) -> Proof:
    """Work out each line by itself. Where b depends on the action, its mean stands outside the sum."""
    pi = checks.distribution("probs", checks.vector("probs", probs, 1e-12, 1))
    b = per_action(baseline, len(pi))
    direction = np.eye(len(pi))[checks.count("logit", logit, 0, len(pi) - 1)]

    grad_log_pi = scores(pi)[:, logit]
    grad_pi = pi * direction - pi * pi[logit]  # the softmax's own derivative
    nudged_up, nudged_down = (softmax(np.log(pi) + nudge * direction) for nudge in (1e-3, -1e-3))
    grad_of_total = (nudged_up.sum() - nudged_down.sum()) / 2e-3
    grad_of_one = 0.0
    outside = pi @ b

    summands = np.array([pi * grad_log_pi * b, pi * grad_log_pi, pi * (grad_pi / pi), grad_pi])
    sums = summands.sum(1)
    expectation = np.average(grad_log_pi * b, weights=pi)
    lines = np.array([expectation, sums[0], *(outside * sums[1:]), outside * grad_of_total, outside * grad_of_one])
    lines[np.abs(lines) <= 1e-11 * max(np.abs(b).max(), 1)] = 0  # rounding dust
    breaks = np.flatnonzero(~np.isclose(lines[1:], lines[:-1], rtol=1e-6, atol=0))
    return Proof(summands, float(outside), lines, int(breaks[0]) + 1 if len(breaks) else None)


@dataclass(frozen=True)
class SampledTerm:
    sizes: list[int]
    mean: estimates.Estimate


def sampled_term(probs: ArrayLike, baseline: ArrayLike, *, logit: int, samples: int, seed: int = 0) -> SampledTerm:
    """The sample mean of ∇ log π(a) · b, as the sample grows from 10."""
    pi = checks.distribution("probs", probs)
    action = sample(pi, checks.generator(seed).random(checks.count("samples", samples, 10, 10**6)))
    terms = scores(pi)[action, checks.count("logit", logit, 0, len(pi) - 1)] * per_action(baseline, len(pi))[action]
    sizes = estimates.growing_sizes(samples)
    return SampledTerm(sizes, estimates.growing_mean(terms, sizes))
