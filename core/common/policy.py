"""A softmax policy. Actions lie along the first axis, so many policies can sit side by side."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .arrays import Floats, Ints

RAREST = 0.01


def softmax(logits: Floats) -> Floats:
    """π(a) = exp(θₐ) / Σ exp(θ)."""
    weights = np.exp(logits - np.maximum.reduce(logits))  # the shift only prevents overflow
    weights /= np.add.reduce(weights)
    return weights


def scores(probs: Floats, actions: Ints) -> Floats:
    """∇ log π(a) = eₐ − π. From [logits] or [logits, samples], and [samples], gives [logits, samples]."""
    return (np.arange(len(probs))[:, None] == actions) - probs.reshape(len(probs), -1)


def scores_on(logit: int, probs: Floats, actions: Ints) -> Floats:
    """One logit's part of ∇ log π(a), in the shape of `actions`."""
    return (actions == logit) - probs[logit]


def sample(probs: Floats, uniform: Floats) -> Ints:
    """Lay the probabilities end to end on (0, 1) and see which one each draw lands in."""
    edge = probs[0]
    action = (uniform >= edge).astype(np.intp)
    for index in range(1, len(probs) - 1):
        edge = edge + probs[index]
        action += uniform >= edge
    return action


def with_probability(probs: ArrayLike, action: int, probability: float) -> Floats:
    """Set one action's probability. The others share what is left, in whole hundredths, and none reaches 0."""
    old = checks.vector("probs", probs, 0, 1)
    checks.budget("probs (its length)", len(old), round(1 / RAREST))
    checks.count("action", action, 0, len(old) - 1)
    checks.number("probability", probability, RAREST, 1)

    others = np.arange(len(old)) != action
    spare = round((1 - probability) / RAREST) - others.sum()
    claims = np.maximum(old[others] - RAREST, 1e-9)
    edges = np.round(max(spare, 0) * np.cumsum(claims) / claims.sum())
    new = np.zeros_like(old)
    new[others] = RAREST * (1 + np.diff(edges, prepend=0))
    new[action] = 1 - new.sum()
    return new.round(2)
