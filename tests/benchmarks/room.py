"""A teacher and a hall of phones on the rooms' websocket. Each phone also has a lesson open, as a real one does."""

import asyncio
import contextlib
import json
import random
import secrets
import time
from dataclasses import dataclass, field

import psutil
from websockets.asyncio.client import connect

from tests.benchmarks import students


class Browser:
    def __init__(self, socket):
        self.socket, self.key, self.screen = socket, secrets.token_hex(24), {}

    async def until(self, holds):
        async with asyncio.timeout(60):
            while not holds(self.screen):
                self.screen = json.loads(await self.socket.recv())
        return time.perf_counter()

    async def do(self, what, value=""):
        known = {name: self.screen.get(name, "") for name in ("code", "round")}
        request = {"key": self.key, "do": what, "value": value, "id": secrets.token_hex(4), **known}
        await self.socket.send(json.dumps(request))
        return await self.until(lambda screen: screen.get("answers") == request["id"])


@dataclass
class Measured:
    reached: list = field(default_factory=list)  # seconds until each phone had the question
    counted: float = 0.0  # seconds from the last vote until the projector showed them all
    experiment: float = 0.0  # the same for the class's experiment
    idle_share: float = 0.0  # of one core
    lessons: students.Record = field(default_factory=students.Record)


async def _round(teacher, phones, subject, answer):
    asked, last = time.perf_counter(), teacher.screen["round"]
    _, *arrivals = await asyncio.gather(
        teacher.do("ask", subject), *(phone.until(lambda screen: screen["round"] not in ("", last)) for phone in phones)
    )

    async def vote(phone):
        await asyncio.sleep(random.uniform(0, 5))
        cast = time.perf_counter()
        await phone.do("vote", answer)
        return cast

    everyone = f"{len(phones)} of {len(phones)}"
    shown, *cast = await asyncio.gather(
        teacher.until(lambda screen: everyone in screen["parts"]["count"]), *map(vote, phones)
    )
    return [each - asked for each in arrivals], shown - max(cast)


async def _lecture(servers, size, moving):
    measured, process = Measured(), psutil.Process(servers[0].pid)
    async with contextlib.AsyncExitStack() as stack:

        async def arrive(seat):
            server = servers[seat % len(servers)]
            dialled = connect(
                f"{server.url.replace('http', 'ws')}/room-socket", origin=server.url, proxy=None, max_queue=None
            )
            return Browser(await stack.enter_async_context(dialled))

        teacher, *phones = [await arrive(seat) for seat in range(size + 1)]
        await teacher.do("start")
        for seat, phone in enumerate(phones):
            await phone.do("join", teacher.screen["code"])
            lesson = await stack.enter_async_context(students.dial(servers[seat % len(servers)]))
            await students.Tab(lesson, "/gae", students.Record()).run()
        process.cpu_percent()
        await asyncio.sleep(30)
        measured.idle_share = process.cpu_percent() / 100

        busy = (students.attend(servers[0], "/gae", measured.lessons, moves=6, think=3, seat=n) for n in range(moving))
        lessons = asyncio.gather(*busy)
        await asyncio.sleep(4)
        measured.reached, measured.counted = await _round(teacher, phones, "baseline.any", "lower")
        _, measured.experiment = await _round(teacher, phones, "experiment", "")
        await lessons
    return measured


def lecture(*servers, size, moving):
    """`moving` more students keep moving sliders all through it."""
    return asyncio.run(_lecture(servers, size, moving))
