"""How much of the server's memory visitors' own files may take, and whose give way when it is full."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

IDLE = 120.0  # seconds without a move, after which a visitor's files give way to another's
SMALL = 2**20  # bytes. An eighth of the allowance is kept for visitors with no more than this.


@dataclass
class _Account:
    arriving: dict[str, int] = field(default_factory=dict)  # bytes of each file that no run has taken yet
    kept: int = 0
    drop_kept: Callable[[], object] = lambda: None
    used_at: float = 0
    connected_at: float = 0

    @property
    def size(self) -> int:
        return self.kept + sum(self.arriving.values())


@dataclass
class Allowance:
    most_bytes: int
    is_connected: Callable[[str], bool]
    drop_files: Callable[[str], object]  # whatever the web server still holds for a session
    clock: Callable[[], float] = time.monotonic
    _accounts: dict[str, _Account] = field(default_factory=dict)  # by session
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def admit(self, session: str, file: str, size: int) -> bool:
        """Asked before a file is received. What the session keeps is not counted, since the file will replace it."""
        with self._lock:
            account = self._use(session)
            if fits := self._make_room(session, sum(account.arriving.values()) + size):
                account.arriving[file] = size
            return fits

    def forget(self, session: str, file: str) -> None:
        """A run has taken the file, or it never arrived."""
        with self._lock:
            self._accounts.get(session, _Account()).arriving.pop(file, None)

    def keep(self, session: str, size: int, drop: Callable[[], object]) -> bool:
        """Whether the session may go on keeping so many bytes. `drop` frees them when they must give way."""
        with self._lock:
            account = self._use(session)
            if fits := size <= account.kept or self._make_room(session, size):
                account.kept, account.drop_kept = size, drop
            return fits

    def sweep(self, grace: float) -> bool:
        """Frees the files of whoever has been away for `grace` seconds, and says whether there were any."""
        with self._lock:
            now = self.clock()
            for session in filter(self.is_connected, self._accounts):
                self._accounts[session].connected_at = now
            gone = [session for session, account in self._accounts.items() if now - account.connected_at > grace]
            return sum(map(self._drop, gone)) > 0

    def _use(self, session: str) -> _Account:
        account = self._accounts.setdefault(session, _Account())
        account.used_at = account.connected_at = self.clock()
        return account

    def _make_room(self, session: str, size: int) -> bool:
        """Nobody's files are dropped unless that makes enough."""
        others = {other: account.size for other, account in self._accounts.items() if other != session}
        lacking = size + sum(others.values()) - (self.most_bytes if size <= SMALL else self.most_bytes * 7 // 8)
        if lacking <= 0:
            return True
        unused = sorted(filter(self._is_unused, others), key=others.__getitem__)
        if sum(others[each] for each in unused) < lacking:
            return False
        while lacking > 0:
            lacking -= self._drop(unused.pop())
        return True

    def _is_unused(self, session: str) -> bool:
        return self.clock() - self._accounts[session].used_at > IDLE or not self.is_connected(session)

    def _drop(self, session: str) -> int:
        account = self._accounts.pop(session)
        account.drop_kept()
        self.drop_files(session)
        return account.size
