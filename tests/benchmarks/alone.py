"""One student, and `core` by itself."""

import asyncio
import timeit
from statistics import median

from core import bandit
from pages.ui.shell.navigation import FURTHER
from tests.benchmarks import students
from tests.benchmarks.links import COSTLIEST, EVERY_VIEW, TORCH_CHECKS
from tests.benchmarks.report import ms, percentile
from tests.pages.driver import LESSONS

TYPED = {"trajectory": "start", "baseline": "b", "bandit": "offset", "gae": "lam", "ppo": "new"}


def engine(table):
    from tests.benchmarks.plain.app import learn

    def seconds(work):
        return median(timeit.repeat(work, number=1, repeat=7))

    loop = seconds(lambda: learn((0.3, 0.7), 0.05, 0))
    table.row("The PyTorch loop, one run", ms(loop))
    for runs, episodes, least in ((10, 500, 150), (2000, 500, 4000), (20_000, 500, 0), (2000, 5000, 0)):
        options = {"baseline": "running", "runs": runs, "episodes": episodes}
        taken = seconds(lambda options=options: bandit.simulate((0.3, 0.7), **options))
        faster = loop * runs * episodes / 500 / taken
        what, target = f"`simulate`, {runs:,} runs of {episodes:,}", f"{least:,}×" * bool(least)
        table.row(what, f"{ms(taken)}, {faster:,.0f}×", target, met=faster >= least)


def moves(table):
    with table.serve() as server:
        for link in EVERY_VIEW + TORCH_CHECKS:
            page, _, view = link[1:].partition("?view=")
            opening = page not in ("agent", *FURTHER) and view == LESSONS[page or "home"].view.default
            share = 1 if view in ("seeds", "textbook", "race") else 75 if opening else 10
            record = students.one_move_each(server, link, students=40 if opening else 9)
            largest = percentile(record.sizes, 100) / 1000
            table.row(
                f"Move on `{link}`",
                f"{ms(record.moves)}, at most {largest:.0f} kB",
                f"{table.share(share)}, 300 kB",
                met=percentile(record.moves) <= table.p / share and largest <= 300,
                errors=record.errors,
            )


def typing(table):
    with table.serve() as server:
        for page, name in TYPED.items():
            record = students.entries(server, f"/{page}", name, [f"{each}/97" for each in range(10, 50)])
            met = percentile(record.moves) <= table.p / 75
            table.row(f"Typing `{name}` on `/{page}`", ms(record.moves), table.share(75), met=met, errors=record.errors)


def costliest(table):
    with table.serve() as server:
        students.hall(server, links=["/gae"], students=1, moves=1, think=0)
        for link in COSTLIEST:
            heavy, neighbour = asyncio.run(students.beside_a_neighbour(server, link, students=1))
            table.row(
                f"Costliest `{link.partition('&')[0]}`",
                f"{ms(heavy.opens)}; a neighbour waited {ms(neighbour.moves, 100)} at most",
                f"2 P = {ms(2 * table.p)}",
                met=percentile(heavy.opens) <= 2 * table.p,
                errors=heavy.errors + neighbour.errors,
            )
