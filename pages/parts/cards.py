"""Posts and fact-checks as HTML. Everything that came from a file is escaped here."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from claimdesk.matching.highlights import Pieces, highlights
from claimdesk.plurals import plural
from claimdesk.queue.claims import Entry
from claimdesk.records import FactCheck, web_address
from claimdesk.results import STATUS_NAMES, Match, Result
from claimdesk.text.language import is_right_to_left, language_name


def table_text(text: str) -> str:
    """One line for a table cell, which takes its direction from its first letter."""
    line = " ".join(text[:600].split())
    return "\u061c" + line if is_right_to_left(line) else line


def text_block(text: str, style: str = "", pieces: Pieces | None = None) -> str:
    direction = "rtl" if is_right_to_left(text) else "ltr"
    body = "".join(
        f'<mark class="cd-{mark}">{escape(piece)}</mark>' if mark else escape(piece)
        for piece, mark in pieces or [(text, None)]
    )
    return f'<div class="cd-text {style}" dir="{direction}">{body}</div>'


def _badge(text: str, kind: str | None) -> str:
    short = text if len(text) <= 110 else text[:109] + "…"
    return f'<bdi class="cd-badge cd-{kind}" title="{escape(text)}">{escape(short)}</bdi>'


def _facts(*parts: str) -> str:
    return f'<div class="cd-facts">{"".join(parts)}</div>'


def _fact(text: object, style: str = "") -> str:
    return f'<bdi class="{style}">{escape(str(text))}</bdi>' if text else ""


def _link(url: str | None, label: str) -> str:
    if not url or not web_address(url):
        return ""
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{label} ↗</a>'


def _warnings(warnings: Iterable[str]) -> str:
    return "".join(f'<div class="cd-warning">{escape(warning)}</div>' for warning in warnings)


def _source(check: FactCheck, measures: str = "") -> str:
    return _facts(
        _badge(check.verdict or check.label, check.rating),
        _fact(check.verdict and check.publisher),
        _fact(check.date),
        _link(check.link, "Read the fact-check" if check.url else "Search for it"),
        measures,
    )


def _fact_check(check: FactCheck, measures: str = "", pieces: Pieces | None = None) -> str:
    title = (
        text_block(check.title, "cd-quiet") if check.title and check.title != check.claim else ""
    )
    return _source(check, measures) + text_block(check.claim, pieces=pieces) + title


def show_fact_check(check: FactCheck) -> None:
    st.html(f'<div class="cd-card">{_fact_check(check)}</div>')


def show_matches(matches: Iterable[Match], post: str | None = None) -> None:
    """Given the post, each claim shows where it agrees and differs."""
    cards = []
    for match in matches:
        measures = _fact(
            f"match {min(match.score, 0.99):.0%} · distance {match.distance:.2f}", "cd-end"
        )
        also = "".join(f'<div class="cd-also">{_source(other)}</div>' for other in match.also)
        pieces = highlights(post, match.fact_check)[1] if post else None
        body = _fact_check(match.fact_check, measures, pieces) + also + _warnings(match.warnings)
        cards.append(f'<div class="cd-card cd-match">{body}</div>')
    if cards:
        st.html("".join(cards))


def _post_card(result: Result, top: str, close: Match | None) -> None:
    post = result.post
    bottom = _facts(
        _fact(post.author),
        _fact(post.date),
        _fact(post.reach is not None and f"reach {post.reach:,}"),
        _fact(post.id and f"id {post.id}"),
        _link(post.link, "Open the post"),
    )
    pieces = highlights(post.text, close.fact_check)[0] if close else None
    body = top + text_block(post.text, pieces=pieces) + bottom + _warnings(result.notes)
    st.html(f'<div class="cd-card cd-post">{body}</div>')


def show_post(result: Result, copies: int = 1) -> None:
    top = _facts(
        _badge(STATUS_NAMES[result.status], result.status) if result.status else "",
        _fact(result.score is not None and f"check-worthiness {result.score:.0%}"),
        _fact(language_name(result.language)),
        _fact(copies > 1 and f"one of {copies:,} posts with this claim"),
    )
    _post_card(result, top, result.best if result.status != "new" else None)


def show_claim_card(entry: Entry, badges: Iterable[str]) -> None:
    group = entry.group
    top = _facts(
        *(_badge(badge, None) for badge in badges),
        _fact(f"check-worthiness {group.score:.0%}"),
        _fact(plural(group.size, "post")),
        _fact(group.size > 1 and group.reach is not None and f"total reach {group.reach:,}"),
        _fact(f"since {entry.sightings.first}"),
    )
    _post_card(group.lead, top, entry.best)
