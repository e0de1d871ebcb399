"""Policy Gradient Lab. Start it with `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from pages.ui.shell.navigation import main, main_as_a_script, warm_up
from pages.work.memory import tune_the_allocator

tune_the_allocator()

if __name__ == "__main__":  # a host that runs this file as a plain script
    main_as_a_script()
else:
    from starlette.middleware import Middleware

    from pages.serving import uploads
    from pages.serving.compression import Compressed
    from pages.serving.page import ShimmedPage
    from pages.storage.rooms import Rooms
    from pages.ui.room.hub import Hub

    hub = Hub(Rooms())

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        warm_up()
        async with hub.running(), uploads.sweeping():
            yield

    middleware = [Middleware(Compressed), Middleware(uploads.Admission), Middleware(ShimmedPage)]
    app = st.App(main, lifespan=lifespan, routes=[hub.route], middleware=middleware)
