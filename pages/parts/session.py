"""What a visitor has open. It outlives a change of page."""

import uuid
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import streamlit as st

from claimdesk.desk.background import shared_desk
from claimdesk.desk.batch import Batch
from claimdesk.desk.front import Desk
from claimdesk.formats.posts import Posts
from pages.parts.frame import progress_bar


@dataclass(frozen=True)
class OpenBatch:
    posts: Posts
    batch: Batch
    desk: Desk
    library_revision: int
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def is_sample(self) -> bool:
        return self.desk is not shared_desk()

    @cached_property
    def copies(self) -> Counter[str | None]:
        return Counter(result.group for result in self.batch)


def open_batch() -> OpenBatch | None:
    opened: OpenBatch | None = st.session_state.get("open_batch")
    return opened


def triage(posts: Posts, desk: Desk | None = None) -> None:
    """Score and match the posts, and show them. This is the only place that does."""
    desk = desk or shared_desk()
    revision = desk.library.revision
    with progress_bar("Loading the models") as progress:
        batch = desk.triage(posts, progress=progress)
    st.session_state["open_batch"] = OpenBatch(posts, batch, desk, revision)
    st.rerun()


def triage_sample() -> None:
    with progress_bar("Opening the sample") as progress:
        desk, posts = shared_desk().sample(progress)
    triage(posts, desk)


def ask_for_batch() -> None:
    """For a page that has nothing to show until a batch is open."""
    st.info("No posts are open. Give some on the Triage page, or try the fictional sample.")
    if st.button("Try the sample", icon=":material/science:"):
        triage_sample()
