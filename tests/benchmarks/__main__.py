"""Measures what docs/performance.md reports. Name sections to run only those. It fails if any row does."""

import argparse
import sys
import time
from pathlib import Path
from statistics import median

from tests import harness
from tests.benchmarks import alone, crowds, files, painting, students
from tests.benchmarks.report import Table, ms

SECTIONS = {
    section.__name__: section
    for section in (
        *(alone.engine, alone.moves, alone.typing, alone.costliest),
        *(painting.first_visit, painting.browser),
        *(files.checker, files.uploads),
        *(crowds.hall, crowds.full_hall, crowds.rush, crowds.overtaking, crowds.room, crowds.soak),
    )
}


def plain_move():
    with harness.serve("--browser.gatherUsageStats=false", folder=Path(__file__).with_name("plain")) as server:
        return students.hall(server, links=["/"], students=1, moves=5, think=0.2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--think", type=float, default=Table.think, help="seconds between a student's moves in a hall")
    arguments = parser.parse_args()
    chosen = arguments.sections or list(SECTIONS)
    if unknown := set(chosen) - SECTIONS.keys():
        parser.error(f"no section named {', '.join(sorted(unknown))}")
    print("| What | Measured | Target | |\n| --- | --- | --- | --- |")
    began, plain = time.monotonic(), plain_move()
    table = Table(median(plain.moves), arguments.think)
    table.row("P, one move of the plain app", ms(table.p), errors=plain.errors)
    for name in chosen:
        table.run(SECTIONS[name])
    print(f"\nTook {(time.monotonic() - began) / 60:.0f} minutes.", *table.failures, sep="\n")
    sys.exit(bool(table.failures))
