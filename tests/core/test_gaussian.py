import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from core import gaussian, torch_reference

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
