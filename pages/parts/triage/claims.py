"""The queue: a batch's claims in order, beside the open one."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from claimdesk.claims.claim import Claim
from claimdesk.claims.queue import DESK_WEIGHTS, Weights, having
from claimdesk.claims.standing import UNDECIDED
from claimdesk.plurals import plural
from claimdesk.results import STATUS_NAMES, Status
from pages.parts.shell import address, filters
from pages.parts.shell.cards import claim_signs, post_count
from pages.parts.shell.listing import Row, RowList, row
from pages.parts.shell.open_batch import OpenBatch
from pages.parts.shell.session import kept
from pages.parts.triage.claim import show_claim
from pages.parts.triage.downloads import offer_downloads
from pages.parts.triage.picked import Picked


@dataclass(frozen=True)
class _Passing:
    """The keys of the claims that pass the filters, in order."""

    keys: list[str]
    by_status: dict[Status, list[str]]


def _weights() -> Weights:
    def slider(name: str, default: float) -> float:
        bound = address.slider(name, round(100 * default))
        return float(st.slider(f"Points for {name}", step=5, width=240, **bound)) / 100

    return Weights(slider("reach", DESK_WEIGHTS.reach), slider("growth", DESK_WEIGHTS.growth))


def _row(claim: Claim, is_watched: bool) -> Row:
    signs = claim_signs(claim)
    if claim.status != "new":
        signs.append((STATUS_NAMES[claim.status], claim.status))
    if is_watched:
        signs.append(("Watched", "reason"))
    facts = [
        claim.subject,
        post_count(claim) if claim.total_posts > 1 else None,
        None if claim.reach is None else f"reach {claim.reach:,}",
        plural(len(claim.standing.notes), "note") if claim.note else None,
    ]
    return row(claim.text, claim.score, signs, facts) | {
        "decision": claim.decision,
        "owner": claim.standing.owner,
        "fresh": not claim.seen_before,
        "match": claim.matches[0].keys if claim.matches else None,
    }


def _passing(
    opened: OpenBatch,
    order: list[str],
    of_claims: dict[str, Any],
    of_posts: dict[str, Any],
    picked: Picked | None,
) -> _Passing:
    """The posts are read only if a filter needs them."""
    by_key = opened.claims().by_key
    passing = [by_key[key] for key in order]
    if any(of_claims.values()):
        passing = having(passing, **of_claims)
    if any(of_posts.values()):
        keys = {claim.key for claim in opened.queue().listed(in_notes=True, **of_posts)}
        passing = [claim for claim in passing if claim.key in keys]
    if picked is not None:
        groups = {each.group for each in opened.batch.by_claim() if picked.has(each)}
        passing = [claim for claim in passing if claim.key in groups]
    by_status: dict[Status, list[str]] = {status: [] for status in STATUS_NAMES}
    for claim in passing:
        by_status[claim.status].append(claim.key)
    return _Passing([claim.key for claim in passing], by_status)


def _settled(claims: Iterable[Claim]) -> list[str]:
    """The keys of the decided ones, but of no rumour that is back."""
    return [claim.key for claim in claims if claim.decision != UNDECIDED and not claim.is_back]


def show_queue(opened: OpenBatch, notices: Callable[[], None]) -> None:
    """`notices` draws what belongs above the open claim."""
    claims, band = opened.claims(), filters.band()
    seen = claims.step
    with band.folded:
        of_posts = filters.choose_posts(opened) | {"search": band.search}
        of_claims = filters.choose_claims()
        weights = _weights()
        st.caption("The order is the score, plus up to these points.")
    # No decision changes the order.
    order = kept("order", (opened.load, weights), lambda: [c.key for c in claims.in_order(weights)])
    passing = kept(
        "claims",
        (opened.load, seen, weights, of_claims, of_posts, band.picked),
        lambda: _passing(opened, order, of_claims, of_posts, band.picked),
    )
    status = band.status(Counter({each: len(keys) for each, keys in passing.by_status.items()}))
    watches = opened.workspace.watches()
    covered = kept(
        "watched", (opened.load, watches.listed()), lambda: watches.covering(claims.batches)
    )
    left, right = st.columns([1.15, 1], gap="medium")
    with left:
        rows = RowList(
            "claim",
            opened.workspace,
            opened.label,
            order,
            passing.by_status[status] if status else passing.keys,
            lambda key: _row(claims.by_key[key], key in covered),
            "No claim passes these filters. Clear one of them.",
            last=lambda: _settled(claims),
        )
        key, shown = rows.show(seen), rows.shown
    with band.end:
        by_key = claims.by_key
        offer_downloads(
            opened, lambda: opened.queue().posts_of([by_key[k] for k in shown]), weights
        )
    with right, st.container(key="panel"):
        notices()
        with st.container(key="open_row"):
            if key:
                show_claim(opened, claims.by_key[key], seen)
