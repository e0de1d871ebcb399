"""The proof that E[∇ log π(a) · b] = 0, with every line evaluated on one logit.

Sutton and Barto, Reinforcement Learning (2nd ed.), sections 2.8 and 13.4.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .common import checks, estimates
from .common.arrays import Floats
from .common.policy import sample, scores_on, softmax

RAREST = 1e-12  # the proof divides by π
NUDGE = 1e-3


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


def work_out(pi: Floats, b: Floats, logit: int) -> tuple[Floats, Floats]:
    """Each line of the proof by itself, as [7, …], and the terms inside its four sums, as [4, …, actions].

    `pi` is [actions] and `b` is […, actions]. Where b depends on the action, its mean stands outside the sum.
    """
    checks.elementwise(pi=pi, b=b)

    actions = np.arange(len(pi))
    grad_log_pi = scores_on(logit, pi, actions)
    grad_pi = pi * (actions == logit) - pi * pi[logit]  # the softmax's own derivative
    outside = b @ pi

    summands = [pi * grad_log_pi * b, pi * grad_log_pi, pi * (grad_pi / pi), grad_pi]
    lines = [
        np.average(grad_log_pi * b, -1, weights=pi),  # E[∇ log π · b]
        summands[0].sum(-1),  # = Σ π ∇ log π · b
        outside * summands[1].sum(),  # = b Σ π ∇ log π
        outside * summands[2].sum(),  # = b Σ π (∇π / π)
        outside * summands[3].sum(),  # = b Σ ∇π
        outside * _grad_of_total(pi, logit),  # = b ∇ Σ π
        outside * 0.0,  # = b ∇1
    ]
    return np.array(lines), np.array(np.broadcast_arrays(*summands))


def _grad_of_total(pi: Floats, logit: int) -> float:
    """∇ Σ π, by nudging the logit both ways."""
    nudge = NUDGE * (np.arange(len(pi)) == logit)
    return (softmax(np.log(pi) + nudge).sum() - softmax(np.log(pi) - nudge).sum()) / (2 * NUDGE)


def evaluate(probs: ArrayLike, baseline: ArrayLike, *, logit: int) -> Proof:
    """Work out the proof, and find the line at which it breaks. `baseline` is a number, or one per action."""
    b = checks.per_action("baseline", baseline, actions=len(checks.vector("probs", probs)))

    return evaluate_each(probs, [b], logit=logit)[0]


def evaluate_each(probs: ArrayLike, baselines: ArrayLike, *, logit: int) -> list[Proof]:
    """`evaluate` for each row of [baselines, actions]."""
    pi = checks.distribution("probs", probs, RAREST)
    b = np.atleast_2d(checks.rows("baselines", baselines, length=len(pi)))
    logit = checks.count("logit", logit, 0, len(pi) - 1)

    lines, summands = work_out(pi, b, logit)
    lines[np.abs(lines) <= 1e-11 * np.abs(b).max(1, initial=1)] = 0  # rounding dust
    breaks = ~np.isclose(lines[1:], lines[:-1], rtol=1e-6, atol=0)
    broken = [line or None for line in ((breaks.argmax(0) + 1) * breaks.any(0)).tolist()]
    return list(map(Proof, summands.swapaxes(0, 1), (b @ pi).tolist(), lines.T, broken))


def terms(probs: ArrayLike, baselines: ArrayLike, *, logit: int) -> Floats:
    """π(a) · ∇ log π(a) · b for each of several constant baselines, as [baselines, actions]."""
    b = checks.vector("baselines", baselines)
    per_unit = evaluate(probs, 1, logit=logit).terms
    checks.budget("baselines × probs", len(b) * len(per_unit))

    return b[:, None] * per_unit


@dataclass(frozen=True)
class SampledTerm:
    sizes: list[int]
    mean: estimates.Estimate


def sampled_term(probs: ArrayLike, baseline: ArrayLike, *, logit: int, samples: int, seed: int = 0) -> SampledTerm:
    """The sample mean of ∇ log π(a) · b, as the sample grows from 10."""
    pi = checks.distribution("probs", probs)
    b = checks.per_action("baseline", baseline, actions=len(pi))
    logit = checks.count("logit", logit, 0, len(pi) - 1)
    samples = checks.count("samples", samples, 10, 10**6)
    checks.budget("probs × samples", len(pi) * samples, 10**9)

    actions = sample(pi, checks.generator(seed).random(samples))
    terms = scores_on(logit, pi, actions) * b[actions]
    sizes = estimates.growing_sizes(samples)
    return SampledTerm(sizes, estimates.growing_mean(terms, sizes))
