import numpy as np

from core.common.adam import Adam


def test_each_step_is_the_released_one_to_the_last_bit():
    """With a large learning rate, a difference in the last bit grows until a saved link shows another run."""
    adam = Adam((1,), 0.02)
    steps = [float(adam.step(np.array([gradient]))[0]).hex() for gradient in (0.3, -1.7, 0.01, 2.9, -0.4)]
    assert steps == [
        "0x1.47ae13c3a0c91p-6",
        "-0x1.93fc9fa48f4edp-7",
        "-0x1.35d9f0c10529dp-7",
        "0x1.8b39cd1a4a103p-8",
        "0x1.ef07c7aa098f1p-9",
    ]
