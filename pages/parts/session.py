"""What a visitor has open. It outlives a change of page, and the store outlives the visit."""

import uuid
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from claimdesk import Batch, Desk, Workspace
from claimdesk.desk.shared import Queue, Report, SavedBatch, sample_workspace, shared_workspace
from claimdesk.errors import InputError
from claimdesk.formats.posts.reader import Posts
from pages.parts.acting import notice_restore
from pages.parts.frame import progress_bar

# A few posts are done within this time, and then show with no progress bar.
_BRIEF_SECONDS = 2


@st.cache_resource(max_entries=2, show_spinner=False)
def _finished_queue(saved: SavedBatch, version: tuple[int, int], revision: int) -> Queue:
    """Shared, so that a reload or a colleague need not read the batch again."""
    return shared_workspace().queue(saved.id, decided=False)


@dataclass(frozen=True)
class OpenBatch:
    workspace: Workspace
    saved: SavedBatch
    """As it was when the results were loaded."""
    version: tuple[int, int]
    report: Report
    queue: Queue
    """Without decisions, which are read afresh each time."""
    load: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def read(cls, workspace: Workspace, number: int) -> "OpenBatch":
        with workspace.in_use():
            saved, version = workspace.store.batch(number), workspace.version(number)
            if saved.state == "done" and workspace is shared_workspace():
                queue = _finished_queue(saved, version, workspace.desk.library.revision)
            else:
                queue = workspace.queue(number, decided=False)
            return cls(workspace, saved, version, workspace.store.report(number), queue)

    def decided(self) -> Queue:
        """With the decisions and judgements that hold now."""
        return self.queue.decided(self.workspace.decisions().facts())

    @property
    def key(self) -> str:
        return f"{'sample' if self.is_sample else 'batch'}{self.saved.id}"

    @property
    def batch(self) -> Batch:
        return self.queue.batch

    @property
    def desk(self) -> Desk:
        return self.workspace.desk

    @property
    def is_sample(self) -> bool:
        return self.workspace is not shared_workspace()

    @cached_property
    def copies(self) -> Counter[str | None]:
        return Counter(result.group for result in self.batch)

    @cached_property
    def languages(self) -> list[str]:
        return sorted({result.language for result in self.batch})

    def is_behind(self, now: SavedBatch) -> bool:
        """Work under way changes the page only once it has first results, and when it stops."""
        if now.state == "working":
            return not self.batch and now.done > 0
        return now != self.saved


def show_batch(workspace: Workspace, number: int) -> None:
    with st.spinner("Opening the batch…"):
        st.session_state["open_batch"] = OpenBatch.read(workspace, number)


def close_batch() -> None:
    st.session_state.pop("open_batch", None)
    st.query_params.pop("batch", None)


def open_batch() -> OpenBatch | None:
    """Up to date with the store. Its number is in the address, so that a reload finds it again."""
    notice_restore()
    opened: OpenBatch | None = st.session_state.get("open_batch")
    asked = st.query_params.get("batch", "")
    if opened is None and not (asked.isdecimal() and len(asked) < 19):
        return None
    workspace, number = (
        (opened.workspace, opened.saved.id) if opened else (shared_workspace(), int(asked))
    )
    try:
        workspace.keep_up(number)
        now = workspace.store.batch(number)
    except InputError as error:
        close_batch()
        st.warning(str(error))
        return None
    if opened and opened.saved.created != now.created:
        # After a restore, its number is another batch's.
        close_batch()
        return None
    if opened is None or opened.is_behind(now) or opened.version != workspace.version(number):
        show_batch(workspace, number)
    current: OpenBatch = st.session_state["open_batch"]
    if current.is_sample:
        st.query_params.pop("batch", None)
    elif asked != str(number):
        st.query_params["batch"] = str(number)
    return current


def triage(posts: Posts, workspace: Workspace | None = None) -> None:
    """Save the posts, start the work on them, and show what there is."""
    workspace = workspace or shared_workspace()
    with st.spinner("Saving the posts…"):
        with workspace.in_use():
            number = workspace.save(posts)
            thread = workspace.start(number)
        thread.join(_BRIEF_SECONDS)
    show_batch(workspace, number)
    st.rerun()


def triage_sample() -> None:
    """In a desk of its own, which goes when the visitor does."""
    with progress_bar("Opening the sample") as progress:
        folder = st.session_state.setdefault("sample_folder", TemporaryDirectory())
        workspace, number = sample_workspace(Path(folder.name), progress)
    show_batch(workspace, number)
    st.rerun()


def ask_for_batch() -> None:
    """For a page that has nothing to show until a batch is open."""
    st.info("No posts are open. Give some on the Triage page, or try the fictional sample.")
    if st.button("Try the sample", icon=":material/science:"):
        triage_sample()
