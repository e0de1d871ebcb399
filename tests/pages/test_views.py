import contextlib
import csv
import io
import json
import re
import subprocess
import sys
from decimal import Decimal
from urllib.parse import urlencode

import altair as alt
import jsonschema
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pages.text import LANGUAGES
from pages.ui import takehome
from pages.ui.settings import Choice, Choices, Number, Numbers, Switch
from tests.harness import ROOT
from tests.pages.driver import LESSONS, VIEWS, numbers, prose, readout, readouts, visit

VEGA_LITE = jsonschema.Draft7Validator(alt.LayerChart._rootschema)


def assert_sound(app):
    """No NaN or unfilled placeholder at any position of the knob, and nothing that a chart cannot draw."""
    for text in {*readouts(app)[0], prose(app)}:
        assert not re.search(r"\bnan\b|\binf\b", text, re.IGNORECASE), text
    assert not any("{" in frame for frame in readouts(app)[0])
    for chart in app.get("vega_lite_chart"):
        assert chart.proto.alt
        tables = {each.name: pa.ipc.open_stream(each.data.data).read_pandas() for each in chart.proto.datasets}
        for table in tables.values():
            assert np.isfinite(table.select_dtypes("number").to_numpy(float)).all()
        assert (tables["limits"][["x", "y"]].diff().iloc[1] > 0).all()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("page", "view"), [("", ""), *VIEWS])
def test_every_view_opens_in_every_language(page, view, language):
    app = visit(f"/{page}?view={view}&lang={language}&torch=1&show=code")
    assert_sound(app)
    assert not app.warning
    assert bool(re.search("[一-鿿]", app.title[0].value)) == (language == "zh")
    assert not page or re.search(r"# core/\w+\.py\n.*(def|class) ", app.code[-1].value, re.DOTALL)


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_the_specs_are_valid_vega_lite(page, view):
    for chart in visit(f"/{page}?view={view}&present=1").get("vega_lite_chart"):
        spec = json.loads(chart.proto.spec)
        del spec["params"][0]["on"]  # Vega's, which Vega-Lite passes through
        VEGA_LITE.validate(spec)


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("/trajectory", "0.6 × 0.5 × 0.8 × 0.25 × 0.4 = 0.024,"),
        ("/trajectory?pi=0.3333_0", "log p(τ) = −∞"),
        ("/trajectory?view=logs&count=324", "0 (float64);  Σ log = −746.0376"),
        ("/baseline?pi=0.1_0.9&b=0.34", "mean = 0.036,  variance = 0.0378"),
        ("/baseline?b=2", "higher than the 0.2300"),
        ("/baseline?view=batch", "3/4 × 0.1 = 0.075"),
        ("/bandit?view=seeds&offset=4", "of runs prefer a worse arm"),
        ("/gae?view=delta", "δ = 2 + 0.9 × 5 − 6 = 0.5"),
        ("/gae?view=errors", "least at λ = 0.72"),
        ("/gae?lam=0.123", "0.111 × 0.5"),
        ("/ppo", "min(6, 4.8) = 4.8"),
        ("/ppo?new=0.1", "min(2, 3.2) = 2"),
        ("/ppo?old=0.1&new=1&adv=-4", "min(−40, −4.8) = −40"),
        ("/ppo?view=epochs&batch=one&epoch=1", "1.4621"),
        ("/train?clip=0&lr=1&batch=20", "collapsed"),
    ],
)
def test_the_page_shows_the_worked_value(link, shown):
    assert shown in readout(visit(link))


def values_of(setting, rows):
    if isinstance(setting, Number):
        anywhere = st.integers if isinstance(setting.default, int) else st.floats
        return st.sampled_from([setting.low, setting.high, setting.default]) | anywhere(setting.low, setting.high)
    if isinstance(setting, Numbers) and setting.sums_to_one:
        return st.permutations([0.01] * (rows - 1) + [round(1 - 0.01 * (rows - 1), 2)])
    if isinstance(setting, Numbers):
        return st.lists(values_of(setting.each, rows), min_size=rows, max_size=rows)
    if isinstance(setting, Choices):
        return st.lists(st.sampled_from(setting.options), min_size=1, unique=True)
    if isinstance(setting, Choice):
        return st.sampled_from(setting.options)
    assert isinstance(setting, Switch)
    return st.booleans()


@st.composite
def links(draw, page, view):
    """Every setting of the page at once, mostly at its ends."""
    lists = [each for each in LESSONS[page].settings if isinstance(each, Numbers)]
    rows = draw(st.sampled_from([lists[0].fewest, 3, lists[0].most])) if lists else 0
    query = {each.name: each.write(draw(values_of(each, rows))) for each in LESSONS[page].settings}
    return f"/{page}?{urlencode(query | {'view': view, 'lang': draw(st.sampled_from(LANGUAGES))})}"


@pytest.mark.parametrize(("page", "view"), VIEWS)
@settings(max_examples=10)
@given(data=st.data())
def test_any_settings_give_a_sound_page(page, view, data):
    app = visit(data.draw(links(page, view)))
    assert_sound(app)
    assert page == "check" or not app.warning


def rounds_to(printed, shown):
    return abs(Decimal(printed) - Decimal(shown)) <= Decimal("0.51").scaleb(Decimal(shown).as_tuple().exponent)


MOVED = {
    "trajectory": "pi=0.7_0.3_0.9&env=0.8_0.6_0.5&step=1&left_a=0.8&count=60&seed=3",
    "baseline": "pi=0.2_0.3_0.5&win=0.1_0.9_0.4&b=1.3&batch=7&seed=3",
    "bandit": "win=0.6_0.2_0.5&compare=fixed_optimal&offset=1&episodes=200&at=77&seed=3&centre=2",
    "gae": "lam=0.6&gamma=0.8&t=2&r=-1.5&noise=2",
    "ppo": "new=0.1&adv=-3&eps=0.3&epoch=7&seed=3",
    "continuous": "mu=2&sigma=0.5&offset=3&update=100&seed=3",
    "train": "batch=9&t=40&epochs=5&seed=3",
    "check": "example=no_mask&gamma=0.9&t=5",
}


@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_the_snippet_prints_the_numbers_on_screen(page, view, moved):
    app = visit(f"/{page}?view={view}&show=data&{MOVED[page] * moved}")
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(app.code[-1].value, {})
    tables = "".join(each.value for each in app.markdown if each.value.startswith("|"))
    on_screen = numbers(f"{readout(app)} {tables}".replace("− ", "−"))
    assert numbers(output.getvalue())
    for printed in numbers(output.getvalue()):
        # A lone digit on screen would round anything near it, so it has to be exact.
        matches = (
            rounds_to(printed, each) if "." in each else abs(float(printed) - float(each)) < 1e-9 for each in on_screen
        )
        assert any(matches), (printed, on_screen)


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_the_data_is_a_full_table(page, view, monkeypatch):
    offered = []
    monkeypatch.setattr(takehome, "download", lambda label, name, keepsakes: offered.append(keepsakes))
    visit(f"/{page}?view={view}&show=data&{MOVED[page]}")
    header, *rows = csv.reader(io.StringIO(takehome.as_csv(offered[-1])))
    assert len(rows) > 1
    assert {len(row) for row in rows} == {len(header)}
    assert not {"", "nan"} & {cell for row in rows for cell in row}


def test_torch_is_imported_only_by_a_pytorch_check():
    script = """
import sys
from tests.pages.driver import VIEWS, visit
for page, view in VIEWS:
    visit(f"/{page}?view={view}&show=code")
assert "torch" not in sys.modules
visit("/ppo?view=why&torch=1")
assert "torch" in sys.modules
"""
    finished = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
