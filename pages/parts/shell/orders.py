"""Carrying out what the list's keys and buttons ask for: each order once, and in its turn."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from claimdesk import Workspace
from claimdesk.claims.decisions import Decisions
from claimdesk.claims.standing import UNDECIDED
from claimdesk.desk.shared import shared_workspace
from pages.parts.shell.access import analyst
from pages.parts.shell.changes import attempt, refuse, undo
from pages.parts.shell.component import COURIER
from pages.parts.shell.visit import NAME_COOKIE, Visit, visit
from pages.parts.triage.merging import merge_or_ask
from pages.parts.triage.notes import rescue_note, save_notes

_MOST_REFUSALS = 3


def _receive() -> None:
    # Orders that arrive together with a change of page cannot be read. They are sent again.
    visit().inbox = st.session_state.get("courier", {}).get("orders") or []


def carry_out_orders() -> None:
    """Before any page is drawn, so that leaving a page loses no decision and no note."""
    current, who = visit(), analyst()
    save_notes(current, who)
    for order in current.inbox:
        if order["number"] > current.done:
            current.done = order["number"]
            _carry_out(current, who, order)
    with st.container(key="unseen_courier"):
        data = {"done": current.done, "name": current.name, "cookie": NAME_COOKIE}
        data |= {"visit": current.id, "saved": current.saved_drafts}
        COURIER(key="courier", data=data, on_orders_change=_receive)


def _carry_out(current: Visit, who: str, order: dict[str, Any]) -> None:
    if order["action"] == "draft":
        rescue_note(current, who, order["place"], order["text"])
        return
    workspace = current.sample if order["desk"] == "sample" else shared_workspace()
    if workspace is None:
        refuse(current, "The sample was closed when the connection was lost.")
    else:
        attempt(
            current, who, workspace, order.get("seen"), partial(_obey, current, workspace, order)
        )


def _obey(
    current: Visit, workspace: Workspace, order: dict[str, Any], decisions: Decisions
) -> int | None:
    match order["action"]:
        case "decide":
            decision = None if order["decision"] == UNDECIDED else order["decision"]
            knows_of = partial(current.knows_of, workspace)
            outcome = decisions.decide_each(order["shown"], decision, knows_of)
            current.warned_of |= outcome.decided_by
            _withdraw_refusals(current, order["shown"])
            if outcome.refused:
                current.refused_claims |= outcome.refused
                refuse(current, _refusals(list(outcome.refused.values())))
            return outcome.step
        case "judge":
            return decisions.judge_match(order["group"], order["keys"], order["right"])
        case "merge":
            return merge_or_ask(current, workspace, order["groups"], decisions)
        case "undo":
            undo(current, workspace, None, decisions)
    return None


def _withdraw_refusals(current: Visit, claims: Iterable[str]) -> None:
    """What was said of an earlier try no longer holds once a claim is decided again."""
    for claim in claims:
        if reason := current.refused_claims.pop(claim, None):
            current.refused = current.refused.replace(reason, "").strip()


def _refusals(reasons: Sequence[str]) -> str:
    said = " ".join(reasons[:_MOST_REFUSALS])
    more = len(reasons) - _MOST_REFUSALS
    return f"{said} The same goes for {more:,} more." if more > 0 else said
