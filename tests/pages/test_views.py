import contextlib
import csv
import io
import re
import subprocess
import sys
from decimal import Decimal

import altair as alt
import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pages.text import LANGUAGES
from pages.ui.sharing import takehome
from tests.harness import ROOT
from tests.pages.driver import VIEWS, numbers, visit
from tests.pages.links import MOVED, links

VEGA_LITE = jsonschema.Draft7Validator(alt.LayerChart._rootschema)


def assert_sound(screen):
    """No NaN or unfilled placeholder at any position of the knob, and nothing that a chart cannot draw."""
    live = {text for name in ("readout", *screen.tables) for frame in screen.frames(name) for text in frame}
    for text in {*live, screen.prose}:
        assert not re.search(r"\bnan\b|\binf\b", text, re.IGNORECASE), text
    assert not any("{" in text for text in (*live, re.sub(r"\$.*?\$", "", screen.prose)))
    for chart in screen.charts:
        assert chart.alt
        for table in chart.tables.values():
            assert np.isfinite(table.select_dtypes("number").to_numpy(float)).all()
        assert (chart.limits[["x", "y"]].diff().iloc[1] > 0).all()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("page", "view"), [("recap", ""), *VIEWS])
def test_every_view_opens_in_every_language(page, view, language):
    screen = visit(f"/{page}?view={view}&lang={language}&torch=1&show=code")
    assert_sound(screen)
    assert not screen.warning
    assert bool(re.search("[一-鿿]", screen.title[0].value)) == (language == "zh")
    assert not view or re.match(r"# core/[\w/]+\.py\n.*(def|class) ", screen.code[-1].value, re.DOTALL)


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_the_specs_are_valid_vega_lite_and_round_no_number_of_their_own(page, view):
    for chart in visit(f"/{page}?view={view}&present=1").charts:
        del chart.spec["params"][0]["on"]  # Vega's, which Vega-Lite passes through
        VEGA_LITE.validate(chart.spec)
        assert not [layer for layer in chart.spec["layer"] if "format" in layer["encoding"].get("text", {})]


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("/trajectory", "0.6 × 0.5 × 0.8 × 0.25 × 0.4 = 0.024,"),
        ("/trajectory?pi=0.3333_0", "log p(τ) = −∞"),
        ("/trajectory?view=logs&count=324", "0 (float64); Σ log = −746.0376"),
        ("/baseline?pi=0.1_0.9&b=0.34", "mean = 0.036, variance = 0.0378"),
        ("/baseline?b=2", "higher than the 0.2300"),
        ("/baseline?view=batch", "3/4 × 0.1 = 0.075"),
        ("/gae?view=delta", "δ = 2 + 0.9 × 5 − 6 = 0.5"),
        ("/gae?view=errors", "least at λ = 0.72"),
        ("/gae?lam=0.123", "0.111 × 0.5"),
        ("/ppo", "min(6, 4.8) = 4.8"),
        ("/ppo?new=0.1", "min(2, 3.2) = 2"),
        ("/ppo?old=0.1&new=1&adv=-4", "min(−40, −4.8) = −40"),
        ("/ppo?view=epochs&batch=one&epoch=1", "1.4621"),
        ("/train?view=pipeline&batch=8", "r = 1.28, clipped to 1.2 → L = 1.2 × 0.86 = 1.03"),
        ("/train?view=parts&clip=0&epochs=1", "Epochs per batch 1, where the standard has 30"),
    ],
)
def test_the_page_shows_the_worked_value(link, shown):
    assert shown in visit(link).readout


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("/bandit?view=textbook&centre=-2", "means around −2"),
        ("/bandit", "A 0.3, B 0.7, so B is the best"),
        ("/baseline?b=0.2&pi=0.6_0.4", "(1 − 0.4) × (1 − 0.2) = **0.48**"),
        ("/baseline?b=-1&pi=0.6_0.4", "−0.4 × (0 − (−1)) = **−0.4**"),
        ("/baseline?view=ladder", "1 − 0.8385 = 0.1615"),
        ("/baseline?view=ladder", "1 + 0.375 − 0.86625 = 0.50875"),
        ("/baseline?view=ladder", "V = 0.25 × 0.6 + 0.75 × 0.3 = 0.375"),
        ("/baseline?view=ladder&offset=-5", "Q − V = 0.225"),
        ("/trajectory?view=tree", "the chance 0.8 and door R with 0.1"),
        ("/ppo?adv=-4&new=0.1", "from 0.8 to 1.2"),
        ("/ppo?adv=-4&new=0.1", "0.8 × (−4)"),
        ("/bandit?offset=4", "pays 5 for a win and 4 for a loss"),
        ("/bandit?offset=4&lang=zh", "中了得 5，没中得 4"),
        ("/bandit", "momentum"),
    ],
)
def test_the_prose_follows_the_settings(link, said):
    assert said in visit(link).prose


@pytest.mark.parametrize(("page", "view"), VIEWS)
@settings(max_examples=6)
@given(data=st.data(), language=st.sampled_from(LANGUAGES))
def test_any_settings_give_a_sound_page(page, view, data, language):
    screen = visit(f"{data.draw(links(page, view))}&lang={language}")
    assert_sound(screen)
    assert not screen.session_state["visit"].problems


def rounds_to(printed, shown):
    return abs(Decimal(printed) - Decimal(shown)) <= Decimal("0.51").scaleb(Decimal(shown).as_tuple().exponent)


@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_the_snippet_prints_the_numbers_on_screen(page, view, moved):
    screen = visit(f"/{page}?view={view}&show=data&{MOVED[page] * moved}")
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(screen.code[-1].value, {})
    live = " ".join(text for name in ("readout", *screen.tables) for text in screen.shown(name))
    on_screen = numbers(live.replace("− ", "−"))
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


def test_without_torch_every_view_opens_and_the_four_checks_say_why_they_are_off():
    script = """
import sys
sys.modules["torch"] = None
from tests.pages.driver import VIEWS, visit
screens = {f"{page}/{view}": visit(f"/{page}?view={view}&torch=1&show=code") for page, view in VIEWS}
print(*(name for name, screen in screens.items() if "PyTorch is not installed" in screen.prose))
"""
    assert run_python(script).split() == ["baseline/zero", "bandit/pytorch", "ppo/why", "continuous/pytorch"]


def test_torch_is_imported_only_by_a_pytorch_check():
    script = """
import sys
from tests.pages.driver import VIEWS, visit
for page, view in VIEWS:
    visit(f"/{page}?view={view}&show=code")
print("torch" in sys.modules)
visit("/ppo?view=why&torch=1")
print("torch" in sys.modules)
"""
    assert run_python(script).split() == ["False", "True"]


def run_python(script):
    finished = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout
