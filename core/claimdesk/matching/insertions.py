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
from claimdesk.text.mentions import mentions
from claimdesk.text.stems import stems
from claimdesk.text.stop_words import STOP_WORDS

SAYS_MORE = 0.4
"""The verifier's probability of a mere part, from which the inserted words count."""
_FOLLOWS_IT, _MOST_INSERTED = 0.7, 5
_A_WORD = 0.15
_SOURCE = re.compile(
    r"^.{0,80}?\b(?:(?:say|said|confirm|report|claim|warn|announce|show)\w{0,2}(?: that)?|[أإ]ن) ",
    re.IGNORECASE,
)


def _without_source(clause: str, claim: Gist) -> str:
    """Less "Doctors in Velmora confirm that", unless the claim says so too."""
    rest = _SOURCE.sub("", clause)
    lost = share_in(claim, gist_of(clause)) - share_in(claim, gist_of(rest))
    return rest if lost <= _A_WORD else clause


def inserted_words(verifier: Verifier, pair: Question) -> str | None:
    """Those by which a clause that follows the claim's own words says more than the claim."""
    claim = gist_of(pair.claim)
    clauses = [_without_source(clause, claim) for clause in clauses_of(pair.post)]
    clause = max(clauses, key=lambda each: share_in(claim, gist_of(each)), default="")
    if share_in(claim, gist_of(clause)) < _FOLLOWS_IT:
        return None
    # A number or a date only makes the claim more exact. Word rules say where one differs.
    exact = " ".join(m.text for m in mentions(clause) if m.kind not in ("name", "place"))
    extra = lacking(gist_of(clause), claim) - set(stems(exact))
    if not 0 < len(extra) <= _MOST_INSERTED:
        return None
    (reverse,) = np.exp(verifier.read([Question(pair.model, pair.claim, clause)]))
    if reverse[VARIANT] < SAYS_MORE:
        return None
    return _as_written(clause, extra, STOP_WORDS - set(words(pair.claim)))


def _as_written(clause: str, extra: Collection[str], little: Collection[str]) -> str | None:
    """With the `little` words that lead up to each: "within hours", and not "hours"."""
    kept: list[str] = []
    leads = False
    for word in reversed(clause.split()):
        is_little = all(each in little for each in words(word))
        leads = any(stem in extra for stem in stems(word)) or (leads and is_little)
        if leads:
            kept.insert(0, word)
    return " ".join(kept).strip(".,!?؟،:;\"'") or None
