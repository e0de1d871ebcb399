"""The maths of the lessons, in float64, with no Streamlit and no prose.

A first try
    machines         two slot machines, pulled by hand
Trajectory probability
    trajectory       p(τ) as a product, and why it is kept as a sum of logs
    mdp              a world small enough to list every trajectory
The policy gradient theorem
    gradient         its proof, one episode's estimate, and six weights that share a mean
The baseline
    baseline         the mean and variance of one sample's gradient; V, b* and leave-one-out
    proof            E[∇ log π · b] = 0, line by line
REINFORCE on a bandit
    reinforce        the algorithm
    bandit           the experiment, and its choice of baselines
    comparison       baselines side by side, over few seeds or many
    textbook         Sutton and Barto's ten arms
From the TD error to GAE
    lookahead        Monte Carlo against TD
    gae              δ, Â and the critic's targets
    tradeoff         the bias and variance that λ trades
PPO's clip
    ppo              reweighting by the ratio, the clipped objective, its gradient and the KL
    epochs           one batch, reused
An actor and a critic
    gridworld        the 4×3 world, and any policy's exact values
    actor_critic     collect, estimate, improve, refit, by any rung of the ladder
A group as the baseline
    groups           the group's mean, RLOO and GRPO, and what each does to the gradient
Continuous actions
    gaussian         a Gaussian policy for one joint
All of it together
    corridor         the short corridor and its exact values
    training         PPO: collect, estimate, improve, refit
Check my GAE
    rollout          reading a student's file, with `files` and `cells`, into the rows of `steps`
    mistakes         the usual ways to get GAE wrong
    diagnosis        which of them gives the student's numbers, with `judging`; and a check of their function
    marking          a whole class's files
    precision        how much of a difference rounding can explain

`exercises` sets and marks the problems to work by hand. `torch_reference` repeats some of these in PyTorch, as a
check. `common` holds what they share.
"""

from . import (
    actor_critic,
    bandit,
    baseline,
    comparison,
    corridor,
    diagnosis,
    epochs,
    exercises,
    gae,
    gaussian,
    gradient,
    gridworld,
    groups,
    lookahead,
    machines,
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
