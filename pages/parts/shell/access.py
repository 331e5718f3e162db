"""Signing in, on a desk that asks for it."""

import streamlit as st

from claimdesk import ClaimdeskError
from claimdesk.access import SignIn, is_forwarded, is_shared, mark_shared
from claimdesk.desk.shared import shared_workspace
from pages.parts.shell.frame import literal
from pages.parts.shell.request_guard import remember_visitor
from pages.parts.shell.visit import LONGEST_NAME, visit


def _is_allowed(sign_in: SignIn) -> bool:
    return bool(st.user.get("is_logged_in")) and sign_in.admits(st.user)


def _notice_proxy() -> None:
    """A desk is shared from its first visit through a proxy, whatever its settings say."""
    port = st.get_option("server.port")
    if not is_shared() and is_forwarded(st.context.headers, st.context.url, port):
        mark_shared()


def admitted() -> bool:
    """If not, this has drawn the whole page."""
    _notice_proxy()
    sign_in = SignIn.in_force()
    if sign_in is None:
        return True
    if _is_allowed(sign_in):
        remember_visitor(st.context.cookies, dict(st.user))
        with st.sidebar:
            st.caption(literal(f"Signed in as {analyst()}"))
            st.button("Sign out", on_click=st.logout)
        return True
    st.title("Claimdesk", anchor=False)
    if not st.user.get("is_logged_in"):
        st.write("This desk is shared. Sign in to use it.")
    elif refusal := sign_in.refusal(st.user.get("email"), st.user.get("email_verified")):
        st.error(literal(refusal))
        st.button("Sign out", on_click=st.logout)
        return False
    else:
        st.write("Your sign-in has ended. Sign in again to go on.")
    st.button("Sign in", on_click=st.login, type="primary")
    return False


def analyst() -> str:
    """The name that goes into the history."""
    if sign_in := SignIn.in_force():
        if not _is_allowed(sign_in):
            raise ClaimdeskError("You are no longer signed in. Reload the page.")
        return str(st.user["email"])
    return visit().name or shared_workspace().decisions().who


def ask_for_name() -> None:
    if SignIn.in_force():
        return
    current, unnamed = visit(), shared_workspace().decisions().who
    with st.popover(literal(analyst()), icon=":material/person:", key="who"):
        st.text_input(
            "Your name",
            current.name,
            placeholder=unnamed,
            max_chars=LONGEST_NAME,
            key="analyst",
            on_change=take_name,
            help="It goes with your decisions, and this browser remembers it.",
            width=260,
        )


def take_name() -> None:
    """Also at the start of each run, as a click that comes close behind can stop a callback."""
    current = visit()
    current.name = " ".join(st.session_state.get("analyst", current.name).split())
