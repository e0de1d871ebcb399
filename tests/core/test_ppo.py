from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from core import epochs, ppo, torch_reference


def test_the_opening_example():
    r = ppo.ratio(0.3, 0.2)
    assert r == approx(1.5)
    assert ppo.terms(r, 4, epsilon=0.2) == approx((6, 4.8))
    assert ppo.clipped_objective(r, 4, epsilon=0.2) == approx(4.8)


@pytest.mark.parametrize(
    ("advantage", "objective", "slope"), [(4, [2, 4.8, 4.8], [4, 0, 0]), (-4, [-3.2, -6, -40], [0, -4, -4])]
)
def test_the_worked_table(advantage, objective, slope):
    assert ppo.clipped_objective([0.5, 1.5, 10], advantage, epsilon=0.2) == approx(objective)
    assert ppo.clipped_slope([0.5, 1.5, 10], advantage, epsilon=0.2).tolist() == slope


def test_the_clip_moves_only_ratios_outside_the_band():
    assert ppo.clipped_ratio(np.array([0, 0.8, 0.9, 1.2, 5]), 0.2) == approx([0.8, 0.8, 0.9, 1.2, 1.2])


@given(st.floats(0, 5), st.floats(-10, 10, allow_subnormal=False), st.floats(0.01, 1.5))
def test_the_slopes_match_autograd(r, advantage, epsilon):
    assume(abs(abs(r - 1) - epsilon) > 1e-9)
    ours = [slope(r, advantage, epsilon=epsilon) for slope in (ppo.clipped_slope, ppo.clip_alone_slope)]
    assert torch_reference.ppo_slopes([r], advantage, epsilon=epsilon)[:, 0] == approx(ours)


@pytest.mark.parametrize(("new", "advantage"), [(0.16, -4), (0.24, 4)])
def test_an_edge_of_the_band_counts_as_inside(new, advantage):
    assert ppo.clipped_slope(ppo.ratio(new, 0.2), advantage, epsilon=0.2) == advantage


def test_the_clip_is_no_constraint():
    run = epochs.reuse(epochs.ONE_SAMPLE, epsilon=0.2, clip=True, learning_rate=0.5, epochs=2)
    assert run.ratios[:, 0] == approx([1, 1.4621, 1.4621], abs=5e-5)
    assert run.farthest[1] == approx(1.4621, abs=5e-5)
    assert run.clip_fraction.tolist() == [0, 1, 1]


def test_a_loss_of_zero_still_has_a_gradient():
    run = epochs.reuse(epochs.OPPOSITE_PAIR, epsilon=0.2, clip=True, learning_rate=0.5, epochs=0)
    assert run.objective[0] == 0
    assert run.gradient[0] == approx([0.5, -0.5])


@pytest.mark.parametrize("clip", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_every_epoch_matches_pytorch(clip, seed):
    batch = replace(epochs.drawn_batch(seed), logits=(0.5, 0, -1, 0.2))
    run = epochs.reuse(batch, epsilon=0.2, clip=clip, learning_rate=0.5, epochs=12)
    logits = torch.tensor(batch.logits, dtype=torch.float64, requires_grad=True)
    advantages = torch.tensor(batch.advantages, dtype=torch.float64)
    old = torch.distributions.Categorical(logits=logits.detach().clone())
    optimiser = torch.optim.SGD([logits], lr=0.5, maximize=True)
    for epoch in range(13):
        new = torch.distributions.Categorical(logits=logits)
        r = (new.probs / old.probs)[batch.actions]
        objective = torch.min(r * advantages, (r.clamp(0.8, 1.2) if clip else r) * advantages).mean()
        optimiser.zero_grad()
        objective.backward()
        assert run.probs[epoch] == approx(new.probs.tolist(), abs=1e-12)
        assert run.objective[epoch] == approx(objective.item(), abs=1e-12)
        assert run.gradient[epoch] == approx(logits.grad.tolist(), abs=1e-12)
        assert run.clip_fraction[epoch] == (r != r.clamp(0.8, 1.2)).sum().item() / len(r)
        assert run.kl[epoch] == approx(torch.distributions.kl_divergence(old, new).item(), abs=1e-12)
        optimiser.step()


def test_the_kl_after_an_epoch_runs_from_old_to_new():
    # A step of log 4 along (0.5, −0.5) takes (0.5, 0.5) to (0.8, 0.2). The other way round, the KL is 0.19274.
    run = epochs.reuse(epochs.OPPOSITE_PAIR, epsilon=0.2, clip=True, learning_rate=np.log(4), epochs=1)
    assert run.probs[1] == approx([0.8, 0.2])
    assert run.kl == approx([0, 0.22314], abs=5e-6)


def test_the_farthest_ratio_can_lie_below_one():
    run = epochs.reuse(epochs.Batch((0, 0, 0), (2,), (-1,)), epsilon=0.2, clip=True, learning_rate=1, epochs=1)
    assert run.farthest == approx([1, 3 / (1 + 2 * np.e)])


def test_a_drawn_batch_is_normalised_and_favours_the_better_arms():
    batches = [epochs.drawn_batch(seed) for seed in range(200)]
    actions, advantages = np.array([each.actions for each in batches]), np.array([each.advantages for each in batches])
    assert actions.shape == (200, 32)
    assert batches[0].logits == [0, 0, 0, 0]
    assert advantages.std(1) == approx(1, abs=0.005)
    assert np.bincount(actions.ravel()) / actions.size == approx(0.25, abs=0.02)
    # Rewards have the mean 1.5, and the variance 1.25 between arms plus 1 within them.
    assert [advantages[actions == arm].mean() for arm in range(4)] == approx([-1, -1 / 3, 1 / 3, 1], abs=0.08)


def test_both_estimates_have_the_kl_as_their_mean():
    result = ppo.divergence([0.5, 0.5], [0.8, 0.2])
    assert [result.exact, result.plain.mean(), result.safe.mean()] == approx([0.22314] * 3, abs=5e-6)
    assert result.plain.min() < 0 <= result.safe.min()


@given(st.floats(-1e12, 1e12), st.integers(1, 300))
def test_normalising_equal_advantages_gives_zeros(value, size):
    assert not ppo.normalise(np.full(size, value)).any()


def test_normalising():
    assert ppo.normalise(np.array([1.0, 3.0])) == approx([-1, 1])
    assert ppo.normalise(np.array([[1.0, 1, 4], [9, 3, 3]])) * 2**0.5 == approx(np.array([[-1, -1, 2], [2, -1, -1]]))
