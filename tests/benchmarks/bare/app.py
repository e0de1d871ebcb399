"""One tiny chart, served as the lab is: the least that a first visit to any Streamlit app can take."""

import sys
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

sys.path.insert(0, str(Path(__file__).parents[3]))

from pages.serving.compression import Compressed
from pages.serving.page import ShimmedPage


def main():
    axes = {name: {"field": name, "type": "quantitative"} for name in "xy"}
    st.vega_lite_chart({"x": [0, 1], "y": [0, 1]}, {"mark": "line", "encoding": axes})


app = st.App(main, middleware=[Middleware(Compressed), Middleware(ShimmedPage)])
