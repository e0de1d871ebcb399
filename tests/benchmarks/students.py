"""Simulated students, who speak Streamlit's websocket protocol and move sliders at random."""

import asyncio
import json
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, product

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PATIENCE = 600  # seconds
SENDERS = ThreadPoolExecutor(50)


@dataclass
class Record:
    opens: list = field(default_factory=list)  # seconds
    moves: list = field(default_factory=list)  # seconds
    sizes: list = field(default_factory=list)  # bytes
    errors: list = field(default_factory=list)
    queue_notices: int = 0


class Tab:
    def __init__(self, socket, link, record):
        self.socket, self.record = socket, record
        self.page, _, self.query = link.strip("/").partition("?")
        self.sliders, self.fragment, self.channel, self.reports = [], "", "", 0
        self.session, self.page_hash, self.uploader, self.alerts = "", "", "", ""

    async def run(self, widgets=()):
        """One script run, from sending the request until the server says that it has finished."""
        request = BackMsg(rerun_script={"page_name": self.page, "query_string": self.query})
        request.rerun_script.fragment_id, request.rerun_script.page_script_hash = self.fragment, self.page_hash
        request.rerun_script.widget_states.widgets.extend(widgets)
        self.sliders, self.alerts, size, start = [], "", 0, time.perf_counter()
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE):
            while True:
                raw = await self.socket.recv(decode=False)
                size, message = size + len(raw), ForwardMsg.FromString(raw)
                if message.HasField("page_not_found"):
                    self.record.errors.append(f"no page at /{self.page}")
                if message.HasField("script_finished") and message.script_finished != message.FINISHED_EARLY_FOR_RERUN:
                    self.record.sizes.append(size)
                    return time.perf_counter() - start
                self.session = message.new_session.initialize.session_id or self.session
                self.page_hash = message.navigation.page_script_hash or self.page_hash
                self.fragment = message.delta.fragment_id or self.fragment
                self.note(message.delta.new_element)

    def note(self, element):
        kind = element.WhichOneof("type")
        if kind == "slider":
            self.sliders.append(element.slider)
        elif kind == "bidi_component" and element.bidi_component.component_name == "answer":
            self.channel = element.bidi_component.id
        elif kind == "file_uploader":
            self.uploader = element.file_uploader.id
        elif kind == "alert":
            self.alerts += element.alert.body
        elif kind == "html":
            self.record.queue_notices += element.html.body.startswith('<p class="queued"')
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

    async def upload(self, server, content, *, expecting):
        """Seconds from choosing a file until the page has answered."""
        file, start = f"file{random.random()}", time.perf_counter()

        def put():
            with requests.Session() as web:
                web.trust_env = False
                token = web.get(f"{server.url}/_stcore/health").cookies["_streamlit_xsrf"]
                address = f"{server.url}/_stcore/upload_file/{self.session}/{file}"
                web.put(
                    address, files={"file": ("mine.csv", content)}, headers={"X-Xsrftoken": token}
                ).raise_for_status()

        await asyncio.wrap_future(SENDERS.submit(put))
        states = BackMsg().rerun_script.widget_states
        states.widgets.add(id=self.uploader).file_uploader_state_value.uploaded_file_info.add(file_id=file)
        await self.run(states.widgets)
        if not re.search(expecting, self.alerts):
            self.record.errors.append(f"the page said: {self.alerts[:80]}")
        return time.perf_counter() - start

    async def move(self, chance):
        """One slider goes to a random notch, and the rest to their defaults. With none, the view is drawn again."""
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


def hall(*servers, links, students, moves, think):
    """The students take the servers in turn, and the links."""

    async def everyone():
        seats = zip(range(students), cycle(product(links, servers)))
        await asyncio.gather(
            *(attend(at, link, record, moves=moves, think=think, seat=seat) for seat, (link, at) in seats)
        )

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
    """Typed numbers, which is also how the knob reports being let go."""

    async def visit():
        async with dial(server) as socket:
            tab = Tab(socket, link, record)
            await tab.run()
            record.moves += [await tab.enter(**{name: text}) for text in texts]

    record = Record()
    asyncio.run(visit())
    return record


async def beside_a_neighbour(server, link, *, students, on="/gae"):
    """The students open the link together, while a neighbour who was there before them keeps moving."""
    crowd, neighbour, chance = Record(), Record(), random.Random(link)
    async with dial(server) as socket:
        tab = Tab(socket, f"{on}{'&' if '?' in on else '?'}seed={chance.randrange(10**9)}", neighbour)
        await tab.run()
        arrivals = asyncio.gather(*(attend(server, link, crowd, moves=0, think=0, seat=n) for n in range(students)))
        while not arrivals.done():
            await asyncio.sleep(0.1)
            await tab.move(chance)
    return crowd, neighbour
