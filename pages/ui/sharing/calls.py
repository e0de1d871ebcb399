"""A call into `core` as a value: it can be run, shared between visitors, and written out as a snippet."""

import inspect
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import streamlit as st

Result = TypeVar("Result")

# In a wheel, the project's folders lie inside the package `pglab`.
CORE = "core" if (Path(__file__).parents[3] / "pyproject.toml").exists() else "pglab.core"
# One long run at a time bounds memory, and leaves the other core for everyone else.
_LONG_RUN = threading.Lock()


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

    def shared(self) -> Result:
        """For a result that a knob's release, or the next student, will ask for again."""
        return _quick(_literal(self), self)

    def with_progress(self, message: str) -> Result:
        """For a run long enough to notice. Students who ask for the same one wait for a single computation."""
        with st.spinner(message):
            return _long(_literal(self), self)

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


def _frozen(result: Any) -> Any:
    """Visitors share cached results, so changing one in place must fail."""
    if isinstance(result, np.ndarray):
        result.flags.writeable = False
    elif is_dataclass(result):
        _frozen(tuple(getattr(result, each.name) for each in fields(result)))
    elif isinstance(result, tuple):
        for part in result:
            _frozen(part)
    return result


@st.cache_resource(max_entries=24, show_spinner=False)
def _quick(text: str, _call: Call[Any]) -> Any:
    return _frozen(_call())


@st.cache_resource(max_entries=24, show_spinner=False)
def _long(text: str, _call: Call[Any]) -> Any:
    bar, shown_at = st.empty(), time.monotonic()

    def progress(done: float) -> None:
        # Drawing is also where Streamlit stops a run that the visitor has moved on from.
        nonlocal shown_at
        if time.monotonic() - shown_at > 0.15:
            bar.progress(done)
            shown_at = time.monotonic()

    with _LONG_RUN:
        result = _call(progress=progress)
    bar.empty()
    return _frozen(result)
