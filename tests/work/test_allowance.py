from hypothesis import given
from hypothesis import strategies as st

from pages.work.allowance import IDLE, Allowance

MB = 2**20


class Server:
    """80 MB, of which large holdings may take 70."""

    def __init__(self):
        self.now, self.away, self.held = 0, set(), {}
        self.allowance = Allowance(80 * MB, lambda who: who not in self.away, lambda who: None, lambda: self.now)

    def upload(self, who, megabytes):
        if not self.allowance.admit(who, "file", int(megabytes * MB)):
            return False
        if kept := self.allowance.keep(who, int(megabytes * MB), lambda: self.held.pop(who, None)):
            self.held[who] = megabytes
        self.allowance.forget(who, "file")
        return kept


def test_files_on_their_way_count_until_they_are_forgotten():
    allowance = Server().allowance
    assert [allowance.admit(who, "file", 20 * MB) for who in "abcd"] == [True, True, True, False]
    assert not allowance.admit("a", "second", 20 * MB)
    allowance.forget("b", "file")
    assert allowance.admit("d", "file", 20 * MB)


def test_large_files_leave_room_for_homework():
    server = Server()
    assert [server.upload(who, 35) for who in "abc"] == [True, True, False]
    assert [server.upload(number, 0.5) for number in range(21)] == [True] * 20 + [False]


def test_a_visitor_can_replace_what_fills_the_allowance():
    server = Server()
    assert server.upload("teacher", 70) and server.upload("teacher", 69)


def test_only_idle_or_absent_visitors_give_way_and_only_as_far_as_it_helps():
    server = Server()
    assert server.upload("idle", 20) and server.upload("idle, small", 5)
    server.now += IDLE + 1
    assert server.upload("working", 30) and server.upload("absent", 10)
    server.away.add("absent")

    assert not server.upload("greedy", 41)
    assert len(server.held) == 4
    assert server.upload("new", 30)
    assert server.held == {"idle, small": 5, "working": 30, "new": 30}


def test_a_sweep_frees_only_those_who_have_stayed_away():
    server = Server()
    assert all(server.upload(who, 1) for who in ("stays", "leaves", "returns"))
    for server.now, server.away in ((60, {"leaves", "returns"}), (90, {"leaves"})):
        assert not server.allowance.sweep(120)
    server.now, server.away = 121, {"leaves", "returns"}
    assert server.allowance.sweep(120)
    assert server.held.keys() == {"stays", "returns"}


@given(st.lists(st.tuples(st.integers(0, 8), st.sampled_from([0.5, 1, 10, 30, 70, 90]), st.integers(0, 100))))
def test_what_is_held_never_passes_the_allowance(uploads):
    server = Server()
    for who, megabytes, pause in uploads:
        server.now += pause
        taken = server.upload(who, megabytes)
        assert sum(server.held.values()) <= 80
        assert not taken or server.held[who] == megabytes
