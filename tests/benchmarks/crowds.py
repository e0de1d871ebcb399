"""Many students on one server."""

import asyncio
import contextlib
import random
import tempfile

from tests.benchmarks import students
from tests.benchmarks.links import COSTLIEST, EVERY_VIEW, FIVE_LESSONS, ON_THE_PATH, TORCH_CHECKS, TRAINING_PAGES
from tests.benchmarks.report import MOST_MEGABYTES, megabytes, ms, percentile, watching_memory
from tests.benchmarks.room import lecture


def _hall(table, page, size, *, replicas=1):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(table.serve()) for _ in range(replicas)]
        for server in servers:  # the teacher has been there first
            students.hall(server, links=ON_THE_PATH[page], students=4, moves=1, think=0)
        record = students.hall(*servers, links=ON_THE_PATH[page], students=size, moves=10, think=table.think)
        memory = max(map(megabytes, servers))
    table.row(
        f"{size} students on `/{page}`{', two processes' * (replicas > 1)}, a move every {table.think:g} s",
        f"p95 {ms(record.moves, 95)}, median {ms(record.moves)}; opening p95 {ms(record.opens, 95)}; {memory:.0f} MB",
        table.share(7),
        met=percentile(record.moves, 95) <= table.p / 7,
        errors=record.errors,
    )


def hall(table):
    for page in ON_THE_PATH:
        _hall(table, page, 200)
    _hall(table, "agent", 200, replicas=2)


def full_hall(table):
    for page in ON_THE_PATH:
        if page not in TRAINING_PAGES:
            _hall(table, page, 400)
    _hall(table, "bandit", 400)
    _hall(table, "bandit", 400, replicas=2)


def rush(table):
    for link in COSTLIEST:
        with table.serve() as server:
            warm = students.one_move_each(server, TORCH_CHECKS[0], students=1)
            with watching_memory(server) as memory:
                heavy, neighbour = asyncio.run(students.beside_a_neighbour(server, link, students=100))
        table.row(
            f"100 open the costliest `{link.partition('&')[0]}`",
            f"{max(memory):.0f} MB; a neighbour waited {ms(neighbour.moves, 100)} at most; the last was served after"
            f" {percentile(heavy.opens, 100):.0f} s; {heavy.queue_notices:,} places shown",
            f"{MOST_MEGABYTES} MB, {table.share(4)}",
            met=max(memory) <= MOST_MEGABYTES and percentile(neighbour.moves, 100) <= table.p / 4,
            errors=warm.errors + heavy.errors + neighbour.errors,
        )


def overtaking(table):
    with table.serve() as server:
        alone = students.one_move_each(server, "/bandit?view=seeds", students=9)
        heavy, short = asyncio.run(
            students.beside_a_neighbour(server, "/bandit?view=textbook", students=30, on="/bandit?view=seeds")
        )
    table.row(
        f"1,000 seeds ({ms(alone.moves)} alone) behind 30 textbook runs",
        f"{ms(short.moves)}, at most {ms(short.moves, 100)}",
        table.share(1),
        met=percentile(short.moves, 100) <= table.p,
        errors=alone.errors + heavy.errors + short.errors,
    )


def room(table):
    for replicas, moving in ((1, 0), (1, 50), (2, 50)):
        with tempfile.TemporaryDirectory() as disk, contextlib.ExitStack() as stack:
            servers = [stack.enter_context(table.serve(rooms=f"{disk}/rooms.sqlite")) for _ in range(replicas)]
            found = lecture(*servers, size=200, moving=moving)
        where = f"Room of 200, {replicas} replica{'s' * (replicas > 1)}, {moving} moving"
        met = percentile(found.reached, 95) <= 2
        table.row(f"{where}: the question reaches 95%", ms(found.reached, 95), "2 s", met=met)
        table.row(f"{where}: last vote to full count", f"{ms(found.counted)}; experiment {ms(found.experiment)}")
        table.row(f"{where}: waiting", f"{found.idle_share:.1%} of a core")
        if moving:
            taken = found.lessons.moves
            table.row(
                f"{where}: moves on `/gae`",
                f"{ms(taken)}, p95 {ms(taken, 95)}",
                f"{table.share(75)}, p95 {table.share(4)}",
                met=percentile(taken) <= table.p / 75 and percentile(taken, 95) <= table.p / 4,
                errors=found.lessons.errors,
            )


def soak(table):
    async def come_and_go(server, record, door):
        chance = random.Random(door)
        while len(record.moves) < 20_000 and len(record.errors) < 10:
            link = chance.choice(EVERY_VIEW + TORCH_CHECKS + 10 * [f"/{page}" for page in FIVE_LESSONS])
            await students.attend(
                server, f"{link}&lang=zh" if "?" in link else link, record, moves=20, think=0, seat=chance.random()
            )
            memory.append((len(record.moves), megabytes(server)))

    async def everyone(server):
        await asyncio.gather(*(come_and_go(server, record, door) for door in range(8)))

    record, memory = students.Record(), []
    with table.serve() as server:
        asyncio.run(everyone(server))
    peaks = [max((used for done, used in memory if min(done, 19_999) // 4000 == n), default=0) for n in range(5)]
    table.row(
        "Peak memory in each fifth of 20,000 moves",
        f"{' → '.join(f'{peak:.0f}' for peak in peaks)} MB",
        f"{MOST_MEGABYTES} MB",
        met=max(peaks) <= MOST_MEGABYTES,
        errors=record.errors,
    )
