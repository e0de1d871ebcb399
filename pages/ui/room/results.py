"""A round's results, drawn: how the votes split, and how the five-seed experiments fell."""

from collections import Counter

import numpy as np

from core.common.arrays import Floats
from pages.storage.rooms import Room, Round
from pages.text import Words
from pages.text.digits import cells, places_to_tell, working_out
from pages.ui.widgets.live import as_html

from . import subjects

WIDEST_GAP, COLUMNS = 0.12, 48  # a gap beyond this is drawn at the edge
WIDTH, HEIGHT = 960, 250


def split(room: Room, words: Words) -> str:
    """After a second vote, the one before stands beside it."""
    held = room.rounds[-1]
    rounds = {"before": room.rounds[-2], "after": held} if held.attempt > 1 else {"votes": held}
    tallies, right = [subjects.tally(each) for each in rounds.values()], subjects.right_answer(held)

    def row(option: str) -> str:
        label = words(f"{held.subject.replace('.', '.quiz.')}.option.{option}")
        shares = ((tally[option], tally[option] / max(sum(tally.values()), 1)) for tally in tallies)
        bars = "".join(
            f'<td style="--share:{share:.1%}"><b>{votes}</b> ({cells(share, ".0%")})</td>' for votes, share in shares
        )
        return (
            f'<tr class="right"><th>✓ {label}</th>{bars}</tr>'
            if option == right
            else f"<tr><th>{label}</th>{bars}</tr>"
        )

    headings = "".join(f"<th>{words(f'split.{name}')}</th>" for name in ("answer", *rounds))
    return f'<table class="split"><tr>{headings}</tr>{"".join(map(row, tallies[0]))}</table>'


def of_one_student(runs: Floats, words: Words) -> str:
    (without, with_baseline), gap = runs.mean(1), subjects.own_gap(runs)
    places = working_out(np.subtract, with_baseline, without, gives=gap, least=places_to_tell(gap, 0, least=3))[
        "places"
    ]
    rows = (
        f'<tr class="{tone}"><th>{words(f"experiment.{name}")}</th>'
        f"<td>{'</td><td>'.join(cells(finals, '.2f'))}</td></tr>"
        for name, tone, finals in zip(("without", "with"), ("orange", "blue"), runs, strict=True)
    )
    verdict = words(
        f"experiment.{subjects.outcome_of(gap)}", without=without, with_baseline=with_baseline, gap=gap, places=places
    )
    table = f'<table class="numbers"><caption>{words("experiment.finals")}</caption>{"".join(rows)}</table>'
    return f'{table}<p role="status">{as_html(verdict)}</p>'


def of_the_class(held: Round, words: Words) -> str:
    tally, study = subjects.tally(held), subjects.many_seeds()
    so_far = words("experiment.so_far", wins=tally["baseline_won"], losses=tally["none_won"], total=len(held.votes))
    truth = words("experiment.truth", gap=study.gap.value, margin=study.gap.margin, wins=study.small_wins.value)
    gaps = [float(each) for each in held.votes.values()]
    return f"{_dot_plot(gaps, float(study.gap.value), words)}<p>{as_html(so_far)}</p><p>{as_html(truth)}</p>"


def _across(gap: float) -> float:
    return WIDTH * (1 + gap / WIDEST_GAP) / 2


def _dot_plot(gaps: list[float], truth: float, words: Words) -> str:
    """One dot for each student, stacked where they fall together."""
    spacing = WIDTH / COLUMNS
    stacks = Counter(int(np.clip(_across(gap) // spacing, 0, COLUMNS - 1)) for gap in gaps)
    rise = min(spacing, (HEIGHT - 50) / max(stacks.values(), default=1))
    dots = (
        f'<circle class="{"blue" if 2 * column >= COLUMNS else "orange"}" r="{0.42 * spacing}" '
        f'cx="{spacing * (column + 0.5)}" cy="{HEIGHT - spacing / 2 - rise * row:.1f}"/>'
        for column, count in stacks.items()
        for row in range(count)
    )
    ticks = (
        f'<text x="{_across(at):.0f}" y="{HEIGHT + 24}">{cells(at, "+.2r")}</text>' for at in np.linspace(-0.1, 0.1, 5)
    )
    sides = (
        f'<text class="{tone}" x="{x}" y="{HEIGHT + 52}">{words(f"experiment.{name}")}</text>'
        for name, tone, x in (("left", "orange", WIDTH / 4), ("right", "blue", 3 * WIDTH / 4))
    )
    return (
        f'<svg class="class-plot" role="img" aria-label="{words("experiment.alt")}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT + 60}">'
        f'<path d="M0 {HEIGHT}H{WIDTH}M{WIDTH / 2} 30V{HEIGHT}"/>{"".join((*dots, *ticks, *sides))}'
        f'<path class="green truth" d="M{_across(truth):.0f} 28V{HEIGHT}"/>'
        f'<text class="green" x="{_across(truth):.0f}" y="20">{words("experiment.many")}</text></svg>'
    )
