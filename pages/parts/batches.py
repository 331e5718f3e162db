"""The saved batches, and the state of the work on the open one."""

import streamlit as st

from claimdesk.desk.shared import SavedBatch, shared_workspace
from claimdesk.plurals import plural
from pages.parts.acting import act, as_shown
from pages.parts.frame import literal, progress_text, refusals
from pages.parts.session import OpenBatch, close_batch, show_batch


def _label(saved: SavedBatch) -> str:
    return f"{saved.name} · {plural(saved.size, 'post')} · {saved.created[:16].replace('T', ' ')}"


def saved_batches(opened: OpenBatch | None) -> None:
    workspace = shared_workspace()
    batches = {saved.id: saved for saved in workspace.store.batches()}
    if not batches:
        return
    with st.popover("Saved batches", icon=":material/history:"), refusals():
        number = st.selectbox("Batch", batches, format_func=lambda n: _label(batches[n]), width=440)
        if st.button("Open", type="primary"):
            show_batch(workspace, number)
            st.rerun()
        with st.form(f"rename{number}", border=False):
            name = st.text_input("Name", batches[number].name, max_chars=200)
            if st.form_submit_button("Rename"):
                with as_shown(workspace):
                    workspace.store.rename(number, name)
                st.rerun()
        sure = st.checkbox("Delete it and its posts for good", key=f"sure{number}")
        if st.button("Delete", disabled=not sure):
            with as_shown(workspace), st.spinner("Deleting…"):
                workspace.store.delete(number)
            if opened and not opened.is_sample and opened.saved.id == number:
                close_batch()
            st.rerun()


def show_work(opened: OpenBatch) -> None:
    workspace, number = opened.workspace, opened.saved.id
    saved = workspace.store.batch(number)
    problem = workspace.failures.get(number) or saved.problem
    if saved.state == "working" and not problem:
        _progress(opened)
    elif saved.state != "done":
        with st.container(horizontal=True, vertical_alignment="center"):
            stopped = f"Stopped with {len(opened.batch):,} of {saved.size:,} posts read."
            (st.error if problem else st.warning)(literal(f"{stopped} {problem or ''}"))
            st.button(
                "Resume", on_click=act, args=[workspace, None, lambda _: workspace.start(number)]
            )
    elif opened.is_behind(saved):
        st.rerun()


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return (
        f", about {seconds / 60:.0f} min left" if seconds > 90 else f", about {seconds:.0f} s left"
    )


@st.fragment(run_every=1)
def _progress(opened: OpenBatch) -> None:
    workspace, number = opened.workspace, opened.saved.id
    saved = next((each for each in workspace.store.batches() if each.id == number), None)
    if (
        not saved
        or saved.state != "working"
        or opened.is_behind(saved)
        or number in workspace.failures
    ):
        st.rerun()
    workspace.keep_up(number)
    if saved.library_revision is None:
        task = "Reading posts"
    elif workspace.is_outdated(saved):
        task = "Scoring again with the new models"
    else:
        task = "Matching against the changed library"
    done = saved.done if saved.done < saved.size else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        text = f"{task}: {done:,} of {saved.size:,}{_time_left(saved.seconds_left)}"
        step = workspace.jobs.steps.get(number)
        if step and step[0] != "Reading posts" and step[1] < step[2]:
            st.progress(*progress_text(*step))
        else:
            st.progress(done / max(saved.size, 1), text)
        if st.button("Show the latest", disabled=done <= len(opened.batch)):
            show_batch(workspace, number)
            st.rerun()
        st.button(
            "Cancel", on_click=act, args=[workspace, None, lambda _: workspace.store.cancel(number)]
        )
