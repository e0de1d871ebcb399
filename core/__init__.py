"""The maths of the lessons: one module per concept, in float64, with no Streamlit and no prose."""

from . import (
    bandit,
    baseline,
    comparison,
    corridor,
    diagnosis,
    epochs,
    gae,
    gaussian,
    mdp,
    mistakes,
    ppo,
    proof,
    rollout,
    textbook,
    torch_reference,
    tradeoff,
    training,
    trajectory,
)
