"""The maths of the lessons: one module per concept, in float64, with no Streamlit and no prose."""

from . import (
    bandit,
    baseline,
    comparison,
    corridor,
    diagnosis,
    epochs,
    estimates,
    gae,
    gaussian,
    mdp,
    mistakes,
    policy,
    ppo,
    proof,
    rollout,
    textbook,
    torch_reference,
    tradeoff,
    training,
    trajectory,
)
