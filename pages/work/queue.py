"""Something that one thread holds at a time, and the line of threads that wait for it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

Rank = Callable[[], float]  # asked afresh at each choice, because what a kind of work costs is learned meanwhile
Waiting = Callable[[int], object]  # told the place in the line, from 1. By raising, it leaves the line.

FAIR_SHARE = 10  # one turn in so many goes to whoever has waited longest, so that nobody waits for ever
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 2.0  # seconds between two calls of `Waiting`


@dataclass(eq=False)
class _Ticket:
    rank: Rank
    thread: int = field(default_factory=threading.get_ident)
    called: threading.Event = field(default_factory=threading.Event)


class Queue:
    """The lowest rank goes first, and of equals the earliest."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._line: list[_Ticket] = []
        self._holder: int | None = None
        self._turns = 0

    def __len__(self) -> int:
        return len(self._line)

    @property
    def is_mine(self) -> bool:
        return self._holder == threading.get_ident()

    def take_if_free(self) -> bool:
        with self._lock:
            if self._holder is None:
                self._holder = threading.get_ident()
            return self.is_mine

    def take(self, rank: Rank, waiting: Waiting) -> None:
        ticket, pause = _Ticket(rank), FIRST_PAUSE
        with self._lock:
            if self._holder is None:
                self._holder = ticket.thread
                return
            self._line.append(ticket)
        try:
            while not ticket.called.wait(pause):
                if place := self._place(ticket):
                    waiting(place)
                pause = min(2 * pause, LONGEST_PAUSE)
        except BaseException:
            with self._lock:
                self._line = [each for each in self._line if each is not ticket]
            self.give_back()  # it may have been called just now
            raise

    def give_back(self) -> None:
        """Does nothing unless this thread holds it."""
        with self._lock:
            if not self.is_mine:
                return
            self._holder = None
            if self._line:
                self._turns += 1
                ticket = min(self._line, key=lambda each: each.rank()) if self._turns % FAIR_SHARE else self._line[0]
                self._line.remove(ticket)
                self._holder = ticket.thread
                ticket.called.set()

    def _place(self, ticket: _Ticket) -> int | None:
        with self._lock:
            in_order = sorted(self._line, key=lambda each: each.rank())
        return in_order.index(ticket) + 1 if ticket in in_order else None
