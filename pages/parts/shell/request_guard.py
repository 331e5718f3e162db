"""What a request must pass before Streamlit sees it."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from claimdesk.access import OWN_NAMES, SignIn
from claimdesk.errors import ClaimdeskError

DOWNLOADS = "/downloads/"
# Ours, and the pictures and sound that Streamlit serves. Its fonts are in /static/media.
_FILE = re.compile(f"^{DOWNLOADS}|(?<!^/static)/media/")
_IDENTITY_COOKIE = "_streamlit_user"
_POLICY_VIOLATION = 1008

_visitors: dict[str, Mapping[str, object]] = {}
"""For each identity cookie that Streamlit has checked, the claims of its ID token."""


def remember_visitor(cookies: Mapping[str, str], claims: Mapping[str, object]) -> None:
    """Let this browser fetch files, for as long as its analyst may use the desk."""
    if identity := _identity(cookies):
        _visitors[identity] = claims


def _identity(cookies: Mapping[str, str]) -> str:
    """A long cookie is split into numbered ones."""
    names = [_IDENTITY_COOKIE, *(f"{_IDENTITY_COOKIE}_{number}" for number in range(1, 10))]
    return "".join(cookies.get(name, "") for name in names)


def _may_fetch_files(cookies: Mapping[str, str]) -> bool:
    try:
        sign_in = SignIn.in_force()
    except ClaimdeskError:
        return False
    visitor = _visitors.get(_identity(cookies))
    return sign_in is None or (visitor is not None and sign_in.admits(visitor))


def _is_own_origin(headers: Mapping[str, str]) -> bool:
    """Streamlit's rule, but for its last resort: to ask a web service for the machine's address."""
    if "origin" not in headers or not st.get_option("server.enableCORS"):
        return True
    try:
        origin = urlsplit(headers["origin"])
        listed = [urlsplit(each).hostname for each in st.get_option("server.corsAllowedOrigins")]
    except ValueError:
        return False
    names = filter(None, [*OWN_NAMES, *listed, st.get_option("browser.serverAddress")])
    return origin.netloc == headers.get("host") or origin.hostname in names


class RequestGuard:
    """It refuses another site's connection, and a file to whoever has not signed in."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "websocket" and not _is_own_origin(HTTPConnection(scope).headers):
            answer = WebSocketClose(_POLICY_VIOLATION)
        is_for_a_file = scope["type"] == "http" and _FILE.search(scope["path"])
        if is_for_a_file and not _may_fetch_files(HTTPConnection(scope).cookies):
            answer = PlainTextResponse("Sign in to the desk, and save the file there.", 403)
        await answer(scope, receive, send)
