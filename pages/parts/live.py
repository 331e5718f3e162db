"""What changes with no click: a colleague's work, and the progress of work in the background."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from claimdesk import ClaimdeskError, Workspace
from pages.parts import address
from pages.parts.acting import show_messages
from pages.parts.visit import visit

_SECONDS = 2


def repeat(look: Callable[[], None]) -> None:
    """Call it every few seconds while this page is shown. What it draws floats over the page."""
    visit().repeated.append(look)


def follow(workspace: Workspace) -> None:
    """Draw the page again when the desk changes. Call it before the page reads the desk."""
    repeat(partial(_compare, workspace, workspace.pulse(), address.current()))


def _compare(workspace: Workspace, pulse: object, drawn: address.Address) -> None:
    # A click that crossed a change of address on its way was answered for the old one.
    if workspace.pulse() != pulse or address.current() != drawn:
        st.rerun()


@st.fragment(run_every=_SECONDS)
def keep_looking() -> None:
    """Messages float here too, so that nothing moves under the analyst's hand."""
    show_messages()
    for look in visit().repeated:
        with suppress(ClaimdeskError):
            look()
