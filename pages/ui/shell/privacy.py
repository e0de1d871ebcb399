"""What docs/deploy.md promises and no config file can secure."""

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util


def enforce() -> None:
    if st.get_option("client.showErrorDetails") != "none":  # some hosts override the config file
        st.set_option("client.showErrorDetails", "none")
    # Streamlit would ask an outside service for this whenever a websocket comes from an unlisted origin.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # Starlette would pass a larger upload through a temporary file.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) * 2**20
