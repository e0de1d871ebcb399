"""Serves Streamlit's page with what has to precede anything that a script draws: a shim, and what to fetch next."""

import re
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import bundle

STREAMLIT_PAGE = bundle.FOLDER / "index.html"
SHIM = Path(__file__).with_name("old_browsers.js")


def _hints(font: str) -> str:
    """The font and the next scripts arrive while the first script starts up. Any sooner, they would delay it."""

    def link(file: str, more: str = "") -> str:
        return f'<link rel="modulepreload" crossorigin href="./{file}" {more}>'

    unpack = 'onload="this.after(this.previousSibling.content)"'
    return f"<template>{font}{''.join(map(link, bundle.NEEDED_NEXT))}</template>{link(bundle.ENTRY['file'], unpack)}"


class ShimmedPage:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        # The ETag marks Streamlit's page on every path that leads to it, and in a 304 too.
        self.unshimmed_etag = FileResponse(STREAMLIT_PAGE, stat_result=STREAMLIT_PAGE.stat()).headers["etag"]
        script = f"<script>\n{SHIM.read_text('utf-8')}</script>\n"
        before, font, after = re.split(r'(<link\s+rel="preload"[^>]*>)', STREAMLIT_PAGE.read_text("utf-8"))
        self.html = before + script + _hints(font) + after

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        is_page = False

        async def send_all_but_the_page(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                is_page = Headers(scope=message).get("etag") == self.unshimmed_etag
            if not is_page:
                await send(message)

        await self.app(scope, receive, send_all_but_the_page)
        if is_page:
            await HTMLResponse(self.html, headers={"Cache-Control": "no-cache"})(scope, receive, send)
