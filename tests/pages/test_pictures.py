"""Each view's plotted series against a value found another way: by hand, or from the lessons' own tables."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.pages.driver import VIEWS, visit


def close(expected, within=1e-4):
    return approx(expected, abs=within)


def heights(chart, kind, tone):
    return [y for rows in chart.marks(kind, tone) for y in rows.y]


def pull(chart):
    """Seed 0 starts with a loss: A's score falls by 0.4 × 0.5 × 0.5, and B's rises as much."""
    assert chart.curve("blue", 0, 1) == close([50, 100 / (1 + math.exp(-0.2))])


def theorem(chart):
    (tangent,) = chart.marks("line", "orange")
    assert [*chart.curve("blue", 0), *np.diff(tangent.y) / np.diff(tangent.x)] == close([0.8385, 0.198625])


def estimate(single, closing):
    (dots,) = single.marks("point", "orange")
    assert [dots.y.sum(), dots.x @ dots.y, *heights(closing, "rule", "blue")] == close([1, 0.198625, 0.198625])
    assert closing.curve("green", 2000) == close([0.198625], 0.03)


def ladder(means, variances):
    assert heights(means, "rect", "blue") == close([0.198625] * 7)
    assert heights(variances, "rect", "orange")[:6] == close([0.477714, 0.313745, 0.204202, 0.133086, 0.081843, 0.0176])


def outcomes(chart):
    assert heights(chart, "rect", "orange") + heights(chart, "rect", "blue") == close(
        [0.0875, -0.0375, -0.0375, 0.0875, 0.1]
    )


def bonus(without, with_baseline):
    _, five = visit("/bandit?offset=4").charts
    for chart, tone in ((without, "orange"), (with_baseline, "blue")):
        (runs,) = chart.marks("line", tone)
        assert [runs.y[runs.x == 500][:5].mean()] == close(five.curve(tone, 500))


def dilemma(episode, estimates):
    assert heights(episode, "rect", "green")[10:] + heights(episode, "rect", "violet") == close(
        [1, 1, 1] + [0] * 7 + [10.5]
    )
    assert set(estimates.marks("point", "orange")[0].x) == {13.5}


def reuse(policies, variances):
    assert heights(policies, "rect", "blue") == close([0.3, 0.7])
    assert policies.words[-2:] == ["r = 1.5", "r = 0.875"]
    assert variances.curve("orange", 0.3, 0.9) + variances.curve("green", 0.3) == close([7.5625, 52.5625, 5.25])


def learn(chart):
    assert chart.curve("blue", 0) + heights(chart, "rule", "green") == close([-1.5873, 0.7053])


def race(medians, pairs):
    (dots,) = pairs.marks("point", "violet")
    assert medians.curve("blue", 0, 100) == [close(-1.5873), close(0.66, 0.02)]
    assert medians.curve("orange", 100) + medians.curve("blue", 100) == close([dots.x.median(), dots.y.median()])


def group(chart):
    assert chart.curve("green", 0.5, 1, 1.5) + chart.curve("orange", 0.5, 1.5) == close([0.75, 1.5, 1.8, -0.4, -0.75])


def scale(scales, silent):
    assert [scales.curve(tone, 0.1)[0] for tone in ("green", "orange", "blue")] == close([1, 0.875, 2.17735])
    assert heights(scales, "point", "green") == close([1] * 7, 0.15)
    assert silent.curve("violet", 0.02) == close([0.85076])


def length(chart):
    assert heights(chart, "rect", "blue") == close([0.125, 0.03125, -0.125, -0.03125])


def calculator(product):
    assert heights(product, "rect", "orange") + heights(product, "rect", "blue") == close([0.6, 0.24, 0.024, 0.3, 0.06])


def tree(branches):
    assert [rows.weight.sum() for rows in branches.marks("rule", "orange")] == close([0.5] * 3)
    *levels, returns = (list(rows.text) for rows in branches.marks("text"))
    assert [level[leaf] for level, leaf in zip(levels, (0, 0, 1, 2, 4), strict=True)] == list("ALBLA")
    assert returns[:8] == list("01011212")


def weights(means):
    assert means.curve("blue", 5000) + means.curve("orange", 5000) == close([1, 0.25], 0.1)


def logs(chart):
    assert chart.curve("blue", 324) == close([-746.0376], 1e-3)
    assert chart.curve("orange", 300) == close([300 * math.log(0.1)], 1e-3)
    assert max(chart.curve("orange", 324) + chart.curve("green", 46)) < chart.limits.y[0]


def spread(samples, variance):
    won, lost = samples.marks("point", "orange")
    assert [*won.x, *lost.x] == close([-0.25, 0.25, 0.25, -0.25])
    assert variance.curve("orange", 0, 0.5, 2) == close([0.23, 0.105, 1.23])


def lines(terms):
    assert heights(terms, "rect", "violet") + heights(terms, "point", "blue") == close([-0.125, 0.125, 0])


def zero(chart):
    band = chart.marks("area", "green")[0].iloc[-1]
    assert (band.y2 - band.y) / 2 == close(1.96 * 0.25 / math.sqrt(5000))


def broken(terms):
    assert heights(terms, "rect", "violet") + heights(terms, "point", "blue") == close([-0.125, 0.275, 0.15])


def batch(means):
    assert means.curve("orange", 2, 4) + means.curve("blue", 4) == close([0.05, 0.075, 0.1])


def watch(one, five):
    """Adam's first step moves each logit by twice the learning rate, and with 4 added no signal is 0."""
    first, second = np.log(1 / np.array(one.curve("orange", 0, 1)) - 1)
    assert abs(second - first) == close(0.04)
    assert five.curve("orange", 0) == close(five.curve("blue", 0))


def gap(chart):
    _, five = visit("/bandit?offset=4").charts
    assert chart.curve("blue", 0, 500) == close([0, five.curve("blue", 500)[0] - five.curve("orange", 500)[0]])


def seeds(means, finals):
    assert means.curve("orange", 500) + means.curve("blue", 500) == close([0.63, 0.90], 0.04)
    assert np.mean(np.array(heights(finals, "line", "orange")) < 0.5) == close(0.30, 0.05)


def signal(chart):
    """Arms that both always win: the variance of eₐ − π is 2p(1 − p), which is at most a half, times the signal²."""
    (plain,), (fixed,) = chart.curve("orange", 1), chart.curve("gray", 1)
    assert 0 < plain <= 0.5
    assert fixed / plain == close(9)


def textbook(chart):
    ends = [chart.curve(tone, 1000)[0] for tone in ("blue", "green", "orange", "violet")]
    assert ends == close([0.86, 0.74, 0.49, 0.28], 0.04)


def bandit_pytorch(chart):
    assert heights(chart, "line", "blue") == close(heights(chart, "line", "orange"))


def shares(parts, advantage):
    assert heights(parts, "rect", "blue")[:3] == close([0.5, 0.855 * 0.5, 0.855**2 * 0.6])
    monte_carlo = sum(0.9**t * r for t, r in enumerate((2, 1, 2, 0, 2, 1, 2, 1))) - 6
    assert advantage.curve("blue", 0, 1) == close([0.5, monte_carlo])


def delta(chart):
    (bar,) = chart.marks("rect", "orange")
    assert [*bar.y2, *bar.y] == close([6, 6.5])


def rollout(chart):
    assert heights(chart, "rect", "blue") == close([2.375, 3.5, -1])


def errors(chart):
    assert chart.curve("green", 0, 0.5, 1) + chart.curve("orange", 0, 0.95) == close([8.8209, 2.92092, 0, 1, 7.91643])
    assert chart.curve("blue", 0.5) == close([2.92092 + 1.32455])


def clip(chosen, opposite):
    assert chosen.curve("blue", 0, 0.8, 1.2, 2.5) == close([0, 3.2, 4.8, 4.8])
    assert opposite.curve("blue", 0, 0.8, 1.2, 2.5) == close([-3.2, -3.2, -4.8, -10])
    assert heights(chosen, "point", "blue") + heights(opposite, "point", "blue") == close([4.8, -6])
    assert [*chosen.marks("rect", "gray")[0].x, *opposite.marks("rect", "gray")[0].x] == close([1.2, 0])


def why(with_min, alone):
    assert with_min.curve("blue", 0, 2.5) + alone.curve("blue", 0, 2.5) == close([0, 4.8, 3.2, 4.8])


def epochs(clipped, free):
    assert clipped.curve("blue", 0, 1, 20) == close([1, 1.4621, 1.4621])
    assert free.curve("orange", 20)[0] > 1.9


def policy(curve, pushes):
    assert curve.curve("orange", 1, 3) == close([0, -4])
    (exact,) = pushes.marks("point", "blue")
    assert [*exact.x, *exact.y] == close([3, -1.28])


def offset(on_mu, on_sigma):
    assert on_mu.curve("blue", -20, 20) + on_sigma.curve("blue", 0) == close([3, 3, -1.28], 0.6)
    assert on_mu.curve("blue", -20) == close(on_mu.curve("blue", 20))
    assert on_mu.curve("orange", -20) != close(on_mu.curve("orange", 20))


def training(mus, shortfall):
    assert shortfall.curve("blue", 0) + shortfall.curve("orange", 0) == close([1.5**2 + 0.8**2] * 2)
    assert mus.curve("blue", 0, 300) == close([-0.5, 1], 0.1)


def continuous_pytorch():
    """It has no picture, so its lines stand in."""
    assert "∂μ = 3.0000, ∂log σ = −1.2800" in visit("/continuous?view=pytorch").readout


def climb(hill):
    assert hill.curve("blue", 0.05, 0.5, 0.95) == close([-82.1053, -12, -44.2105])
    assert hill.curve("orange", 0.1) + hill.curve("green", 0.1) == close([-3.8 / 0.09] * 2)
    assert heights(hill, "point", "orange")[0] < hill.limits.y[1]  # the promise that a challenge quotes


def parts(chart):
    assert chart.curve("blue", 0) + chart.curve("orange", 0) == close([-3.8 / 0.09] * 2)
    assert chart.curve("blue", 20) == close([-11.657], 0.5)
    assert chart.curve("orange", 20)[0] < -13


def pipeline(chart):
    """The first critic is 0 everywhere, so every δ is −1."""
    assert set(heights(chart, "rect", "orange")) == {-1}
    assert chart.curve("blue", 255) == close([-1])
    assert min(heights(chart, "line", "blue")) > -1 / (1 - 0.95)


def checker(chart):
    assert heights(chart, "rect", "blue")[6:8] == close([-1 + 0.9 * 1 - 2 + 0.45 * 1, 1])
    assert heights(chart, "point", "violet")[3] == close(1 - 4.5)


ROLLOUT = "lam=0.5&rewards=1_1_1&values=2_2_2&next_values=2_5_2&terminated=0_0_1&truncated=0_1_0"
SETTINGS = {
    pull: "pulls=A",
    group: "method=grpo",
    dilemma: "gamma=1&noise=0&wait=3",
    weights: "n=5000",
    watch: "offset=4&episodes=100",
    gap: "offset=4",
    seeds: "offset=4",
    signal: "win=1_1&compare=none_fixed&b=4",
    bandit_pytorch: "torch=1&episodes=30",
    rollout: ROLLOUT,
    epochs: "batch=one",
    offset: "n=2000",
    climb: "clip=0&batch=1",
    parts: "clip=0",
    pipeline: "batch=1",
    checker: "gamma=0.9&lam=0.5",
}


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_the_picture_is_right(page, view):
    check = globals().get(f"{page}_{view}") or globals()[view]
    check(*visit(f"/{page}?view={view}&{SETTINGS.get(check, '')}").charts)
