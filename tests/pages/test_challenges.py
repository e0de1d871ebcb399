import pytest

from pages.text import LANGUAGES, catalogue
from tests.pages.driver import LESSONS, numbers, visit

# The right option, and a number that gives it away.
ANSWERS = {
    "gradient": {"single": ("half", "36")},
    "trajectory": {"slippery": ("double", "0.006"), "twice": ("smaller", "0.25"), "underflow": ("zero", "-746.0376")},
    "baseline": {"any": ("higher", "1.23"), "value": ("higher", "0.0323"), "batch": ("shrunk", "0.075")},
    "bandit": {
        "optimum": ("one", None),
        "plus4": ("third", None),
        "five": ("mostly", None),
        "close": ("barely", None),
        "three": ("slower", None),
        "fixed": ("better", None),
    },
    "gae": {"perfect": ("zero", "1.000"), "noiseless": ("one", "0.000"), "cut": ("both", "5.95")},
    "ppo": {"outside": ("down", "-4"), "fence": ("outside", "1.4621"), "loss": ("first", "-0.5")},
    "agent": {"few": ("ahead", None), "many": ("level", None)},
    "groups": {"rescale": ("more", "2.407"), "tokens": ("less", "-0.03125")},
    "continuous": {"centred": ("narrower", "-1.28"), "bonus": ("same", "3")},
    "train": {"promise": ("more", "58.53"), "noclip": ("worse", "-20.8")},
}
every_challenge = pytest.mark.parametrize(
    ("page", "challenge"),
    [pytest.param(page, c, id=f"{page}-{c.name}") for page, lesson in LESSONS.items() for c in lesson.challenges],
)


def verdict(screen):
    (text,) = (each.value for each in screen.markdown if {"✓", "✗"} & set(each.value))
    return text


def board(screen):
    drawn = [rows.to_dict("list") for chart in screen.charts for rows in chart.tables.values()]
    return screen.readout, drawn


@pytest.mark.parametrize("language", LANGUAGES)
@every_challenge
def test_a_guess_sets_the_controls_and_gets_its_own_reply(page, challenge, language):
    replies, (right, telling) = set(), ANSWERS[page][challenge.name]
    for option in challenge.options:
        screen = visit(f"/{page}?quiz={challenge.name}&lang={language}&seed=7").press(f"guess-{option}")
        said = verdict(screen)
        assert ("✓" in said) == (option == right)
        assert "{" not in said
        assert catalogue(language)[f"{page}.quiz.{challenge.name}.option.{right}"] in said
        assert telling is None or telling in numbers(said)
        replies.add(said.partition("]")[2])
    assert len(replies) == len(challenge.options)
    lesson = LESSONS[page]
    assert screen.values[lesson.view] == challenge.view.__name__
    assert [screen.values[each] for each in lesson.settings] == [challenge.values[each] for each in lesson.settings]


@every_challenge
def test_until_the_answer_only_the_questions_own_starting_point_shows(page, challenge):
    posed = visit(f"/{page}?quiz={challenge.name}")
    last_view = LESSONS[page].view.options[-1]
    assert board(visit(f"/{page}?quiz={challenge.name}&view={last_view}&seed=7&show=data")) == board(posed)
    assert len(posed.charts) == 1
    assert not (posed.knob or posed.slider or posed.code or posed.tables)
    assert len(posed.markdown) == 1  # the question, and no prose
    if challenge.name != "twice":  # whose 0.25 is also a given probability
        assert ANSWERS[page][challenge.name][1] not in numbers(f"{posed.readout} {' '.join(posed.charts[0].words)}")


def test_a_slippery_world_starts_from_the_number_that_doubles():
    posed = visit("/trajectory?quiz=slippery")
    assert "0.003" in posed.charts[0].words
    assert "0.006" in posed.press("guess-double").charts[0].words


@pytest.mark.parametrize("presses", [[], ["guess-less"], ["guess-less", "challenge-next", "guess-same"]])
def test_closing_brings_back_the_students_own_settings_even_in_a_new_session(presses):
    own = {"view": "logs", "pi": "0.1_0.2_1e-20", "env": "1_1_1", "lang": "zh"}
    screen = visit("/trajectory?view=logs&pi=0.1_0.2_1e-20&env=1_1_1&lang=zh&quiz=slippery")
    for name in presses:
        screen.press(name)
    assert visit(screen.link).press("challenge-close").query == own


def test_the_next_challenge_keeps_nothing_of_the_last():
    screen = visit("/baseline?quiz=any").press("guess-lower").press("challenge-next")
    assert screen.query == {"quiz": "value"}
    assert board(screen) == board(visit("/baseline?quiz=value"))


def test_an_answered_card_quotes_its_numbers_only_while_they_are_on_screen():
    screen = visit("/baseline?quiz=any").press("guess-lower")
    assert "1.23" in verdict(screen)
    assert "1.23" not in verdict(screen.type("b", "0.4"))
    assert "1.23" in verdict(screen.press("challenge-again"))
    assert "1.2300" in screen.readout
