"""What a browser can ask of a room. Every request may safely arrive twice."""

import hashlib
import re
import time
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.rollout import to_csv
from pages.storage.rooms import MOST_ROUNDS, RefusedError, Room, Rooms

from . import subjects
from .subjects import EXPERIMENT

# From one address in ten minutes. A hall shares its address, and each student in it may mistype several times.
MOST_WRONG_CODES, MOST_STARTS, WINDOW = 5000, 100, 600


@dataclass(frozen=True)
class Request:
    key: str  # the browser's secret
    do: str
    code: str = ""
    value: str = ""
    round: str = ""  # the number of the round that the browser was showing
    language: str = ""
    id: str = ""

    @cached_property
    def browser(self) -> str:
        return hashlib.sha256(self.key.encode()).hexdigest()[:24]


@dataclass
class Allowance:
    """Counted in memory alone, so that no address is ever stored."""

    most: int
    reason: str
    used: Counter[str] = field(default_factory=Counter)
    since: float = 0.0

    def check(self, address: str) -> None:
        if time.monotonic() - self.since > WINDOW:
            self.used, self.since = Counter(), time.monotonic()
        if self.used[address] >= self.most:
            raise RefusedError(self.reason)


class Actions:
    def __init__(self, rooms: Rooms) -> None:
        self.rooms = rooms
        self.wrong_codes, self.starts = Allowance(MOST_WRONG_CODES, "guessing"), Allowance(MOST_STARTS, "starting")

    def perform(self, request: Request, address: str) -> Room | None:
        """Returns the browser's room as it then stands, or None if it is in none."""
        with self.rooms.writing():
            if request.do == "start":
                self.starts.check(address)
                self.starts.used[address] += 1
                code = self.rooms.start(request.browser)
            elif request.do == "join":
                code = self._join(request, address)
            elif room := self.room_of(request):
                code = room.code
                (self._as_teacher if request.browser == room.teacher else self._as_student)(room, request)
            elif request.code:
                raise RefusedError("gone")
            else:
                return None
        return self.read(code)

    def read(self, code: str) -> Room | None:
        if room := self.rooms.read(code):
            subjects.work_out(room)
        return room

    def room_of(self, request: Request) -> Room | None:
        """To a stranger, a live room looks like none, so only `join` can be used to guess a code."""
        room = self.rooms.read(request.code)
        return room if room and (request.browser == room.teacher or request.browser in room.seats) else None

    def _join(self, request: Request, address: str) -> str:
        typed = re.sub(r"(?i).*room=|&.*|[\s-]", "", unicodedata.normalize("NFKC", request.value)).upper()
        room = self.rooms.read(typed)
        if not (room and (request.browser == room.teacher or request.browser in room.seats)):
            self.wrong_codes.check(address)
        if not room:
            self.wrong_codes.used[address] += 1
            raise RefusedError("code" if typed else "no_code")
        self.rooms.join(room, request.browser)
        return room.code

    def _as_student(self, room: Room, request: Request) -> None:
        if request.do == "look":
            return
        if request.do != "vote":
            raise RefusedError("teacher_only")
        held, seat = room.current, room.seats[request.browser]
        if not (held and held.state == "open" and str(held.number) == request.round):
            raise RefusedError("late")
        if held.subject == EXPERIMENT:
            self.rooms.vote(room, seat, repr(subjects.own_gap(subjects.own_runs(room, held.number, seat))))
        elif request.value in subjects.challenge_of(held.subject).options:
            self.rooms.vote(room, seat, request.value)
        else:
            raise RefusedError("unknown")

    def _as_teacher(self, room: Room, request: Request) -> None:
        held = room.current
        shown = held if held and str(held.number) == request.round else None
        is_a_vote = held and held.state == "open" and held.subject != EXPERIMENT
        match request.do:
            case "ask" if not (held and held.state == "open" and held.subject == request.value):
                if request.value != EXPERIMENT:
                    subjects.challenge_of(request.value)
                self.rooms.open_round(room, request.value, attempt=1)
            case "again" if shown and is_a_vote and shown.votes:  # so a double tap keeps the first vote
                self.rooms.open_round(room, shown.subject, shown.attempt + 1)
            case "reveal" if shown and is_a_vote:
                self.rooms.set_state(room, "revealed")
            case "finish" if shown:
                self.rooms.set_state(room, "over")
            case "bring":
                page, _, query = request.value.partition("?")
                self.rooms.bring(room, subjects.link_to(page, query))
                if not is_a_vote:  # or a result would cover the screen that the phones are brought to
                    self.rooms.set_state(room, "over")
            case "end":
                self.rooms.end(room)

    def tallies(self, request: Request) -> str:
        room = self.rooms.read(request.code, rounds=MOST_ROUNDS)
        if not (room and room.teacher == request.browser):
            raise RefusedError("teacher_only")
        rows = [
            (held.number, held.subject, held.attempt, option, int(option == subjects.right_answer(held)), votes)
            for held in room.rounds
            for option, votes in subjects.tally(held).items()
        ]
        headings = ("round", "question", "attempt", "option", "is_right", "votes")
        return to_csv({heading: np.array([row[at] for row in rows]) for at, heading in enumerate(headings)})
