import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pages.ui.state.settings import Number
from tests.pages.driver import LESSONS, VIEWS, visit


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (".1", "0.1"),
        ("0,7", "0.7"),
        ("1/3", "0.3333333333"),
        (" 3 / 4 ", "0.75"),
        ("57%", "0.57"),
        ("1e-3", "0.001"),
        ("０．２", "0.2"),
        ("0。2", "0.2"),
        ("¾", "0.75"),
        ("−0", "0"),
    ],
)
def test_a_cell_takes_a_number_as_people_type_it(typed, meant):
    assert visit("/trajectory").type("pi", typed, at=1).query == {"pi": f"0.5_{meant}"}


@pytest.mark.parametrize("typed", ["25", "half", "1/0", "nan", "0.1.2", "1_0", "<b>{0}|`", "9" * 10_000])
def test_a_bad_cell_is_named_and_stays_until_it_is_mended(typed):
    screen = visit("/trajectory").type("pi", typed, at=1).slide("start", 0.7)
    assert screen.error[0].value.startswith("Step 1, column “action”: `")
    assert screen.error[0].value.endswith("is not a number from 0 to 1. The page still uses 0.25.")
    assert typed in screen.shown("editor")
    assert screen.query == {"start": "0.7"}
    assert not screen.type("pi", "0.2", at=1).error


def test_a_comma_that_could_mean_two_things_is_refused_unless_the_number_is_whole():
    assert visit("/gae?view=rollout").type("rewards", "1,000", at=0).error
    assert visit("/trajectory?view=tree").type("n", "1,000").query["n"] == "1000"


@pytest.mark.parametrize(
    "typed",
    ["0.2 0.3 0.5", "(0.2, 0.3, 0.5)", ".2,.3,.5", "0,2; 0,3; 0,5", "0,2 0,3 0,5", "20%，30%，50%", "1/5、0.3、1 / 2"],
)
def test_a_policy_can_be_typed_whole(typed):
    assert visit("/baseline").type("pi", typed).query == {"pi": "0.2_0.3_0.5", "win": "0.3_0.7_0.9"}


def test_thirds_are_a_policy_and_a_list_that_is_none_is_named():
    assert not visit("/baseline").type("pi", "1/3 1/3 1/3").error
    assert "总和为 1" in visit("/baseline?lang=zh").type("pi", "0.5 0.6").error[0].value


def test_too_few_chances_are_refused_and_leave_the_policy_alone():
    screen = visit("/baseline?pi=0.2_0.3_0.5").type("win", "0.1, 0.9")
    assert "is not a list of 3 entries, one for each action" in screen.error[0].value
    assert screen.query["pi"] == "0.2_0.3_0.5"


@pytest.mark.parametrize("actions", [3, 4, 5])
def test_a_new_action_has_a_gradient_to_show(actions):
    assert "nothing to shrink" not in visit("/baseline?view=batch").slide("actions", actions).readout


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_every_number_with_a_slider_or_knob_has_a_box(page, view):
    screen = visit(f"/{page}?view={view}")
    markup = "".join(
        (screen.data(f"live-{name}") or {"markup": ""})["markup"] for name in ("typing", "boxes", "editor")
    )
    names = {slider.key.split(".")[1].rstrip("0123456789") for slider in screen.slider}
    steps = {"step", "t"}  # a slider over the rows of a table needs no box
    numbers = names & {each.name for each in LESSONS[page].settings} - steps | {screen.knob and screen.knob["name"]}
    assert [name for name in numbers if name and f'name="{name}"' not in markup] == []


EDITS = st.tuples(st.sampled_from(["values", "next_values"]), st.integers(-9, 9).map(str), st.integers(0, 8))
EDITS |= st.tuples(st.sampled_from(["terminated", "truncated"]), st.sampled_from("01"), st.integers(0, 8))


@settings(max_examples=15)
@given(st.lists(EDITS | st.sampled_from(["table.add", "table.remove"]), min_size=4, max_size=7))
def test_no_edit_gives_one_state_two_values(edits):
    screen, parameters = visit("/gae?view=rollout"), LESSONS["gae"].schema.parameters
    for edit in edits:
        screen.press(edit) if isinstance(edit, str) else screen.type(*edit)
        table = {name: screen.values[each] for name, each in parameters.items() if not isinstance(each, Number)}
        for step, following in enumerate(table["values"][1:]):
            assert table["terminated"][step] or table["truncated"][step] or table["next_values"][step] == following
        if not isinstance(edit, str) and edit[2] < len(table["values"]):
            assert table[edit[0]][edit[2]] == float(edit[1])


def test_a_link_with_two_values_for_one_state_opens_and_says_so():
    screen = visit("/gae?values=6_9_5_4_4_3_2_2&lam=1")
    assert "valued 5, but step 1 starts from one valued 9" in screen.warning[0].value
    assert "−1.636" in screen.readout
    assert "is not the Monte Carlo" in screen.readout
    assert "1.964" in screen.type("next_values", "9", at=0).readout
    assert not screen.warning
