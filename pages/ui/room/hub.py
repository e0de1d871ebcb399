"""The rooms' websocket. A waiting phone costs nothing: one task looks for changes, which any replica may have made."""

import asyncio
import contextlib
import json
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

from starlette.routing import WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from pages.storage.rooms import RefusedError, Room, Rooms
from pages.text import FALLBACK, LANGUAGES, Words

from . import screens, widget
from .actions import Actions, Request

Result = TypeVar("Result")
LOOK_EVERY, SWEEP_EVERY = 0.2, 60  # seconds
LONGEST_REQUEST, SHORTEST_KEY = 8000, 32  # characters
STORAGE_FAULTS = (sqlite3.Error, OSError)


@dataclass(eq=False)
class Listener:
    socket: WebSocket
    request: Request  # its latest, which says who it is and what it reads
    room: Room | None = None  # as it was last shown

    def is_behind(self, room: Room | None) -> bool:
        if not (room and self.room):
            return self.room is not None
        if self.request.browser == room.teacher:
            return room.activity > self.room.activity
        return room.version > self.room.version

    async def show(self, room: Room | None, refusal: RefusedError | None, more: Mapping[str, str]) -> None:
        if not (room and self.room and room.code == self.room.code and room.activity < self.room.activity):
            self.room = room
        words = Words(self.request.language if self.request.language in LANGUAGES else FALLBACK, "room")
        page_url = self.socket.headers["origin"] + self.socket.url.path.removesuffix("-socket")
        await self.send({**screens.screen(self.room, self.request.browser, words, page_url, refusal), **more})

    async def send(self, message: Mapping[str, object]) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # it has just left
            await self.socket.send_text(json.dumps(message, ensure_ascii=False))


class Hub:
    def __init__(self, rooms: Rooms) -> None:
        self.actions = Actions(rooms)
        self._listeners: set[Listener] = set()
        self._sending: set[asyncio.Task[None]] = set()
        self._worker = ThreadPoolExecutor(1, "rooms")
        self.route = WebSocketRoute("/{base:path}room-socket", self._serve)

    async def _work(self, function: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._worker, function, *arguments)

    async def _serve(self, socket: WebSocket) -> None:
        if urlsplit(socket.headers.get("origin", "")).netloc != socket.headers.get("host"):
            return await socket.close()
        await socket.accept()
        listener = Listener(socket, Request("", ""))
        self._listeners.add(listener)
        try:
            while request := _read((await socket.receive()).get("text")):
                listener.request = request
                await self._answer(listener, request)
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                await socket.close(WS_1008_POLICY_VIOLATION)
        finally:
            self._listeners.discard(listener)

    async def _answer(self, listener: Listener, request: Request) -> None:
        address, more = listener.socket.client.host if listener.socket.client else "", {"answers": request.id}
        if request.do == "ping":
            return await listener.send(more)
        try:
            try:
                if request.do == "download":
                    more["csv"] = await self._work(self.actions.tallies, request)
                await listener.show(await self._work(self.actions.perform, request, address), None, more)
            except RefusedError as refusal:
                room = await self._work(lambda: self.actions.room_of(request) and self.actions.read(request.code))
                await listener.show(room, refusal, more)
        except STORAGE_FAULTS as fault:
            logging.getLogger(__name__).warning("Rooms cannot use %s: %s", self.actions.rooms.path, fault)
            # With the room's code left alone, a browser is back in it once the fault has been mended.
            await listener.show(listener.room, RefusedError("storage"), more | {"code": request.code})

    async def _look_for_changes(self) -> None:
        latest: dict[str, Room | None] = {}
        while True:
            await asyncio.sleep(LOOK_EVERY)
            codes = {listener.room.code for listener in self._listeners if listener.room}
            try:
                latest = await self._work(self._refreshed, codes, latest) if codes else {}
            except STORAGE_FAULTS:  # the next request says so
                continue
            for listener in self._listeners:
                if listener.room and listener.room.code in latest:
                    self._catch_up(listener, latest[listener.room.code])

    def _refreshed(self, codes: set[str], known: dict[str, Room | None]) -> dict[str, Room | None]:
        """Only a room that has changed is read again."""
        activities = self.actions.rooms.activities(codes)
        unchanged = {code for code, room in known.items() if room and room.activity == activities.get(code)}
        return {code: known[code] if code in unchanged else self.actions.read(code) for code in codes}

    def _catch_up(self, listener: Listener, room: Room | None) -> None:
        """In a task of its own, so that no phone waits for a slow one."""
        if listener.is_behind(room):
            task = asyncio.create_task(listener.show(room, None if room else RefusedError("gone"), {}))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)

    async def _sweep(self) -> None:
        while True:
            with contextlib.suppress(*STORAGE_FAULTS):
                await self._work(self.actions.rooms.sweep)
            await asyncio.sleep(SWEEP_EVERY)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(each()) for each in (self._look_for_changes, self._sweep)]
        widget.SERVED.set()
        yield
        for task in tasks:
            task.cancel()


def _read(text: str | None) -> Request | None:
    """Anything that the app's own script would not send ends the connection."""
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        request = Request(**json.loads(text if text and len(text) <= LONGEST_REQUEST else ""))
        "".join(vars(request).values()).encode()  # all of it is text
        return request if len(request.key) >= SHORTEST_KEY else None
    return None
