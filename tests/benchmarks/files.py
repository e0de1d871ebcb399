"""Uploads on /check."""

import asyncio
import contextlib
import time

import numpy as np

from core import gae, rollout
from tests.benchmarks import students
from tests.benchmarks.links import TORCH_CHECKS
from tests.benchmarks.report import MOST_MEGABYTES, megabytes, ms, percentile, watching_memory

VERDICT, BUSY = "first differs", "try again shortly"
AFTERWARDS = 135  # seconds: a session's two minutes, and a sweep


def with_a_mistake(rows, seed=0):
    """Full-precision numbers, summed across the ends of episodes."""
    draws = np.random.default_rng([rows, seed])
    numbers, flags = draws.normal(size=(3, rows)), draws.random((2, rows)) < 0.01
    steps = rollout.Rollout(*numbers, *flags, gae.advantages(*numbers, gamma=0.99, lam=0.95))
    return rollout.to_csv(steps.columns()).encode()


@contextlib.asynccontextmanager
async def checking(server, record):
    async with students.dial(server) as socket:
        tab = students.Tab(socket, "/check", record)
        await tab.run()
        yield tab


def checker(table):
    async def visit(server, content, record):
        async with checking(server, record) as tab:
            uploads = [await tab.upload(server, content, expecting=VERDICT) for _ in range(3)]
            record.moves += [await tab.enter(t=str(step)) for step in range(10, 200, 10)]
            return uploads, await tab.enter(lam="0.9")

    with table.serve() as server:
        for rows in (200, 20_000, 200_000):
            content, record = with_a_mistake(rows), students.Record()
            uploads, new_rate = asyncio.run(visit(server, content, record))
            what, has_target = f"Checking {rows:,} rows ({len(content) / 1e6:.1f} MB)", rows == 20_000
            table.row(what, ms(uploads), "1 s" * has_target, met=percentile(uploads) <= 1 or not has_target)
            table.row(
                f"A move with {rows:,} rows loaded",
                f"{ms(record.moves)}; {ms(new_rate)} for a new λ",
                table.share(10),
                met=percentile(record.moves) <= table.p / 10,
                errors=record.errors,
            )


def uploads(table):
    async def together(server, contents, record, expecting):
        async with contextlib.AsyncExitStack() as stack:
            tabs = [await stack.enter_async_context(checking(server, record)) for _ in contents]
            pairs = zip(tabs, contents, strict=True)
            record.moves += await asyncio.gather(
                *(tab.upload(server, each, expecting=expecting) for tab, each in pairs)
            )
            return sum(BUSY in tab.alerts for tab in tabs)

    def measure(server, contents, expecting):
        record = students.one_move_each(server, TORCH_CHECKS[0], students=1)
        record.moves.clear()
        with watching_memory(server) as memory:
            busy = asyncio.run(together(server, contents, record, expecting))
        return record, memory, busy

    for count in (4, 30):
        contents = [with_a_mistake(200_000, seed) for seed in range(count)]
        with table.serve() as server:
            record, memory, busy = measure(server, contents, VERDICT if count == 4 else f"{VERDICT}|{BUSY}")
            time.sleep(AFTERWARDS)
            later = megabytes(server)
        table.row(
            f"{count} uploads of 200,000 rows at once",
            f"{memory[0]:.0f} → {max(memory):.0f} → {later:.0f} MB; {count - busy} checked within"
            f" {max(record.moves):.1f} s, {busy} told to try again",
            f"{MOST_MEGABYTES} MB, then within 50 MB of before",
            met=max(memory) <= MOST_MEGABYTES and later <= memory[0] + 50,
            errors=record.errors,
        )

    with table.serve() as server:
        record, memory, _ = measure(server, [b"1," * (10 * 2**20 - 1000)], "longer than")
    more = max(memory) - memory[0]
    measured, met = f"refused in {ms(record.moves)}, {more:.0f} MB more", more < 50 and record.moves[0] < 1
    table.row("One line of 20 MB", measured, "1 s, 50 MB", met=met, errors=record.errors)
