import requests
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.web.server.server_util import is_url_from_allowed_origins

from core import rollout
from tests.pages.driver import visit


def test_error_details_stay_off_on_a_host_that_turns_them_on():
    st.set_option("client.showErrorDetails", "full")
    visit("/")
    assert st.get_option("client.showErrorDetails") == "none"


def test_an_unlisted_origin_is_refused_with_no_request_to_the_outside(monkeypatch):
    asked = []
    monkeypatch.setattr(requests, "get", lambda url, **_: asked.append(url))
    monkeypatch.setattr("streamlit.net_util.get_internal_ip", lambda: "127.0.0.1")
    visit("/")
    assert not is_url_from_allowed_origins("http://elsewhere.test")
    assert asked == []


def test_the_largest_upload_stays_off_the_disk():
    visit("/")
    assert MultiPartParser.spool_max_size > rollout.MOST_BYTES
