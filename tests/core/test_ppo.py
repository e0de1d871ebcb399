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


def test_the_worked_table():
    r, advantage = [0.5, 1.5, 10], [[4], [-4]]
    assert ppo.clipped_objective(r, advantage, epsilon=0.2) == approx(np.array([[2, 4.8, 4.8], [-3.2, -6, -40]]))
    assert ppo.clipped_slope(r, advantage, epsilon=0.2).tolist() == [[4, 0, 0], [0, -4, -4]]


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
def test_epochs_match_autograd(clip, seed):
    batch = epochs.drawn_batch(seed)
    logits = torch.zeros(4, dtype=torch.float64, requires_grad=True)
    advantages = torch.tensor(batch.advantages, dtype=torch.float64)
    optimiser = torch.optim.SGD([logits], lr=0.5, maximize=True)
    for _ in range(12):
        r = logits.softmax(0)[batch.actions] / 0.25
        optimiser.zero_grad()
        torch.min(r * advantages, (r.clamp(0.8, 1.2) if clip else r) * advantages).mean().backward()
        optimiser.step()
    run = epochs.reuse(batch, epsilon=0.2, clip=clip, learning_rate=0.5, epochs=12)
    assert run.probs[-1] == approx(logits.softmax(0).tolist(), abs=1e-12)


def test_both_estimates_have_the_kl_as_their_mean():
    result = ppo.divergence([0.5, 0.5], [0.8, 0.2])
    assert [result.exact, result.plain.mean(), result.safe.mean()] == approx([0.22314] * 3, abs=5e-6)
    assert result.plain.min() < 0 <= result.safe.min()


@given(st.floats(-1e12, 1e12), st.integers(1, 300))
def test_normalising_equal_advantages_gives_zeros(value, size):
    assert not ppo.normalise(np.full(size, value)).any()


def test_normalising():
    assert ppo.normalise(np.array([1.0, 3.0])) == approx([-1, 1])
