"""What a rollout file holds, under the names that people and libraries give it."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..cells import RolloutError
from ..common.arrays import Floats

MOST_ROWS = 200_000
MOST_BYTES = 20 * 2**20

# Where a file has two names for one field, the earlier group wins. TorchRL keeps a step's outcome under `next`, and
# uses the bare names for the step before.
SPELLINGS = {
    "reward": ("nextreward", "reward rew 奖励", "tokenlevelreward"),
    "value": ("value val 价值", "vs statevalue vpred valuepred"),
    "next_value": ("nextvalue valuenext valuesnext nextval 下一价值 下一状态价值", "vs_ nextstatevalue"),
    "terminated": ("nextterminated", "terminated termination terminal 终止"),
    "truncated": ("nexttruncated", "truncated truncation timeout 截断"),
    "advantage": ("advantage adv 优势", "gae"),
    "done": ("done",),
    "episode_start": ("episodestart",),
    "last_value": ("lastvalue lastval",),
    "last_done": ("lastdone", "nextdone"),
    "mask": ("mask 掩码", "responsemask", "lossmask", "eosmask", "valid"),
    "env": ("envid envindex envidx", "env 环境", "sequence"),
}
FLAGS = ("terminated", "truncated", "done", "episode_start", "last_done", "mask")
KNOWN = {
    word + plural: (field, rank)
    for field, groups in SPELLINGS.items()
    for rank, words in enumerate(groups)
    for word in words.split()
    for plural in ("", "s")
}


@dataclass(frozen=True)
class Fields:
    columns: dict[str, Floats]  # each [rows], with NaN for whatever is no number
    headings: dict[str, str]  # as the file writes them
    fault: Callable[[str, int], RolloutError]  # names one entry of a column as unusable
    line: Callable[[int], int]  # where a row is, as the file's author would count


def spelling(heading: str) -> str:
    letters = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading)).casefold()
    return "vs_" if letters == "vs" and heading.strip().endswith("_") else letters  # Tianshou's v_s and v_s_


def field_of(heading: str) -> str | None:
    return KNOWN.get(spelling(heading), (None,))[0]


def find(headings: Sequence[str]) -> dict[str, int]:
    """Each field's position among the headings."""
    spellings = [spelling(heading) for heading in headings]
    known = KNOWN | ({"nextdone": ("done", -1)} if "nextreward" in spellings else {})
    ranked = sorted((known[each], position) for position, each in enumerate(spellings) if each in known)

    best: dict[str, tuple[int, int]] = {}
    for (field, rank), position in ranked:
        if field in best and best[field][0] == rank and field not in ("mask", "env"):
            raise RolloutError("repeated_column", column=field)
        best.setdefault(field, (rank, position))
    if missing := [field for field in ("reward", "value") if field not in best]:
        raise RolloutError("missing_columns", columns=", ".join(missing))
    return {field: position for field, (_, position) in best.items()}
