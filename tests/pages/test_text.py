import re
import tomllib

import pytest

from core import cells, mistakes
from pages.text import FOLDER, LANGUAGES, catalogue
from pages.text.filling import PLACEHOLDER, fill
from pages.ui.charts.marks import DASHES
from tests.harness import ROOT

ENGLISH = catalogue("en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_the_same_keys_placeholders_and_colours(language):
    texts = catalogue(language)
    assert texts.keys() == ENGLISH.keys()
    for key, english in ENGLISH.items():
        if key.endswith(".formula"):
            continue  # its braces are LaTeX's
        assert set(PLACEHOLDER.findall(texts[key])) == set(PLACEHOLDER.findall(english)), key
        assert sorted(re.findall(r":([a-z]+)\[", texts[key])) == sorted(re.findall(r":([a-z]+)\[", english)), key


def test_no_english_sentence_is_left_in_the_chinese():
    for path in (FOLDER / "zh").glob("*.toml"):
        assert not re.findall(r"[a-z]{2,} [a-z]{2,} [a-z]{2,}", path.read_text("utf-8")), path


def test_bold_chinese_turns_bold():
    """Markdown leaves ** as it is when punctuation is on its inner side and a letter on its outer."""
    for key, text in catalogue("zh").items():
        if re.search(r"\.(say|live)", key):
            continue  # live lines are not Markdown
        pieces = PLACEHOLDER.sub("x", text).split("**")
        for place in range(1, len(pieces), 2):
            before, inside, after = pieces[place - 1][-1:], pieces[place], pieces[place + 1][:1]
            assert inside[-1].isalnum() or not after.isalnum(), key
            assert inside[0].isalnum() or not before.isalnum(), key


def test_the_glossarys_terms_are_used():
    chinese = "".join(catalogue("zh").values())
    terms = "轨迹 策略梯度 转移概率 回报 基线 对数导数技巧 赌博机 摇臂 运行平均 回合 随机种子 优势 时序差分 蒙特卡洛 偏差 概率比 重要性采样 裁剪 终止 截断"  # noqa: E501
    assert [term for term in terms.split() if term not in chinese] == []


def test_every_problem_and_mistake_has_its_words():
    for problem, message in cells.PROBLEMS.items():
        assert set(PLACEHOLDER.findall(ENGLISH[f"check.problem.{problem}"])) == set(PLACEHOLDER.findall(message))
    for name in mistakes.EXAMPLES[1:]:
        keys = (
            f"option.example.{name}",
            *(f"mistake.{name}.{part}" for part in ("name", "why", "needs")),
        )
        assert {f"check.{key}" for key in keys} <= ENGLISH.keys()


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("{x}", 0.1 + 0.2, "0.3"),
        ("{x:.2f}", -0.001, "0.00"),
        ("{x:(.2r}", -1.5, "(−1.5)"),
        ("{x:+.2r}", 0.0, "0"),
        ("{x:+.2r}", 0.5, "+0.5"),
        ("{x:.0%}", 0.305001, "31%"),
        ("{x:.3f}", float("-inf"), "−∞"),
        ("{x}", "{x}", "{x}"),
        ("{x:.3f}", 0.0625, "0.063"),
        ("{x:.2g}", -0.0625, "−0.063"),
        ("{x:.2r}", 1.005, "1.01"),
        ("{x:.0%}", 0.125, "13%"),
    ],
)
def test_numbers_are_written_as_people_write_them(template, value, expected):
    assert fill(template, {"x": value}) == expected


def luminance(colour):
    channels = (int(colour[place : place + 2], 16) / 255 for place in (1, 3, 5))
    linear = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("mode", ["light", "dark"])
@pytest.mark.parametrize("tone", DASHES)
def test_a_tone_is_one_legible_colour_in_charts_and_text(mode, tone):
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"][mode]
    assert theme[f"{tone}Color"] == theme[f"{tone}TextColor"]
    darker, lighter = sorted(luminance(theme[name]) + 0.05 for name in (f"{tone}Color", "backgroundColor"))
    assert lighter / darker >= 4.5
