"""The address that the room should use to reach this server."""

import ipaddress
import re
import socket
from urllib.parse import urlencode, urlsplit, urlunsplit

import psutil

HOST = re.compile(r"(https?://)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./~%-]*)?", re.IGNORECASE)


def is_local(host: str) -> bool:
    """Whether this name means "this machine" to whoever types it."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest classroom one first: Docker and WSL take 172.x."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
    return sorted(found, key=lambda address: (not address.startswith("192.168."), address.startswith("172.")))


def link(page_url: str, query: dict[str, str], *, host: str | None = None, page: str = "") -> str:
    """The page's address with its settings, moved to `host` if one is given; ValueError if that is no address.

    A bare name or IP address keeps the port in use, and a path replaces the one that the app is served under.
    """
    scheme, location, path, _, _ = urlsplit(page_url)
    if host is not None:
        parts = HOST.fullmatch(host.strip().partition("?")[0])
        if parts is None or len(host) > 200 or int((parts[3] or ":0")[1:]) > 65535:
            raise ValueError(f"not an address: {host!r}")
        port = urlsplit(page_url).port
        location = parts[2] + (parts[3] or (f":{port}" if port and not parts[1] else ""))
        scheme = parts[1].lower().removesuffix("://") if parts[1] else scheme
        if base := (parts[4] or "").rstrip("/"):
            path = f"{base.removesuffix(f'/{page}')}/{page}"
    return urlunsplit((scheme, location, path or "/", urlencode(query), ""))
