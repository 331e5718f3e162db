"""Matching on a test stream, with one part taken away at a time."""

from collections.abc import Iterator, Sequence
from unittest import mock

import numpy as np

from claimdesk.datasets.streams import LabelledPost, judged_matches
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.evaluation import metrics
from claimdesk.evaluation.relations import SETTLED
from claimdesk.lab.outcomes import DESK
from claimdesk.lab.studies.desk_matching import unverified
from claimdesk.lab.studies.measurements import Measurement
from claimdesk.lab.studies.stream_parts import (
    verifier_before_streams,
    without_assertion,
)
from claimdesk.lab.studies.variants import (
    NO_ASSERTION,
    NO_BRIDGE,
    NO_DATES,
    NO_JUDGES,
    NO_STREAM_TUNING,
    NO_VERIFIER,
    RIGHT,
    STREAMS,
    UNMARKED,
    WRONG,
)
from claimdesk.matching import bridge
from claimdesk.matching.judge import Judges, shipped_judges
from claimdesk.matching.judging import POSSIBLE, VERIFIED, matches_of
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.results import Match, deciding_first, status_of
from claimdesk.training.vectors import SavingVerifier


def _not_wrong(trial: str, variant: str, marks: Sequence[int], unjudged: int = 0) -> Measurement:
    places = np.array(marks, float)
    hundreds = 100.0 * (places != WRONG)
    arrays = {"replicates": metrics.mean_replicates(hundreds), "places": places}
    figures = {"right": marks.count(RIGHT), "wrong": marks.count(WRONG), "not judged": unjudged}
    return Measurement(trial, variant, float(hundreds.mean()), arrays, dict(figures))


def _on_stream(
    language: str, variant: str, posts: Sequence[LabelledPost], found: Sequence[Sequence[Match]]
) -> Measurement:
    """By each post's deciding match. One that no one has judged counts as wrong."""
    judged, marks, unjudged = judged_matches(STREAMS[language]), [], 0
    for labelled, matches in zip(posts, found, strict=True):
        if status_of(matches) == "new":
            marks.append(UNMARKED)
            continue
        keys = deciding_first(matches)[0].keys
        relation = next(filter(None, (judged.get((labelled.post.row, key)) for key in keys)), None)
        marks.append(RIGHT if relation in SETTLED else WRONG)
        unjudged += relation is None
    return _not_wrong(f"no-wrong-match-{language}", variant, marks, unjudged)


def matching_ablations(
    matcher: ShippedMatcher, language: str, posts: Sequence[LabelledPost], chunk: EncodedChunk
) -> Iterator[Measurement]:
    verifier, judges = SavingVerifier(), shipped_judges()
    unaware = Judges(without_assertion(judges.quick, chunk), without_assertion(judges.full, chunk))
    undated = chunk.narrowed(range(len(posts)))
    undated.dates = [None] * len(posts)
    hits = matcher.search(chunk, VERIFIED)
    found: dict[str, Sequence[Sequence[Match]]] = {
        DESK: matches_of(chunk, hits, verifier, judges),
        NO_JUDGES: unverified(hits, POSSIBLE),
        NO_VERIFIER: matches_of(chunk, hits, verifier, Judges(judges.quick, judges.quick)),
        NO_DATES: matches_of(undated, matcher.search(undated, VERIFIED), verifier, judges),
        NO_STREAM_TUNING: matches_of(chunk, hits, verifier_before_streams(), judges),
        NO_ASSERTION: matches_of(chunk, hits, verifier, unaware),
    }
    if language == "en":
        with mock.patch.object(bridge, "NEAR", -1):
            found[NO_BRIDGE] = matches_of(chunk, matcher.search(chunk, VERIFIED), verifier, judges)
    for variant, matches in found.items():
        yield _on_stream(language, variant, posts, matches)
