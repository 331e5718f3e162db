"""Which invented posts get a verdict, with one part taken away at a time. Model-written.

These parts act on true matches and near misses, and the test streams have almost none.
"""

from collections.abc import Collection, Iterator, Sequence
from unittest import mock

import numpy as np

from claimdesk.datasets.cases import TEST_CASES, cases
from claimdesk.datasets.examples import Claim, Pair
from claimdesk.desk.desk import Desk
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.evaluation import metrics
from claimdesk.evaluation.libraries import entries_of
from claimdesk.evaluation.settling import UNSETTLED
from claimdesk.lab.outcomes import DESK
from claimdesk.lab.studies.measurements import Measurement
from claimdesk.lab.studies.stream_parts import OneWayVerifier, verifier_before_streams
from claimdesk.lab.studies.variants import (
    NO_LIMITS,
    NO_QUESTIONS,
    NO_REVERSE,
    NO_STREAM_TUNING,
    RIGHT,
    UNMARKED,
    WRONG,
)
from claimdesk.matching import judging, matcher
from claimdesk.matching.judge import shipped_judges
from claimdesk.matching.judging import VERIFIED, matches_of
from claimdesk.results import Match, status_of
from claimdesk.text.language import is_right_to_left
from claimdesk.training.vectors import SavingVerifier

Found = dict[str, list[list[Match]]]
"""For each variant, each post's matches."""


def _cases(kinds: Collection[str], language: str) -> list[Pair]:
    pairs = (case.pair for case in cases(TEST_CASES) if case.kind in kinds)
    return [pair for pair in pairs if is_right_to_left(pair.text) == (language == "ar")]


def unsettled_cases(language: str) -> list[Pair]:
    """Posts that their fact-check leaves open, such as by adding a claim to it."""
    return _cases(UNSETTLED, language)


def asked_cases(language: str) -> list[Pair]:
    """Posts that ask about the checked claim, or doubt it."""
    return _cases(("question", "doubt"), language)


def matches_by_variant(desk: Desk, pairs: Sequence[Pair]) -> Found:
    """The library holds the pairs' claims, and no others."""
    claims = dict.fromkeys(Claim(pair.fact_check, pair.claim, "") for pair in pairs)
    chunk = EncodedChunk([pair.text for pair in pairs], desk.encoders)
    search = matcher.ShippedMatcher(entries_of(claims), desk.encoders).search
    hits, verifier, judges = search(chunk, VERIFIED), SavingVerifier(), shipped_judges()
    checked = {claim.text for claim in claims}
    one_way = OneWayVerifier(verifier, lambda question: question.claim in checked)
    found = {
        DESK: matches_of(chunk, hits, verifier, judges),
        NO_LIMITS: matches_of(chunk, hits, verifier, judges, limited=False),
        NO_REVERSE: matches_of(chunk, hits, one_way, judges),
        NO_STREAM_TUNING: matches_of(chunk, hits, verifier_before_streams(), judges),
    }
    with mock.patch.object(matcher, "as_claim", str), mock.patch.object(judging, "as_claim", str):
        found[NO_QUESTIONS] = matches_of(chunk, search(chunk, VERIFIED), verifier, judges)
    return found


def _measurement(trial: str, variant: str, marks: Sequence[int], wanted: int) -> Measurement:
    places = np.array(marks, float)
    hundreds = 100.0 * (places == wanted)
    arrays = {"replicates": metrics.mean_replicates(hundreds), "places": places}
    return Measurement(trial, variant, float(hundreds.mean()), arrays)


def _has_its_verdict(pair: Pair, matches: Sequence[Match]) -> bool:
    """A doubt that is taken for a denial has not."""
    own = [m for m in matches if m.fact_check.id == pair.fact_check and m.relation == "same"]
    return status_of(own) == "checked"


def verdict_ablations(desk: Desk, language: str) -> Iterator[Measurement]:
    for variant, found in matches_by_variant(desk, unsettled_cases(language)).items():
        marks = [WRONG if status_of(own) == "checked" else UNMARKED for own in found]
        yield _measurement(f"no-verdict-{language}", variant, marks, wanted=UNMARKED)
    asked = asked_cases(language)
    for variant, found in matches_by_variant(desk, asked).items():
        marks = [RIGHT if has else UNMARKED for has in map(_has_its_verdict, asked, found)]
        yield _measurement(f"verdict-{language}", variant, marks, wanted=RIGHT)
