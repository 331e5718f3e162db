"""The server's side of the list: which rows it has, where its cursor is, and what to send."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st

from claimdesk import Workspace
from claimdesk.claims.standing import DECISION_NAMES
from claimdesk.desk.shared import shared_workspace
from claimdesk.text.language import is_right_to_left
from pages.parts.shell import address
from pages.parts.shell.access import analyst
from pages.parts.shell.colleagues import follow_claim
from pages.parts.shell.component import LIST
from pages.parts.shell.visit import visit

Row = dict[str, object]
Sign = tuple[str, str]
"""Its text, and the class that colours it."""

_BEFORE, _AFTER = 30, 90
"""How many rows are sent around those in view, and around the cursor."""


def row(text: str, score: float | None, signs: Sequence[Sign], facts: Sequence[str | None]) -> Row:
    line = " ".join(text[:300].split())
    return {
        "text": line,
        "direction": "rtl" if is_right_to_left(line) else "ltr",
        "score": "" if score is None else f"{score:.0%}",
        "signs": signs,
        "facts": [fact for fact in facts if fact],
    }


def _stamp() -> int:
    """Unlike a count, it differs from what the browser remembers of an earlier session."""
    return time.time_ns() // 1000


@dataclass
class _Listing:
    scope: str
    filters: object
    last: Collection[str]
    keys: list[str] = field(default_factory=list)
    made_from: object = None
    """All rows and the passing ones, when `keys` were last chosen."""
    number: int = 0
    wanted: str | None = None
    focus: int = field(default_factory=_stamp)
    """Changes when the cursor is to go to `wanted`."""
    step: int = 0
    """The desk's last when the list was last drawn."""


def _view(noun: str, scope: str) -> dict[str, Any]:
    """What the browser last said of the list."""
    view: dict[str, Any] = st.session_state.get(f"list {noun}", {}).get("view") or {}
    return view if view.get("scope") == scope else {}


def last_cursor(noun: str) -> str | None:
    """The key of the row that the analyst has open, before the list is drawn again."""
    listing: _Listing | None = st.session_state.get(f"listing {noun}")
    if listing is None:
        return None
    view = _view(noun, listing.scope)
    return view.get("cursor") if view.get("focus") == listing.focus else listing.wanted


@dataclass(frozen=True)
class RowList:
    noun: Literal["claim", "post", "check"]
    workspace: Workspace
    batch: str
    """As the address names it."""
    everything: Sequence[str]
    """The keys of all rows, in their order."""
    passing: Collection[str]
    row_of: Callable[[str], Row]
    empty: str
    last: Callable[[], Collection[str]] = tuple
    """Gives the rows that go to the end, when the list is opened or its filters change."""

    @property
    def shown(self) -> list[str]:
        """After `show`: the keys of its rows, with those that have stopped passing since."""
        listing: _Listing = st.session_state[f"listing {self.noun}"]
        return listing.keys

    def show(self, seen: int) -> str | None:
        """Draw the list, and return the key under its cursor."""
        current, scope = visit(), f"{self.noun} {self.batch}"
        view, listing = _view(self.noun, scope), self._listing(scope, seen)
        keys, asked = listing.keys, last_cursor(self.noun)
        cursor = listing.wanted = asked if asked in keys else next(iter(keys), None)
        near = [view.get("top", 0), keys.index(cursor) if cursor else 0]
        sent = {key for place in near for key in keys[max(0, place - _BEFORE) : place + _AFTER]}
        tone = "saved" if current.news else "refused" if current.refused else ""
        data = {
            "scope": scope,
            "noun": self.noun,
            "label": f"{self.noun.capitalize()}s",
            "batch": self.batch,
            "desk": "shared" if self.workspace is shared_workspace() else "sample",
            "listing": listing.number,
            "keys": None if view.get("listing") == listing.number else keys,
            "rows": {key: self.row_of(key) for key in sorted(sent)},
            "cursor": cursor,
            "focus": listing.focus,
            "decides": self.noun == "claim",
            "judges": self.noun != "check",
            "decisionNames": DECISION_NAMES,
            "analyst": analyst(),
            "step": seen,
            "done": current.done,
            "baseline": current.baseline,
            "news": {"text": current.news or ("Not saved." if tone else ""), "tone": tone},
            "empty": self.empty,
        }
        LIST(key=f"list {self.noun}", data=data, on_view_change=lambda: None)
        return cursor

    def _listing(self, scope: str, seen: int) -> _Listing:
        """A row stays until the filters change, so that none moves away under the cursor."""
        current, filters = visit(), address.current()
        listing: _Listing | None = st.session_state.get(f"listing {self.noun}")
        linked, cursor = st.query_params.get(self.noun), last_cursor(self.noun)
        wanted = current.wanted_claim if self.noun != "post" else None
        if listing is None or (listing.scope, listing.filters) != (scope, filters):
            stays = cursor if listing and listing.scope == scope else None
            listing = _Listing(scope, filters, frozenset(self.last()), wanted=stays)
            st.session_state[f"listing {self.noun}"] = listing
            wanted = linked or wanted
        elif current.has_arrived:
            wanted = linked or wanted
        elif cursor and self.noun != "post":
            if cursor != listing.wanted:
                current.told = ""
            if seen != listing.step:
                successor = follow_claim(self.workspace, cursor, listing.step)
                wanted = wanted or (successor if successor != cursor else None)
        listing.step = seen
        if listing.made_from != (self.everything, self.passing) or wanted:
            self._choose_keys(listing, wanted)
        if wanted and wanted in listing.keys:
            listing.wanted, listing.focus = wanted, _stamp()
        current.wanted_claim = None
        return listing

    def _choose_keys(self, listing: _Listing, wanted: str | None) -> None:
        kept = {*self.passing, *listing.keys, wanted}
        keys = sorted(
            (key for key in self.everything if key in kept), key=listing.last.__contains__
        )
        if keys != listing.keys or not listing.number:
            listing.keys, listing.number = keys, _stamp()
        listing.made_from = self.everything, self.passing
