"""What a file's flags and final values mean, which differs from library to library."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ..cells import LARGEST_CELL, RolloutError
from ..common.arrays import Flags, Floats
from ..steps import Layout, Note, Rollout, following, last_of_each, stretch_of
from .fields import FLAGS, Fields, spelling

DoneMeans = Literal["terminated", "truncated", "first"]


class Columns:
    """A file's fields, environment by environment. Only an entry that is needed has to be sound."""

    def __init__(self, fields: Fields) -> None:
        labels = fields.columns.get("env", np.zeros(len(fields.columns["reward"])))
        self.fields, self.order = fields, np.argsort(labels, kind="stable")
        self.envs = np.unique(labels[self.order], return_inverse=True)[1]
        self.last_rows = last_of_each(self.envs)
        # A column of that name may be something else, such as the actions that were allowed.
        self.has_mask = "mask" in self and bool(self.sound("mask").all() and self.raw("mask").any())
        self.masked = self.raw("mask") == 0 if self.has_mask else np.zeros(len(labels), bool)

    def __contains__(self, name: str) -> bool:
        return name in self.fields.columns

    def raw(self, name: str) -> Floats:
        return self.fields.columns[name][self.order] if name in self else np.full(len(self.order), np.nan)

    def sound(self, name: str) -> Flags:
        return np.isin(self.raw(name), (0, 1)) if name in FLAGS else np.abs(self.raw(name)) < LARGEST_CELL

    def numbers(self, name: str, needed: Flags | bool = True) -> Floats:
        sound = self.sound(name)
        if (faulty := ~sound & ~self.masked & needed).any():
            row = int(self.order[faulty].min())
            error = self.fields.fault(name, row)
            if name == "advantage" and str(error.details.get("cell")).casefold() in ("nan", "tensor(nan)", "[nan]"):
                raise RolloutError("nan_advantage", row=self.fields.line(row))
            raise error
        return np.where(sound, self.raw(name), 0.0)

    def flags(self, name: str) -> Flags:
        return self.numbers(name) == 1


def interpret(fields: Fields, layout: Layout | None, done_means: DoneMeans | None) -> Rollout:
    file = Columns(fields)
    layout = layout or _recognise(file, done_means)
    no_flags = np.zeros(len(file.order), bool)

    rewards, values = file.numbers("reward"), file.numbers("value")
    known = Rollout(
        rewards,
        values,
        next_values=following(values, file.last_rows, 0.0),
        terminated=no_flags,
        truncated=no_flags,
        envs=file.envs if file.envs.any() else None,
        masked=file.masked if file.has_mask else None,
        linked=True,
        layout=layout,
        notes=(Note("mask_ignored"),) if "mask" in file and not file.has_mask else (),
    )
    if layout != "steps":
        steps = _with_first_step_flags(file, known)
    elif _holds_tokens(file):
        steps = _with_an_end_to_each_sequence(known)
    else:
        steps = _with_next_values(file, _with_end_flags(file, known, done_means))
    return replace(steps, advantages=file.numbers("advantage") if "advantage" in file else None)


def _recognise(file: Columns, done_means: DoneMeans | None) -> Layout:
    if "episode_start" in file and not any(name in file for name in ("done", "terminated", "truncated")):
        return "sb3"
    if "episode_start" in file and "next_value" not in file:
        return "sb3"
    if "done" not in file or "terminated" in file or "truncated" in file:
        return "steps"
    if done_means and "next_value" in file:
        return "cleanrl" if done_means == "first" else "steps"
    # Only flags that mark first steps need one more after the last row.
    if "last_done" in file or done_means == "first":
        return "cleanrl"
    return "steps" if "next_value" in file or file.flags("done").any() else "cleanrl"


def _with_first_step_flags(file: Columns, steps: Rollout) -> Rollout:
    """A step ended its episode if the next one starts another. Every end counts as terminated."""
    names = [name for name in ("episode_start", "done") if name in file][:1]
    names = names or [name for name in ("terminated", "truncated") if name in file]
    if not names:
        raise RolloutError("missing_columns", columns="episode_starts" if steps.layout == "sb3" else "dones")
    starts = np.any([file.flags(name) for name in names], axis=0)
    final = "last_value" if "last_value" in file else "next_value"

    ended = following(starts, file.last_rows, file.raw("last_done") == 1)
    unknown = file.last_rows & ~ended & ~(file.sound("last_done") & file.sound(final))
    next_values = following(steps.values, file.last_rows, file.numbers(final, needed=False))
    return replace(steps, next_values=next_values, terminated=ended, unknown=unknown, starts=starts)


def _holds_tokens(file: Columns) -> bool:
    """Without flags, a plural `masks` is usually 1 − done, and only a rollout that is cut off has a final value."""
    others = ("next_value", "last_value", "terminated", "truncated", "done")
    return file.has_mask and spelling(file.fields.headings["mask"]) != "masks" and not any(n in file for n in others)


def _with_an_end_to_each_sequence(steps: Rollout) -> Rollout:
    assert steps.masked is not None
    kept_so_far, (_, last) = np.cumsum(~steps.masked), stretch_of(steps.last_rows)
    last_tokens = ~steps.masked & (kept_so_far == kept_so_far[last])
    return replace(steps, terminated=last_tokens).noting("sequences", last_tokens.sum())


def _with_end_flags(file: Columns, steps: Rollout, done_means: DoneMeans | None) -> Rollout:
    missing = [name for name in ("terminated", "truncated") if name not in file]
    if not missing:
        return replace(steps, terminated=file.flags("terminated"), truncated=file.flags("truncated"))
    if "done" not in file:
        raise RolloutError("missing_flags", columns=", ".join(missing))

    done = file.flags("done")
    if "terminated" in file:
        return replace(steps, terminated=file.flags("terminated"), truncated=done & ~file.flags("terminated"))
    if "truncated" in file:
        return replace(steps, terminated=done & ~file.flags("truncated"), truncated=file.flags("truncated"))
    if done.any() and done_means not in ("terminated", "truncated"):
        raise RolloutError("lone_done", row=file.fields.line(int(file.order[done].min())))
    return replace(steps, terminated=done & (done_means == "terminated"), truncated=done & (done_means == "truncated"))


def _with_next_values(file: Columns, steps: Rollout) -> Rollout:
    """The value of the state that each step reached, which after a time limit is not the next row's."""
    if "next_value" in file:
        next_values = file.numbers("next_value", needed=~steps.terminated & ~file.last_rows)
        unknown = ~file.sound("next_value") & ~steps.terminated & ~file.masked
        return replace(steps, next_values=next_values, unknown=unknown, linked=False)
    if steps.time_limits.any() and "last_value" not in file:
        raise RolloutError("missing_next_value")

    next_values = following(steps.values, file.last_rows, file.numbers("last_value", needed=False))
    unknown = steps.time_limits | (file.last_rows & ~steps.terminated & ~file.sound("last_value"))
    return replace(steps, next_values=next_values, unknown=unknown)
