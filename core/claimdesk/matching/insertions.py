"""Finding words inside a sentence that make it claim more: "deliberately", "with a cartel boss".

The verifier finds that the longer text makes the shorter one's claim, and so it does. Read the
other way round, the shorter is only a part of the longer.
"""

import re
from collections.abc import Collection

import numpy as np

from claimdesk.matching.coverage import clauses_of
from claimdesk.matching.evidence import Gist, gist_of, lacking, share_in
from claimdesk.matching.judge import VARIANT
from claimdesk.matching.verifier import Question, Verifier
from claimdesk.text.cleaning import words
from claimdesk.text.framing import without_source
from claimdesk.text.mentions import mentions
from claimdesk.text.news_dress import blank_news_dress
from claimdesk.text.stems import stems
from claimdesk.text.stop_words import STOP_WORDS

SAYS_MORE = 0.4
"""The verifier's probability of a mere part, from which the inserted words count."""
_FOLLOWS_IT, _MOST_INSERTED = 0.7, 5
_A_WORD = 0.15
_HARMLESS = frozenset(
    stems(
        "finally officially reportedly apparently really actually already successfully indeed "
        "today yesterday recently great good news wow "
        "أخيرا رسميا فعلا بالفعل اليوم أمس مؤخرا الحمد لله"
    )
)
# A hashtag of one or two words names a subject. A longer one can make a claim.
_SHORT_TAG = re.compile(r"#(?:[A-Z]?[a-z\d]+(?:[A-Z][a-z\d]*)?|[A-Z\d]+|[ء-ي]+(?:_[ء-ي]+)?)(?!\w)")


def _bare(clause: str, claim: Gist) -> str:
    """Less its source, unless the claim names that too."""
    rest = without_source(clause)
    lost = share_in(claim, gist_of(clause)) - share_in(claim, gist_of(rest))
    return rest if lost <= _A_WORD else clause


def _following(post: str, claim: Gist, least: float) -> tuple[str, set[str]]:
    """The clause that has the `least` share of the claim's words, and a few stems that it adds."""
    clauses = [_bare(clause, claim) for clause in clauses_of(post)]
    clause = max(clauses, key=lambda each: share_in(claim, gist_of(each)), default="")
    # A number or a date only makes the claim more exact. Word rules say where one differs.
    exact = " ".join(m.text for m in mentions(clause) if m.kind not in ("name", "place"))
    extra = lacking(gist_of(clause), claim) - set(stems(exact))
    follows = share_in(claim, gist_of(clause)) >= least
    return clause, extra if follows and len(extra) <= _MOST_INSERTED else set()


def inserted_words(verifier: Verifier, pair: Question) -> str | None:
    """Those by which a clause that follows the claim's own words says more than the claim."""
    clause, extra = _following(pair.post, gist_of(pair.claim), _FOLLOWS_IT)
    if not extra:
        return None
    (reverse,) = np.exp(verifier.read([Question(pair.model, pair.claim, clause)]))
    return _as_written(clause, extra, pair.claim) if reverse[VARIANT] >= SAYS_MORE else None


def added_words(post: str, claim: str) -> str | None:
    """Any that a clause adds to the claim's every word, but for those that claim nothing."""
    post = _SHORT_TAG.sub(" ", blank_news_dress(post))
    clause, extra = _following(post, gist_of(claim), 1)
    return _as_written(clause, extra - _HARMLESS, claim)


def _as_written(clause: str, extra: Collection[str], claim: str) -> str | None:
    """With the little words that lead up to each: "within hours", and not "hours"."""
    kept: list[str] = []
    little, leads = STOP_WORDS - set(words(claim)), False
    for word in reversed(clause.split()):
        is_little = all(each in little for each in words(word))
        leads = any(stem in extra for stem in stems(word)) or (leads and is_little)
        if leads:
            kept.insert(0, word)
    return " ".join(kept).strip(".,!?؟،:;\"'") or None
