"""Every live line, at every position of the knob, is true of its own numbers.

A line can only come from a text key under `say` or `live`. Each such key needs a claim, and a link that reaches it.
"""

import re
from decimal import Decimal, InvalidOperation
from functools import cache
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pages.text import catalogue
from pages.text.filling import PLACEHOLDER
from pages.ui.state.values import with_entry
from pages.ui.widgets.live import as_html
from tests.pages.claims import CLAIMS, product, significant, terms_of
from tests.pages.driver import LESSONS, VIEWS, plain, visit
from tests.pages.links import links

WORDINGS = {key: text for key, text in catalogue("en").items() if re.search(r"\.(say|live)(\.|$)", key)}
SHORT = "rewards=1_2&values=3_2&next_values=2_5&terminated=0_0&truncated=0_0"
# Beside each view as it opens. A seed here is one that reaches a rare wording.
LINKS = {
    "home": ["pulls=A", "pulls=AB", f"pulls={'B' * 200}"],
    "gradient": ["view=estimate&seed=1", "view=estimate&seed=2"],
    "trajectory": [
        "quiz=slippery",
        "view=weights&p=0.05&n=20&seed=2",
        "view=tree&n=20&seed=1",
        "view=logs&factor=0.6",
    ],
    "baseline": [
        "quiz=any",
        "pi=0.01_0.99&win=0.3_0.7",
        "view=lines&pi=0.33_0.33_0.34",
        "view=broken&pi=0.01_0.99",
        "view=zero&torch=1&seed=15",
        "view=batch&win=0.5_0.5",
    ],
    "bandit": [
        "offset=4&compare=none_value&lr=0.05",
        "view=gap&compare=none_fixed&b=6&lr=0.002&seed=1",
        "view=gap&compare=value",
        "view=gap&paired=0",
        "view=outcomes&win=0.4_0.4",
        "view=pytorch&torch=1&episodes=20",
    ],
    "gae": [
        "t=7",
        "t=6&gamma=0.77",
        "t=5&gamma=0.77",
        "values=6_9_5_4_4_3_2_2",
        SHORT,
        f"view=rollout&{SHORT}",
        "view=delta&ended=1&v=2",
        "view=errors&noise=0&error=0",
    ],
    "ppo": ["adv=0", "adv=-4", "view=why&torch=1", "view=why&old=0.4&new=0.45&adv=-2"],
    "agent": ["method=return", "view=race&method=to_go&rival=gae"],
    "groups": ["rewards=1_1_1", "view=length&b=0"],
    "continuous": [
        "view=offset&mu=1&sigma=1",
        "view=training&offset=20",
        "view=training&mu=1&sigma=1&offset=3",
        "view=pytorch&torch=1",
    ],
    "train": [
        "clip=0&lr=1",
        "view=parts&clip=0",
        "view=parts&normalise=0",
        "view=parts&epochs=1&start=0.5",
        "view=pipeline&normalise=0&batch=10",
        "view=pipeline&batch=8",
        "start=0.6&epochs=1&lr=0.01",
    ],
    "check": [],
}


@cache
def pattern(key):
    """Matches the line as it is read, with a group for each placeholder."""
    parts, seen = PLACEHOLDER.split(plain(as_html(WORDINGS[key]))), set()
    regex = re.escape(parts[0])
    for name, spec, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        kind = r"\(?[+−]?(?:∞|\d+\.?\d*(?:e[+−]\d+)?)%?\)?" if spec else {"equals": "[=≈]"}.get(name, ".*?")
        regex += (rf"\(?(?P={name})\)?" if name in seen else f"(?P<{name}>{kind})") + re.escape(text)
        seen.add(name)
    return re.compile(".*?" * key.startswith("bandit.watch.live") + regex)  # those follow the policy's bar


def as_read(text):
    try:
        return Decimal(text.strip("()%").replace("−", "-").replace("∞", "inf"))
    except InvalidOperation:
        return text


def settings_by_frame(screen):
    lesson, knob = LESSONS[screen.page], screen.knob
    posed = [each for each in lesson.challenges if each.name == screen.values[lesson.quiz]]
    values = {each.name: (posed[0].values if posed else screen.values)[each] for each in lesson.settings}
    if not knob:
        return [values]
    name, at, positions = knob["name"], knob["at"], map(float, knob["values"].replace("−", "-").split("|"))
    return [values | {name: new if at is None else with_entry(values[name], at, new)} for new in positions]


def check_every_frame(screen):
    """Returns the keys of the wordings that were met."""
    keys, met = [key for key in WORDINGS if key.startswith((f"{screen.page}.", "common."))], set()
    for values, lines in zip(settings_by_frame(screen), screen.frames(), strict=True):
        s, n = SimpleNamespace(**values), SimpleNamespace()
        for line in lines:
            matches = [(key, found) for key in keys if (found := pattern(key).fullmatch(line))]
            assert matches, line
            key, found = max(matches, key=lambda match: len(WORDINGS[match[0]]))
            n = SimpleNamespace(**vars(n) | {"above": n} | {name: as_read(x) for name, x in found.groupdict().items()})
            assert CLAIMS[key](n, s), (key, lines, values)
            met.add(key)
    return met


def test_every_wording_has_a_claim():
    assert CLAIMS.keys() == WORDINGS.keys()


@pytest.mark.parametrize("page", LESSONS)
def test_every_wording_is_reached_and_true(page):
    queries = [f"view={view}" for view in LESSONS[page].view.options] + LINKS[page]
    screens = [visit(f"/{page}?{query}") for query in queries]
    if page == "check":  # only a visitor's own numbers can be rounded
        table = "reward,value,next_value,terminated,truncated,advantage,mask\n1,2.123,2.456,0,0,1.31,1\n0,0,0,0,0,0,0"
        screens.append(visit("/check?source=paste").type("pasted", table))
    met = set().union(*(check_every_frame(screen) for screen in screens))
    owners = (f"{page}.", "common.") if page == "trajectory" else f"{page}."
    assert {key for key in WORDINGS if key.startswith(owners)} - met == set()


@pytest.mark.parametrize(("page", "view"), VIEWS)
@settings(max_examples=6)
@given(data=st.data())
def test_the_lines_are_true_under_any_settings(page, view, data):
    assert check_every_frame(visit(data.draw(links(page, view, places=3))))


@pytest.mark.parametrize("view", ["lines", "broken"])
@settings(max_examples=10)
@given(data=st.data())
def test_the_proofs_table_adds_up_and_its_bars_carry_the_same_digits(view, data):
    screen = visit(data.draw(links("baseline", view, places=2)))
    for cells, (formula, _) in zip(screen.frames("proof"), screen.frames(), strict=True):
        first, *others = cells[1::3]
        assert formula.endswith(first)
        for cell in others[:3]:
            inside, total = re.fullmatch(r".* × \((.*)\) = (.*)", cell).groups()
            assert sum(terms_of(inside)) == Decimal(total) == 0
    terms = terms_of(screen.shown("proof")[1].partition(" = ")[0])
    assert sorted(map(as_read, screen.charts[0].words[: len(terms)])) == sorted(terms)


def test_the_calculators_chart_table_and_sentence_round_alike():
    screen = visit("/trajectory?start=0.5&pi=0.5_0.3333&env=0.25_0.77")
    product_shown, log_shown = screen.shown("editor")[-2:]
    assert screen.readout.startswith(
        f"p(τ) = 0.5 × 0.5 × 0.25 × 0.3333 × 0.77 = {product_shown}, log p(τ) = {log_shown}"
    )
    assert screen.charts[0].words[4] == product_shown
    assert screen.shown("chain") == ["0.5", "0.5", "0.25", "0.3333", "0.77"]


def test_the_table_of_trajectories_multiplies_out_at_every_frame():
    for cells in visit("/trajectory?view=tree&left_b=0.333").frames("from-a"):
        assert all(
            significant(product(factors), as_read(p)) for factors, p in zip(cells[1::4], cells[2::4], strict=True)
        )
