"""Training the search: how meaning, words, spelling and dates make one score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, Ints, unit
from claimdesk.datasets import checkthat
from claimdesk.datasets.examples import Claim, Query
from claimdesk.datasets.holdout import trainable
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.evaluation.libraries import entries_of
from claimdesk.matching.claims import document, merge_claims
from claimdesk.matching.fusion import Fusion
from claimdesk.matching.index import CANDIDATES, Index
from claimdesk.matching.segments import indexed
from claimdesk.matching.timing import closeness, day_numbers
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import byline_date, without_byline
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.vectors import layer_vectors
from claimdesk.training.verifier_data import arabic_rewordings

_FOLDS = 5
_KNOWN_FAILURES = {
    "english": ["A post that only points at an image or a link is missed."],
    "multilingual": ["Between languages it has only the cosine, calibrated on English tweets."],
}


def training_queries() -> list[Query]:
    return trainable(checkthat.train_queries_2021())


@dataclass(frozen=True)
class _Candidates:
    signals: Floats
    """(tweets, candidates, signals)"""
    right: Ints

    def only(self, signals: slice) -> "_Candidates":
        return _Candidates(self.signals[:, :, signals], self.right)

    def fit(self, rows: Ints) -> Floats:
        """Weights under which the right claim most probably comes first."""
        rows = rows[self.right[rows].any(axis=1)]
        signals, right = self.signals[rows], self.right[rows]

        def loss(weights: Floats) -> float:
            logits = signals @ weights
            return float(np.mean(logsumexp(logits, axis=1) - logsumexp(logits, axis=1, b=right)))

        count = signals.shape[2]
        weights: Floats = minimize(loss, np.ones(count), bounds=[(0, None)] * count).x
        return weights

    def cross_validated(self, folds: Ints) -> float:
        """The mean reciprocal rank within the first five, which is MAP@5 for one answer."""
        scores = np.zeros(self.right.shape)
        for fold in range(_FOLDS):
            scores[folds == fold] = self.signals[folds == fold] @ self.fit(
                np.flatnonzero(folds != fold)
            )
        first = np.take_along_axis(self.right, np.argsort(-scores, axis=1), axis=1)[:, :5]
        return float(np.mean(first.any(axis=1) / (first.argmax(axis=1) + 1)))

    def calibrated(self) -> Floats:
        """Weights and bias that give a probability.

        Each tweet counts twice: with its fact-check in the library, and with it taken out.
        """
        weights = self.fit(np.arange(len(self.right)))
        scores = self.signals @ weights
        wrong = np.where(self.right, -np.inf, scores).max(axis=1)
        best = scores.max(axis=1)
        outcomes = np.r_[best > wrong, np.zeros(len(wrong))]
        platt = LogisticRegression(C=1e4).fit(np.r_[best, wrong][:, None], outcomes)
        slope, bias = platt.coef_[0, 0], platt.intercept_[0]
        calibrated: Floats = np.r_[weights * slope, bias]
        return calibrated


def _whitening(vectors: Floats) -> Fusion:
    """Half way to white: full whitening would blow up directions that are only noise."""
    vectors = unit(vectors.astype(np.float32))
    variances, directions = np.linalg.eigh(np.cov(vectors.T))
    whitening = (directions / np.sqrt(variances + variances.mean())).astype(np.float32)
    return Fusion(vectors.mean(axis=0), whitening, np.zeros(4), np.zeros(4), np.zeros(()))


def _candidates(
    queries: Sequence[Query], claims: Sequence[Claim], encoder: Encoder, fusion: Fusion
) -> _Candidates:
    """With four signals: the cosine, BM25, spelling, and closeness in time."""
    index = Index.build(merge_claims(entries_of(claims)), encoder, fusion)
    texts = [query.text for query in queries]
    signals = np.stack(index.signals(texts, layer_vectors(encoder, texts)[:, -1]), axis=2)
    rough = (signals / signals.std(axis=(0, 1))).sum(axis=2)
    pool = np.argsort(-rough, axis=1)[:, :CANDIDATES]
    ids = [{check.id for check in claim.checks} for claim in index.claims for _ in claim.checks]
    right = [
        [bool(ids[row] & q.answers) for row in rows] for q, rows in zip(queries, pool, strict=True)
    ]
    pooled = np.take_along_axis(signals, pool[:, :, None], axis=1).astype(float)
    gaps = index.days[pool] - day_numbers(map(byline_date, texts))[:, None]
    return _Candidates(np.dstack([pooled, closeness(gaps)]), np.array(right))


def _with_and_without_bylines(queries: Sequence[Query]) -> list[Query]:
    """A desk's own posts end in no byline, so each tweet is also used without its own."""
    return [
        q for query in queries for q in (query, replace(query, text=without_byline(query.text)))
    ]


def english_weights(encoder: Encoder, fusion: Fusion, kept: Sequence[slice]) -> list[Floats]:
    """For ablations: the search's weights and bias, fitted on only some of its three signals."""
    both = _with_and_without_bylines(training_queries())
    candidates = _candidates(both, checkthat.claims_2021(), encoder, fusion)
    return [candidates.only(signals).calibrated() for signals in kept]


def train_matcher(key: str, progress: Progress = silent) -> None:
    encoder, queries = Encoder(SPECS[key]), training_queries()
    claims = checkthat.claims_2021() + (checkthat.arabic_pool() if key != ENGLISH.key else [])
    documents = [document(check) for check, _ in entries_of(claims)]
    fusion = _whitening(indexed(encoder, documents, progress).vectors)
    both = _with_and_without_bylines(queries)
    english = own = _candidates(both, checkthat.claims_2021(), encoder, fusion)
    if key != ENGLISH.key:
        arabic = [query for query in trainable(checkthat.arabic_queries("train")) if query.answers]
        # Those tweets mostly copy their claims' words, and alone would leave meaning no weight.
        reworded = arabic_rewordings()
        arabic += [Query("", pair.text, frozenset([pair.fact_check])) for pair in reworded]
        written = {pair.fact_check: Claim(pair.fact_check, pair.claim, "") for pair in reworded}
        own = _candidates(arabic, [*checkthat.arabic_pool(), *written.values()], encoder, fusion)

    same = own.only(slice(3)).calibrated()
    weight, bias = english.only(slice(1)).calibrated()
    with_dates = english.fit(np.arange(len(both)))
    timing = np.array(with_dates[-1] * same[0] / with_dates[0])
    across = np.array([weight, 0, 0, bias])
    replace(fusion, same_language=same, across_languages=across, timing=timing).save(key)

    folds = np.arange(len(own.right)) * _FOLDS // len(own.right)
    data = [
        "checkthat2021-retrieval",
        *([] if own is english else ["checkthat2022-retrieval-arabic", "artifacts/labels"]),
    ]
    write_card(
        f"matcher-{key}",
        {
            "encoder": f"That of ranker-{key}, whose card names further data",
            "terms": terms_of(*data),
            "weights": dict(zip(("cosine", "bm25", "spelling", "bias"), same.tolist(), strict=True))
            | {"timing": float(timing)},
            "calibration": "Platt scaling, with each tweet's fact-check present and then removed",
            "known_failures": _KNOWN_FAILURES[key],
            "cross_validated_map_at_5": {
                "fused_with_dates": own.cross_validated(folds),
                "fused": own.only(slice(3)).cross_validated(folds),
                "cosine_alone": own.only(slice(1)).cross_validated(folds),
                "lexical_alone": own.only(slice(1, 3)).cross_validated(folds),
            },
        },
    )
