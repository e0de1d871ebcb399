"""Simulated students, who speak Streamlit's websocket protocol and move sliders at random."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from itertools import cycle

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


@dataclass
class Record:
    opens: list = field(default_factory=list)  # seconds
    moves: list = field(default_factory=list)  # seconds
    sizes: list = field(default_factory=list)  # bytes
    errors: list = field(default_factory=list)
    progress_bars: int = 0


class Tab:
    def __init__(self, socket, link, record):
        self.socket, self.record = socket, record
        self.page, _, self.query = link.strip("/").partition("?")
        self.sliders, self.fragment, self.channel, self.reports = [], "", "", 0

    async def run(self, widgets=()):
        """One script run, from sending the request until the server says that it has finished."""
        request = BackMsg(rerun_script={"page_name": self.page, "query_string": self.query})
        request.rerun_script.fragment_id = self.fragment
        request.rerun_script.widget_states.widgets.extend(widgets)
        self.sliders, size, start = [], 0, time.perf_counter()
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(60):
            while True:
                raw = await self.socket.recv(decode=False)
                size, message = size + len(raw), ForwardMsg.FromString(raw)
                if message.HasField("script_finished"):
                    self.record.sizes.append(size)
                    return time.perf_counter() - start
                self.fragment = message.delta.fragment_id or self.fragment
                self.note(message.delta.new_element)

    def note(self, element):
        kind = element.WhichOneof("type")
        if kind == "slider":
            self.sliders.append(element.slider)
        elif kind == "bidi_component" and element.bidi_component.component_name == "answer":
            self.channel = element.bidi_component.id
        elif kind == "progress":
            self.record.progress_bars += 1
        elif kind == "exception":
            self.record.errors.append(element.exception.message)

    async def enter(self, **typed):
        """As the browser tab reports a box or the knob."""
        self.reports += 1
        entries = [{"number": self.reports, "name": name, "at": None, "text": text} for name, text in typed.items()]
        report = {"number": self.reports, "arrived": 0, "entries": entries}
        states = BackMsg().rerun_script.widget_states
        states.widgets.add(id=self.channel, json_value=json.dumps({"report": report}))
        return await self.run(states.widgets)

    async def move(self, chance):
        """One slider goes to a random notch, and the rest back to their defaults. /check has only typed rates."""
        if not self.sliders:
            self.record.moves.append(await self.enter(gamma=f"{chance.random():.3f}"))
            return
        moved, states = chance.choice(self.sliders), BackMsg().rerun_script.widget_states
        for control in self.sliders:
            state = states.widgets.add(id=control.id)
            if control is moved:
                notch = chance.randint(0, round((control.max - control.min) / control.step))
                state.double_array_value.data.append(round(control.min + notch * control.step, 10))
            else:
                state.double_array_value.data.extend(control.default)
        self.record.moves.append(await self.run(states.widgets))


def dial(server):
    return connect(
        f"ws://127.0.0.1:{server.port}/_stcore/stream", max_size=None, proxy=None, ping_interval=None, open_timeout=60
    )


async def attend(server, link, record, *, moves, think, seat=0):
    # A seed of its own gives each student's moves results that no cache holds.
    chance = random.Random(f"{link}/{seat}")
    link += f"{'&' if '?' in link else '?'}seed={chance.randrange(10**9)}"
    await asyncio.sleep(chance.uniform(0, think))
    try:
        async with dial(server) as socket:
            tab = Tab(socket, link, record)
            record.opens.append(await tab.run())
            for _ in range(moves):
                await asyncio.sleep(chance.uniform(0, 2 * think))
                await tab.move(chance)
    except Exception as error:  # a lost student is a result
        record.errors.append(repr(error))


def hall(*servers, link, students, moves, think):
    """The students take the servers in turn."""

    async def everyone():
        seats = zip(range(students), cycle(servers))
        await asyncio.gather(*(attend(at, link, record, moves=moves, think=think, seat=seat) for seat, at in seats))

    record = Record()
    asyncio.run(everyone())
    return record


def one_move_each(server, link, *, students):
    """Students in turn, each with a seed of their own, so that no move can be answered from a cache."""
    record = Record()
    for seat in range(students):
        asyncio.run(attend(server, link, record, moves=1, think=0, seat=seat))
    return record


def entries(server, link, name, texts):
    """Seconds for each of these typed numbers, which is also how the knob reports being let go."""

    async def visit():
        async with dial(server) as socket:
            tab = Tab(socket, link, Record())
            await tab.run()
            return [await tab.enter(**{name: text}) for text in texts]

    return asyncio.run(visit())


def paste(server, text):
    """Seconds from sending a table to "Check my GAE" until its answer."""

    async def visit():
        async with dial(server) as socket:
            tab = Tab(socket, "/check", Record())
            await tab.run()
            return await tab.enter(pasted=text, source="paste")

    return asyncio.run(visit())
