"""What a round can be about: any lesson's challenge, or the class's experiment on the bandit."""

from __future__ import annotations

import zlib
from collections import Counter
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from core import bandit, comparison
from core.common.arrays import Floats
from core.common.estimates import sign
from pages.storage.rooms import RefusedError, Room, Round
from pages.ui.sharing.share import shareable
from pages.ui.shell import navigation, path
from pages.ui.state.values import Values

if TYPE_CHECKING:  # it brings Altair, which would delay the server's start
    from pages.ui.lesson import Challenge, Lesson

EXPERIMENT = "experiment"
OUTCOMES = ("none_won", "tied", "baseline_won")
WIN_PROBS, MANY_SEEDS = (0.3, 0.7), 1000
SEATS_AT_ONCE = 50  # training their runs side by side costs little more than one seat's


def lesson_of(page: str) -> Lesson | None:
    return getattr(navigation.module(page), "LESSON", None) if page in navigation.PAGES else None


def challenge_of(subject: str) -> Challenge:
    """A subject is `page.challenge`."""
    page, _, name = subject.partition(".")
    for challenge in lesson.challenges if (lesson := lesson_of(page)) else ():
        if challenge.name == name:
            return challenge
    raise RefusedError("unknown")


def link_to(page: str, query: str) -> str:
    """Written afresh from the page's own settings, so that a room holds no free text."""
    if page not in navigation.PAGES:
        raise RefusedError("unknown")
    values, _ = navigation.schema_of(page).read(dict(parse_qsl(query)))
    return path.link(page, **shareable(values).query())


def link_to_outcome(subject: str) -> str:
    page, challenge = subject.partition(".")[0], challenge_of(subject)
    settings = Values().with_changes(challenge.settings).query()
    return path.link(page, view=challenge.view.__name__, quiz=challenge.name, guess=challenge.solution[0], **settings)


@lru_cache(maxsize=256)
def _runs(code: str, number: int, block: int) -> Floats:
    seed = zlib.crc32(f"{code}.{number}.{block}".encode())
    runs = SEATS_AT_ONCE * comparison.SMALL_EXPERIMENT
    return comparison.small_experiments(bandit.Experiment(WIN_PROBS, runs=runs, paired=False, seed=seed))


def own_runs(room: Room, number: int, seat: int) -> Floats:
    """One student's final P(best arm), as [methods, 5]. No other seat, round or room has these runs."""
    block, row = divmod(seat, SEATS_AT_ONCE)
    return _runs(room.code, number, block)[:, row]


def own_gap(runs: Floats) -> float:
    return float(comparison.paired_gaps(runs).mean())


@cache
def many_seeds() -> comparison.Study:
    return comparison.study(bandit.Experiment(WIN_PROBS, runs=MANY_SEEDS, paired=False))


def outcome_of(gap: float) -> str:
    return OUTCOMES[sign(gap) + 1]


def tally(held: Round) -> dict[str, int]:
    if held.subject == EXPERIMENT:
        counts = Counter(outcome_of(float(gap)) for gap in held.votes.values())
        return {outcome: counts[outcome] for outcome in OUTCOMES}
    counts = Counter(held.votes.values())
    return {option: counts[option] for option in challenge_of(held.subject).options}


def right_answer(held: Round) -> str:
    return (
        outcome_of(float(many_seeds().gap.value))
        if held.subject == EXPERIMENT
        else challenge_of(held.subject).solution[0]
    )


def work_out(room: Room) -> None:
    """Whatever the room's screens need that takes training, so that drawing them never holds up the other sockets."""
    if (held := room.current) and (held.state == "revealed" or held.subject == EXPERIMENT):
        right_answer(held)
        for seat in held.votes if held.subject == EXPERIMENT else ():
            own_runs(room, held.number, seat)
