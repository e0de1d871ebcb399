"""Adam with PyTorch's defaults, as gradient ascent."""

import math

import numpy as np

from .arrays import Floats

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class Adam:
    """step = α · m̂ / (√v̂ + ε), where m̂ and v̂ are weighted means of past gradients and of their squares."""

    def __init__(self, shape: tuple[int, ...], learning_rate: float) -> None:
        self.learning_rate = learning_rate
        self.gradient_sum, self.square_sum = np.zeros(shape), np.zeros(shape)
        self.gradient_weight = self.square_weight = 0.0
        # NumPy multiplies by an array faster than by a Python float, and this is the innermost loop.
        self.beta1, self.beta2 = np.array(BETA1), np.array(BETA2)

    def step(self, gradient: Floats) -> Floats:
        self.gradient_sum *= self.beta1
        self.gradient_sum += gradient
        self.gradient_weight = BETA1 * self.gradient_weight + 1
        self.square_sum *= self.beta2
        self.square_sum += gradient * gradient
        self.square_weight = BETA2 * self.square_weight + 1
        # m̂ = gradient_sum / gradient_weight and v̂ = square_sum / square_weight, with the scalars gathered.
        root = math.sqrt(self.square_weight)
        step = self.gradient_sum / (np.sqrt(self.square_sum) + EPSILON * root)
        step *= self.learning_rate * root / self.gradient_weight
        return step
