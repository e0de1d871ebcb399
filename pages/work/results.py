"""Results that a knob's release, or the next student, will ask for again."""

import threading
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from cachetools import LRUCache

LEAST_BYTES = 10_000  # what an entry counts as at least, for its key and its small objects


def arrays_in(result: Any) -> Iterator[np.ndarray]:
    if isinstance(result, np.ndarray):
        yield result
    elif is_dataclass(result):
        yield from arrays_in(tuple(getattr(result, each.name) for each in fields(result)))
    elif isinstance(result, tuple):
        for part in result:
            yield from arrays_in(part)


def size_of(result: Any) -> int:
    """In bytes. A view keeps all of its base alive."""
    owners = (each.base if isinstance(each.base, np.ndarray) else each for each in arrays_in(result))
    return sum({id(each): each.nbytes for each in owners}.values())


class Results:
    """The least recently used give way."""

    def __init__(self, most_bytes: int) -> None:
        self._kept = LRUCache[str, Any](most_bytes, lambda result: min(size_of(result) + LEAST_BYTES, most_bytes))
        self._lock = threading.Lock()

    def get(self, key: str) -> Any | None:
        with self._lock:
            return self._kept.get(key)

    def keep(self, key: str, result: Any) -> Any:
        for array in arrays_in(result):  # visitors share it, so changing it in place must fail
            array.flags.writeable = False
        with self._lock:
            self._kept[key] = result
        return result
