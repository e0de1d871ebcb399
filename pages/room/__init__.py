"""A live room. What it shows comes over the room's own websocket: see `pages/ui/room`."""

import streamlit as st

from pages.text import Words
from pages.ui.room.widget import CODE, SERVED
from pages.ui.state.link import Schema

SCHEMA = Schema((CODE,))


def show(words: Words) -> None:
    if not SERVED.is_set():
        st.info(words("unserved"))
