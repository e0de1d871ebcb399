import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from pages.work import queue, scheduler
from pages.work.queue import FAIR_SHARE, Queue
from pages.work.scheduler import Scheduler


class Left(BaseException):
    """As Streamlit stops the run of a visitor who has gone."""


def nothing(_):
    pass


def until(holds):
    for _ in range(10_000):
        if holds():
            return
        time.sleep(0.001)
    raise TimeoutError


@pytest.fixture
def start(monkeypatch):
    """Runs a function in a thread of its own. Processor time passes only where a test says `spend`."""
    monkeypatch.setattr(queue, "FIRST_PAUSE", 0.002)
    monkeypatch.setattr(queue, "LONGEST_PAUSE", 0.002)
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(thread_time=lambda: getattr(SPENT, "seconds", 0)))

    def start(function, *arguments):
        return ThreadPoolExecutor(1).submit(function, *arguments)

    return start


SPENT = threading.local()


def spend(seconds):
    SPENT.seconds = getattr(SPENT, "seconds", 0) + seconds


def line_up(start, line, function, cases):
    runs = []
    for case in cases:
        runs.append(start(function, case))
        until(lambda: len(line) == len(runs))
    return runs


def served(start, ranks):
    line, order = Queue(), []

    def take_a_turn(number):
        line.take(lambda: ranks[number], nothing)
        order.append(number)
        line.give_back()

    line.take(lambda: 0, nothing)
    runs = line_up(start, line, take_a_turn, range(len(ranks)))
    line.give_back()
    [run.result(10) for run in runs]
    return order


def test_the_lowest_rank_goes_first_and_of_equals_the_earliest(start):
    assert served(start, [3, 1, 2, 1]) == [1, 3, 2, 0]


def test_a_stream_of_quick_runs_does_not_starve_a_slow_one(start):
    assert served(start, [9] + [1] * 30).index(0) == FAIR_SHARE - 1


def test_whoever_waits_is_told_their_place_and_may_leave(start):
    line, places, leaving = Queue(), {}, set()

    def wait(rank):
        def told(place):
            places[rank] = place
            if rank in leaving:
                raise Left

        line.take(lambda: rank, told)
        line.give_back()

    line.take(lambda: 0, nothing)
    slow, quick = line_up(start, line, wait, [5, 2])
    until(lambda: places == {2: 1, 5: 2})
    leaving.add(2)
    until(lambda: places[5] == 1)
    line.give_back()
    assert (slow.exception(10), type(quick.exception(10))) == (None, Left)
    assert line.take_if_free()


def test_runs_never_overlap_whatever_they_raise(start):
    hall, inside, most = Scheduler(), set(), []

    def run(number):
        with hall.turn(number % 3, nothing), hall.turn("within it", nothing):
            inside.add(number)
            time.sleep(0.001)
            most.append(len(inside))
            inside.remove(number)
            if number % 4 < 2:
                raise (Left, ValueError)[number % 4]

    [each.exception(10) for each in [start(run, number) for number in range(40)]]
    assert most == [1] * 40
    assert hall.turns.take_if_free()


def test_the_kind_that_has_been_quickest_goes_first(start):
    hall, order = Scheduler(), []

    def run(seconds):
        with hall.turn(seconds, nothing):
            order.append(seconds)
            spend(seconds)

    [run(seconds) for seconds in (0.09, 0.01, 0.04)]
    with hall.turn("holder", nothing):
        runs = line_up(start, hall.turns, run, [0.09, 0.04, 0.01])
    [each.result(10) for each in runs]
    assert order[3:] == [0.01, 0.04, 0.09]


def job_of(hall, work, *, seconds=0, waiting=nothing, progress=nothing):
    with hall.turn(work, nothing):
        result = hall.job(work, waiting, progress, seconds=seconds)
        assert hall.turns.is_mine and not hall.background.is_mine
        return result


@pytest.mark.parametrize(("length", "in_the_background"), [(0.1, False), (1.0, True)])
def test_a_job_that_proves_long_leaves_its_turn(start, length, in_the_background):
    hall = Scheduler()

    def work(progress):
        spend(length / 2)
        progress(0.5)
        return hall.background.is_mine, hall.turns.is_mine

    assert job_of(hall, work) == (in_the_background, not in_the_background)


def test_a_long_job_pauses_at_a_checkpoint_while_anyone_has_a_move(start):
    hall, events, go_on = Scheduler(), [], threading.Event()

    def work(progress):
        events.append("began")
        go_on.wait(10)
        progress(0.5)
        events.append("went on")

    long = start(lambda: job_of(hall, work, seconds=5))
    until(lambda: events)
    with hall.turn("move", nothing):
        go_on.set()
        until(lambda: len(hall.turns))
        events.append("moved")
    long.result(10)
    assert events == ["began", "moved", "went on"]


def test_long_jobs_go_one_at_a_time_shortest_first_and_not_for_one_who_left(start):
    hall, order, left = Scheduler(), [], set()

    def run(seconds):
        def waiting(_):
            if seconds in left:
                raise Left

        return job_of(hall, lambda _: order.append(seconds), seconds=seconds, waiting=waiting)

    assert hall.background.take_if_free()
    runs = line_up(start, hall.background, run, [3, 2, 1])
    left.add(2)
    assert isinstance(runs[1].exception(10), Left)
    hall.background.give_back()
    runs[0].result(10)
    assert order == [1, 3]


def test_a_job_found_long_while_another_runs_is_unwound_and_begun_again(start):
    hall, events = Scheduler(), []

    def work(progress):
        try:
            spend(0.1)
            progress(0.1)
            return "done"
        finally:
            events.append("unwound")

    assert hall.background.take_if_free()
    (run,) = line_up(start, hall.background, lambda _: job_of(hall, work), [0])
    assert events == ["unwound"]
    hall.background.give_back()
    assert run.result(10) == "done"


@pytest.mark.parametrize("error", [ValueError, Left])
def test_a_job_that_raises_holds_nothing_afterwards(start, error):
    hall = Scheduler()

    def work(_):
        raise error

    assert isinstance(start(lambda: job_of(hall, work, seconds=5)).exception(10), error)
    assert hall.turns.take_if_free() and hall.background.take_if_free()
