import io
import re

import pytest

from core import diagnosis, rollout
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


def test_the_guide_has_the_same_links_in_both_languages():
    english, chinese = (
        APP_LINK.findall((ROOT / "docs" / name).read_text("utf-8")) for name in ("teaching.md", "teaching.zh.md")
    )
    assert len(english) > 30
    assert [link.replace("lang=en", "lang=zh") for link in english] == chinese


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_between_files_resolve(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("page", LESSONS)
def test_the_promised_parameters_and_defaults_are_the_apps(page):
    section = (ROOT / "docs/links.md").read_text("utf-8").split(f"## `/{page}`")[1].split("## ")[0]
    lesson, names = LESSONS[page], re.findall(r"`(\w+)`", section.partition("|")[0])
    assert names == [*lesson.view.options, *lesson.quiz.options]
    promised = dict(re.findall(r"^\| `(\w+)` \| `(.*?)`", section, re.MULTILINE))
    assert promised == {each.name: each.write(each.default) for each in lesson.settings}


def test_the_formats_example_is_right():
    example = re.search(r"```csv\n(.*?)```", (ROOT / "docs/rollout-format.md").read_text("utf-8"), re.DOTALL)[1]
    assert diagnosis.diagnose(rollout.read_csv(io.BytesIO(example.encode())), gamma=0.9, lam=0.5).matches
