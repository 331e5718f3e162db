"""What the dashboard knows of one browser tab.

Streamlit may stop a run wherever it touches `st`, if another click has come. So a change takes
this plain object first, and then saves and notes what it did without touching `st` again.
"""

import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import streamlit as st

from claimdesk import Workspace
from claimdesk.desk.shared import shared_workspace

NAME_COOKIE = "claimdesk-name"
LONGEST_NAME = 60


@dataclass
class NoteDraft:
    workspace: Workspace
    group: str
    id: str
    place: str
    """Under which the browser keeps its text."""
    key: str
    saved: str = ""


@dataclass
class Binding:
    """Of a widget to a part of the address."""

    default: object
    given: list[object]
    """The values that runs gave it since the last whole one. Any other is the analyst's."""
    is_changed: bool = False


@dataclass
class Visit:
    name: str
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    last_restore: int | None = None
    first_step: int = 0
    """The desk's last when the visit began."""
    steps: dict[Path, set[int]] = field(default_factory=dict)
    """Those that it made, by desk."""
    sample: Workspace | None = None

    page: str | None = None
    has_arrived: bool = True
    """Whether this run is the page's first, since another page or none."""
    address: dict[str, list[str]] = field(default_factory=dict)
    """The one that the page was last drawn for."""
    looks_elsewhere: int = 0
    """How many looks for changes in a row have come from another address."""
    bindings: dict[str, Binding] = field(default_factory=dict)
    unconfirmed: dict[str, list[str]] = field(default_factory=dict)
    """The changes to the address that the browser has not yet been seen to have."""
    is_drawing: bool = False
    """Whether this is a run of the whole page, and not a look for changes."""
    opening: str | None = None
    """The batch to put into the address, or "" to take it out."""
    round: int = 0
    """Part of the key of a button that must work once, however often it is clicked."""

    inbox: list[dict[str, Any]] = field(default_factory=list)
    done: int = 0
    """The number of the last order that was carried out."""
    wanted_claim: str | None = None
    """Where the cursor is to go."""
    baseline: int = 0
    """Grows when the analyst has been told of a claim's new decision, or made it in a panel."""
    tries: Counter[str] = field(default_factory=Counter)
    """How often each widget that saves by itself has tried to."""
    saved_drafts: dict[str, str] = field(default_factory=dict)
    """By place, the typed texts that were lately saved."""
    notes: dict[tuple[Path, str], NoteDraft] = field(default_factory=dict)

    news: str = ""
    refused: str = ""
    refused_claims: dict[str, str] = field(default_factory=dict)
    """By claim, why its last decision was refused."""
    warned_of: dict[str, int] = field(default_factory=dict)
    """By claim, the colleague's step that a refusal last named."""
    restored: str = ""
    told: str = ""
    """What a colleague did to the open claim."""
    deleted: int | None = None
    dialog: Callable[[], None] | None = None
    repeated: list[Callable[[], None]] = field(default_factory=list)

    def own_steps(self, workspace: Workspace) -> set[int]:
        return self.steps.setdefault(workspace.home, set())

    def may_undo(self, workspace: Workspace, step: int) -> bool:
        """Not what another tab did meanwhile, as colleagues who gave no name share one."""
        return step in self.own_steps(workspace) or step <= self.first_step

    def knows_of(self, workspace: Workspace, claim: str, step: int) -> bool:
        """Whether that decision is the analyst's, is older than the visit, or was pointed out."""
        return self.may_undo(workspace, step) or self.warned_of.get(claim) == step

    def arrive(self, page: str) -> None:
        """At the start of each run."""
        self.repeated, self.is_drawing = [], True
        if self.last_restore is None:
            self.first_step = shared_workspace().decisions().last_step()
            self.last_restore = shared_workspace().last_restore
        if page != self.page:
            self.page, self.has_arrived = page, True
            self.news = self.told = ""
            self.bindings, self.unconfirmed = {}, {}

    def close_dialog(self) -> None:
        self.dialog = None

    def dismiss_dialog(self) -> None:
        """A callback. Without the new run, the page could be drawn inside the dialog."""
        self.close_dialog()
        st.rerun()


def visit() -> Visit:
    if "visit" not in st.session_state:
        name = unquote(st.context.cookies.get(NAME_COOKIE, ""))[:LONGEST_NAME]
        st.session_state["visit"] = Visit(name)
    current: Visit = st.session_state["visit"]
    return current
