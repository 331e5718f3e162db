"""A verdict is shown only for what it settles. These are the limits that no model may overrule."""

from dataclasses import replace

from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.matching.coverage import uncovered
from claimdesk.matching.differences import contrast, displaced_number, swaps
from claimdesk.matching.events import is_new_event
from claimdesk.matching.evidence import gist_of, lacking, share_in
from claimdesk.matching.insertions import added_words, inserted_words
from claimdesk.matching.verifier import Question, Verifier
from claimdesk.records import FactCheck
from claimdesk.results.match import OF_A_PICTURE, ONLY_THE_EVENT, Match
from claimdesk.text.cleaning import wording, words
from claimdesk.text.framing import (
    PICTURE,
    as_claim,
    is_about_a_picture,
    is_dismissed,
    points_to_a_picture,
)

_NEARLY_ALL = 0.8


def is_of_a_picture(check: FactCheck) -> bool:
    """Many publishers say so only in the headline."""
    return any(map(is_about_a_picture, (check.claim, check.title or "")))


def _only_doubts(post: str, check: FactCheck) -> bool:
    """Whether it asks about or doubts the claim as that is worded, and does not call it false."""
    whole, asked, claim = (gist_of(text).traits for text in (post, as_claim(post), check.claim))
    turned = as_claim(post) != post and asked["negates"] == claim["negates"]
    return turned and not whole["debunks"]


def _variant(match: Match, differs: str | None) -> Match:
    return replace(match, relation="variant", status="possible", differs=differs)


def within_its_reach(
    match: Match, chunk: EncodedChunk, row: int, pair: Question, verifier: Verifier
) -> Match:
    """The judge's match, lowered to `possible` where the fact-check leaves something open."""
    match = _by_its_words(match, chunk, row)
    if match.relation == "same" and not match.uncovered:
        check = match.fact_check
        # "True" must never be said of a false addition, so there the verifier has no say.
        added = added_words(pair.post, pair.claim) if check.rating == "true" else None
        inserted = added or inserted_words(verifier, pair)
        # Words that the fact-check's headline has too are covered.
        if inserted and lacking(gist_of(inserted), gist_of(check.title or "")):
            return replace(match, status="possible", uncovered=inserted)
    return match


def _by_its_words(match: Match, chunk: EncodedChunk, row: int) -> Match:
    post, check = chunk.texts[row], match.fact_check
    if not check.claim:
        # A headline may state the rumour or deny it, so nothing tells on which side the post is.
        return replace(match, relation="related", status="possible")
    if match.relation == "denies" and _only_doubts(post, check):
        match = replace(match, relation="same")
    if match.relation == "same" and is_dismissed(post) and not is_dismissed(check.claim):
        match = replace(match, relation="denies")
    if match.relation == "variant" or displaced_number(post, check.claim):
        match = _variant(match, contrast(post, check))
        if not match.differs and (further := _all_and_more(chunk, post, check)):
            return replace(match, relation="same", uncovered=further)
    if not is_of_a_picture(check):
        return _if_nothing_is_open(match, chunk, row)
    if (
        points_to_a_picture(post)
        or match.differs
        or wording(as_claim(post)) == wording(check.claim)
    ):
        match = replace(match, warnings=(*match.warnings, OF_A_PICTURE))
        return _if_nothing_is_open(match, chunk, row)
    makes_it = (match.relation, match.status) == ("same", "checked") or (
        match.relation != "denies" and _is_its_caption(post, check)
    )
    needs_picture = makes_it and not uncovered(chunk, post, check)
    return replace(_variant(match, ONLY_THE_EVENT), needs_picture=needs_picture)


def _all_and_more(chunk: EncodedChunk, post: str, check: FactCheck) -> str | None:
    """What a post adds to nearly all of the claim's words, which can pass for a variant."""
    says_it = share_in(gist_of(check.claim), gist_of(post)) >= _NEARLY_ALL
    if not says_it or is_of_a_picture(check):
        return None
    return uncovered(chunk, post, check) or added_words(post, check.claim)


def _left_unsaid(chunk: EncodedChunk, post: str, check: FactCheck) -> str | None:
    """The checked claim's other half, where the post states one half in the claim's own words."""
    said = gist_of(post)
    is_within = share_in(said, gist_of(check.claim)) >= _NEARLY_ALL
    if not is_within or said.traits["asks"]:
        return None
    return uncovered(chunk, check.claim, FactCheck(post))


def _is_its_caption(post: str, check: FactCheck) -> bool:
    """Whether it says nearly all that the fact-check's picture was said to show."""
    shown = gist_of(PICTURE.sub("", " ".join(words(check.claim))))
    return share_in(shown, gist_of(post)) >= _NEARLY_ALL


def _if_nothing_is_open(match: Match, chunk: EncodedChunk, row: int) -> Match:
    post, check = chunk.texts[row], match.fact_check
    if match.relation == "variant":
        return match
    warnings = [*match.warnings, *(each.warning for each in swaps(post, check))]
    if match.relation == "same":
        if is_new_event(post, chunk.dates[row], check):
            return _variant(match, f"the check is from {check.date}, and this may be another event")
        if rest := _left_unsaid(chunk, post, check):
            return _variant(match, f"the post does not say “{rest}”")
        if check.claimant and gist_of(check.claim).traits["speaks of itself"]:
            warnings.append(f"The fact-check is of what {check.claimant} said. Who speaks here?")
        if further := uncovered(chunk, post, check):
            match = replace(match, status="possible", uncovered=further)
    return replace(match, warnings=tuple(warnings))
