import pytest

from pages.text import LANGUAGES
from tests.pages.driver import LESSONS, prose, query, run, visit

ANSWERS = {
    "trajectory": {"slippery": "double", "twice": "smaller", "underflow": "zero"},
    "baseline": {"any": "higher", "value": "higher", "batch": "shrunk"},
    "bandit": {"optimum": "one", "plus4": "third", "five": "mostly"},
    "gae": {"perfect": "zero", "noiseless": "one", "cut": "both"},
    "ppo": {"outside": "down", "fence": "outside", "loss": "first"},
    "continuous": {"centred": "narrower", "bonus": "same"},
    "train": {"promise": "more", "noclip": "worse"},
}
CHALLENGES = [
    pytest.param(page, each, id=f"{page}-{each.name}") for page, lesson in LESSONS.items() for each in lesson.challenges
]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("page", "challenge"), CHALLENGES)
def test_a_guess_sets_the_controls_and_gets_its_own_reply(page, challenge, language):
    replies = set()
    for option in challenge.options:
        app = visit(f"/{page}?quiz={challenge.name}&lang={language}&seed=7")
        assert not {"✓", "✗"} & set(prose(app))
        app.button(f"guess-{option}").click()
        (verdict,) = (each.value for each in run(app).markdown if {"✓", "✗"} & set(each.value))
        assert ("✓" in verdict) == (option == ANSWERS[page][challenge.name])
        assert "{" not in verdict
        replies.add(verdict.partition("]")[2])

        link, lesson = query(app), LESSONS[page]
        assert "seed" not in link
        assert link.get("view", lesson.view.default) == challenge.view.__name__
        for setting, value in challenge.settings.items():
            assert setting.read(link.get(setting.name, setting.write(setting.default))) == value
    assert len(replies) == len(challenge.options)


def test_an_open_challenge_leaves_the_controls_free():
    app = visit("/ppo?quiz=fence")
    app.slider("ppo.adv").set_value(1.0)
    assert query(run(app)) == {"quiz": "fence", "adv": "1"}
    app.button("challenge-close").click()
    assert query(run(app)) == {"adv": "1"}
