"""The same ideas in plain PyTorch, as an independent check on the NumPy code.

Each function imports torch itself: the import costs seconds and hundreds of megabytes, and most visits never need it.
"""

from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike

from .bandit import Experiment
from .common import checks
from .common.arrays import Floats
from .common.progress import Progress
from .comparison import compare
from .gaussian import Joint


@cache
def load() -> None:
    """Pay for the import now, for a caller who must not be held up by it later."""
    import_module("torch")


def bandit_loop(experiment: Experiment, column: int = 0) -> Floats:
    """One run of REINFORCE, on the engine's own start and draws. Returns the policies, [episodes + 1, arms]."""
    import torch

    checks.count("column", column, 0, len(experiment.methods) * experiment.runs - 1)

    method = experiment.methods[column // experiment.runs]
    wins = torch.tensor(experiment.win_probs, dtype=torch.float64)
    q = wins + experiment.reward_offset
    weight, bias = torch.tensor(experiment.starts()[..., column])

    layer = torch.nn.Linear(1, len(wins), dtype=torch.float64)
    layer.load_state_dict({"weight": weight[:, None], "bias": bias})
    adam = torch.optim.Adam(layer.parameters(), lr=experiment.learning_rate)
    constant = torch.ones(1, dtype=torch.float64)
    b = 0.0 if isinstance(method, str) else float(method)
    history = [layer(constant).softmax(-1).detach()]

    for arm_draws, reward_draws in experiment.draws():
        probs = history[-1]
        arm = int((probs.cumsum(0)[:-1] <= arm_draws[column]).sum())
        reward = float(reward_draws[column] < wins[arm].item()) + experiment.reward_offset
        if method == "value":
            b = float(probs @ q)
        elif method == "optimal":
            weights = probs * (torch.eye(len(q)) - probs).square().sum(1) + 1e-300 * probs
            b = float(weights @ q / weights.sum())

        advantage = reward - b
        log_prob = torch.distributions.Categorical(logits=layer(constant)).log_prob(torch.tensor(arm))
        loss = -log_prob * advantage
        adam.zero_grad()
        loss.backward()
        adam.step()

        if method == "running":
            b += experiment.averaging_step * advantage
        history.append(layer(constant).softmax(-1).detach())
    return torch.stack(history).numpy()


@dataclass(frozen=True)
class Agreement:
    numpy: Floats  # [methods, episodes + 1, arms]
    torch: Floats

    @property
    def largest_difference(self) -> float:
        return float(np.abs(self.numpy - self.torch).max())


def bandit_agreement(experiment: Experiment, progress: Progress | None = None) -> Agreement:
    """The first run of each method, by the engine and by the loop above."""
    checks.budget("methods × episodes", len(experiment.methods) * experiment.episodes, 50_000)

    first_runs = replace(experiment, runs=1)
    loops = []
    for column in range(len(experiment.methods)):
        loops.append(bandit_loop(first_runs, column))
        if progress:
            progress(len(loops) / len(experiment.methods))
    return Agreement(compare(first_runs).probs[:, 0], np.array(loops))


def baseline_term(probs: ArrayLike, baseline: ArrayLike) -> Floats:
    """Σ π(a) · b · ∇ log π(a) for every logit, with autograd doing the differentiation."""
    import torch

    probs = checks.distribution("probs", probs, 1e-12)
    baseline = checks.per_action("baseline", baseline, actions=len(probs))

    pi, b = torch.tensor(probs), torch.tensor(baseline)
    logits = pi.log().requires_grad_()
    (gradient,) = torch.autograd.grad((pi * b * logits.log_softmax(-1)).sum(), logits)
    return gradient.numpy()


def ppo_slopes(ratios: ArrayLike, advantage: float, *, epsilon: float) -> Floats:
    """d/dr of PPO's objective, and of the clipped term alone, by autograd: [2, ratios]."""
    import torch

    ratios = checks.vector("ratios", ratios, 0)
    advantage = checks.number("advantage", advantage)
    epsilon = checks.number("epsilon", epsilon, 0)

    r = torch.tensor(ratios, requires_grad=True)
    clipped = r.clamp(1 - epsilon, 1 + epsilon) * advantage
    objective = torch.min(r * advantage, clipped)
    return np.array([torch.autograd.grad(each.sum(), r, retain_graph=True)[0].numpy() for each in (objective, clipped)])


def gaussian_gradient(joint: Joint, mu: float, sigma: float, *, samples: int, b: float, seed: int = 0) -> Floats:
    """The sampled gradient for μ and log σ, on the draws that `gaussian.draw` uses."""
    import torch

    checks.number("mu", mu)
    checks.number("sigma", sigma, 1e-12)
    checks.count("samples", samples, 1, 10**7)
    checks.number("b", b)

    z = torch.tensor(checks.generator(seed).normal(size=samples))
    output = torch.tensor(np.array([mu, np.log(sigma)]), requires_grad=True)
    policy = torch.distributions.Normal(output[0], output[1].exp())
    action = (policy.mean + policy.stddev * z).detach()  # policy.sample()
    reward = joint.offset - (action - joint.target) ** 2
    loss = -(policy.log_prob(action) * (reward - b)).mean()
    (gradient,) = torch.autograd.grad(loss, output)
    return -gradient.numpy()
