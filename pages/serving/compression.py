"""Sends Streamlit's scripts in gzip, compressing each once. Browsers accept Brotli only over HTTPS."""

import asyncio
import gzip
import mimetypes
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from starlette.datastructures import Headers
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from . import bundle

# A file's name holds a hash of its content.
HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",
}
_WORKER = ThreadPoolExecutor(1, "gzip")


@cache
def compressed(file: str) -> Future[bytes]:
    """A future, so that a hall arriving together waits for one compression."""
    return _WORKER.submit(lambda: gzip.compress((bundle.FOLDER / file).read_bytes(), mtime=0))


class Compressed:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        for file in (bundle.ENTRY["file"], *bundle.NEEDED_NEXT):
            compressed(file)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file = "static/" + scope.get("path", "").rpartition("/static/")[2]
        if file.startswith("static/media/fireworks."):  # 100 kB for the busy sign, in the first week of each year
            return await RedirectResponse("../../favicon.png")(scope, receive, send)
        is_script = scope.get("method") == "GET" and file in bundle.TEXT_FILES
        if not (is_script and "gzip" in Headers(scope=scope).get("accept-encoding", "")):
            return await self.app(scope, receive, send)
        body = await asyncio.shield(asyncio.wrap_future(compressed(file)))
        await Response(body, headers=HEADERS, media_type=mimetypes.guess_type(file)[0])(scope, receive, send)
