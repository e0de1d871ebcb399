"""The benchmark's table. A missed target or an error is marked in its row, and listed again at the end."""

import contextlib
import math
import threading
import traceback
from dataclasses import dataclass, field

import numpy as np
import psutil

from tests import harness

MOST_MEGABYTES = 690


def percentile(samples, which=50):
    return float(np.percentile(samples, which)) if np.size(samples) else math.nan


def ms(seconds, which=50):
    return f"{1000 * percentile(seconds, which):,.0f} ms"


def megabytes(server):
    return psutil.Process(server.pid).memory_info().rss / 2**20


@contextlib.contextmanager
def watching_memory(server):
    """Gives the list that the samples go into."""
    samples, over = [megabytes(server)], threading.Event()

    def watch():
        while not over.wait(0.005):
            samples.append(megabytes(server))

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield samples
    finally:
        over.set()
        watcher.join()


@dataclass
class Table:
    p: float = math.nan  # seconds for one move of the plain app
    think: float = 3  # mean seconds between two moves of a student in a hall
    failures: list = field(default_factory=list)

    def row(self, what, measured, target="", *, met=True, errors=()):
        """A row with no `target` only reports."""
        verdict = f"{len(errors)} ERRORS, such as {errors[0]}" if errors else "" if met else "MISSED"
        print(f"| {what} | {measured} | {target} | {verdict or 'met' * bool(target)} |", flush=True)
        if verdict:
            self.failures.append(f"{what}: {verdict}")

    def share(self, share):
        return f"{'P' if share == 1 else f'P/{share}'} = {ms(self.p / share)}"

    @contextlib.contextmanager
    def serve(self, *flags, **options):
        """A traceback in the server's log is an error too, whatever the students saw."""
        with harness.serve(*flags, **options) as server:
            yield server
            if "Traceback" in (log := server.log.read_text()):
                self.row("The server's log", "", errors=[log.strip().splitlines()[-1]])

    def run(self, section):
        try:
            section(self)
        except Exception as error:
            traceback.print_exc()
            self.row(f"Section `{section.__name__}`", "stopped", errors=[repr(error)])
