"""Comparing a post with the earlier posts that are nearest to it, as grouping asks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, permutations
from typing import NamedTuple

import numpy as np

from claimdesk.arrays import Floats, logit
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.encoders.encoder import ENGLISH, Encoder
from claimdesk.encoders.pairs import ENGLISH_PAIRS, MULTILINGUAL_PAIRS
from claimdesk.matching.coverage import addition
from claimdesk.matching.differences import displaced_number
from claimdesk.matching.events import DAYS_OF_ONE_EVENT
from claimdesk.matching.evidence import Evidence, Gist, evidence, gist_of, names_another
from claimdesk.matching.insertions import inserted_words
from claimdesk.matching.judge import DENIES, RELATED, SAME, VARIANT, Judge, shipped_group_judge
from claimdesk.matching.verifier import Question, Verifier, shared_verifier
from claimdesk.records import FactCheck
from claimdesk.results import Relation

PROMISING = 0.3
"""The judge's probability of one story, from which a pair is worth the verifier's time."""
SURE = 0.9
"""The judge's probability of one claim, from which the verifier is not needed."""
JOINS = 0.66
"""A post joins a group from this mean, in log odds, of the judge's and the verifier's."""

_FAINT, _POSSIBLE, _LIKELY, _SURELY_ADDS = 0.08, 0.25, 0.4, 0.8
_NO_CROWD = 0.22
_NEARLY_A_COPY = 0.85
_TRANSLATES, _OF_ONE_STORY = 0.65, 0.7
# One shared word is a subject at most.
_FEWEST_SHARED = 2
# So that two neighbours, in a batch of three, do not make their words the background.
_UNSEEN_NEIGHBOURS = 5
# A rumour that returns after a year is no less itself than one that returns after a week.
_LONGEST_GAP = 7


class Neighbour(NamedTuple):
    text: str
    days_apart: float
    """Not a number where either post has no date."""
    nearness: Evidence
    """What the vectors say of the two, and of the crowd."""


@dataclass(frozen=True)
class Candidate:
    """A neighbour that may make the post's claim."""

    place: int
    """Among the neighbours."""
    evidence: Evidence
    question: Question
    differs: bool
    """Whether a number, a name or the dates rule out one claim, whatever the judge finds."""
    chance: float = 0
    """The judge's probability of one claim."""


def candidates(
    encoder: str, post: str, near: Sequence[Neighbour], crowd: Sequence[str]
) -> list[Candidate]:
    """A word that many texts of the `crowd` hold too says little."""
    own = gist_of(post)
    gists = [gist_of(each.text) for each in near]
    close = [at for at, gist in enumerate(gists) if _shared(own, gist) >= _FEWEST_SHARED]
    if not close:
        return []
    holders = Counter(chain.from_iterable(gist_of(text).weights for text in crowd))
    background = {stem: n / (len(crowd) + _UNSEEN_NEIGHBOURS) for stem, n in holders.items()}
    model = ENGLISH_PAIRS.key if encoder == ENGLISH.key else MULTILINGUAL_PAIRS.key
    found = []
    for place in close:
        # The shorter post stands for the claim, as the longer may say more besides.
        shorter, longer = sorted((own, gists[place]), key=lambda gist: (len(gist.text), gist.text))
        days = abs(near[place].days_apart)
        known = evidence(longer, shorter, min(days, _LONGEST_GAP), background)
        known |= near[place].nearness
        are_events = longer.traits["reports an event"] and shorter.traits["reports an event"]
        apart = are_events and days > DAYS_OF_ONE_EVENT
        question = Question(model, longer.text, shorter.text)
        differs = apart or known["numbers differ"] or names_another(longer, shorter)
        found.append(Candidate(place, known, question, bool(differs)))
    return found


def _shared(one: Gist, other: Gist) -> int:
    return len(one.weights.keys() & other.weights.keys())


def _contradict(known: Evidence) -> bool:
    """Whether one calls something false and the other does not, or negates the other's words."""
    negated = known["only one negates"] and known["spelling"] >= _NEARLY_A_COPY
    return bool(known["only one debunks"] or negated)


def _is_plain(known: Evidence) -> bool:
    """Whether the words leave no room for a turn of meaning, which only the verifier can see."""
    turns = ("a word is replaced", "names change places", "only one negates", "only one debunks")
    return not any(known[turn] for turn in turns)


class Comparison:
    def __init__(
        self,
        encoders: Mapping[str, Encoder],
        judge: Judge | None = None,
        verifier: Verifier | None = None,
    ) -> None:
        """Training gives its own `judge` and `verifier`."""
        self._chunk = EncodedChunk([], encoders)
        self._judge = judge or shipped_group_judge()
        self._verifier = verifier or shared_verifier(encoders[ENGLISH.key].threads)

    def promising(
        self, encoder: str, post: str, near: Sequence[Neighbour], crowd: Sequence[str]
    ) -> list[Candidate]:
        """The neighbours that are worth verifying, the likeliest to make the claim first."""
        found = candidates(encoder, post, near, crowd)
        if not found:
            return []
        chances = self._judge.probabilities([each.evidence for each in found])
        return [
            replace(found[at], chance=float(chances[at, SAME]))
            for at in np.argsort(-chances[:, SAME], kind="stable")
            if 1 - chances[at, RELATED] >= PROMISING
        ]

    def relate(self, candidate: Candidate) -> Relation:
        """How the two posts relate. It is slow where the words leave a doubt."""
        relation: Relation = "same"
        if candidate.chance < SURE or not _is_plain(candidate.evidence):
            relation = self._verified(candidate)
        if relation == "same" and (candidate.differs or self._parts_ways(candidate.question)):
            return "variant"
        return relation

    def _verified(self, candidate: Candidate) -> Relation:
        (verified,) = np.exp(self._verifier.read([candidate.question]))
        if _contradict(candidate.evidence):
            return "denies" if verified[RELATED] < _OF_ONE_STORY else "related"
        if verified[DENIES] < _POSSIBLE and self._joins(candidate, verified):
            return "same"
        if verified[DENIES] + verified[VARIANT] >= _OF_ONE_STORY:
            return "denies" if verified[DENIES] > verified[VARIANT] else "variant"
        return "variant" if verified[SAME] >= SURE else "related"

    def _joins(self, candidate: Candidate, verified: Floats) -> bool:
        chance, same = candidate.chance, verified[SAME]
        if (logit(chance) + logit(same)) / 2 >= logit(JOINS) and same >= _POSSIBLE:
            # The verifier also says yes where the shorter is a mere part, but not in reverse.
            return chance >= _POSSIBLE or self._in_reverse(candidate)
        # Where nothing else is on their subject, two posts need not spell out the same claim.
        is_alone = candidate.evidence["next cosine"] < _NO_CROWD
        may_be = same >= _FAINT and verified[VARIANT] < _OF_ONE_STORY
        return bool(is_alone and may_be and chance >= _LIKELY)

    def _in_reverse(self, candidate: Candidate) -> bool:
        model, longer, shorter = candidate.question
        (verified,) = np.exp(self._verifier.read([Question(model, shorter, longer)]))
        return bool(verified[SAME] >= JOINS)

    def _parts_ways(self, pair: Question) -> bool:
        """Whether a number has moved, the longer surely claims more, or each adds its own claim."""
        if displaced_number(pair.post, pair.claim) or inserted_words(self._verifier, pair):
            return True
        longer, shorter = FactCheck(pair.post), FactCheck(pair.claim)
        if not (added := addition(self._chunk, pair.post, shorter)):
            return False
        return added.chance >= _SURELY_ADDS or bool(addition(self._chunk, pair.claim, longer))

    def translates(self, post: str, other: str) -> bool:
        """Whether two close posts in different languages make one claim. They share no words."""
        both_ways = [
            Question(MULTILINGUAL_PAIRS.key, *pair) for pair in permutations((post, other))
        ]
        return bool(np.exp(self._verifier.read(both_ways))[:, SAME].mean() >= _TRANSLATES)
