"""Training the shipped matchers on the 2020 training and dev tweets."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, Ints, sigmoid, unit
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.matching.fusion import Fusion
from claimdesk.matching.index import Index, document, merge_claims
from claimdesk.matching.library import keyed
from claimdesk.matching.segments import indexed
from claimdesk.progress import Progress, silent
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import without_byline
from claimdesk.training import datasets
from claimdesk.training.cards import RESEARCH_TERMS, write_card
from claimdesk.training.datasets import Query
from claimdesk.training.holdout import trainable
from claimdesk.training.rankers import training_tweets
from claimdesk.training.vectors import layer_vectors

_CANDIDATES = 40
_FOLDS = 5
# Of the tweets whose true fact-check is taken out of the library, the share that may still be
# marked `possible` or better, and the share that may be marked `checked`.
_FALSE_MATCH_RATES = (0.30, 0.05)


def training_queries() -> list[Query]:
    return trainable(datasets.queries_2020("train") + datasets.queries_2020("dev"))


def snopes_2020() -> list[tuple[FactCheck, str]]:
    checks = (FactCheck(claim.text, claim.id, claim.title) for claim in datasets.claims_2020())
    return [(keyed(check, "checkthat2020"), "en") for check in checks]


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
    return Fusion(vectors.mean(axis=0), whitening, np.zeros(4), np.zeros(4), np.zeros(2))


def train_matcher(key: str, progress: Progress = silent) -> None:
    encoder, entries, queries = Encoder(SPECS[key]), snopes_2020(), training_queries()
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
    pool = np.argsort(-rough, axis=1)[:, :_CANDIDATES]
    ids = [{check.id for check in claim.checks} for claim in index.claims for _ in claim.checks]
    right = np.array(
        [
            [bool(ids[row] & query.answers) for row in rows]
            for query, rows in zip(queries * 2, pool, strict=True)
        ]
    )
    pooled = np.take_along_axis(signals, pool[:, :, None], axis=1).astype(float)
    fused, dense = _Candidates(pooled, right), _Candidates(pooled[:, :, :1], right)

    same, wrong = fused.calibrated()
    (weight, bias), _ = dense.calibrated()
    thresholds = np.quantile(wrong, [1 - rate for rate in _FALSE_MATCH_RATES])
    across = np.array([weight, 0, 0, bias])
    replace(fusion, same_language=same, across_languages=across, thresholds=thresholds).save(key)

    folds = np.tile(np.arange(len(queries)) * _FOLDS // len(queries), 2)
    write_card(
        f"matcher-{key}",
        {
            "encoder": encoder.spec.model.name,
            "terms": [RESEARCH_TERMS],
            "trained_on": f"{len(queries)} English tweets of CheckThat! 2020 task 2, train and dev",
            "weights": dict(
                zip(("cosine", "bm25", "spelling", "bias"), same.tolist(), strict=True)
            ),
            "thresholds": dict(zip(("possible", "checked"), thresholds.tolist(), strict=True)),
            "cross_validated_map_at_5": {
                "fused": fused.cross_validated(folds),
                "cosine_alone": dense.cross_validated(folds),
                "lexical_alone": _Candidates(pooled[:, :, 1:], right).cross_validated(folds),
            },
        },
    )
