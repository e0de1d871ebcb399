"""Policy Gradient Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.ui.navigation import main, warm_up
from pages.ui.shell import old_browsers

# A plain script beside a `pages` folder would be skipped by a deep link to a fresh server.
app = st.App(main, lifespan=warm_up, middleware=[old_browsers.MIDDLEWARE])
