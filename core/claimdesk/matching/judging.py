"""The search's hits as matches: the closest are verified, and all are put in order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.arrays import Floats, logit, sigmoid
from claimdesk.encoders.chunks import EncodedChunk, encoder_key
from claimdesk.encoders.pairs import verifier_key
from claimdesk.matching.assertion import LEVELS, assertion
from claimdesk.matching.differences import verdict_conflict
from claimdesk.matching.events import MUCH_OLDER_DAYS
from claimdesk.matching.evidence import Evidence, evidence, gist_of, spelling_overlap
from claimdesk.matching.fusion import shipped_fusion
from claimdesk.matching.index import Hit
from claimdesk.matching.judge import DENIES, RELATED, SAME, VARIANT, Judges, with_verdict
from claimdesk.matching.settling import within_its_reach
from claimdesk.matching.timing import day_numbers
from claimdesk.matching.verifier import Question, Verifier
from claimdesk.results import Match, Relation, Status
from claimdesk.text.cleaning import byline_date, wording
from claimdesk.text.framing import as_claim, without_source
from claimdesk.text.sentences import sentence_spans

PROMISING = 0.1
"""The quick judge's probability that a hit is about the post's claim, from which it is verified."""
CHECKED, POSSIBLE = 0.85, 0.5
"""The full judge's probability that the fact-check settles the post, for each status.

On the held-out streams, about one match in seven between 0.3 and 0.5 was right.
"""
_SURE_VARIANT = 0.6
"""A fact-check that settles nothing is shown from this probability that the post is its variant."""
_OF_ONE_STORY = 0.9
"""It is also shown where the judge is this sure that it settles the post or is its variant."""

VERIFIED = 3
"""How many of a post's hits the verifier may read."""
CLOSE_ENOUGH = 0.07
"""The search's score from which a post's best hit is worth the verifier's time."""

FAINT, _WELL_AHEAD = 0.02, 0.8
"""The same for a hit that is well ahead of the next, in log odds."""

# A runner-up needs a higher score, and to be no further behind the best than this in log odds.
_RUNNER_UP, _BEHIND_THE_BEST = 0.18, 3.0
# A match's score is the mean, in log odds, of the search's and the judge's. A hit that was not
# read counts as one that the judge found unlikely.
_UNLIKELY = -3.0
# Among those that the judge is this sure of, the search and its dates give the order.
_SURE = 3.0
_LONGEST_SENTENCE = 300


def _stands_out(hits: Sequence[Hit]) -> bool:
    """A dialect shares few letters with a claim, but leaves all other claims further behind."""
    ahead = len(hits) == 1 or logit(hits[0].score) - logit(hits[1].score) >= _WELL_AHEAD
    return ahead and hits[0].score >= FAINT


def worth_reading(hits: Sequence[Hit]) -> list[Hit]:
    if not hits or not (hits[0].score >= CLOSE_ENOUGH or _stands_out(hits)):
        return []
    least = max(_RUNNER_UP, float(sigmoid(logit(hits[0].score) - _BEHIND_THE_BEST)))
    return [hits[0], *(hit for hit in hits[1:VERIFIED] if hit.score >= least)]


@dataclass(frozen=True)
class Candidate:
    """A hit that may be about a post's claim."""

    row: int
    hit: Hit
    evidence: Evidence
    question: Question


def candidate(chunk: EncodedChunk, row: int, hit: Hit, hits: Sequence[Hit]) -> Candidate:
    """`hits` are all of the post's. Where several are alike close, they share only its subject."""
    text, check = chunk.texts[row], hit.claim.checks[0]
    post, claim = gist_of(as_claim(text)), gist_of(check.text)
    (gap,) = np.diff(day_numbers([chunk.dates[row] or byline_date(text), check.date]))
    others = [other for other in hits[:VERIFIED] if other is not hit]
    known = evidence(post, claim, gap, {}) | {
        "search": logit(hit.score),
        "cosine": 1 - hit.distance,
        "ahead of the others": logit(hit.score) - logit(max([FAINT, *(o.score for o in others)])),
        "with the title": spelling_overlap(post, gist_of(check.title or check.text)),
    }
    encoder = encoder_key(chunk.languages[row])
    (asserted,) = assertion(encoder, shipped_fusion(encoder).whiten(chunk.vectors(encoder, [row])))
    known |= zip(LEVELS, asserted.tolist(), strict=True)
    # Posts with a planted fact-check have no dates, so a date by itself must tell nothing.
    del known["dated"], known["days apart"]
    model = verifier_key(chunk.languages[row], hit.claim.language)
    return Candidate(row, hit, known, Question(model, as_claim(text), check.text))


def _nearest(hit: Hit, judged: float = _UNLIKELY) -> Match:
    check, *also = hit.claim.checks
    score = float(sigmoid((logit(hit.score) + min(max(judged, _UNLIKELY), _SURE)) / 2))
    conflict = verdict_conflict(hit.claim.checks)
    return Match(check, score, hit.distance, "new", (conflict,) if conflict else (), tuple(also))


def decide(chances: Floats) -> tuple[Relation, Status]:
    """From the probability of each relation."""
    settles = chances[SAME] + chances[DENIES]
    side: Relation = "denies" if chances[DENIES] > chances[SAME] else "same"
    if settles >= CHECKED:
        return side, "checked"
    is_either = settles + chances[VARIANT] >= _OF_ONE_STORY
    if settles >= POSSIBLE or chances[VARIANT] >= _SURE_VARIANT or is_either:
        return "variant" if chances[VARIANT] > settles else side, "possible"
    return "related", "new"


def _is_its_wording(post: str, hit: Hit) -> bool:
    return wording(as_claim(post)) == wording(hit.claim.checks[0].text)


def _has_it_as_a_sentence(post: str, hit: Hit) -> bool:
    sentences = [post[start:end] for start, end in sentence_spans(post, _LONGEST_SENTENCE)]
    # A false claim is false whoever says it, but a true one may be put in the wrong mouth.
    if hit.claim.checks[0].rating != "true":
        sentences += [without_source(sentence) for sentence in sentences]
    return any(_is_its_wording(sentence, hit) for sentence in sentences)


def _judged(chunk: EncodedChunk, judged: Candidate, chances: Floats) -> Match:
    relation, status = decide(chances)
    post = chunk.texts[judged.row]
    if _is_its_wording(post, judged.hit):
        relation, status = "same", "checked"
    elif relation in ("same", "denies") and _has_it_as_a_sentence(post, judged.hit):
        status = "checked"
    nearest = _nearest(judged.hit, logit(1 - chances[RELATED]))
    # Another place or number in another year is simply another event.
    years_apart = judged.evidence["days apart, for an event"] > math.log1p(MUCH_OLDER_DAYS)
    if relation == "related" or (relation == "variant" and years_apart):
        return nearest
    return replace(nearest, relation=relation, status=status)


def matches_of(
    chunk: EncodedChunk,
    hits: Sequence[Sequence[Hit]],
    verifier: Verifier,
    judges: Judges,
    limited: bool = True,
) -> list[list[Match]]:
    """`hits` holds each post's, the search's best first. The matches come by falling score.

    Unless `limited`, no rule lowers a judge's match. That is for the lab, to measure those rules.
    """
    close = [
        candidate(chunk, row, hit, own)
        for row, own in enumerate(hits)
        for hit in worth_reading(own)
    ]
    promise = 1 - judges.quick.probabilities([each.evidence for each in close])[:, RELATED]
    read = [
        each
        for each, chance in zip(close, promise, strict=True)
        if chance >= PROMISING or _is_its_wording(chunk.texts[each.row], each.hit)
    ]
    answers = verifier.read([each.question for each in read], chunk.progress)
    chances = judges.full.probabilities(
        [with_verdict(each.evidence, answer) for each, answer in zip(read, answers, strict=True)]
    )
    found = [list(map(_nearest, own)) for own in hits]
    for each, own in zip(read, chances, strict=True):
        match = _judged(chunk, each, own)
        if limited and match.status != "new":
            match = within_its_reach(match, chunk, each.row, each.question, verifier)
        found[each.row][hits[each.row].index(each.hit)] = match
    return [sorted(matches, key=lambda match: -match.score) for matches in found]
