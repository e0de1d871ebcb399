"""The yardstick: the 5-seed bandit comparison as a plain PyTorch loop, on Streamlit's default settings."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
import torch


def learn(win_probs, averaging_step, seed):
    torch.manual_seed(seed)
    layer, one, b, history = torch.nn.Linear(1, len(win_probs)), torch.ones(1), 0.0, []
    optimiser, luck = torch.optim.Adam(layer.parameters(), lr=0.01), np.random.default_rng(seed).random(500)
    for draw in luck:
        policy = torch.distributions.Categorical(probs=torch.softmax(layer(one), -1))
        arm = policy.sample()
        advantage = float(draw < win_probs[arm]) - b
        loss = -policy.log_prob(arm) * advantage
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        b += averaging_step * advantage
        history.append(torch.softmax(layer(one).detach(), -1)[-1].item())
    return history


if __name__ == "__main__":
    wins = 0.3, st.slider("Chance that B wins", 0.0, 1.0, 0.7)
    rows = [
        (name, seed, episode, p)
        for name, step in (("none", 0.0), ("running", 0.05))
        for seed in range(5)
        for episode, p in enumerate(learn(wins, step, seed))
    ]
    runs = pd.DataFrame(rows, columns=["baseline", "seed", "episode", "p"])
    for table in (runs[runs.seed == 0], runs.groupby(["baseline", "episode"], as_index=False).p.mean()):
        st.altair_chart(alt.Chart(table).mark_line().encode(x="episode", y="p", color="baseline"))
