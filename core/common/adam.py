"""Adam with PyTorch's defaults, as gradient ascent."""

import math

import numpy as np

from .arrays import Floats

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class Adam:
    """step = α · m̂ / (√v̂ + ε), where m̂ and v̂ are weighted means of past gradients and of their squares.

    Kingma and Ba (2015), "Adam: A Method for Stochastic Optimization", in the order given at the end of section 2.
    Training amplifies the last bit of a step, so another order would change what saved links show.
    """

    def __init__(self, shape: tuple[int, ...], learning_rate: float) -> None:
        self.learning_rate = learning_rate
        self.m: Floats = np.zeros(shape)
        self.v: Floats = np.zeros(shape)
        self.m_weight = self.v_weight = 0.0

    def step(self, gradient: Floats) -> Floats:
        self.m, self.m_weight = BETA1 * self.m + gradient, BETA1 * self.m_weight + 1  # m̂ = m / m_weight
        self.v, self.v_weight = BETA2 * self.v + gradient**2, BETA2 * self.v_weight + 1  # v̂ = v / v_weight

        # α · m̂ / (√v̂ + ε), with the two weights moved into α and ε.
        root = math.sqrt(self.v_weight)
        alpha, epsilon = self.learning_rate * root / self.m_weight, EPSILON * root
        return alpha * (self.m / (np.sqrt(self.v) + epsilon))
