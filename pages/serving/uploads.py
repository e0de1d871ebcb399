"""Turns an upload away before it is in memory, when the allowance for visitors' files has no room for it."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.status import HTTP_204_NO_CONTENT
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime

from pages.work.allowance import Allowance
from pages.work.memory import release_unused

ROUTE = re.compile(r"/_stcore/upload_file/([^/]+)/([^/]+)$")
# Streamlit's uploader cannot show a reason, so the run gets a file of this type, which holds only the real one's size.
TURNED_AWAY = "application/x-turned-away"
SWEEP_EVERY = 5  # seconds


def _drop_files(session: str) -> None:
    server = runtime.get_instance()
    server._uploaded_file_mgr.remove_session_files(session)
    server.media_file_mgr.clear_session_refs(session)  # a download button keeps the rollout that it would write
    server.media_file_mgr.remove_orphaned_files()


ALLOWANCE = Allowance(
    int(os.environ.get("PGLAB_UPLOADS_MB", "128")) * 2**20,
    lambda session: runtime.get_instance().is_active_session(session),
    _drop_files,
)


@asynccontextmanager
async def sweeping() -> AsyncIterator[None]:
    """Streamlit frees an ended session only once other visitors have come and gone."""

    async def sweep() -> None:
        while True:
            await asyncio.sleep(SWEEP_EVERY)
            if ALLOWANCE.sweep(st.get_option("server.disconnectedSessionTTL")):
                await asyncio.to_thread(release_unused)

    task = asyncio.create_task(sweep())
    yield
    task.cancel()


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") not in ("PUT", "DELETE") or not (found := ROUTE.search(scope["path"])):
            return await self.app(scope, receive, send)
        session, file = found.groups()
        largest = st.get_option("server.maxUploadSize") * 2**20
        size = int(Headers(scope=scope).get("content-length", largest))
        is_stored = False

        async def watch(message: Message) -> None:
            nonlocal is_stored
            is_stored |= scope["method"] == "PUT" and message.get("status") == HTTP_204_NO_CONTENT
            await send(message)

        try:
            # Streamlit refuses what is too large without reading it.
            if scope["method"] == "DELETE" or size > largest or ALLOWANCE.admit(session, file, size):
                await self.app(scope, receive, watch)
            else:
                await self._turn_away(size, scope, receive, send)
        finally:
            if not is_stored:
                ALLOWANCE.forget(session, file)

    async def _turn_away(self, size: int, scope: Scope, receive: Receive, send: Send) -> None:
        part = f'Content-Disposition: form-data; name="file"; filename="file"\r\nContent-Type: {TURNED_AWAY}'
        body = f"--part\r\n{part}\r\n\r\n{size}\r\n--part--\r\n".encode()

        async def stand_in() -> Message:
            return {"type": "http.request", "body": body}

        with suppress(ClientDisconnect):
            async for _ in Request(scope, receive).stream():  # a browser reads no answer until it has sent everything
                pass
            headers = {"content-type": "multipart/form-data; boundary=part", "content-length": str(len(body))}
            MutableHeaders(scope=scope).update(headers)
            await self.app(scope, stand_in, send)
