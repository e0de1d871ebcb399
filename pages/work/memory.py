"""Keeping freed memory from piling up in glibc's allocator. Other systems need none of this."""

import ctypes
import platform
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@cache  # a host that runs app.py as a plain script calls this on every move
def tune_the_allocator() -> None:
    if _GLIBC:
        # Every run has a thread of its own, and would get one of many heaps, each of which keeps what it has freed.
        _GLIBC.mallopt(M_ARENA_MAX, 1)
        # An upload then leaves no hole in the heap, while a simulation's arrays still reuse theirs.
        _GLIBC.mallopt(M_MMAP_THRESHOLD, 3 * 2**20)
        _GLIBC.mallopt(M_TRIM_THRESHOLD, 16 * 2**20)


def release_unused() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
