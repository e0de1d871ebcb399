"""The package, installed outside the checkout. It builds a whole environment, so only `.ci/run` asks for it."""

import subprocess
import sys
import zipfile

import pytest

from tests.browser.actions import readout
from tests.harness import ROOT, serve


def run(*command, folder):
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    run(sys.executable, "-m", "venv", "clean", folder=folder)
    run("clean/bin/pip", "wheel", "--no-deps", "--wheel-dir", ".", ROOT, folder=folder)
    return folder


def test_the_wheel_has_one_top_level_package(outside):
    (wheel,) = outside.glob("policy_gradient_lab-*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"pglab"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_pglab_starts_the_app_with_its_text_and_theme(outside, open_page, origin):
    source = next(outside.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    run("clean/bin/pip", "uninstall", "--yes", "policy-gradient-lab", folder=outside)
    run("clean/bin/pip", "install", source, folder=outside)

    with serve(command=[outside / "clean/bin/pglab"], folder=outside, base="/lab") as server:
        page = open_page(f"{server.url}/lab/ppo?lang=zh&show=data")
        assert "min(6, 4.8) = 4.8" in readout(page)
        assert "裁剪项" in readout(page)
        assert page.locator(".knob .value").evaluate("(value) => getComputedStyle(value).color") == "rgb(11, 99, 173)"
        snippet = page.locator(".st-key-take .stCode code").inner_text()
    assert "from pglab.core import" in snippet
    assert float(run("clean/bin/python", "-c", snippet, folder=outside)) == pytest.approx(4.8)

    (outside / "mine.csv").write_text("reward,value,next_value,terminated,truncated,advantage\n1,2,2,1,0,-1\n")
    assert "mine.csv,matches" in run("clean/bin/pglab", "check", "mine.csv", folder=outside)
