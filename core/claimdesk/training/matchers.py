"""Training the shipped matchers on the 2021 training tweets, whose claims have dates."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, Ints, sigmoid, unit
from claimdesk.datasets import checkthat
from claimdesk.datasets.checkthat import Claim, Query
from claimdesk.datasets.holdout import trainable
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.matching.claims import document, merge_claims
from claimdesk.matching.fusion import Fusion
from claimdesk.matching.index import CANDIDATES, Index
from claimdesk.matching.segments import indexed
from claimdesk.matching.timing import closeness, day_numbers
from claimdesk.progress import Progress, silent
from claimdesk.records import FactCheck
from claimdesk.store.library import keyed
from claimdesk.text.cleaning import byline_date, without_byline
from claimdesk.training.cards import RESEARCH_TERMS, write_card
from claimdesk.training.rankers import training_tweets
from claimdesk.training.vectors import layer_vectors

_FOLDS = 5
# Of the tweets whose true fact-check is taken out of the library, the share that may still be
# marked `possible` or better, and the share that may be marked `checked`.
_FALSE_MATCH_RATES = (0.30, 0.05)
_KNOWN_FAILURES = {
    "english": [
        "A post about the same people and subject can match a different claim about them.",
        "A post that only points at an image or a link is missed.",
    ],
    "multilingual": [
        "It was calibrated on English tweets, as there is no labelled Arabic set.",
        "Between Arabic and English it confuses claims on one subject, so it says only possible.",
    ],
}


def training_queries() -> list[Query]:
    return trainable(checkthat.train_queries_2021())


def snopes(claims: Iterable[Claim]) -> list[tuple[FactCheck, str]]:
    checks = (FactCheck(claim.text, claim.id, claim.title, date=claim.date) for claim in claims)
    return [(keyed(check, "snopes"), "en") for check in checks]


@dataclass(frozen=True)
class _Candidates:
    signals: Floats
    """(tweets, candidates, signals)"""
    right: Ints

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

    def calibrated(self) -> tuple[Floats, Floats]:
        """Weights and bias that give a probability, and the best wrong claim's probabilities.

        Each tweet counts twice: with its fact-check in the library, and with it taken out.
        """
        weights = self.fit(np.arange(len(self.right)))
        scores = self.signals @ weights
        wrong = np.where(self.right, -np.inf, scores).max(axis=1)
        best = scores.max(axis=1)
        outcomes = np.r_[best > wrong, np.zeros(len(wrong))]
        platt = LogisticRegression(C=1e4).fit(np.r_[best, wrong][:, None], outcomes)
        slope, bias = platt.coef_[0, 0], platt.intercept_[0]
        return np.r_[weights * slope, bias], sigmoid(wrong * slope + bias)


def _whitening(vectors: Floats) -> Fusion:
    """Half way to white: full whitening would blow up directions that are only noise."""
    vectors = unit(vectors.astype(np.float32))
    variances, directions = np.linalg.eigh(np.cov(vectors.T))
    whitening = (directions / np.sqrt(variances + variances.mean())).astype(np.float32)
    return Fusion(
        vectors.mean(axis=0), whitening, np.zeros(4), np.zeros(4), np.zeros(2), np.zeros(())
    )


def train_matcher(key: str, progress: Progress = silent) -> None:
    encoder, queries = Encoder(SPECS[key]), training_queries()
    entries = snopes(checkthat.claims_2021())
    spread = indexed(encoder, [document(check) for check, _ in entries], progress).vectors
    if key != ENGLISH.key:
        tweets = [tweet.text for tweet in training_tweets(key)]
        spread = np.r_[spread, layer_vectors(encoder, tweets, progress)[:, -1]]
    fusion = _whitening(spread)
    index = Index.build(merge_claims(entries), encoder, fusion)

    # A desk's own posts end in no byline, so each tweet is also used without its own.
    texts = [query.text for query in queries] + [without_byline(query.text) for query in queries]
    signals = np.stack(index.signals(texts, layer_vectors(encoder, texts, progress)[:, -1]), axis=2)
    rough = (signals / signals.std(axis=(0, 1))).sum(axis=2)
    pool = np.argsort(-rough, axis=1)[:, :CANDIDATES]
    ids = [{check.id for check in claim.checks} for claim in index.claims for _ in claim.checks]
    right = np.array(
        [
            [bool(ids[row] & query.answers) for row in rows]
            for query, rows in zip(queries * 2, pool, strict=True)
        ]
    )
    pooled = np.take_along_axis(signals, pool[:, :, None], axis=1).astype(float)
    fused, dense = _Candidates(pooled, right), _Candidates(pooled[:, :, :1], right)

    days = day_numbers(byline_date(text) for text in texts)
    dated = _Candidates(np.dstack([pooled, closeness(index.days[pool] - days[:, None])]), right)

    same, wrong = fused.calibrated()
    (weight, bias), _ = dense.calibrated()
    # The rates must hold both with bylines and without.
    quantiles = [1 - rate for rate in _FALSE_MATCH_RATES]
    thresholds = np.quantile(wrong.reshape(2, -1), quantiles, axis=1).max(axis=1)
    with_dates = dated.fit(np.arange(len(texts)))
    timing = np.array(with_dates[-1] * same[0] / with_dates[0])
    across = np.array([weight, 0, 0, bias])
    replace(
        fusion, same_language=same, across_languages=across, thresholds=thresholds, timing=timing
    ).save(key)

    folds = np.tile(np.arange(len(queries)) * _FOLDS // len(queries), 2)
    write_card(
        f"matcher-{key}",
        {
            "encoder": encoder.spec.model.name,
            "terms": [RESEARCH_TERMS],
            "trained_on": f"{len(queries)} English tweets of CheckThat! 2021 task 2A, train",
            "weights": dict(zip(("cosine", "bm25", "spelling", "bias"), same.tolist(), strict=True))
            | {"timing": float(timing)},
            "thresholds": dict(zip(("possible", "checked"), thresholds.tolist(), strict=True)),
            "calibration": "Platt scaling, with each tweet's fact-check present and then removed",
            "known_failures": _KNOWN_FAILURES[key],
            "cross_validated_map_at_5": {
                "fused_with_dates": dated.cross_validated(folds),
                "fused": fused.cross_validated(folds),
                "cosine_alone": dense.cross_validated(folds),
                "lexical_alone": _Candidates(pooled[:, :, 1:], right).cross_validated(folds),
            },
        },
    )
