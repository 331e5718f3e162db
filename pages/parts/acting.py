"""Making a change from a button, and saying what came of it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

import streamlit as st

from claimdesk import ClaimdeskError, Workspace
from claimdesk.desk.shared import Decisions, shared_workspace
from pages.parts.access import analyst
from pages.parts.frame import literal


def _own_steps(workspace: Workspace) -> list[int]:
    steps: list[int] = st.session_state.setdefault(f"steps {workspace.store.database.path}", [])
    return steps


def as_shown(workspace: Workspace) -> AbstractContextManager[None]:
    """Refuses if the desk was restored since the page was drawn."""
    shown = st.session_state.get("last_restore") if workspace is shared_workspace() else None
    return workspace.in_use(shown)


def notice_restore() -> None:
    """After a restore, start the page again: what was open, and what was clicked, are gone."""
    workspace = shared_workspace()
    last = workspace.last_restore
    if st.session_state.setdefault("last_restore", last) != last:
        st.session_state["last_restore"] = last
        st.session_state["restored"] = (
            "The desk was restored from a backup. This page now shows what that holds."
        )
        _own_steps(workspace).clear()
        st.session_state.pop("proposals", None)
        st.rerun()
    _show_until_dismissed("restored", st.warning)


def act(
    workspace: Workspace, seen: int | None, change: Callable[[Decisions], object], typed: str = ""
) -> None:
    """A callback. `seen` is the step that the page showed; `typed` is given back on a refusal."""
    try:
        with as_shown(workspace):
            step = change(workspace.decisions(analyst(), seen))
    except ClaimdeskError as error:
        lost = st.session_state.get(typed) if typed else None
        st.session_state["refused"] = f"{error} You wrote: {lost}" if lost else str(error)
        st.toast("Nothing was saved. The top of the page says why.", icon=":material/error:")
    else:
        for message in ("refused", "restored"):
            st.session_state.pop(message, None)
        if isinstance(step, int):
            _own_steps(workspace).append(step)


def undo_button(workspace: Workspace) -> None:
    """It takes back this visitor's own steps, the latest first."""
    steps = _own_steps(workspace)

    def undo(decisions: Decisions) -> None:
        if steps and decisions.undo(steps.pop()):
            st.session_state["undone_claim"] = decisions.history(limit=1)[0].group

    st.button("Undo", shortcut="U", disabled=not steps, on_click=act, args=[workspace, None, undo])


def show_refusal() -> None:
    with st.container():
        _show_until_dismissed("refused", partial(st.error, icon=":material/error:"))


def _show_until_dismissed(name: str, alert: Callable[[str], object]) -> None:
    """Or until the next change. A page is also drawn again when work in the background ends."""
    if message := st.session_state.get(name):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            alert(literal(message))
            st.button(
                "Dismiss", f"dismiss_{name}", on_click=st.session_state.pop, args=[name, None]
            )
