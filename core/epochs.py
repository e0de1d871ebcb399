"""One batch, reused for several epochs of plain gradient ascent on a softmax policy's logits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import ppo
from .common import checks
from .common.arrays import Floats, Ints
from .common.checks import InputError
from .common.policy import sample, scores, softmax


@dataclass(frozen=True)
class Batch:
    logits: Sequence[float]  # of the policy that collected it
    actions: Sequence[int]
    advantages: Sequence[float]


ONE_SAMPLE = Batch(logits=(0, 0), actions=(0,), advantages=(2,))
OPPOSITE_PAIR = Batch(logits=(0, 0), actions=(0, 1), advantages=(1, -1))


def drawn_batch(seed: int = 0) -> Batch:
    """32 pulls of four equally likely arms with mean rewards 0, 1, 2 and 3, advantages normalised."""
    random, logits = checks.generator(seed), np.zeros(4)
    actions = sample(softmax(logits), random.random(32))
    advantages = ppo.normalise(actions + random.normal(size=32)).round(2)
    return Batch(logits.tolist(), actions.tolist(), advantages.tolist())


@dataclass(frozen=True)
class Reuse:
    """Row k is the state after k epochs."""

    probs: Floats  # [epochs + 1, actions]
    ratios: Floats  # [epochs + 1, actions]
    objective: Floats  # [epochs + 1], the batch's mean
    gradient: Floats  # [epochs + 1, logits]
    clip_fraction: Floats  # [epochs + 1], the share of samples whose ratio is outside the band
    kl: Floats  # [epochs + 1], KL(old ‖ new)

    @property
    def farthest(self) -> Floats:
        """The ratio farthest from 1, as [epochs + 1]."""
        return self.ratios[np.arange(len(self.ratios)), np.abs(self.ratios - 1).round(12).argmax(1)]


def reuse(batch: Batch, *, epsilon: float, clip: bool, learning_rate: float, epochs: int) -> Reuse:
    """θ ← θ + α · mean(∇L), again and again on the same samples. Without `clip`, L is r Â alone."""
    logits, actions, advantages = _checked(batch)
    checks.number("epsilon", epsilon, 0)
    checks.number("learning_rate", learning_rate, 0, 1000)
    epochs = checks.count("epochs", epochs, 0, 10_000)
    checks.budget("actions × logits", len(actions) * len(logits))
    checks.budget("epochs × logits", epochs * len(logits))
    checks.budget("epochs × actions × logits", epochs * len(actions) * len(logits), 10**8)

    band = epsilon if clip else ppo.NO_CLIP
    old, rows = softmax(logits), []
    for _ in range(epochs + 1):
        probs = softmax(logits)
        ratios = ppo.ratio(probs, old)
        r = ratios[actions]
        gradient = ppo.clipped_gradient(r, advantages, scores(probs, actions), epsilon=band).mean(-1)
        logits = logits + learning_rate * gradient

        objective = ppo.clipped_objective(r, advantages, epsilon=band).mean()
        clip_fraction = ppo.outside_band(r, epsilon).mean()
        kl = ppo.divergence(old, np.maximum(probs, ppo.RAREST)).exact
        rows.append((probs, ratios, objective, gradient, clip_fraction, kl))
    return Reuse(*(np.array(column) for column in zip(*rows, strict=True)))


def _checked(batch: Batch) -> tuple[Floats, Ints, Floats]:
    logits = checks.vector("logits", batch.logits, -20, 20)
    actions = np.array([checks.count("actions", action, 0, len(logits) - 1) for action in batch.actions], np.intp)
    if not len(actions):
        raise InputError("actions", "must hold at least one sample")
    return logits, actions, checks.vector("advantages", batch.advantages, -1000, 1000, length=len(actions))
