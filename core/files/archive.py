"""The fields of an .npz, whose arrays may have an axis for the environments. Nothing in it is ever unpickled."""

import io
import math
import tokenize
import zipfile
import zlib

import numpy as np
from numpy.lib import format as npy

from ..cells import RolloutError
from ..common.arrays import Floats
from .fields import MOST_BYTES, MOST_ROWS, Fields, find

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
DAMAGE = (zipfile.BadZipFile, zlib.error, tokenize.TokenError, EOFError, RuntimeError, SyntaxError, ValueError)
FINALS = ("last_value", "last_done")  # one for each environment, from after its last step
FINAL_OF = {"value": "last_value", "next_value": "last_value", "done": "last_done", "episode_start": "last_done"}


def read(data: bytes) -> Fields:
    try:
        arrays, headings = _load(data)
    except RolloutError:
        raise
    except DAMAGE:
        raise RolloutError("broken_archive") from None

    grids = _as_grids(arrays, headings)
    steps, envs = grids["reward"].shape
    columns = {name: np.broadcast_to(grid, (steps, envs)).T.ravel() for name, grid in grids.items()}
    if envs > 1:
        columns["env"] = np.repeat(np.arange(envs, dtype=float), steps)

    def fault(name: str, row: int) -> RolloutError:
        env, step = divmod(row, steps)
        return RolloutError("bad_entry", column=headings[name], cell=f"{columns[name][row]:g}", step=step, env=env)

    return Fields(columns, headings, fault, lambda row: row % steps)


def _load(data: bytes) -> tuple[dict[str, Floats], dict[str, str]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        # NumPy writes no other kind, and the others cannot be unpacked a little at a time.
        if not all(each.filename.endswith(".npy") and each.compress_type in (0, 8) for each in members):
            raise RolloutError("broken_archive")
        if sum(each.file_size for each in members) > MOST_BYTES:
            raise RolloutError("too_large_unpacked", megabytes=MOST_BYTES >> 20)
        names = [each.filename.removesuffix(".npy") for each in members]
        if all(name.startswith("arr_") for name in names):
            raise RolloutError("unnamed_arrays")

        arrays, headings = {}, {}
        for field, position in find(names).items():
            with archive.open(members[position]) as member:
                array = _numbers(io.BytesIO(member.read(MOST_BYTES)))
            if array is not None:
                arrays[field], headings[field] = array, names[position][:40]
            elif field != "env":  # env="CartPole-v1" is only a label
                raise RolloutError("not_numbers", column=names[position][:40])
    return arrays, headings


def _numbers(member: io.BytesIO) -> Floats | None:
    """The header is read first, because NumPy would set aside whatever memory it asks for."""
    read_header = npy.read_array_header_1_0 if npy.read_magic(member) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(member)
    if dtype.kind not in "biuf":
        return None
    if math.prod(max(size, 1) for size in shape) * dtype.itemsize > MOST_BYTES:
        raise RolloutError("too_large_unpacked", megabytes=MOST_BYTES >> 20)
    if math.prod(shape) > 2 * MOST_ROWS:  # values may have one more row than the rewards
        raise RolloutError("too_many_rows", rows=f"{MOST_ROWS:,}")
    member.seek(0)
    with np.errstate(all="ignore"):
        return npy.read_array(member, allow_pickle=False).astype(np.float64)


def _as_grids(arrays: dict[str, Floats], headings: dict[str, str]) -> dict[str, Floats]:
    """Every array as [steps, envs], and each final one as [envs]."""
    grids = {name: _two_axes(array) for name, array in arrays.items()}
    rewards = grids["reward"]
    if rewards.size > MOST_ROWS:
        raise RolloutError("too_many_rows", rows=f"{MOST_ROWS:,}")
    if not rewards.size:
        raise RolloutError("no_rows")
    if rewards.ndim != 2:
        raise RolloutError("bad_shape", column=headings["reward"], shape=rewards.shape, expected="(steps, envs)")

    for name in ("next_value", "done"):  # CleanRL's next_value, and the `dones` of Stable-Baselines3's last step
        if name in grids and rewards.size != grids[name].size <= max(rewards.shape) and FINAL_OF[name] not in grids:
            grids[FINAL_OF[name]], headings[FINAL_OF[name]] = grids.pop(name), headings[name]
    if _time_runs_across(grids):
        grids = {name: grid.T for name, grid in grids.items()}
    steps, envs = grids["reward"].shape

    fitted: dict[str, Floats] = {}
    for name, grid in grids.items():
        if name in FINALS:
            if grid.size == envs:
                fitted[name] = grid.ravel()
            elif envs > 1:  # beside flattened arrays they are of no use, since the order is not known
                raise RolloutError("bad_shape", column=headings[name], shape=grid.shape, expected=(envs,))
        elif grid.shape == (steps, envs):
            fitted[name] = grid
        elif grid.size == steps * envs and 1 in grid.shape:  # flattened for training, as each library does it
            fitted[name] = grid.reshape((steps, envs), order="F" if "episode_start" in grids else "C")
        elif name in FINAL_OF and name != "next_value" and grid.shape == (steps + 1, envs):
            fitted[name], fitted[FINAL_OF[name]], headings[FINAL_OF[name]] = grid[:-1], grid[-1], headings[name]
        elif name != "env":
            raise RolloutError("bad_shape", column=headings[name], shape=arrays[name].shape, expected=rewards.shape)
    return fitted


def _two_axes(array: Floats) -> Floats:
    """A critic's output often keeps a last axis of 1."""
    if array.ndim == 3 and array.shape[2] == 1:
        return array[..., 0]
    return array.reshape(-1, 1) if array.ndim < 2 else array


def _time_runs_across(grids: dict[str, Floats]) -> bool:
    """Whether the arrays are [envs, steps], as TorchRL's and a language model's are."""
    (rows, columns), values = grids["reward"].shape, grids["value"]
    if finals := [grids[name].size for name in FINALS if name in grids]:
        return finals[0] == rows != columns and columns > 1
    if values.shape != (rows, columns):
        return values.shape == (rows, columns + 1)
    if "next_value" in grids and grids["next_value"].shape == values.shape:
        down, across = (
            np.isclose(next_values[:-1], each[1:], rtol=1e-4).sum() / max(each[1:].size, 1)
            for next_values, each in ((grids["next_value"], values), (grids["next_value"].T, values.T))
        )
        return bool(across > down + 0.25) or rows == 1
    has_flags = grids.keys() & {"terminated", "truncated", "done", "episode_start"}
    return columns > 1 and (rows == 1 or not has_flags)
