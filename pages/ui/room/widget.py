"""The room's place on every page. It is empty, and opens no connection, for someone who is in no room."""

import threading
from pathlib import Path

import streamlit as st

from pages.text import Words
from pages.ui.state.component import Component
from pages.ui.state.link import PERSONAL
from pages.ui.state.settings import Letters
from pages.ui.state.visit import Visit

ROOM = Component("room", Path(__file__).with_name("room.js"))
CODE = Letters("room", "", "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 12)
SERVED = threading.Event()  # not on a host that runs app.py as a plain script, which adds no websocket


def mount(visit: Visit, posed: str = "") -> None:
    """`posed` is the unanswered challenge on screen."""
    if SERVED.is_set():
        texts = {name: Words(visit.language, "room")(name) for name in ("offline", "sure")}
        data = {"page": visit.page, "language": visit.language, "posed": posed, "invited": visit.values[CODE]}
        with st.container(key="room"):
            ROOM.mount("room-place", data | {"words": texts, "personal": [each.name for each in PERSONAL]})
