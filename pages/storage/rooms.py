"""Rooms, in one SQLite file that every replica shares. A browser is known only by the hash of its random key."""

import json
import os
import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ALPHABET, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 6  # with no 0, O, 1, I or L to misread
LIFETIME = 12 * 3600  # seconds
MOST_ROOMS, MOST_MEMBERS, MOST_ROUNDS = 1000, 2000, 200

TABLES = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS rooms (
    code TEXT PRIMARY KEY, teacher TEXT UNIQUE, started REAL,
    version INT DEFAULT 0, activity INT DEFAULT 0, place TEXT DEFAULT '', summons INT DEFAULT 0);
CREATE TABLE IF NOT EXISTS members (
    code TEXT REFERENCES rooms ON DELETE CASCADE, browser TEXT, seat INT, PRIMARY KEY (code, browser));
CREATE TABLE IF NOT EXISTS rounds (
    code TEXT REFERENCES rooms ON DELETE CASCADE, number INT, subject TEXT, attempt INT, state TEXT,
    PRIMARY KEY (code, number));
CREATE TABLE IF NOT EXISTS votes (
    code TEXT REFERENCES rooms ON DELETE CASCADE, number INT, seat INT, answer TEXT, PRIMARY KEY (code, number, seat));
"""
# One row, because Python gives up its lock for each, and may wait long to get it back while a lesson is computed.
WHOLE_ROOM = """
SELECT code, teacher, version, activity, place, summons,
    (SELECT json_group_object(browser, seat) FROM members WHERE code = :code),
    (SELECT json_group_array(json_array(number, subject, attempt, state, json((
            SELECT json_group_object(CAST(seat AS TEXT), answer) FROM votes
            WHERE code = :code AND number = rounds.number))))
        FROM rounds WHERE code = :code AND number > (SELECT max(number) FROM rounds WHERE code = :code) - :rounds)
FROM rooms WHERE code = :code AND started > :oldest
"""


class RefusedError(Exception):
    """`reason` names its text, under `room.refused`."""

    def __init__(self, reason: str, **details: object) -> None:
        super().__init__(reason)
        self.reason, self.details = reason, details


@dataclass(frozen=True)
class Round:
    number: int
    subject: str
    attempt: int  # 2 when it is asked again, and so on
    state: str  # "open", "revealed" or "over"
    votes: dict[int, str]  # by seat


@dataclass(frozen=True)
class Room:
    code: str
    teacher: str
    version: int  # counts the changes that every phone must see
    activity: int  # counts those, and each arrival and vote
    place: str  # the link that the room was last brought to
    summons: int  # how many times it has been brought
    seats: dict[str, int]  # by browser
    rounds: tuple[Round, ...]

    @property
    def current(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].state != "over" else None


class Rooms:
    """For one thread. The file is made when it is first needed."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(os.environ.get("PGLAB_ROOMS") or os.path.expanduser("~/.pglab/rooms.sqlite"))

    @cached_property
    def _database(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, isolation_level=None)
        database.executescript(TABLES)
        return database

    @contextmanager
    def writing(self) -> Iterator[None]:
        """What is read inside stays true until the end, whatever another replica does."""
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            yield

    def _one(self, statement: str, *values: object) -> object:
        return next(iter(self._database.execute(statement, values).fetchall()), [None])[0]

    def _changed(self, code: str, *, for_everyone: bool) -> None:
        self._one("UPDATE rooms SET activity = activity + 1, version = version + ? WHERE code = ?", for_everyone, code)

    def sweep(self) -> None:
        if os.path.exists(self.path):
            self._one("DELETE FROM rooms WHERE started <= ?", time.time() - LIFETIME)

    def read(self, code: str, *, rounds: int = 2) -> Room | None:
        """With only its latest `rounds`."""
        named = {"code": code, "rounds": rounds, "oldest": time.time() - LIFETIME}
        for code, teacher, version, activity, place, summons, seats, held in self._database.execute(WHOLE_ROOM, named):
            found = (
                Round(number, subject, attempt, state, {int(seat): answer for seat, answer in votes.items()})
                for number, subject, attempt, state, votes in sorted(json.loads(held))
            )
            return Room(code, teacher, version, activity, place, summons, json.loads(seats), tuple(found))
        return None

    def activities(self, codes: Iterable[str]) -> dict[str, int]:
        statement = "SELECT json_group_object(code, activity) FROM rooms WHERE code IN (SELECT value FROM json_each(?))"
        return json.loads(str(self._one(statement, json.dumps(list(codes)))))

    def start(self, teacher: str) -> str:
        """The same browser gets the same room until it ends."""
        self.sweep()
        while not (code := self._one("SELECT code FROM rooms WHERE teacher = ?", teacher)):
            if self._one("SELECT count(*) >= ? FROM rooms", MOST_ROOMS):
                raise RefusedError("rooms", most=MOST_ROOMS)
            drawn = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
            self._one(
                "INSERT OR IGNORE INTO rooms (code, teacher, started) VALUES (?, ?, ?)", drawn, teacher, time.time()
            )
        return str(code)

    def join(self, room: Room, browser: str) -> None:
        if browser != room.teacher and browser not in room.seats:
            if len(room.seats) >= MOST_MEMBERS:
                raise RefusedError("members", most=MOST_MEMBERS)
            self._one("INSERT INTO members VALUES (?, ?, ?)", room.code, browser, len(room.seats))
            self._changed(room.code, for_everyone=False)

    def vote(self, room: Room, seat: int, answer: str) -> None:
        self._one("INSERT OR REPLACE INTO votes VALUES (?, ?, ?, ?)", room.code, room.rounds[-1].number, seat, answer)
        self._changed(room.code, for_everyone=False)

    def open_round(self, room: Room, subject: str, attempt: int) -> None:
        number = room.rounds[-1].number + 1 if room.rounds else 1
        if number > MOST_ROUNDS:
            raise RefusedError("rounds", most=MOST_ROUNDS)
        self.set_state(room, "over")
        self._one("INSERT INTO rounds VALUES (?, ?, ?, ?, 'open')", room.code, number, subject, attempt)

    def set_state(self, room: Room, state: str) -> None:
        self._one("UPDATE rounds SET state = ? WHERE code = ? AND state != 'over'", state, room.code)
        self._changed(room.code, for_everyone=True)

    def bring(self, room: Room, place: str) -> None:
        self._one("UPDATE rooms SET place = ?, summons = summons + 1 WHERE code = ?", place, room.code)
        self._changed(room.code, for_everyone=True)

    def end(self, room: Room) -> None:
        self._one("DELETE FROM rooms WHERE code = ?", room.code)
