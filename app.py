"""Policy Gradient Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.ui.shell import old_browsers
from pages.ui.shell.navigation import main, main_as_a_script, warm_up

if __name__ == "__main__":  # a host that runs this file as a plain script
    main_as_a_script()
else:
    app = st.App(main, lifespan=warm_up, middleware=[old_browsers.MIDDLEWARE])
