import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import gaussian, torch_reference
from core.common import checks

joints = st.builds(gaussian.Joint, st.floats(-2, 2), st.floats(-20, 20))
mus, sigmas = st.floats(-3, 3), st.floats(0.2, 2)


def test_worked_values():
    joint = gaussian.Joint(target=1, offset=5)
    assert gaussian.expected_reward(joint, -0.5, 0.8) == approx(5 - 2.25 - 0.64)
    assert gaussian.exact_gradient(joint, -0.5, 0.8) == approx([3, -1.28])


@given(joints, mus, sigmas)
def test_the_closed_forms_match_integration(joint, mu, sigma):
    z = np.linspace(-10, 10, 2001)
    mass = gaussian.density(mu + sigma * z, mu, sigma) * sigma * (z[1] - z[0])
    rewards = joint.reward(mu + sigma * z)
    assert gaussian.expected_reward(joint, mu, sigma) == approx(mass @ rewards, abs=1e-8)
    assert gaussian.exact_gradient(joint, mu, sigma) == approx(gaussian.score(z, sigma) * rewards @ mass, abs=1e-8)


@given(joints, mus, sigmas)
def test_the_sampled_gradient_matches_autograd(joint, mu, sigma):
    ours = gaussian.draw(joint, [mu], sigma, samples=30, baseline=True, seed=3).gradient.value[:, 0]
    b = gaussian.expected_reward(joint, mu, sigma)
    assert ours == approx(torch_reference.gaussian_gradient(joint, mu, sigma, samples=30, b=b, seed=3), abs=1e-9)


def test_an_offset_adds_only_variance_and_the_baseline_removes_it():
    def gradient(offset, baseline):
        return gaussian.draw(gaussian.Joint(1, offset), [0], 1, samples=100_000, baseline=baseline).gradient[:, 0]

    assert (gradient(20, False).margin > 1.5 * gradient(0, False).margin).all()
    assert (abs(gradient(20, False).value - [2, -2]) < 2 * gradient(20, False).margin).all()
    assert gradient(20, True).margin == approx(gradient(0, True).margin)


def test_training_with_a_baseline_ignores_the_offset():
    plain, shifted = (gaussian.train(gaussian.Joint(1, offset), mu=-0.5, sigma=0.8) for offset in (0, 20))
    assert shifted.mu[1] == approx(plain.mu[1], abs=1e-6)
    assert plain.mu[1, :, -1] == approx(1, abs=0.1)
    assert shifted.gain.low[-1] > plain.gain.high[-1] > 0
    assert plain.gain.value[0] == 0  # both start from the same policy
    assert plain.gain.value[-1] == approx(np.median(plain.shortfall[0, :, -1] - plain.shortfall[1, :, -1]))


def test_leaving_the_sample_out_keeps_the_gradient_of_a_batch_of_two_whole():
    # Four Gauss–Hermite points per sample integrate this polynomial exactly. The batch's mean as b would give half.
    points, mass = np.polynomial.hermite_e.hermegauss(4)
    z = np.stack(np.meshgrid(points, points), -1)
    gradients = gaussian.batch_gradient(gaussian.Joint(1, 5), -0.5, 0.8, z, uses_baseline=True)
    assert gradients @ mass @ mass / mass.sum() ** 2 == approx([3, -1.28])


def test_training_matches_pytorch_with_and_without_the_others_mean():
    joint = gaussian.Joint(target=1, offset=3)
    result = gaussian.train(joint, mu=-0.5, sigma=0.8, runs=2, updates=15, batch=3, learning_rate=0.1, seed=4)
    for baseline in (0, 1):
        theta = torch.tensor([-0.5, np.log(0.8)], dtype=torch.float64, requires_grad=True)
        adam = torch.optim.Adam([theta], lr=0.1, maximize=True)
        for z in torch.tensor(checks.generator(4).normal(size=(2, 15, 3))[1]):
            policy = torch.distributions.Normal(theta[0], theta[1].exp())
            actions = (policy.mean + policy.stddev * z).detach()
            rewards = 3 - (actions - 1) ** 2
            others = (rewards.roll(1) + rewards.roll(2)) / 2
            adam.zero_grad()
            (policy.log_prob(actions) * (rewards - baseline * others)).mean().backward()
            adam.step()
        mu, sigma = theta[0].item(), theta[1].exp().item()
        assert (result.mu[baseline, 1, -1], result.sigma[baseline, 1, -1]) == approx((mu, sigma), abs=1e-9)
        assert result.shortfall[baseline, 1, -1] == approx((mu - 1) ** 2 + sigma**2)


def test_without_a_baseline_the_signal_is_the_reward():
    drawn = gaussian.draw(gaussian.Joint(1, 5), [0, 2], 0.5, samples=4, baseline=False)
    assert drawn.actions[1] == approx(drawn.actions[0] + 2)
    assert drawn.rewards == approx(5 - (drawn.actions - 1) ** 2)
    assert drawn.signals == approx(drawn.rewards)


def test_reckless_steps_leave_sigma_within_its_bounds():
    result = gaussian.train(gaussian.Joint(1, 1000), mu=0, sigma=1e-6, runs=20, updates=300, batch=2, learning_rate=1)
    assert np.abs(np.log(result.sigma)).max() == approx(gaussian.LARGEST_LOG_SIGMA)
