"""Measures what docs/performance.md reports. Name sections to run only those."""

import argparse
import asyncio
import contextlib
import random
import tempfile
import time
import timeit
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from core import bandit, gae, rollout
from pages.ui.shell.navigation import FURTHER
from pages.ui.shell.path import STEPS
from tests import harness
from tests.benchmarks import painting, students
from tests.benchmarks.room import lecture
from tests.pages.driver import LESSONS, VIEWS

FIVE_LESSONS = {
    "trajectory": "Chance of the starting",
    "baseline": "π(B)",
    "bandit": "Added",
    "gae": "Discount",
    "ppo": "Clip range",
}
TYPED = {"trajectory": "start", "baseline": "b", "bandit": "offset", "gae": "lam", "ppo": "new"}
LARGEST_BANDIT = "win=0.1_0.2_0.3_0.4_0.5_0.6_0.7_0.8_0.9_1&compare=none_running_fixed_value_optimal&episodes=1000"
LARGEST_BANDIT += "&offset=-5"
TORCH_CHECKS = ["/baseline?view=zero", "/bandit?view=pytorch", "/ppo?view=why", "/continuous?view=pytorch"]
TORCH_CHECKS = [f"{link}&torch=1" for link in TORCH_CHECKS]
EVERY_VIEW = [f"/{page}?view={view}" for page, view in VIEWS]


def report(what, measured, target=""):
    print(f"| {what} | {measured} | {target} |", flush=True)


def ms(seconds, percentile=50):
    return f"{1000 * np.percentile(seconds, percentile):.0f} ms"


def megabytes(server):
    return psutil.Process(server.pid).memory_info().rss / 2**20


def plain_move():
    with harness.serve("--browser.gatherUsageStats=false", folder=Path(__file__).with_name("plain")) as server:
        return median(students.hall(server, link="/", students=1, moves=5, think=0.2).moves)


def moves(p):
    with harness.serve() as server:
        for link in EVERY_VIEW + TORCH_CHECKS:
            page, _, view = link[1:].partition("?view=")
            opening = page not in ("agent", *FURTHER) and view == LESSONS[page].view.default
            share = 1 if view in ("seeds", "textbook", "race") else 75 if opening else 10
            record = students.one_move_each(server, link, students=40 if opening else 9)
            measured = f"{ms(record.moves)}, at most {max(record.sizes) / 1000:.0f} kB, {len(record.errors)} errors"
            report(f"Move on `{link}`", measured, f"P/{share} = {ms(p / share)}, 300 kB")


def typing(p):
    with harness.serve() as server:
        for page, name in TYPED.items():
            taken = students.entries(server, f"/{page}", name, [f"{each}/97" for each in range(10, 50)])
            report(f"Typing `{name}` on `/{page}`", ms(taken), f"P/75 = {ms(p / 75)}")


def costliest(p):
    async def beside_a_neighbour(server, link):
        heavy, neighbour = students.Record(), students.Record()
        run = asyncio.create_task(students.attend(server, link, heavy, moves=0, think=0))
        while not run.done():
            await students.attend(server, "/gae", neighbour, moves=1, think=0.1, seat=len(neighbour.moves))
        return heavy, neighbour

    links = [f"/bandit?view={view}&{LARGEST_BANDIT}&torch=1" for view in ("watch", "seeds", "textbook", "pytorch")]
    with harness.serve() as server:
        students.hall(server, link="/gae", students=1, moves=1, think=0)
        for link in [*links, "/train?view=parts&epochs=100"]:
            heavy, neighbour = asyncio.run(beside_a_neighbour(server, link))
            measured = f"{ms(heavy.opens)}, {heavy.sizes[0] / 1000:.0f} kB, {heavy.progress_bars} progress updates"
            slowest = ms(neighbour.opens + neighbour.moves, 100)
            report(
                f"Costliest `{link.partition('&')[0]}`",
                f"{measured}; a neighbour waited {slowest} at most",
                f"2 P = {ms(2 * p)}",
            )


def hall(p):
    for size, share in ((100, 4), (200, 7)):
        for page in FIVE_LESSONS:
            with harness.serve() as server:
                record = students.hall(server, link=f"/{page}", students=size, moves=10, think=3)
                measured = f"p95 {ms(record.moves, 95)}, {megabytes(server):.0f} MB, {len(record.errors)} errors"
                report(f"{size} students on `/{page}`", measured, f"P/{share} = {ms(p / share)}")
    with harness.serve() as first, harness.serve() as second:
        record = students.hall(first, second, link="/bandit", students=200, moves=10, think=3)
        measured = f"p95 {ms(record.moves, 95)}, {len(record.errors)} errors"
        report("200 students on `/bandit`, two replicas", measured, f"P/7 = {ms(p / 7)}")


def room(p):
    for replicas, moving in ((1, 0), (1, 50), (2, 50)):
        with tempfile.TemporaryDirectory() as disk, contextlib.ExitStack() as stack:
            servers = [stack.enter_context(harness.serve(rooms=f"{disk}/rooms.sqlite")) for _ in range(replicas)]
            found, where = (
                lecture(*servers, size=200, moving=moving),
                f"Room of 200, {replicas} replica{'s' * (replicas > 1)}, {moving} moving",
            )
        report(f"{where}: the question reaches 95%", ms(found.reached, 95), "2 s")
        report(f"{where}: last vote to full count", f"{ms(found.counted)}; experiment {ms(found.experiment)}")
        report(f"{where}: waiting", f"{found.idle_share:.1%} of a core")
        if moving:
            moves_took = (
                f"{ms(found.lessons.moves)}, p95 {ms(found.lessons.moves, 95)}, {len(found.lessons.errors)} errors"
            )
            report(f"{where}: moves on `/gae`", moves_took, f"P/75 = {ms(p / 75)}, p95 P/4 = {ms(p / 4)}")


def browser(_):
    with harness.chromium() as chromium:
        starts = [painting.cold_start(chromium, f"/{page}") for page in FIVE_LESSONS]
        report("Start to first chart", f"{median(starts):.1f} s, at most {max(starts):.1f} s", "3 s")
        with harness.serve() as server:
            for link in [step.link()[1:] for step in STEPS[1:-1]] + [f"/{page}" for page in FURTHER]:
                samples, sent = painting.knob_drag(chromium, server.url + link)
                report(f"Knob on `{link}`", f"{median(samples):.1f} ms, {sent} messages", "16 ms, 0")
            for page, label in FIVE_LESSONS.items():
                samples = painting.slider_release(chromium, f"{server.url}/{page}", label)
                report(f"Release to painted on `/{page}`", f"{median(samples):.0f} ms", "200 ms")


def engine(_):
    from tests.benchmarks.plain.app import learn

    def seconds(work):
        return median(timeit.repeat(work, number=1, repeat=7))

    loop = seconds(lambda: learn((0.3, 0.7), 0.05, 0))
    report("The PyTorch loop, one run", ms(loop))
    for runs, episodes, target in ((10, 500, "150×"), (2000, 500, "4,000×"), (20_000, 500, ""), (2000, 5000, "")):
        options = {"baseline": "running", "runs": runs, "episodes": episodes}
        taken = seconds(lambda options=options: bandit.simulate((0.3, 0.7), **options))
        report(
            f"`simulate`, {runs:,} runs of {episodes:,}",
            f"{ms(taken)}, {loop * runs * episodes / 500 / taken:,.0f}×",
            target,
        )


def checker(_):
    with harness.serve() as server:
        for rows in (200, 20_000, 200_000):
            draws = np.random.default_rng(rows)
            numbers, flags = draws.normal(size=(3, rows)), draws.random((2, rows)) < 0.01
            steps = rollout.Rollout(*numbers, *flags, gae.advantages(*numbers, gamma=0.99, lam=0.95))
            text = rollout.to_csv(steps.columns())
            taken = [students.paste(server, text) for _ in range(3)]
            report(f"Checking {rows:,} rows ({len(text) / 1e6:.1f} MB)", ms(taken), "1 s" * (rows == 20_000))


def soak(_):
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
    with harness.serve() as server:
        asyncio.run(everyone(server))
    peaks = [max(used for done, used in memory if min(done, 19_999) // 4000 == fifth) for fifth in range(5)]
    measured = f"{' → '.join(f'{peak:.0f}' for peak in peaks)} MB, {len(record.errors)} errors"
    report("Peak memory in each fifth of 20,000 moves", measured, "690 MB")


SECTIONS = {
    section.__name__: section for section in (engine, moves, typing, checker, costliest, browser, room, hall, soak)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(chosen) - SECTIONS.keys():
        parser.error(f"no section named {', '.join(sorted(unknown))}")
    print("| What | Measured | Target |\n| --- | --- | --- |")
    began, plain = time.monotonic(), plain_move()
    report("P, one move of the plain app", ms(plain))
    for name in chosen:
        SECTIONS[name](plain)
    print(f"\nTook {(time.monotonic() - began) / 60:.0f} minutes.")
