"""Following a long run without keeping all of it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Step = TypeVar("Step")
Progress = Callable[[float], object]  # told the share of the work that is done


def checkpoints(
    steps: Iterable[Step], total: int, *, about: int, progress: Progress | None
) -> Iterator[tuple[int, Step]]:
    """About so many evenly spaced steps, the last among them, each with its number counted from 1."""
    every = max(total // about, 1)
    for done, step in enumerate(steps, 1):
        if done % every == 0 or done == total:
            if progress:
                progress(done / total)
            yield done, step
