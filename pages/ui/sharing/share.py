"""The link to what is on screen, as text and as a QR code. It opens in each student's language, not presenting."""

import html
from urllib.parse import urlsplit

import segno
import streamlit as st

from pages.text import Words
from pages.text.filling import as_text
from pages.ui.state.link import OWN_SETTINGS, PERSONAL
from pages.ui.state.settings import Answer
from pages.ui.state.values import Values
from pages.ui.state.visit import Visit

from . import address


def shareable(values: Values) -> Values:
    answers = (setting for setting in values.changed if isinstance(setting, Answer))
    return values.without(*PERSONAL, OWN_SETTINGS, *answers)


def qr_code(link: str, words: Words) -> str:
    picture = segno.make(link, error="l", micro=False).svg_data_uri(omitsize=True, light="white", border=4)
    return f'<img class="qr" src="{html.escape(picture)}" alt="{html.escape(words("share.qr_alt"))}">'


def listens_only_here() -> bool:
    bound = st.get_option("server.address") or ""
    return address.is_local(bound) and bound not in ("0.0.0.0", "::")


def show(visit: Visit, words: Words) -> None:
    st.dialog(words("share.title"), width="large")(_body)(visit, words)


def _body(visit: Visit, words: Words) -> None:
    code, details = st.columns([3, 2], vertical_alignment="center")
    result = details.container()
    page_url, page = st.context.url or "http://localhost", "" if visit.page == "home" else visit.page
    with details:
        host = _ask_for_host(words) if address.is_local(urlsplit(page_url).hostname or "") else None
    try:
        link = address.link(page_url, shareable(visit.values).query(), host=host, page=page)
    except ValueError:
        result.error(words("share.bad_address", typed=as_text(host)))
        return
    try:
        code.html(qr_code(link, words))
    except segno.DataOverflowError:
        result.warning(words("share.too_long"))
    result.code(link, language=None, wrap_lines=True)
    if note := words.get("share_note"):
        result.caption(note)


def _ask_for_host(words: Words) -> str:
    found = address.network_addresses()
    typed = st.text_input(
        words("share.address"), found[0] if found else "localhost", key="share.host", persist_state="session"
    )
    if listens_only_here():
        st.warning(words("share.only_local"))
    else:
        st.caption(words("share.found", addresses=", ".join(found)) if found else words("share.none_found"))
    return typed
