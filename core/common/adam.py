"""Adam with PyTorch's defaults, as gradient ascent."""

import numpy as np

from .arrays import Floats

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class Adam:
    """step = α · m̂ / (√v̂ + ε), where m and v are running averages of the gradient and of its square.

    Kingma and Ba (2015), "Adam: A Method for Stochastic Optimization", algorithm 1.
    """

    def __init__(self, shape: tuple[int, ...], learning_rate: float) -> None:
        self.learning_rate = learning_rate
        self.m: Floats = np.zeros(shape)
        self.v: Floats = np.zeros(shape)
        self.t = 0

    def step(self, gradient: Floats) -> Floats:
        """What to add to the parameters, in the gradient's shape."""
        self.t += 1
        self.m = BETA1 * self.m + (1 - BETA1) * gradient
        self.v = BETA2 * self.v + (1 - BETA2) * gradient**2
        # Both averages start at 0, and would stay too small for a while without this correction.
        m_hat = self.m / (1 - BETA1**self.t)
        v_hat = self.v / (1 - BETA2**self.t)
        return self.learning_rate * m_hat / (np.sqrt(v_hat) + EPSILON)
