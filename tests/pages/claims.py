"""What each live line asserts, as a check on the numbers printed in it.

A claim gets `n`, the line's own printed values and then those of the lines above it, and `s`, the settings at that
frame. Printed numbers are Decimals, so arithmetic on them is the reader's own.
"""

import math
from decimal import Decimal as D

import numpy as np


def rounds_to(exact, printed, places=0):
    """`places` is for a format that drops trailing zeros."""
    if not printed.is_finite():
        return exact == printed
    half = D("0.5000001").scaleb(min(printed.as_tuple().exponent, -places))
    return abs(D(exact) - printed) <= half


def significant(exact, printed, digits=4):
    return math.isclose(exact, printed, rel_tol=5.0001 * 10.0**-digits)


def adds_up(n, by_hand, printed):
    """≈ allows for the rounding of each term."""
    last_place = D(1).scaleb(min(printed.as_tuple().exponent, -2))
    return by_hand == printed if n.equals == "=" else abs(by_hand - printed) <= 3 * last_place


def product(*texts):
    return math.prod(D(each) for text in texts for each in str(text).split(" × "))


def terms_of(text):
    return [D(each) for each in text.replace("− ", "−").replace("+ ", "").replace("−", "-").split()]


def holds(n, truth):
    return n.margin > 0 and abs(n.mean - truth) <= n.margin


def misses(n, truth):
    return n.margin > 0 and abs(n.mean - truth) > n.margin


def mean_gradient(s):
    return s.pi[-1] * (s.win[-1] - np.dot(s.pi, s.win))


def variance(s, b):
    """By listing every outcome."""
    eye, pi = np.eye(len(s.pi)), np.array(s.pi)
    outcomes = [
        (pi[arm] * chance, (eye[arm] - pi) * (reward - b))
        for arm, win in enumerate(s.win)
        for reward, chance in ((1, win), (0, 1 - win))
    ]
    mean = sum(chance * g for chance, g in outcomes)
    return sum(chance * ((g - mean) ** 2).sum() for chance, g in outcomes)


def last_step(s, first):
    ends = [t for t in range(first, len(s.rewards)) if s.terminated[t] or s.truncated[t]]
    return min(ends, default=len(s.rewards) - 1)


def summed(s):
    first = min(s.t, len(s.rewards) - 1)
    return range(first, last_step(s, first) + 1)


def td(s, t):
    return s.rewards[t] + s.gamma * s.next_values[t] * (not s.terminated[t]) - s.values[t]


def advantage(s, lam, steps):
    return sum((s.gamma * lam) ** k * td(s, t) for k, t in enumerate(steps))


def monte_carlo(s):
    return sum(s.gamma**k * s.rewards[t] for k, t in enumerate(summed(s))) - s.values[summed(s)[0]]


def is_chained(s):
    return all(s.next_values[t] == s.values[t + 1] for t in summed(s)[:-1])


def gae_sum(n, s):
    shown = range(min(len(summed(s)), 3))
    by_hand = n.delta0 + sum(getattr(n, f"weight{k}") * getattr(n, f"delta{k}") for k in shown[1:])
    complete = len(summed(s)) > 3 or n.equals == "≈" or rounds_to(by_hand, n.advantage, 3)
    return complete and rounds_to(advantage(s, s.lam, summed(s)), n.advantage, 3)


def blends(n, s):
    return 0 < s.lam < 1 and all(rounds_to(advantage(s, lam, summed(s)), x, 3) for lam, x in ((0, n.td), (1, n.far)))


def gain(s):
    """How far the ratio lies past the band: above 0 on the advantage's side, below 0 on the other."""
    r = s.new / s.old
    return np.sign(s.adv) * (r - 1) * (abs(r - 1) > s.eps + 1e-9)


def pull(n, s):
    return n.r - n.b == n.signal and any(rounds_to(s.offset + won, n.r, 2) for won in (0, 1))


def objective(n, s, *, clipped):
    past_the_band = s.clip and np.sign(float(n.weight)) * (float(n.r) - 1) > s.eps + 1e-9
    counted = math.isclose(abs(n.counted - 1), s.eps, abs_tol=0.005) if clipped else n.counted == n.r
    works = n.equals == "≈" or rounds_to(n.counted * n.weight, n.objective)
    return counted and works and (not n.weight or past_the_band == clipped or abs(abs(float(n.r) - 1) - s.eps) < 0.005)


def raw(n):
    n.weight = n.advantage
    return n


def j(p):
    return (2 * p - 4) / (p * (1 - p))


def rooms_j(theta, left_b):
    """By backward induction. A door's number is its chance of leading to B."""
    left_a = 1 / (1 + math.exp(-theta))
    from_a, from_b = 0.8 * left_a + 0.1 * (1 - left_a), 0.6 * left_b + 0.3 * (1 - left_b)
    first = 0.6 * from_a + 0.4 * from_b
    return first + first * from_b + (1 - first) * from_a


def rooms_slope(s):
    return (rooms_j(s.theta + 1e-5, s.left_b) - rooms_j(s.theta - 1e-5, s.left_b)) / 2e-5


def sampled_slope(n, s):
    return n.n == s.n and abs(float(n.exact) - rooms_slope(s)) < 6e-5 and n.deviation > n.exact


def last_pull(n, s):
    return (n.count, n.machine) == (len(s.pulls), s.pulls[-1])


def even_push(s):
    return (max(s.win) - np.mean(s.win)) / len(s.win)


def lookahead(n, s):
    bias = s.excess / 100 * sum(s.gamma**k for k in range(int(s.wait), 10))
    deviation = s.noise * math.sqrt(sum(s.gamma ** (2 * k) for k in range(int(s.wait))))
    return n.n == s.wait and rounds_to(bias, n.bias, 2) and rounds_to(deviation, n.deviation, 2)


def reused_variance(old, new):
    return 16 * new**2 / old + (1 - new) ** 2 / (1 - old) - (5 * new - 1) ** 2


def group_advantages(s):
    """A right answer's, and a wrong one's."""
    size, right = len(s.rewards), sum(s.rewards)
    deviation = math.sqrt(right * (size - right) / size / (size - 1))
    over = {"mean": 1, "leave_one_out": (size - 1) / size, "grpo": deviation}[s.method]
    return ((1 - right / size) / over, -right / size / over) if deviation else (0, 0)


def group_objectives(n, s):
    up, down = group_advantages(s)
    return rounds_to(min(s.ratio, 1 + s.eps) * up, n.right, 3) and rounds_to(max(s.ratio, 1 - s.eps) * down, n.wrong, 3)


def length_pushes(n, s):
    signals = np.array([1 - s.b, (1 - s.b) / s.length, -s.b, -s.b / s.length])
    return rounds_to((signals - signals.mean())[-1] / 4, n.long, 5)


def sign_test(n):
    """How many standard deviations the pairs' count lies from an even split."""
    return float(n.wins - n.losses) / math.sqrt(n.wins + n.losses)


CLAIMS = {
    "agent.learn.say.exact": lambda n, s: n.j <= n.best <= 1 and (s.at > 0 or n.guess == 0),
    "agent.learn.say.lost": lambda n, s: s.at > 0 and (n.j < -0.2 or s.cost < 0.01),
    "agent.race.live": lambda n, s: n.low <= n.median <= n.high <= 1 and n.lost <= n.runs * (s.update > 0),
    "agent.race.say.ahead": lambda n, s: sign_test(n) > 1.959,
    "agent.race.say.behind": lambda n, s: sign_test(n) < -1.959,
    "agent.race.say.unclear": lambda n, s: abs(sign_test(n)) < 1.961,
    "agent.race.say.tied": lambda n, s: n.median == n.above.above.median,
    "groups.group.live": group_objectives,
    "groups.group.say.pushing": lambda n, s: (
        abs(s.ratio - 1) <= s.eps + 1e-9 and all(map(rounds_to, group_advantages(s), (n.up, n.down), (3, 3)))
    ),
    "groups.group.say.risen": lambda n, s: s.ratio > 1 + s.eps and n.down < 0,
    "groups.group.say.fallen": lambda n, s: s.ratio < 1 - s.eps and n.up > 0,
    "groups.group.say.silent": lambda n, s: len(set(s.rewards)) == 1,
    "groups.scale.live": lambda n, s: n.leave_one_out == 1 and rounds_to(1 - 1 / s.size, n.mean, 3) and n.grpo > n.mean,
    "groups.scale.say": lambda n, s: rounds_to(100 * (s.p**s.size + (1 - s.p) ** s.size), n.silent),
    "groups.length.say.spared": lambda n, s: length_pushes(n, s) and n.short <= n.long and s.length > 1,
    "groups.length.say.same": lambda n, s: length_pushes(n, s) and (s.length == 1 or s.b < 1e-9),
    "home.pull.say.start": lambda n, s: not s.pulls,
    "home.pull.say.won": lambda n, s: last_pull(n, s) and n.after > n.before,
    "home.pull.say.lost": lambda n, s: last_pull(n, s) and n.after < n.before,
    "home.pull.say.full": lambda n, s: n.most == len(s.pulls),
    "gradient.theorem.say": lambda n, s: (
        rounds_to(rooms_j(s.theta, s.left_b), n.j) and n.slope > 0 and abs(float(n.slope) - rooms_slope(s)) < 6e-5
    ),
    "gradient.estimate.say.holds": lambda n, s: sampled_slope(n, s) and holds(n, n.exact),
    "gradient.estimate.say.misses": lambda n, s: sampled_slope(n, s) and misses(n, n.exact),
    "baseline.spread.say.cancels": lambda n, s: (
        n.total == 0
        and adds_up(n, sum(terms_of(str(n.terms))), n.total)
        and rounds_to(s.b * s.pi[-1] * (1 - s.pi[-1]), terms_of(str(n.terms))[-1], 3)
    ),
    "baseline.ladder.live": lambda n, s: n.variance > 0 and (s.steps > 2 or n.mean == D("0.1986")),
    **{
        f"baseline.ladder.say.{weight}": lambda n, s, rung=rung: s.rung == rung
        for rung, weight in enumerate(
            ["return", "to_go", "return_minus_j", "to_go_minus_v", "td_error", "advantage"], 1
        )
    },
    "bandit.outcomes.say.above": lambda n, s: n.mean > 0 and rounds_to(even_push(s), n.mean, 4),
    "bandit.outcomes.say.level": lambda n, s: n.mean == 0 and max(s.win) == min(s.win),
    "bandit.bonus.say": lambda n, s: n.loss == s.bonus == n.win - 1 and max(n.without, n.with_baseline) <= n.runs,
    "gae.dilemma.say.td": lambda n, s: lookahead(n, s) and n.n == 1,
    "gae.dilemma.say.between": lambda n, s: lookahead(n, s) and 1 < n.n < 10,
    "gae.dilemma.say.monte_carlo": lambda n, s: lookahead(n, s) and n.bias == 0,
    "ppo.reuse.live": lambda n, s: (
        rounds_to(s.to / s.old, n.r_a, 3)
        and (n.equals == "≈" or rounds_to(n.old_a * n.r_a * n.a + n.old_b * n.r_b * n.b, n.mean, 3))
    ),
    "ppo.reuse.say.mean": lambda n, s: (
        rounds_to(5 * s.to - 1, n.mean, 3)
        and rounds_to(5 * s.old - 1, n.plain, 3)
        and rounds_to(reused_variance(s.old, s.to), n.variance, 4)
        and rounds_to(25 * s.to * (1 - s.to), n.fresh, 4)
    ),
    "ppo.reuse.say.chained": lambda n, s: math.isclose(
        (s.to**2 / s.old + (1 - s.to) ** 2 / (1 - s.old)) ** int(n.steps) - 1, n.chained, rel_tol=1e-4, abs_tol=1e-9
    ),
    "common.say.alike": lambda n, s: n.n == s.n,
    "trajectory.calculator.live.product": lambda n, s: significant(product(n.before, n.knob, n.after), n.p),
    "trajectory.calculator.live.given": lambda n, s: product(n.factors) == n.p,
    "trajectory.calculator.say.possible": lambda n, s: (
        n.log.is_finite()
        and significant(math.prod(s.pi), n.policy)
        and significant(s.start * math.prod(s.env), n.environment)
    ),
    "trajectory.calculator.say.impossible": lambda n, s: 0 in (s.start, *s.pi, *s.env) and n.p == 0,
    "trajectory.tree.live": lambda n, s: n.total == 1,
    "trajectory.tree.say.holds": lambda n, s: holds(n, n.exact),
    "trajectory.tree.say.misses": lambda n, s: misses(n, n.exact),
    "trajectory.weights.live": lambda n, s: n.p + n.other == 1 and rounds_to(4 * n.p, n.exact, 4),
    "trajectory.weights.say.means": lambda n, s: (
        n.margin > 0 and n.weighted_margin > 0 and n.weighted < n.mean and rounds_to(4 * s.p**2, n.twice, 4)
    ),
    "trajectory.logs.live": lambda n, s: rounds_to(s.count * math.log(s.factor), n.log),
    "trajectory.logs.say.neither": lambda n, s: n.single > 0 and s.factor**s.count > 1e-47,
    "trajectory.logs.say.stuck": lambda n, s: 0 < n.single < D("1e-42") and n.double < n.single * 2,
    "trajectory.logs.say.single": lambda n, s: n.single == 0 < n.double,
    "trajectory.logs.say.both": lambda n, s: n.double == 0 and n.log.is_finite(),
    "baseline.live.given": lambda n, s: (
        rounds_to(variance(s, 0), n.variance) and rounds_to(mean_gradient(s), n.mean, 4)
    ),
    "baseline.live.terms": lambda n, s: adds_up(n, sum(terms_of(str(n.terms))), n.total),
    "baseline.spread.live": lambda n, s: (
        rounds_to(variance(s, s.b), n.variance) and rounds_to(mean_gradient(s), n.mean, 4)
    ),
    "baseline.spread.say.below": lambda n, s: n.variance < n.plain,
    "baseline.spread.say.level": lambda n, s: n.variance == n.plain,
    "baseline.spread.say.above": lambda n, s: n.variance > n.plain,
    "baseline.lines.say": lambda n, s: n.total == 0 and n.arm == "ABCDE"[len(s.pi) - 1],
    "baseline.zero.live.exact": lambda n, s: n.exact == 0,
    "baseline.zero.live.autograd": lambda n, s: n.value == 0,
    "baseline.zero.say.holds": lambda n, s: holds(n, 0),
    "baseline.zero.say.misses": lambda n, s: misses(n, 0),
    "baseline.broken.say.sound": lambda n, s: s.extra == 0 and rounds_to(mean_gradient(s), n.true, 3),
    "baseline.broken.say.biased": lambda n, s: (
        n.true != n.mean and rounds_to(mean_gradient(s) - s.extra * s.pi[-1] * (1 - s.pi[-1]), n.mean, 3)
    ),
    "baseline.batch.live": lambda n, s: n.equals == "≈" or rounds_to(n.others / n.size * n.true, n.included, 4),
    "baseline.batch.say.sampled": lambda n, s: abs(n.included) < abs(n.true) and n.own_margin > 0,
    "baseline.batch.say.nothing": lambda n, s: abs(mean_gradient(s)) < 1e-9,
    "bandit.say.single": lambda n, s: len(s.compare) == 1 and 0 <= n.mean <= 1,
    "bandit.say.above": lambda n, s: n.mean > n.margin > 0,
    "bandit.say.below": lambda n, s: -n.mean > n.margin > 0,
    "bandit.say.level": lambda n, s: holds(n, 0),
    "bandit.say.equal": lambda n, s: s.paired,
    "bandit.watch.live.start": lambda n, s: s.at == 0,
    "bandit.watch.live.pulled": pull,
    "bandit.watch.live.against": lambda n, s: pull(n, s) and s.at > 1,
    "bandit.gap.say.pick_two": lambda n, s: len(s.compare) == 1,
    "bandit.gap.say.shared_start": lambda n, s: s.paired and n.start == 0,
    "bandit.gap.say.separate_start": lambda n, s: not s.paired and n.start != 0,
    "bandit.seeds.live": lambda n, s: n.low <= n.misled <= n.high and n.margin > 0,
    "bandit.seeds.say": lambda n, s: n.low <= n.wins <= n.high,
    "bandit.signal.live": lambda n, s: n.variance >= 0,
    "bandit.textbook.say": lambda n, s: n.margin > 0 and (s.centre < 4 or n.with_small > n.without_small),
    "bandit.pytorch.say.waiting": lambda n, s: not s.torch,
    "bandit.pytorch.say.ran": lambda n, s: n.difference < D("5e-5"),
    "gae.shares.live.1": gae_sum,
    "gae.shares.live.2": gae_sum,
    "gae.shares.live.3": gae_sum,
    "gae.shares.say.td": lambda n, s: rounds_to(td(s, summed(s)[0]), n.advantage, 3),
    "gae.shares.say.finished": lambda n, s: s.lam == 1 and rounds_to(monte_carlo(s), n.advantage, 3),
    "gae.shares.say.unchained": lambda n, s: s.lam == 1 and not is_chained(s),
    "gae.shares.say.cut": lambda n, s: s.lam == 1 and not s.terminated[summed(s)[-1]],
    "gae.shares.say.between": lambda n, s: blends(n, s) and rounds_to(monte_carlo(s), n.far, 3),
    "gae.shares.say.partway": lambda n, s: blends(n, s) and n.last == summed(s)[-1],
    "gae.delta.live.onward": lambda n, s: not s.ended and rounds_to(n.r + n.gamma * n.next_v - n.v, n.delta, 4),
    "gae.delta.live.ended": lambda n, s: s.ended and rounds_to(n.r - n.v, n.delta, 4),
    "gae.delta.say.above": lambda n, s: n.target > n.v and n.delta > 0,
    "gae.delta.say.level": lambda n, s: n.delta == 0,
    "gae.delta.say.below": lambda n, s: n.target < n.v and n.delta < 0,
    "gae.rollout.live": lambda n, s: rounds_to(advantage(s, s.lam, range(last_step(s, 0) + 1)), n.advantage, 4),
    "gae.rollout.say.finished": lambda n, s: n.last == last_step(s, 0) and s.terminated[int(n.last)],
    "gae.rollout.say.cut": lambda n, s: n.last == last_step(s, 0) and not s.terminated[int(n.last)],
    "gae.errors.live": lambda n, s: adds_up(n, n.bias + n.variance, n.total),
    "gae.errors.say.best": lambda n, s: n.least <= n.total + D("0.0005"),
    "gae.errors.say.flat": lambda n, s: abs(n.least - n.total) <= D("0.0005"),
    "ppo.say.flat": lambda n, s: s.adv == 0,
    "ppo.clip.live": lambda n, s: rounds_to(n.new / n.old, n.r, 3) and min(n.unclipped, n.clipped) == n.objective,
    "ppo.clip.say.inside": lambda n, s: n.unclipped == n.clipped and float(n.slope) == s.adv,
    "ppo.clip.say.clipped": lambda n, s: n.clipped < n.unclipped and n.slope == 0 and gain(s) > 0,
    "ppo.clip.say.wrong_way": lambda n, s: n.unclipped < n.clipped and float(n.slope) == s.adv and gain(s) < 0,
    "ppo.why.live.slopes": lambda n, s: float(n.with_min) == s.adv * (gain(s) <= 0),
    "ppo.why.live.autograd": lambda n, s: float(n.alone) == s.adv * (gain(s) == 0),
    "ppo.why.live.corner": lambda n, s: math.isclose(abs(s.new / s.old - 1), s.eps),
    "ppo.why.say.same": lambda n, s: gain(s) >= 0,
    "ppo.why.say.stuck": lambda n, s: gain(s) < 0 and n.alone == 0 != n.with_min,
    "ppo.epochs.live.clipped": lambda n, s: n.kl >= 0 and (s.epoch > 0 or n.kl == n.fraction == 0),
    "ppo.epochs.live.free": lambda n, s: n.kl >= 0 and (s.epoch > 0 or n.kl == n.fraction == 0),
    "ppo.epochs.say.inside": lambda n, s: abs(n.r - 1) <= D(str(s.eps)),
    "ppo.epochs.say.outside": lambda n, s: abs(n.r - 1) > D(str(s.eps)),
    "continuous.policy.live": lambda n, s: rounds_to(-2 * (n.mu - n.target), n.on_mu),
    "continuous.policy.say.above": lambda n, s: n.on_mu > 0 and rounds_to(-2 * s.sigma**2, n.on_sigma),
    "continuous.policy.say.below": lambda n, s: n.on_mu < 0 and rounds_to(-2 * s.sigma**2, n.on_sigma),
    "continuous.policy.say.level": lambda n, s: n.on_mu == 0 > n.on_sigma,
    "continuous.offset.live": lambda n, s: rounds_to(-2 * (s.mu - s.target), n.exact),
    "continuous.offset.say.above": lambda n, s: n.plain_margin > n.based_margin,
    "continuous.offset.say.level": lambda n, s: n.plain_margin == n.based_margin,
    "continuous.offset.say.below": lambda n, s: n.plain_margin < n.based_margin,
    "continuous.training.live": lambda n, s: n.plain > 0 and n.based > 0,
    "continuous.training.say.above": lambda n, s: 0 < n.low <= n.gain,
    "continuous.training.say.level": lambda n, s: n.low <= 0 <= n.high,
    "continuous.training.say.below": lambda n, s: n.gain <= n.high < 0,
    "continuous.pytorch.live.exact": lambda n, s: rounds_to(-2 * (s.mu - s.target), n.on_mu),
    "continuous.pytorch.live.sampled": lambda n, s: n.mu_margin > 0,
    "continuous.pytorch.live.autograd": lambda n, s: (n.on_mu, n.on_sigma) == (n.above.on_mu, n.above.on_sigma),
    "train.climb.live": lambda n, s: 0 < n.new < 1 and (not 0.2 < n.new < 0.8 or abs(j(n.new) - n.after) < 0.06),
    "train.climb.say.above": lambda n, s: n.after < n.promised,
    "train.climb.say.level": lambda n, s: n.after == n.promised,
    "train.climb.say.below": lambda n, s: n.after > n.promised,
    "train.climb.say.collapsed": lambda n, s: min(n.new, 1 - n.new) <= D("0.01") and n.after < -200,
    "train.parts.live": lambda n, s: max(n.standard, n.yours) <= D("-11.66") and 0 <= n.collapsed <= 20,
    "train.parts.say.unchanged": lambda n, s: n.standard == n.yours and s.clip and s.epochs == 30,
    "train.parts.say.above": lambda n, s: 0 < n.low <= n.gap,
    "train.parts.say.level": lambda n, s: n.low <= 0 <= n.high,
    "train.parts.say.below": lambda n, s: n.gap <= n.high < 0,
    "train.parts.say.differences": lambda n, s: (
        ("Clip off" in n.differences) != s.clip and ("Epochs" in n.differences) == (s.epochs != 30)
    ),
    "train.pipeline.live.step": lambda n, s: adds_up(n, -1 + n.next_v - n.v, n.delta),
    "train.pipeline.live.last_step": lambda n, s: (n.state, n.move) == (3, "right") and adds_up(n, -1 - n.v, n.delta),
    "train.pipeline.live.raw": lambda n, s: not s.normalise and objective(raw(n), s, clipped=False),
    "train.pipeline.live.raw_clipped": lambda n, s: not s.normalise and objective(raw(n), s, clipped=True),
    "train.pipeline.live.normalised": lambda n, s: s.normalise and objective(n, s, clipped=False),
    "train.pipeline.live.normalised_clipped": lambda n, s: s.normalise and objective(n, s, clipped=True),
    "train.pipeline.say.silent": lambda n, s: n.counted != n.r or n.weight == 0,
    "train.pipeline.say.pushing": lambda n, s: n.counted == n.r,
    "check.live": lambda n, s: n.t == s.t,
    "check.say.agrees": lambda n, s: n.theirs == n.right,
    "check.say.close": lambda n, s: n.theirs != n.right and abs(n.theirs - n.right) < D("0.06"),
    "check.say.left_out": lambda n, s: n.t == 1,  # the masked row of the one table that has a mask
    "check.say.differs": lambda n, s: n.theirs != n.right,
}
