"""What it means for a post that one of its pictures has been checked."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from claimdesk.records import FactCheck, Likeness, MediaKind, Post
from claimdesk.results.match import (
    OF_A_PICTURE,
    ONLY_THE_EVENT,
    Match,
    SharedPicture,
    deciding_first,
    strongest_first,
)
from claimdesk.results.result import Result
from claimdesk.text.cleaning import MENTION, URL, WORD


class CheckedPicture(NamedTuple):
    fact_check: FactCheck
    digest: str
    """Of the post's picture or video."""
    likeness: Likeness
    kind: MediaKind
    """Of the fact-check's."""


def wordless_key(picture: str) -> str:
    """The claim of the posts that have nothing but this picture, or a copy of it."""
    return hashlib.blake2b(picture.encode(), digest_size=6, person=b"picture").hexdigest()


def _has_new_caption(post: Post, likeness: Likeness) -> bool:
    """Typed beside the picture, or written on it, whether or not that could be read."""
    is_read_or_heard = "picture" in post.extra or "heard" in post.extra
    is_typed = WORD.search(MENTION.sub("", URL.sub("", post.text))) is not None
    return likeness.has_own_words[0] or (is_typed and not is_read_or_heard)


def _may_be_dubbed(post: Post, found: CheckedPicture) -> bool:
    """Only the very file that was checked is known to have the same speech."""
    return bool(post.text) and "heard" in post.extra and found.digest != found.likeness.digest


def _match(post: Post, found: CheckedPicture, by_words: Match | None) -> Match:
    check, likeness = found.fact_check, found.likeness
    shared = SharedPicture(found.digest, likeness, found.kind)
    if by_words:
        unanswered = tuple(warning for warning in by_words.warnings if warning != OF_A_PICTURE)
        detail = None if by_words.differs == ONLY_THE_EVENT else by_words.differs
        by_words = replace(by_words, warnings=unanswered, differs=detail)
    if by_words and by_words.status == "checked":
        return replace(by_words, picture=shared)
    if by_words and by_words.needs_picture:
        return replace(by_words, status="checked", relation="same", differs=None, picture=shared)
    differs = by_words is not None and by_words.relation in ("variant", "denies")
    is_new = _has_new_caption(post, likeness)
    if check.claim and not (differs or is_new or _may_be_dubbed(post, found)):
        return Match(check, likeness.agreement, 0, "checked", relation="same", picture=shared)
    if by_words and by_words.status == "possible":
        return replace(by_words, picture=shared)
    shared = replace(shared, has_new_caption=is_new)
    distance = by_words.distance if by_words else 1
    return Match(check, likeness.agreement, distance, "possible", picture=shared)


def _with_matches(statement: Result, found: Sequence[CheckedPicture]) -> Result:
    own = statement.matches or ()
    by_words = {key: match for match in own for key in match.keys}
    by_picture = strongest_first(
        _match(statement.post, each, by_words.get(each.fact_check.key)) for each in found
    )
    taken = {key for match in by_picture for key in match.keys}
    others = (match for match in own if taken.isdisjoint(match.keys))
    return replace(statement, matches=deciding_first([*by_picture, *others]))


def with_pictures(result: Result, found: Sequence[CheckedPicture]) -> Result:
    """It is checked only if it also makes the fact-check's claim, or has no words of its own.

    In a post of several claims, a picture goes to the one that matches its fact-check by words,
    or else to the first.
    """
    if not found:
        return result
    statements = result.each_claim
    places = {
        key: place
        for place, statement in reversed(list(enumerate(statements)))
        for match in statement.telling_matches
        for key in match.keys
    }
    return Result.of_claims(
        [
            _with_matches(each, [f for f in found if places.get(f.fact_check.key, 0) == place])
            for place, each in enumerate(statements)
        ]
    )
