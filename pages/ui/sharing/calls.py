"""A call into `core` as a value: it can be run, shared between visitors, and written out as a snippet."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from core.common.progress import Progress
from pages.ui import waiting
from pages.work.results import Results

Result = TypeVar("Result")

# In a wheel, the project's folders lie inside the package `pglab`.
CORE = "core" if (Path(__file__).parents[3] / "pyproject.toml").exists() else "pglab.core"
RESULTS = Results(32 * 2**20)


def _name(thing: Any) -> str:
    return f"{thing.__module__.rpartition('.')[2]}.{thing.__qualname__}"


def _literal(value: Any, indent: str = "") -> str:
    if isinstance(value, Call):
        return _invocation(value.function, value.args, value.kwargs, indent)
    if is_dataclass(value):
        return _invocation(type(value), (), {each.name: getattr(value, each.name) for each in fields(value)}, indent)
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.tolist())
    return repr(list(value) if isinstance(value, tuple) else value)


def _invocation(function: Any, args: Sequence[Any], kwargs: dict[str, Any], indent: str) -> str:
    inner = indent + "    "
    parts = [_literal(arg, inner) for arg in args] + [f"{key}={_literal(arg, inner)}" for key, arg in kwargs.items()]
    flat = f"{_name(function)}({', '.join(parts)})"
    if len(inner + flat) < 76:
        return flat
    return f"{_name(function)}(\n" + "".join(f"{inner}{part},\n" for part in parts) + f"{indent})"


@dataclass(frozen=True)
class Call(Generic[Result]):
    function: Callable[..., Result]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __call__(self, **more: Any) -> Result:
        args = (arg() if isinstance(arg, Call) else arg for arg in self.args)
        return self.function(*args, **self.kwargs | more)

    def shared(self, message: str = "", *, seconds: float = 0) -> Result:
        """Computed once for all who ask. If it takes a `progress`, it can show `message` and give way to others."""
        key = _literal(self)

        def work(progress: Progress) -> Result:
            if (found := RESULTS.get(key)) is not None:  # by someone ahead in the queue
                return found
            return RESULTS.keep(key, self(progress=progress) if message else self())

        found = RESULTS.get(key)
        return waiting.job(work, message, seconds=seconds) if found is None else found

    def snippet(self, printed: str) -> str:
        modules = ", ".join(sorted(set(self._modules())))
        return f"from {CORE} import {modules}\n\nresult = {_literal(self)}\nprint({printed})\n"

    def _modules(self) -> Iterator[str]:
        yield _name(self.function).partition(".")[0]
        for arg in (*self.args, *self.kwargs.values()):
            if isinstance(arg, Call):
                yield from arg._modules()
            elif is_dataclass(arg):
                yield _name(type(arg)).partition(".")[0]


def call(function: Callable[..., Result], *args: Any, **kwargs: Any) -> Call[Result]:
    return Call(function, args, kwargs)


def source(*things: Any) -> str:
    return "\n\n".join(f"# {thing.__module__.replace('.', '/')}.py\n{inspect.getsource(thing)}" for thing in things)
