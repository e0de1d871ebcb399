"""Rollouts of real training code, saved with the very lines that the page gives."""

import numpy as np
import pytest

from core import rollout
from core.diagnosis import diagnose
from pages.text import Words
from tests.core import students

WORDS = Words("en", "check")
RATES = {"gamma": 0.99, "lam": 0.95}
# Time limits short enough that a brief rollout has them, and that CartPole still sometimes falls first.
TASKS = [("CartPole-v1", 18), ("Pendulum-v1", 25)]
STEPS = 64


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def torch():
    """Stable-Baselines3, which brings Gymnasium, is installed wherever PyTorch is."""
    return pytest.importorskip("torch")


def save(library, **names):
    exec(WORDS(f"saver.{library}"), names)
    return rollout.read("rollout.npz")


@pytest.mark.parametrize("envs", [1, 4])
@pytest.mark.parametrize(("task", "limit"), TASKS)
def test_stable_baselines3_matches(torch, task, limit, envs):
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    env = make_vec_env(task, envs, seed=0, env_kwargs={"max_episode_steps": limit})
    model = PPO("MlpPolicy", env, n_steps=STEPS, n_epochs=2, seed=0, device="cpu")
    steps = save("sb3", model=model)
    lengths = {episode["l"] for episode in model.ep_info_buffer}
    assert max(lengths) == limit and (min(lengths) < limit or task == "Pendulum-v1")

    result = diagnose(steps, **RATES)
    assert (result.verdict, steps.layout, len(steps), result.left_out) == ("matches", "sb3", STEPS * envs, 0)
    assert "truncation_as_terminal" in result.hidden
    assert [(each.mistake, each.lam) for each in diagnose(steps, gamma=0.99, lam=0.9).explanations] == [
        ("wrong_lambda", 0.95)
    ]

    # Straight from the buffer after training, which has flattened some of its fields
    names = ("rewards", "values", "episode_starts", "advantages")
    late = rollout.read(students.as_npz(**{name: getattr(model.rollout_buffer, name) for name in names}))
    assert (diagnose(late, **RATES).verdict, diagnose(late, **RATES).left_out) == ("matches", envs)


def cleanrl_style(torch, task, limit, envs, autoreset, flags_at):
    """The variables of such a script after its advantage loop, which should read the flags at t + 1."""
    import gymnasium

    options = {"autoreset_mode": gymnasium.vector.AutoresetMode[autoreset]}
    env = gymnasium.make_vec(task, envs, "sync", vector_kwargs=options, max_episode_steps=limit)
    env.action_space.seed(0)
    torch.manual_seed(0)
    critic = torch.nn.Linear(env.single_observation_space.shape[0], 1).requires_grad_(False)
    rewards, values, dones, advantages = torch.zeros(4, STEPS, envs)

    observation, next_done = env.reset(seed=0)[0], torch.zeros(envs)
    for t in range(STEPS):
        dones[t], values[t] = next_done, critic(torch.tensor(observation)).flatten()
        observation, reward, terminated, truncated, _ = env.step(env.action_space.sample())
        rewards[t], next_done = torch.tensor(reward), torch.tensor(terminated | truncated).float()

    next_value, carried = critic(torch.tensor(observation)).reshape(1, -1), 0
    for t in reversed(range(STEPS)):
        ended, after = (next_done, next_value) if t == STEPS - 1 else (dones[t + flags_at], values[t + 1])
        delta = rewards[t] + 0.99 * after * (1 - ended) - values[t]
        advantages[t] = carried = delta + 0.99 * 0.95 * (1 - ended) * carried
    return locals()


@pytest.mark.parametrize("autoreset", ["NEXT_STEP", "SAME_STEP"])
@pytest.mark.parametrize("envs", [1, 4])
@pytest.mark.parametrize(("task", "limit"), TASKS)
def test_a_cleanrl_style_loop_matches_and_its_flag_off_by_one_is_named(torch, task, limit, envs, autoreset):
    right, wrong = (save("cleanrl", **cleanrl_style(torch, task, limit, envs, autoreset, at)) for at in (1, 0))
    result = diagnose(right, **RATES)
    assert (result.verdict, right.layout, result.left_out) == ("matches", "cleanrl", 0)
    assert [each.mistake for each in diagnose(wrong, **RATES).explanations] == ["flag_one_step_behind"]


@pytest.mark.parametrize("envs", [slice(None), 0])
def test_the_lines_for_a_loop_of_ones_own(envs):
    played = students.play(0, 20, 3, revealing=True)
    arrays = vars(played) | {"advantages": students.advantages(played, 0.99, 0.95)}
    result = diagnose(save("steps", **{name: each[:, envs] for name, each in arrays.items()}), **RATES)
    assert (result.verdict, result.notes, result.hidden) == ("matches", (), ())


def test_the_lines_for_tokens(torch):
    torch.manual_seed(0)
    values, mask = torch.randn(3, 10).bfloat16(), (torch.arange(10) < torch.tensor([[10], [7], [4]])).long()
    rewards = torch.randn(3, 10) * mask
    returns = rewards.flip(1).cumsum(1).flip(1)  # with γ = λ = 1
    steps = save("tokens", token_level_rewards=rewards, values=values, response_mask=mask, returns=returns)
    result = diagnose(steps, gamma=1, lam=1)
    assert (result.verdict, result.left_out) == ("matches", 9)


def test_the_lines_that_test_a_function(capsys):
    exec(WORDS("tester", core="core"), {"gae": lambda *arguments: np.array(students.gae(*arguments))})
    assert capsys.readouterr().out.startswith("Your GAE matches")
