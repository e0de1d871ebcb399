import io
import re
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from core import diagnosis, rollout
from pages.ui.shell.path import STEPS
from tests.harness import ROOT
from tests.pages.driver import LESSONS, visit

DOCS = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
APP_LINK = re.compile(r"\(http://localhost:8501(/[^)]*)\)")
ROWS = {
    f"{path.name}:{found[1]}": (found[1], line)
    for path in DOCS
    for line in path.read_text("utf-8").splitlines()
    for found in APP_LINK.finditer(line)
}


@pytest.mark.parametrize("row", ROWS)
def test_a_link_in_the_guide_opens_and_shows_the_figures_quoted_beside_it(row):
    link, line = ROWS[row]
    app = visit(link)
    assert not app.warning
    if "quiz=" in link:
        next(button for button in app.button if ".guess-" in button.key).click()
        app.run()
    shown = f"{app.readout} {app.prose}"
    assert [figure for figure in re.findall(r"\*\*(−?[\d.]+%?)\*\*", line) if figure not in shown] == []


def step_of(link):
    screen = visit(link)
    return f"{screen.page}.{screen.values[LESSONS[screen.page].view] if screen.page in LESSONS else ''}"


def test_the_readmes_animation_is_small():
    for name in ("README.md", "README.zh.md"):
        first = ROOT / re.search(r"!\[.*?\]\((.*?)\)", (ROOT / name).read_text("utf-8"))[1]
        assert first.stat().st_size < 2_000_000
        with Image.open(first) as animation:
            assert animation.n_frames > 50


def test_the_guide_presents_the_whole_path_with_the_same_links_in_both_languages():
    english, chinese = (
        APP_LINK.findall((ROOT / "docs" / name).read_text("utf-8")) for name in ("teaching.md", "teaching.zh.md")
    )
    assert {step.id for step in STEPS} <= {step_of(link) for link in english if "present=1" in link}
    assert [link.replace("lang=en", "lang=zh") for link in english] == chinese


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_between_files_resolve(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("page", LESSONS)
def test_the_promised_parameters_and_defaults_are_the_apps(page):
    section = (ROOT / "docs/links.md").read_text("utf-8").split(f"## `/{page.removeprefix('home')}`")[1].split("## ")[0]
    lesson, names = LESSONS[page], re.findall(r"`(\w+)`", section.partition("|")[0])
    assert names == [*lesson.view.options, *lesson.quiz.options]
    promised = dict(re.findall(r"^\| `(\w+)` \| (?:`(.*?)`|none)", section, re.MULTILINE))
    assert promised == {each.name: each.write(each.default) for each in lesson.settings}


def test_the_formats_example_is_right():
    example = re.search(r"```csv\n(.*?)```", (ROOT / "docs/rollout-format.md").read_text("utf-8"), re.DOTALL)[1]
    assert diagnosis.diagnose(rollout.read_csv(io.BytesIO(example.encode())), gamma=0.9, lam=0.5).matches


def test_adding_a_view_as_the_guide_says(tmp_path):
    for folder in ("core", "pages", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    guide = (ROOT / "docs/architecture.md").read_text("utf-8").split("## Add a view")[1].split("\n## ")[0]
    for name, kind, block in re.findall(r"(?:Create|Change) `(.*?)`.*?```(\w+)\n(.*?)```", guide, re.DOTALL):
        path = tmp_path / name
        text = block if kind == "python" else path.read_text("utf-8")
        for hunk in block.split("@@\n") if kind == "diff" else ():
            old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != other) for other in "+-")
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        path.write_text(text, "utf-8")
    script = """
from tests.pages.driver import visit
for link in ("/ppo", "/ppo?view=slope&adv=-4&show=data", "/ppo?view=slope&lang=zh&show=code"):
    print(visit(link).readout)
"""
    finished = subprocess.run(
        [sys.executable, "-Xutf8", "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert finished.stdout.splitlines()[1:] == ["At r = 1.5 the slope is −4.", "r = 1.5 处的斜率是 0。"], (
        finished.stderr
    )
