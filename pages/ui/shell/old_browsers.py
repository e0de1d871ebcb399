"""Serves Streamlit's page with `old_browsers.js` ahead of its bundle, which nothing that a script draws can precede."""

from pathlib import Path

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import FileResponse, HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

STREAMLIT_PAGE = Path(st.__file__).parent / "static" / "index.html"
SHIM = Path(__file__).with_suffix(".js")


class ShimmedPage:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        # The ETag marks Streamlit's page on every path that leads to it, and in a 304 too.
        self.unshimmed_etag = FileResponse(STREAMLIT_PAGE, stat_result=STREAMLIT_PAGE.stat()).headers["etag"]
        script = f"<script>\n{SHIM.read_text('utf-8')}</script>\n"
        self.html = STREAMLIT_PAGE.read_text("utf-8").replace("<script", f"{script}<script", 1)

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


MIDDLEWARE = Middleware(ShimmedPage)
