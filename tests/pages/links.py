"""Links to test with: some written out, and Hypothesis's own."""

from urllib.parse import urlencode

from hypothesis import strategies as st

from pages.ui.state.settings import Choice, Choices, Letters, Number, Numbers, Switch
from tests.pages.driver import LESSONS

MOVED = {
    "home": "pulls=ABBAB&lr=0.7&seed=3",
    "gradient": "theta=-1.2&left_b=0.6&n=400&seed=3",
    "trajectory": "pi=0.7_0.3_0.9&env=0.8_0.6_0.5&step=1&left_a=0.8&count=60&seed=3",
    "baseline": "pi=0.2_0.3_0.5&win=0.1_0.9_0.4&b=1.3&batch=7&rung=5&offset=2&steps=3&seed=3",
    "bandit": "win=0.6_0.2_0.5&compare=fixed_optimal&offset=1&episodes=200&at=77&seed=3&centre=2&level=0.2&bonus=2",
    "gae": "lam=0.6&gamma=0.8&t=2&r=-1.5&noise=2&wait=3&excess=-20",
    "ppo": "new=0.1&adv=-3&eps=0.3&to=0.9&epoch=7&seed=3",
    "agent": "method=baseline&lr=0.5&slip=0.1&cost=0.1&at=40&update=33&episodes=2&seed=3",
    "groups": "rewards=1_0_1_0_0&method=leave_one_out&ratio=1.3&p=0.9&size=5&length=7&b=0.2&seed=3",
    "continuous": "mu=2&sigma=0.5&offset=3&update=100&seed=3",
    "train": "batch=9&t=40&epochs=5&seed=3",
    "check": "example=no_mask&gamma=0.9&t=5",
}


@st.composite
def policies(draw, actions):
    cuts = sorted(draw(st.lists(st.integers(1, 99), min_size=actions - 1, max_size=actions - 1, unique=True)))
    return [(high - low) / 100 for low, high in zip([0, *cuts], [*cuts, 100], strict=True)]


def values_of(setting, rows, places):
    if isinstance(setting, Number):
        ends = st.sampled_from([setting.low, setting.high, setting.default])
        if isinstance(setting.default, int):
            return ends | st.integers(setting.low, setting.high)
        return ends | st.floats(setting.low, setting.high).map(lambda each: round(each, places) if places else each)
    if isinstance(setting, Numbers) and setting.sums_to_one:
        return policies(rows)
    if isinstance(setting, Numbers):
        return st.lists(values_of(setting.each, rows, places), min_size=rows, max_size=rows)
    if isinstance(setting, Choices):
        return st.lists(st.sampled_from(setting.options), min_size=1, unique=True)
    if isinstance(setting, Choice):
        return st.just("example") if setting.name == "source" else st.sampled_from(setting.options)
    if isinstance(setting, Letters):
        return st.text(setting.alphabet, max_size=setting.most)
    assert isinstance(setting, Switch)
    return st.booleans()


@st.composite
def links(draw, page, view, *, places=None):
    """Every setting of the page at once, often at its ends. With `places`, numbers are as short as people type."""
    lists = [each for each in LESSONS[page].settings if isinstance(each, Numbers)]
    rows = draw(st.sampled_from([lists[0].fewest, 3, lists[0].most])) if lists else 0
    query = {each.name: each.write(draw(values_of(each, rows, places))) for each in LESSONS[page].settings}
    return f"/{page}?{urlencode(query | {'view': view})}"
