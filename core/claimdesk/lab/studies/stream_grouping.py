"""Grouping on a test stream, with one part taken away at a time. No judge is fitted again."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets.streams import LabelledPost
from claimdesk.desk.desk import Desk
from claimdesk.encoders.chunks import EncodedChunk
from claimdesk.encoders.encoder import Encoder
from claimdesk.evaluation import metrics
from claimdesk.grouping.grouper import Grouper
from claimdesk.grouping.protocol import Placement
from claimdesk.grouping.signatures import MEANING_SHARE, meaning_of
from claimdesk.grouping.vectors import Bytes, as_bytes, as_floats
from claimdesk.lab.outcomes import DESK
from claimdesk.lab.studies.measurements import Measurement
from claimdesk.lab.studies.stream_parts import (
    OneWayVerifier,
    verifier_before_streams,
    without_assertion,
)
from claimdesk.lab.studies.variants import (
    NO_ASSERTION,
    NO_COPIES,
    NO_CROWD,
    NO_DATES,
    NO_JUDGES,
    NO_REVERSE,
    NO_RULES_APART,
    NO_SPELLING,
    NO_STREAM_TUNING,
    NO_VERIFIER,
)
from claimdesk.matching.comparison import JOINS, Candidate, Comparison, Neighbour
from claimdesk.matching.judge import shipped_group_judge
from claimdesk.matching.verifier import Question, Verifier
from claimdesk.results import Relation
from claimdesk.training.vectors import SavingVerifier

_HALVINGS = 7


class _ByNearness(Comparison):
    """A post joins its nearest neighbour, from a cosine of `least`."""

    least = 1.0

    def promising(
        self, encoder: str, post: str, near: Sequence[Neighbour], crowd: Sequence[str]
    ) -> list[Candidate]:
        if not near or near[0].nearness["cosine"] < self.least:
            return []
        return [Candidate(0, {}, Question(encoder, post, near[0].text), differs=False)]

    def relate(self, candidate: Candidate) -> Relation:
        return "same"


class _Unverified(Comparison):
    def relate(self, candidate: Candidate) -> Relation:
        return "same" if candidate.chance >= JOINS and not candidate.differs else "related"


def _alone(neighbour: Neighbour) -> Neighbour:
    """As it would be seen if it were the only earlier post."""
    cosine = neighbour.nearness["cosine"]
    empty = dict.fromkeys(("crowd's cosine", "next cosine", "its cosine with the crowd"), 0.0)
    ahead = dict.fromkeys(("ahead of the crowd", "ahead of its crowd"), cosine)
    return neighbour._replace(nearness=neighbour.nearness | empty | ahead)


class _WithoutCrowd(Comparison):
    def promising(
        self, encoder: str, post: str, near: Sequence[Neighbour], crowd: Sequence[str]
    ) -> list[Candidate]:
        return super().promising(encoder, post, list(map(_alone, near)), [])


class _Undated(Comparison):
    def promising(
        self, encoder: str, post: str, near: Sequence[Neighbour], crowd: Sequence[str]
    ) -> list[Candidate]:
        undated = [each._replace(days_apart=np.nan) for each in near]
        return super().promising(encoder, post, undated, crowd)


class _WithoutRulesApart(Comparison):
    def relate(self, candidate: Candidate) -> Relation:
        return super().relate(replace(candidate, differs=False))

    def _parts_ways(self, pair: Question) -> bool:
        return False


class _OneWay(Comparison):
    def __init__(self, encoders: Mapping[str, Encoder], verifier: Verifier) -> None:
        self._asked: Question | None = None
        one_way = OneWayVerifier(verifier, lambda question: question == self._asked)
        super().__init__(encoders, verifier=one_way)

    def relate(self, candidate: Candidate) -> Relation:
        self._asked = candidate.question
        return super().relate(candidate)


def without_spelling(signature: Floats) -> Floats:
    """Its meaning takes the place of its spelling too, so a cosine is that of meaning alone."""
    meaning = meaning_of(signature)
    twice = np.r_[MEANING_SHARE**0.5 * meaning, (1 - MEANING_SHARE) ** 0.5 * meaning]
    return np.pad(twice, (0, len(signature) - len(twice)))


class _ByMeaning(Grouper):
    def place(
        self,
        chunk: EncodedChunk,
        vectors: Mapping[int, tuple[str, Bytes]],
        flagged: Collection[int],
    ) -> list[Placement]:
        meanings = {
            row: (encoder, as_bytes(without_spelling(as_floats(signature))))
            for row, (encoder, signature) in vectors.items()
        }
        return super().place(chunk, meanings, flagged)


def _groups(grouper: Grouper, chunk: EncodedChunk) -> list[str]:
    return [each.group for each in grouper.assign(chunk)]


def _by_nearness(desk: Desk, chunk: EncodedChunk, count: int) -> list[str]:
    """With the cosine that gives about `count` groups, so that no label chooses it."""
    comparison, low, high = _ByNearness(desk.encoders), 0.0, 1.0
    for _ in range(_HALVINGS):
        comparison.least = (low + high) / 2
        groups = _groups(Grouper(comparison), chunk)
        if len(set(groups)) < count:
            low = comparison.least
        else:
            high = comparison.least
    return groups


def pair_measurements(
    language: str, variant: str, claims: Sequence[int], groups: Sequence[str]
) -> Iterator[Measurement]:
    """The pairs that are right, of those grouped and of the true ones.

    Whole claims are resampled, as the pairs of one claim stand or fall together.
    """
    sizes, numbers = Counter(groups), np.unique(claims, return_inverse=True)[1]
    in_both, in_claim = Counter(zip(claims, groups, strict=True)), Counter(claims)
    right = np.bincount(numbers, [in_both[both] - 1 for both in zip(claims, groups, strict=True)])
    among = {
        "grouped": np.bincount(numbers, [sizes[group] - 1 for group in groups]),
        "true": np.bincount(numbers, [in_claim[claim] - 1 for claim in claims]),
    }
    for kind, pairs in among.items():
        resampled = np.maximum(metrics.mean_replicates(pairs), 1e-9)
        arrays = {
            "replicates": 100 * metrics.mean_replicates(right) / resampled,
            "places": np.array([sizes[group] for group in groups], float),
        }
        measured = float(100 * right.sum() / max(pairs.sum(), 1))
        figures = {"pairs": float(pairs.sum()) / 2}
        yield Measurement(f"{kind}-pairs-{language}", variant, measured, arrays, figures)


def grouping_ablations(
    desk: Desk, language: str, posts: Sequence[LabelledPost], chunk: EncodedChunk
) -> Iterator[Measurement]:
    encoders, verifier = desk.encoders, SavingVerifier()
    whole = Comparison(encoders, verifier=verifier)
    unaware = without_assertion(shipped_group_judge(), chunk)
    groupers = {
        DESK: Grouper(whole),
        NO_VERIFIER: Grouper(_Unverified(encoders)),
        NO_STREAM_TUNING: Grouper(Comparison(encoders, verifier=verifier_before_streams())),
        NO_REVERSE: Grouper(_OneWay(encoders, verifier)),
        NO_SPELLING: _ByMeaning(whole),
        NO_CROWD: Grouper(_WithoutCrowd(encoders, verifier=verifier)),
        NO_ASSERTION: Grouper(Comparison(encoders, unaware, verifier)),
        NO_DATES: Grouper(_Undated(encoders, verifier=verifier)),
        NO_COPIES: Grouper(whole, copy_key=str),
        NO_RULES_APART: Grouper(_WithoutRulesApart(encoders, verifier=verifier)),
    }
    found = {variant: _groups(grouper, chunk) for variant, grouper in groupers.items()}
    found[NO_JUDGES] = _by_nearness(desk, chunk, len(set(found[DESK])))
    for variant, groups in found.items():
        yield from pair_measurements(language, variant, [post.claim for post in posts], groups)
