"""The queue: a batch's claims in order, with decisions by keyboard and in bulk."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from claimdesk.desk.shared import BADGES, UNDECIDED, Decision, Decisions, Entry, Queue, Weights
from claimdesk.results import STATUS_NAMES
from pages.parts import filters
from pages.parts.acting import act, undo_button
from pages.parts.cards import table_text
from pages.parts.claim import show_claim
from pages.parts.paging import ROW_HEIGHT, last_clicked, page_of
from pages.parts.session import OpenBatch

_DECISIONS = {UNDECIDED: "Undecided", "check": "To check", "skip": "Skipped", "done": "Done"}
# Streamlit wraps text in rows above 64 pixels.
_TALL_ROW = 65
_WIDTHS = {"Reach": 60, "Signs": 150}
_KEYS: dict[Decision, str] = {"check": "Y", "skip": "S", "done": "D"}


def _weights() -> Weights:
    def slider(name: str, default: float) -> float:
        key = f"weight_of_{name}"
        label = f"Points for {name}"
        return (
            st.slider(
                label, 0, 100, int(100 * default), 5, key=key, persist_state="session", width=115
            )
            / 100
        )

    return Weights(slider("reach", Weights.reach), slider("growth", Weights.growth))


def _listed(opened: OpenBatch, queue: Queue) -> list[Entry]:
    key = f"{opened.key}_queue"
    statuses = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        search = filters.search_box(key)
        decision = st.selectbox(
            "Decision",
            [*_DECISIONS, "any"],
            format_func=lambda name: _DECISIONS.get(name, "Any"),
            key=f"{key}_decision",
            persist_state="session",
            width=130,
        )
        languages = filters.choose_languages(opened, key)
        subjects, reasons = filters.choose_subjects(key), filters.choose_reasons(key)
        weights = _weights()
    entries = queue.listed(
        None, [] if decision == "any" else [decision], weights, search, languages, subjects, reasons
    )
    counts = Counter(entry.status for entry in entries)
    status = statuses.segmented_control(
        "Status",
        STATUS_NAMES,
        default="new",
        required=True,
        format_func=STATUS_NAMES.__getitem__,
        label_visibility="collapsed",
        key=f"{key}_status",
        persist_state="session",
    )
    tally = ", ".join(f"{counts[each]:,} {name.lower()}" for each, name in STATUS_NAMES.items())
    statuses.caption(f"{tally}. The order is the score plus the points for reach and growth.")
    statuses.download_button(
        "Morning brief",
        partial(opened.workspace.brief, opened.saved.id, queue, weights),
        "claimdesk-brief.html",
        "text/html",
        on_click="ignore",
        icon=":material/description:",
    )
    return [entry for entry in entries if entry.status == status]


def _table(entries: Sequence[Entry], current: int) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "": "▶" if row == current else "",
            "Score": 100 * (entry.group.score or 0),
            "Claim": table_text(entry.group.lead.text),
            "Posts": entry.group.size,
            "Reach": entry.group.reach,
            "Signs": entry.badges,
        }
        for row, entry in enumerate(entries)
    )
    # In a desk's first batch every claim is first seen, which then tells nothing.
    if all(BADGES[0] in signs for signs in table["Signs"]):
        table["Signs"] = [signs[1:] for signs in table["Signs"]]
    return table.drop(columns=[name for name in ("Reach", "Signs") if not table[name].any()])


def _move_to(opened: OpenBatch, entries: Sequence[Entry], row: int) -> None:
    st.session_state[f"{opened.key}_from_here"] = [entry.key for entry in entries[max(0, row) :]]


def _current(opened: OpenBatch, entries: Sequence[Entry]) -> int:
    """The claim that was open, or the first after it that is still listed."""
    rows = {entry.key: row for row, entry in enumerate(entries)}
    wanted = [st.session_state.pop("undone_claim", None)]
    wanted += st.session_state.get(f"{opened.key}_from_here", [])
    return next((rows[key] for key in wanted if key in rows), 0)


def _actions(opened: OpenBatch, seen: int, chosen: Sequence[Entry]) -> None:
    keys = [entry.key for entry in chosen]
    many = f" {len(keys):,}" if len(keys) > 1 else ""

    def button(label: str, change: partial[int | None], shortcut: str | None = None) -> None:
        arguments = [opened.workspace, seen, change]
        st.button(label + many, f"do_{label}", shortcut=shortcut, on_click=act, args=arguments)

    for decision, shortcut in _KEYS.items():
        button(
            decision.capitalize(),
            partial(Decisions.decide, groups=keys, decision=decision),
            shortcut,
        )
    if any(entry.decision != UNDECIDED for entry in chosen):
        button("Reopen", partial(Decisions.decide, groups=keys, decision=None), "O")
    if many:
        button("Merge", partial(Decisions.merge, groups=keys))


def show_queue(opened: OpenBatch) -> None:
    facts = opened.workspace.decisions().facts()
    listed = _listed(opened, opened.queue.decided(facts))
    if not listed:
        st.info("No claim is here. Choose another status or decision, or clear the search.")
        undo_button(opened.workspace)
        return
    left, right = st.columns([1.25, 1], gap="medium")
    bar, grid = left.container(horizontal=True, gap="xsmall"), left.container()
    with left:
        entries = page_of(listed, f"{opened.key}_queue")
    # A new key for each set of rows, or a selection would pass to whatever took its place.
    key = f"{opened.key}_claims_{hash(tuple(entry.key for entry in entries))}"
    selection = st.session_state.get(key, {}).get("selection", {"rows": [], "cells": []})
    clicked = last_clicked(selection["rows"], selection["cells"], f"{opened.key}_claims")
    current = _current(opened, entries) if clicked is None else clicked
    _move_to(opened, entries, current)
    column = st.column_config
    table = _table(entries, current)
    grid.dataframe(
        table,
        row_height=_TALL_ROW,
        hide_index=True,
        height=ROW_HEIGHT + _TALL_ROW * min(len(entries), 9) + 3,
        on_select="rerun",
        selection_mode=["multi-row", "single-cell"],
        key=key,
        placeholder="",
        column_config={
            "": column.TextColumn(width=28),
            "Score": column.NumberColumn(format="%.0f%%", width=55),
            "Claim": column.TextColumn(width=550 - sum(_WIDTHS[n] for n in _WIDTHS if n in table)),
            "Posts": column.NumberColumn(width=52),
            "Reach": column.NumberColumn(format="compact", width=_WIDTHS["Reach"]),
            "Signs": column.MultiselectColumn(
                options=BADGES, color=["#bcdcf5", "#fbdc94", "#fbc9b5"], width=_WIDTHS["Signs"]
            ),
        },
    )
    # Ticks count only if the open claim has one, so that a key never acts on another alone.
    ticked = (
        selection["rows"]
        if current in selection["rows"] or len(selection["rows"]) > 1
        else [current]
    )
    with bar:
        _actions(opened, facts.step, [entries[row] for row in sorted(ticked)])
        undo_button(opened.workspace)
        for label, shortcut, step in (("Next", "J", 1), ("Back", "K", -1)):
            arguments = [opened, entries, current + step]
            st.button(label, shortcut=shortcut, type="tertiary", on_click=_move_to, args=arguments)
    with right:
        show_claim(opened, entries[current], facts.step)
