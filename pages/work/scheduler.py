"""Who computes next. Threads that fight for Python's lock all finish late, so runs take turns.

The kind of run that has lately been quickest goes first. A job that proves long leaves its turn and goes on in the
background, one at a time so that memory is bounded, and pauses at each checkpoint while anyone else has work.
"""

import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from core.common.progress import Progress

from .memory import release_unused
from .queue import Queue, Waiting

Result = TypeVar("Result")

TRIAL = 0.02  # seconds of a job from which its whole length is estimated
LONG = 0.15  # seconds
MOST_KINDS = 1000


class _LongJob(BaseException):
    """Unwinds a job that must wait, so that it holds no memory meanwhile."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Scheduler:
    def __init__(self) -> None:
        self.turns, self.background = Queue(), Queue()
        self._seconds: dict[Hashable, float] = {}  # a kind not yet seen counts as instant, so it is soon learned
        self._run = threading.local()

    @contextmanager
    def turn(self, kind: Hashable, waiting: Waiting, *, weight: float = 1) -> Iterator[None]:
        """Within a turn, this does nothing more. `weight` makes a kind rank as so many times longer."""
        if self.turns.is_mine:
            yield
            return
        self.turns.take(lambda: weight * self._seconds.get(kind, 0), waiting)
        self._run.kind, began = kind, time.thread_time()
        try:
            yield
            self._learn(kind, time.thread_time() - began)
        finally:
            self.turns.give_back()

    def job(
        self, work: Callable[[Progress], Result], waiting: Waiting, progress: Progress, *, seconds: float = 0
    ) -> Result:
        """Called within a turn. `work` shows its length by its checkpoints, or else must declare its `seconds`."""
        began, paced = time.thread_time(), self._paced(progress)

        def on_trial(done: float) -> None:
            spent = time.thread_time() - began
            if self.background.is_mine:
                paced(done)
            elif spent > TRIAL and 0 < done < 1 and spent / done > LONG:
                self._learn(self._run.kind, spent / done)
                if not self.background.take_if_free():
                    raise _LongJob(spent / done)
                self.turns.give_back()

        with self._and_back_in_turn(waiting):
            if seconds <= LONG:
                try:
                    return work(on_trial)
                except _LongJob as found:
                    seconds = found.seconds
            self._learn(self._run.kind, seconds)
            self.turns.give_back()
            self.background.take(lambda: seconds, waiting)
            paced(0)
            return work(paced)

    def _paced(self, progress: Progress) -> Progress:
        def checkpoint(done: float) -> None:
            progress(done)
            self.turns.take(lambda: math.inf, lambda _: progress(done))
            self.turns.give_back()

        return checkpoint

    @contextmanager
    def _and_back_in_turn(self, waiting: Waiting) -> Iterator[None]:
        """Whatever a job gives or raises, all that is left is to draw it, so its run goes to the front."""
        goes_on = True
        try:
            yield
        except BaseException as error:
            goes_on = isinstance(error, Exception)  # anything else ends the run
            raise
        finally:
            if self.background.is_mine:
                release_unused()
            self.background.give_back()
            if goes_on and not self.turns.is_mine:
                self.turns.take(lambda: 0, waiting)

    def _learn(self, kind: Hashable, seconds: float) -> None:
        if len(self._seconds) >= MOST_KINDS:  # kinds come from links, and so from anyone
            self._seconds.clear()
        self._seconds[kind] = 0.7 * self._seconds.get(kind, seconds) + 0.3 * seconds
