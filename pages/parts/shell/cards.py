"""Posts and fact-checks as HTML. The template escapes everything that came from a file."""

from collections.abc import Iterable

import streamlit as st

from claimdesk.claims.claim import BADGES, Claim
from claimdesk.claims.standing import DECISION_NAMES, UNDECIDED
from claimdesk.matching.highlights import Pieces, highlights
from claimdesk.plurals import plural
from claimdesk.results import STATUS_NAMES, Match, Result
from claimdesk.text.language import is_right_to_left, language_name
from pages.parts.shell.markup import render

_Badge = tuple[str, str | None]
"""Its text, and the status or rating that gives it a colour."""
_SIGNS = dict(zip(BADGES, ("new", "possible", "false"), strict=True))


def table_text(text: str) -> str:
    """One line for a table cell, which takes its direction from its first letter."""
    line = " ".join(text[:600].split())
    return "\u061c" + line if is_right_to_left(line) else line


def text_block(text: str, style: str = "", pieces: Pieces | None = None) -> str:
    return render("cards.html", "text_block", text, style, pieces)


def show_sentence(text: str) -> None:
    st.html(render("cards.html", "sentence", text))


def show_matches(matches: Iterable[Match], post: str | None = None) -> None:
    """Given the post, each claim shows where it agrees and differs."""
    highlighted = [
        (match, highlights(match.passage or post, match.fact_check)[1] if post else None)
        for match in matches
    ]
    if highlighted:
        st.html(render("cards.html", "matches", highlighted))


def show_relative(kinship: str, text: str, facts: list[str]) -> None:
    st.html(render("cards.html", "relative", kinship, text, facts))


def _post_card(result: Result, badges: list[_Badge], facts: list[str], close: Match | None) -> None:
    is_about_it = close is not None and close.passage in (None, result.passage)
    pieces = highlights(result.claim, close.fact_check)[0] if close and is_about_it else None
    for media in result.post.media:
        if close and close.picture and close.picture.digest == media.digest and media.is_visual:
            badges = [*badges, (f"Its {media.kind} was checked", "plain")]
    st.html(render("cards.html", "post", result, badges, facts, pieces))


def post_signs(result: Result) -> list[tuple[str, str]]:
    """Its status, and then such as "+2 already checked" for a long post's other claims."""
    if result.status is None:
        return []
    others = result.other_statuses.items()
    return [
        (STATUS_NAMES[result.status], result.status),
        *((f"+{count} {STATUS_NAMES[status].lower()}", status) for status, count in others),
    ]


def show_post(result: Result, copies: int = 1) -> None:
    badges: list[_Badge] = [*post_signs(result)]
    facts = [] if result.score is None else [f"check-worthiness {result.score:.0%}"]
    facts.append(language_name(result.language))
    if copies > 1:
        facts.append(f"one of {copies:,} posts with this claim")
    _post_card(result, badges, facts, result.best if result.status != "new" else None)


def claim_signs(claim: Claim) -> list[tuple[str, str]]:
    signs = [(badge, _SIGNS[badge]) for badge in claim.badges]
    return [("Seen before", "plain"), *signs] if claim.seen_before else signs


def post_count(claim: Claim) -> str:
    """Such as "2 posts here, 5 in all"."""
    here = plural(claim.posts, "post")
    return f"{here} here, {claim.total_posts:,} in all" if claim.total_posts > claim.posts else here


def show_claim_card(claim: Claim, post: Result) -> None:
    """`post` is its clearest in the open batch."""
    standing = claim.standing
    badges: list[_Badge] = [*claim_signs(claim)]
    if standing.decision != UNDECIDED:
        badges.insert(0, (f"{DECISION_NAMES[standing.decision]} · {standing.owner}", None))
    if claim.text != post.claim:
        st.html(text_block(claim.text, "cd-wording"))
    facts = [f"check-worthiness {claim.score:.0%}", post_count(claim)]
    if claim.posts > 1 and claim.reach is not None:
        facts.append(f"total reach {claim.reach:,}")
    facts.append(f"since {claim.spread.first_day}")
    _post_card(post, badges, facts, claim.best)
