"""The path as a newcomer reads it: each step in turn, with nothing used before it is introduced."""

import re
from functools import cache
from html import unescape

import numpy as np
import pytest
import torch

from core import exercises, ppo
from pages.text import LANGUAGES, Words, catalogue, glossary
from pages.text.filling import PLACEHOLDER
from pages.ui.shell import navigation
from pages.ui.shell.path import STEPS
from tests.pages.claims import rounds_to
from tests.pages.driver import LESSONS, VIEWS, numbers, plain, visit
from tests.pages.test_sentences import as_read

KNOWN = {"mean", "variance", "deviation", "sum", "product", "log"}  # what the reader brings
ON_THE_PATH = {(step.page, step.view) for step in STEPS}
EXERCISES = [(page, each) for page, lesson in LESSONS.items() for each in lesson.exercises]
every_language = pytest.mark.parametrize("language", LANGUAGES)
every_exercise = pytest.mark.parametrize(("page", "exercise"), EXERCISES, ids=lambda each: getattr(each, "kind", ""))


def links_of(screen):
    (onward,) = (each for each in screen.html if 'class="onward"' in each)
    return {rel: unescape(href)[1:] for href, rel in re.findall(r'href="(.*?)"[^>]* rel="(\w+)"', onward)}


@cache
def everything_on(step, language):
    """All that the step writes or draws, at every position of its knob, and its problem's working."""
    screen = visit(step.link(lang=language)[1:])
    texts = [screen.prose, *(each.label for kind in ("slider", "toggle", "button") for each in screen.get(kind))]
    texts += {text for name in ("readout", *screen.tables) for frame in screen.frames(name) for text in frame}
    texts += [plain(screen.data(f"live-{name}")["markup"].replace("<", " <")) for name in screen.tables]
    texts += [screen.knob["label"]] if screen.knob else []
    for chart in screen.charts:
        axes = [each.get("axis") or {} for each in chart.spec["layer"][0]["encoding"].values()]
        texts += [chart.limits.title[0], *chart.words, *(each.get("title") or "" for each in axes)]
        texts += list(chart.tables["labels"].text) if "labels" in chart.tables else []
    text = re.sub(r"\$(.*?)\$", lambda latex: glossary.as_glyphs(latex[1]), "\n".join(texts))
    return text.replace(catalogue(language)["common.app"], "")


def told_by(step, language):
    words = Words(language, step.page, step.view)
    parts = (words.get(key) or "" for key in ("lead", "guide", "explain", "detail", "takeaway"))
    return PLACEHOLDER.sub("", "\n".join(parts))


def used_too_early(language, screens):
    """A term is introduced by its first use in a step's prose, in bold. Its symbol must then be in that prose too."""
    met, symbols_met, faults = set(KNOWN), set(KNOWN), []
    for step, shown, told in screens:
        words = Words(language, step.page, step.view)
        for place, piece in enumerate(told.split("**")):
            for term, form in glossary.terms_in(piece, words):
                is_symbol = form in (words.get(f"glossary.{term}.symbols") or "").split("|")
                if place % 2:
                    met.add(term)
                if is_symbol:
                    symbols_met.add(term)
                elif term not in met:
                    faults.append((step.id, form))
        for term, form in glossary.terms_in(shown, words):
            is_symbol = form in (words.get(f"glossary.{term}.symbols") or "").split("|")
            if term not in met or (is_symbol and term not in symbols_met):
                faults.append((step.id, form))
    return sorted(set(faults))


@every_language
def test_no_term_or_symbol_is_used_before_it_is_introduced(language):
    screens = [(step, everything_on(step, language), told_by(step, language)) for step in STEPS]
    assert used_too_early(language, screens) == []
    without_the_trajectory = screens[:1] + screens[2:]
    assert ("trajectory.tree", "τ") in used_too_early(language, without_the_trajectory)


@every_language
def test_every_greek_letter_and_abbreviation_on_the_path_is_in_the_glossary(language):
    for step in STEPS:
        rest = re.sub(glossary.pattern(language, step.page), "", everything_on(step, language))
        assert set(re.findall(r"[α-ωΑ-Ω∇Â]|\b[A-Z]{2,}\b", rest, re.ASCII)) <= {"TD", "AB"}, (
            step
        )  # TD is spelled out in place


def test_the_abbreviations_are_spelled_out():
    english = " ".join(told_by(step, "en") for step in STEPS)
    chinese = " ".join(told_by(step, "zh") for step in STEPS)
    names = ("temporal difference", "generalised advantage estimation", "proximal policy optimisation")
    assert [
        name for name in (*names, "时序差分", "广义优势估计", "近端策略优化") if name not in english + chinese
    ] == []


def test_next_walks_the_whole_path_and_back_returns():
    screen, walked = visit("/"), []
    for number, step in enumerate(STEPS, 1):
        assert f"Step {number} of {len(STEPS)}" in "".join(screen.html)
        assert screen.page == step.page
        assert links_of(screen).get("prev") == (walked[-1] if walked else None)
        walked.append(step.link()[1:])
        assert not screen.warning
        screen.go(links_of(screen)["next"])
    assert len(STEPS) <= 20
    assert screen.page == navigation.FURTHER[0]


@every_language
@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_every_view_opens_with_its_situation_and_each_step_ends_on_what_follows(page, view, language):
    words = Words(language, page, view)
    assert words.get("lead") or page == "check"
    assert bool(words.get("takeaway")) == ((page, view) in ON_THE_PATH)


@pytest.mark.parametrize("page", ["trajectory", "baseline", "bandit", "gae", "ppo"])
def test_views_off_the_path_are_behind_one_control_and_lead_back_to_it(page):
    steps = [step for step in STEPS if step.page == page]
    others = [view for view in LESSONS[page].view.options if (page, view) not in ON_THE_PATH]
    screen = visit(steps[-1].link()[1:])
    assert len(screen.widget("button_group", "view").options) == len(steps)
    assert len(screen.widget("menu_button", "more").options) == len(others)
    assert links_of(screen.go(f"/{page}?view={others[0]}")) == {"next": steps[-1].link()[1:]}


@every_language
def test_the_bandits_questions_open_challenges(language):
    links = [line.split()[0] for line in Words(language, "bandit", "bonus")("questions").splitlines()]
    assert len(links) == 4
    for link in links:
        assert [button for button in visit(link).button if ".guess-" in button.key], link


def test_the_loss_as_code_writes_it_is_minus_the_objective():
    old, new, advantage = np.full(4, 0.2), np.array([0.1, 0.3, 0.1, 0.3]), np.array([4.0, 4, -4, -3])
    names = {"old_logp": np.log(old), "new_logp": np.log(new), "advantage": advantage}
    scope = {name: torch.tensor(each) for name, each in names.items()} | {"torch": torch, "eps": 0.2}
    exec(unescape(re.search("<pre.*?>(.*)</pre>", "".join(visit("/ppo").html), re.DOTALL)[1]), scope)
    assert -scope["loss"].item() == pytest.approx(ppo.clipped_objective(new / old, advantage, epsilon=0.2).mean())


def test_each_lesson_ends_with_a_problem():
    last_steps = {step.page: step.view for step in STEPS[1:] if step.page in LESSONS}
    assert set(last_steps.items()) <= {(page, each.view.__name__) for page, each in EXERCISES}
    assert {each.kind for _, each in EXERCISES} == exercises.KINDS.keys()


def at_the_problem(page, exercise, language="en"):
    return visit(f"/{page}?view={exercise.view.__name__}&lang={language}&{exercise.number.name}=7")


@every_language
@every_exercise
def test_an_answer_is_marked_and_its_slip_named(page, exercise, language):
    screen, problem = at_the_problem(page, exercise, language), exercises.pose(exercise.kind, seed=7)
    assert not (screen.success or screen.warning or screen.data("unseen-solved"))
    replies = set()
    for value in (*problem.slips.values(), 1.04 * problem.answer + 1e-7, 999):
        (warning,) = screen.type(exercise.answer.name, f"{value:.8f}").warning
        replies.add(warning.value.partition("** ")[2] or warning.value.partition("。")[2])
        assert not screen.data("unseen-solved")
    assert len(replies) == len(problem.slips) + 2
    assert screen.type(exercise.answer.name, f"{problem.answer:.6f}".replace(".", ",")).success
    assert screen.data("unseen-solved") == {"solved": f"{page}.{exercise.kind}"}
    assert visit(screen.link).success


@pytest.mark.parametrize("kind", exercises.KINDS)
def test_the_working_is_true_arithmetic_on_the_questions_numbers(kind):
    words = Words("en", "exercises", kind)
    for seed in range(40):
        problem = exercises.pose(kind, seed=seed)
        working = words("working", **problem.numbers, answer=problem.answer).replace("**", "")
        sums = re.findall(r"([\d(−][\d.()−+×/ ]* [−+×/] [\d.()−+×/ ]+) = (−?[\d.]*\d)", working)
        assert sums
        for left, right in sums:
            assert rounds_to(eval(left.replace("−", "-").replace("×", "*")), as_read(right), 6), working
        assert float(numbers(working)[-1]) == pytest.approx(problem.answer)


@pytest.mark.parametrize("typed", ["", "half", "nan", "1e99", "[x](http://classroom.test) {answer}"])
def test_an_unreadable_answer_is_kept_and_not_marked(typed):
    page, exercise = EXERCISES[0]
    screen = at_the_problem(page, exercise).type(exercise.answer.name, "1").type(exercise.answer.name, typed)
    assert screen.shown("answer") == [typed]
    assert not screen.warning
    assert (f"`{typed}`" if typed else "empty") in screen.error[0].value
    screen.press(f"another-{exercise.kind}")
    assert (screen.shown("answer"), list(screen.error)) == ([""], [])
    assert screen.query[exercise.number.name] == "8"


def test_an_answer_is_not_shared():
    screen = visit("/gae?view=delta&delta_problem=3&delta_answer=2").press("tool-share")
    assert [each.value.partition("?")[2] for each in screen.code] == ["view=delta&delta_problem=3"]


def test_every_tap_on_a_machine_counts_up_to_the_limit():
    taps = [{"number": 1, "name": "pull", "at": None, "text": text} for text in ("A", "B", "B", "nonsense")]
    assert visit("/").run({"entries": taps}).query == {"pulls": "ABB"}
    full = visit(f"/?pulls={'a' * 199}").run({"entries": taps})
    assert full.query == {"pulls": "A" * 200}
    assert "Start a new one" in full.readout
    assert full.press("again").query == {"seed": "1"}
    assert len(full.press("own_pulls").query["pulls"]) == 10


@pytest.mark.parametrize(
    ("text", "language", "page", "linked"),
    [
        ("A **policy**, a policy.", "en", "home", "A [**policy**](#term-policy), a policy."),
        ("叫作**策略**的", "zh", "home", "叫作[**策略**](#term-policy)的"),
        ("reward to go, restate", "en", "gae", "[reward to go](#term-to_go), restate"),
        (":green[b*] `state`", "en", "gae", r":green[[b\*](#term-best_baseline)] `state`"),
        ("Stable-Baselines3", "en", "check", "Stable-Baselines3"),
        ("r or L", "en", "gae", "[r](#term-reward) or L"),
        ("r or L", "en", "ppo", "[r](#term-ratio) or [L](#term-objective)"),
    ],
)
def test_a_term_is_linked_once_and_in_this_pages_sense(text, language, page, linked):
    assert glossary.in_markdown(text, Words(language, page)) == linked
