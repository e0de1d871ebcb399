"""The student's rollout. Inside an episode a row's V′ and the next row's V are one state, so edits keep them equal."""

from typing import Any

from core import gae
from pages.ui.screen import Screen
from pages.ui.state.values import Changes, Values

from .settings import GAMMA, NEXT_VALUES, ROLLOUT, TERMINATED, TRUNCATED, VALUES


def arguments_of(values: Values) -> dict[str, Any]:
    return {each.name: values[each] for each in ROLLOUT} | {"gamma": values[GAMMA]}


def mismatches(values: Values) -> list[int]:
    ends = gae.episode_ends(values[TERMINATED], values[TRUNCATED], len(values[VALUES]))
    return gae.mismatches(values[VALUES], values[NEXT_VALUES], ends).tolist()


def one_value_per_state(before: Values, after: Values) -> Changes:
    """The cell that was edited wins. A mismatch that a link brought stays until one of its cells is edited."""
    if len({len(values[each]) for each in ROLLOUT for values in (before, after)}) > 1:
        return {}
    v, v_next, known = list(after[VALUES]), list(after[NEXT_VALUES]), mismatches(before)
    for step in mismatches(after):
        if v_next[step] != before[NEXT_VALUES][step]:
            v[step + 1] = v_next[step]
        elif v[step + 1] != before[VALUES][step + 1] or step not in known:
            v_next[step] = v[step + 1]
    return {VALUES: tuple(v), NEXT_VALUES: tuple(v_next)}


def next_row(values: Values) -> tuple[float, ...]:
    ended = values[TERMINATED][-1] or values[TRUNCATED][-1]
    return 1.0, 2.0 if ended else values[NEXT_VALUES][-1], 2.0, 0, 0


def warn_of_mismatch(screen: Screen) -> None:
    for step in mismatches(screen.values)[:1]:
        cell = {"step": step, "next_v": screen[NEXT_VALUES][step], "following": step + 1, "v": screen[VALUES][step + 1]}
        screen.status.warning(screen.words("mismatch", **cell))
