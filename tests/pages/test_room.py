"""A room's rules, without a browser. Two `Actions` on one file stand for two replicas."""

import csv
import io
import re
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import bandit, comparison
from pages.storage import rooms
from pages.storage.rooms import RefusedError, Rooms
from pages.text import LANGUAGES, Words, catalogue
from pages.ui.room import actions, screens, subjects
from pages.ui.room.actions import Actions, Request
from tests.harness import ROOT
from tests.pages.driver import LESSONS, numbers, plain, visit
from tests.pages.test_challenges import ANSWERS

TEACHER, ADDRESS = "teacher" * 5, "192.0.2.77"
FILES = count()


class Class:
    def __init__(self, path, *students):
        self.path, self.replicas, self.code = path, [Actions(Rooms(path)) for _ in range(2)], ""
        self.code = self.do(TEACHER, "start").code
        for student in students:
            self.do(student, "join", self.code)

    def do(self, who, what, value="", round=None):
        self.replicas.reverse()
        held = self.code and self.room and self.room.current
        number = str(held.number if held else "") if round is None else str(round)
        return self.replicas[0].perform(Request(who, what, self.code, value, number), ADDRESS)

    @property
    def room(self):
        return self.replicas[0].read(self.code)

    def parts(self, who, language="en"):
        browser = Request(who, "").browser
        return screens.screen(self.room, browser, Words(language, "room"), "https://classroom.test/room", None)["parts"]

    def tallies(self):
        return list(csv.DictReader(io.StringIO(self.replicas[0].tallies(Request(TEACHER, "download", self.code)))))


@pytest.fixture
def hall(tmp_path):
    return Class(tmp_path / "rooms.sqlite", "ann", "bo")


def refused(reason):
    assert f"room.refused.{reason}" in catalogue("en")
    return pytest.raises(RefusedError, match=f"^{reason}$")


MOVES = st.one_of(
    st.tuples(st.sampled_from(["ann", "bo", "cy"]), st.sampled_from(["join", "lower", "same", "higher"])),
    st.tuples(st.just(TEACHER), st.sampled_from(["ask", "again", "reveal", "finish"])),
)


@settings(max_examples=40)
@given(moves=st.lists(st.tuples(MOVES, st.booleans()), max_size=25))
def test_each_browsers_last_vote_counts_once_though_any_request_arrives_twice(tmp_path_factory, moves):
    hall = Class(tmp_path_factory.getbasetemp() / f"{next(FILES)}.sqlite")
    members, ballots, state = set(), [], "over"
    for (who, what), twice in moves:
        shown = len(ballots)
        request = {"join": ("join", hall.code), "ask": ("ask", "baseline.any")}.get(what)
        request = request or ((what, "") if who == TEACHER else ("vote", what))
        for _ in range(1 + twice):
            try:
                hall.do(who, *request, round=shown)
            except RefusedError:
                assert request[0] == "vote" and not (who in members and state == "open")
        if what == "join":
            members.add(who)
        elif (what == "again" and ballots[-1]) if state == "open" else what == "ask":
            ballots, state = [*ballots, {}], "open"
        elif what == "finish" or (what == "reveal" and state == "open"):
            state = "over" if what == "finish" else "revealed"
        elif request[0] == "vote" and who in members and state == "open":
            ballots[-1][who] = what
    expected = [list(each.values()).count(option) for each in ballots for option in ("lower", "same", "higher")]
    assert [int(row["votes"]) for row in hall.tallies()] == expected
    assert len(hall.room.seats) == len(members)


def test_a_vote_that_was_held_up_is_not_counted_in_a_later_round(hall):
    hall.do(TEACHER, "ask", "baseline.any")
    hall.do("bo", "vote", "same")
    for _ in range(2):  # a double tap
        hall.do(TEACHER, "again")
    with refused("late"):
        hall.do("ann", "vote", "lower", round=1)
    assert [held.votes for held in hall.room.rounds] == [{1: "same"}, {}]


def test_two_replicas_at_once_lose_no_member_and_no_vote(hall):
    hall.do(TEACHER, "ask", "baseline.any")

    def replica(first):
        own = Actions(Rooms(hall.path))
        for student in map(str, range(first, first + 100)):
            own.perform(Request(student, "join", value=hall.code), ADDRESS)
            own.perform(Request(student, "vote", hall.code, "same", "1"), ADDRESS)

    with ThreadPoolExecutor(2) as both:
        list(both.map(replica, (0, 100)))
    assert subjects.tally(hall.room.current) == {"lower": 0, "same": 200, "higher": 0}


@pytest.mark.parametrize("what", ["ask", "again", "reveal", "finish", "bring", "end"])
def test_only_the_browser_that_started_a_room_controls_it(hall, what):
    before = hall.do(TEACHER, "ask", "baseline.any")
    for who, reason in (("ann", "teacher_only"), ("stranger", "gone"), (before.teacher, "gone")):
        with refused(reason):
            hall.do(who, what, "ppo.fence")
        with refused("teacher_only"):
            hall.replicas[0].tallies(Request(who, "download", hall.code))
    assert hall.room == before


def test_until_the_reveal_no_screen_depends_on_how_the_others_voted(tmp_path):
    seen = []
    for choice in ("lower", "higher"):
        hall = Class(tmp_path / f"{choice}.sqlite", "ann", "bo")
        hall.do(TEACHER, "ask", "baseline.any")
        hall.do("ann", "vote", choice)
        hall.do(TEACHER, "again")
        hall.do("ann", "vote", choice)
        both = str([hall.parts(who) | {"panel": ""} for who in (TEACHER, "bo")])
        seen.append(both.replace(hall.code, ""))
    assert seen[0] == seen[1]
    assert "1.23" not in seen[0]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("subject", [f"{page}.{each.name}" for page in LESSONS for each in LESSONS[page].challenges])
def test_any_challenge_can_be_asked_and_each_phone_gets_its_own_reply(tmp_path, subject, language):
    page, name = subject.split(".")
    options, right = subjects.challenge_of(subject).options, ANSWERS[page][name][0]
    hall = Class(tmp_path / "rooms.sqlite", *options)
    hall.do(TEACHER, "ask", subject)
    texts = [plain(hall.parts(options[0], language)["sheet"])]
    for option in options:
        hall.do(option, "vote", option)
    hall.do(TEACHER, "reveal")
    replies = {option: plain(hall.parts(option, language)["sheet"]) for option in options}
    assert len(set(replies.values())) == len(options)
    assert [option for option, reply in replies.items() if "✓" in reply] == [right]
    texts += [*replies.values(), plain(hall.parts(TEACHER, language)["result"])]
    assert not re.search(r"\*\*|[{}]|:\w+\[", "".join(texts))
    assert [row["option"] for row in hall.tallies() if row["is_right"] == "1"] == [right]
    shown = visit(subjects.link_to_outcome(subject)[1:])
    assert "✓" in shown.prose
    assert "your own changes" not in shown.prose


def test_each_student_runs_five_seeds_of_their_own_and_the_class_matches_the_known_share(tmp_path):
    students = [str(each) for each in range(300)]
    hall = Class(tmp_path / "rooms.sqlite", *students)
    hall.do(TEACHER, "ask", "experiment")
    for student in students + students[:5]:
        hall.do(student, "vote", "+99")
    gaps = [float(each) for each in hall.room.current.votes.values()]
    assert len(set(gaps)) == 300
    assert np.mean(np.array(gaps) > 0) == pytest.approx(0.75, abs=0.11)
    assert hall.parts(TEACHER)["result"].count("<circle") == 300
    for student in students[:40]:
        text = plain(hall.parts(student)["sheet"].replace("<", " <"))
        *finals, with_baseline, without, gap = map(float, numbers(text)[-13:])
        assert (np.mean(finals[:5]), np.mean(finals[5:])) == pytest.approx((without, with_baseline), abs=0.006)
        assert with_baseline - without == pytest.approx(gap)
        assert ("the baseline won" in text) == (gap > 0)


def test_small_experiments_are_the_runs_of_one_comparison():
    experiment = bandit.Experiment((0.3, 0.7), runs=10, episodes=20, paired=False)
    assert comparison.small_experiments(experiment)[:, 1] == pytest.approx(
        comparison.compare(experiment).best[:, 5:, -1]
    )


@pytest.mark.parametrize(
    "typed", ["{}", " {} ", "{lower}", "{half}-{rest}", "{wide}", "https://a.test/room?room={}&lang=en"]
)
def test_a_code_as_people_type_it(hall, typed):
    code = hall.code
    wide = "".join(chr(ord(each) + 0xFEE0) for each in code)
    assert hall.do("cy", "join", typed.format(code, lower=code.lower(), half=code[:3], rest=code[3:], wide=wide))


def test_the_file_holds_no_key_address_or_free_text_and_nothing_once_the_room_ends(hall):
    query = "view=delta&r=1&lang=zh&present=1&delta_answer=7&name=Secret&gamma=Secret&back=x%3DSecret"
    assert hall.do(TEACHER, "bring", f"gae?{query}").place == "./gae?view=delta&r=1"
    for what, value in (
        ("bring", "Secret"),
        ("bring", "https://a.test/?x"),
        ("ask", "Secret.any"),
        ("ask", "ppo.Secret"),
    ):
        with refused("unknown"):
            hall.do(TEACHER, what, value)
    hall.do(TEACHER, "ask", "ppo.fence")
    with refused("unknown"):
        hall.do("ann", "vote", "Secret")
    hall.do("ann", "vote", "edge")

    def dumped():
        return "".join(line for line in hall.replicas[0].rooms._database.iterdump() if line.startswith("INSERT"))

    assert not re.search(f"Secret|{TEACHER}|{ADDRESS}|'ann'", dumped())
    assert hall.do(TEACHER, "end") is None
    assert dumped() == ""


def test_a_room_is_deleted_after_twelve_hours(hall, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 11.9 * 3600)
    hall.replicas[0].rooms.sweep()
    assert hall.room
    monkeypatch.setattr(time, "time", lambda: now + 12.1 * 3600)
    assert hall.room is None
    hall.replicas[0].rooms.sweep()
    assert hall.replicas[0].rooms.activities([hall.code]) == {}


def test_the_limits(hall, monkeypatch):
    for name, most in (("MOST_MEMBERS", 2), ("MOST_ROOMS", 1), ("MOST_ROUNDS", 1)):
        monkeypatch.setattr(rooms, name, most)
    assert hall.do(TEACHER, "start").code == hall.do("ann", "join", hall.code).code
    hall.do(TEACHER, "ask", "ppo.fence")
    for reason, request in {
        "members": ("cy", "join", hall.code),
        "rooms": ("cy", "start"),
        "rounds": (TEACHER, "ask", "ppo.loss"),
    }.items():
        with refused(reason):
            hall.do(*request)
    assert hall.room.current.state == "open"


def test_guessing_codes_is_stopped_but_not_members_or_other_addresses(hall, monkeypatch):
    replica, wrong, right = (
        hall.replicas[0],
        Request("cy", "join", value="222222"),
        Request("cy", "join", value=hall.code),
    )
    for _ in range(actions.MOST_WRONG_CODES):
        with refused("code"):
            replica.perform(wrong, ADDRESS)
    with refused("guessing"):
        replica.perform(right, ADDRESS)
    assert replica.perform(Request("ann", "join", value=hall.code), ADDRESS)
    assert replica.perform(Request("di", "join", value=hall.code), "192.0.2.78")
    later = time.monotonic() + actions.WINDOW + 1
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert replica.perform(right, ADDRESS)


def test_the_docs_state_the_limits():
    stated = (ROOT / "docs/room.md").read_text("utf-8")
    limits = (rooms.MOST_ROOMS, rooms.MOST_MEMBERS, rooms.MOST_ROUNDS, actions.MOST_WRONG_CODES, actions.MOST_STARTS)
    assert [most for most in limits if f"| {most:,} " not in stated] == []


def test_a_host_without_the_socket_says_why():
    assert "plain script" in visit("/room?room=ABCDEF").prose
