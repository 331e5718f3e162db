"""Fitting how grouping weighs the verifier, on posts that are about one fact-check."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from claimdesk.arrays import Floats
from claimdesk.datasets.examples import Pair
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.encoders.pairs import ENGLISH_PAIRS, MULTILINGUAL_PAIRS
from claimdesk.encoders.reading import Reading
from claimdesk.grouping.grouper import ALIKE, likeness
from claimdesk.matching.comparison import ShippedComparison
from claimdesk.models import save_arrays
from claimdesk.progress import Progress, silent
from claimdesk.results import RELATIONS, Relation
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.verifier_data import calibration_pairs

_PAIRS_A_CLAIM = 6


def _between_posts(pairs: Sequence[Pair]) -> Iterator[tuple[str, str, Relation]]:
    """A post relates to one that makes a claim as it does to the claim. Two denials agree."""
    by_claim = defaultdict(list)
    for pair in pairs:
        by_claim[pair.fact_check].append(pair)
    for family in by_claim.values():
        found: list[tuple[str, str, Relation]] = []
        for one, other in combinations(family, 2):
            if one.relation == "same":
                found.append((one.text, other.text, other.relation))
            elif other.relation == "same":
                found.append((one.text, other.text, one.relation))
            elif one.relation == other.relation == "denies":
                found.append((one.text, other.text, "same"))
        yield from found[:: 1 + len(found) // (_PAIRS_A_CLAIM + 1)]


def examples(key: str, progress: Progress = silent) -> tuple[Floats, list[Relation]]:
    """The signals and relations of the pairs of posts that are alike enough to be verified."""
    encoders = {name: Encoder(spec) for name, spec in SPECS.items()}
    comparison = ShippedComparison(encoders)
    verifier = ENGLISH_PAIRS if key == ENGLISH.key else MULTILINGUAL_PAIRS
    pairs = list(_between_posts(calibration_pairs(verifier.key)))
    texts = list(dict.fromkeys(text for pair in pairs for text in pair[:2]))
    encoded = Reading(texts, encoders, progress).vectors(key, range(len(texts)))
    vectors = dict(zip(texts, comparison.whiten(key, encoded), strict=True))
    rows, relations = [], []
    for done, (one, other, relation) in enumerate(pairs):
        progress("Verifying", done, len(pairs))
        cosine = float(vectors[one] @ vectors[other])
        if (alike := likeness(cosine, comparison.stems(one), comparison.stems(other))) >= ALIKE:
            rows.append(comparison.signals(key, one, other, alike))
            relations.append(relation)
    return np.array(rows), relations


def train_grouping(progress: Progress = silent) -> None:
    weights, calibration = {}, {}
    for key in SPECS:
        signals, relations = examples(key, progress)
        labels = np.array([RELATIONS.index(relation) for relation in relations])
        regression = LogisticRegression(C=0.3, max_iter=2000, fit_intercept=False)
        joined = cross_val_predict(regression, signals, labels) == RELATIONS.index("same")
        same = labels == RELATIONS.index("same")
        weights[key] = regression.fit(signals, labels).coef_.astype(np.float32)
        calibration[key] = {
            "pairs": len(labels),
            "precision": same[joined].mean(),
            "recall": joined[same].mean(),
        }
    save_arrays("grouping", weights)
    write_card(
        "grouping",
        {
            "encoder": "The two encoders and the two verifiers, whose cards name further data",
            "terms": terms_of(
                "graded",
                "artifacts/labels",
                "checkthat2021-retrieval",
                "checkthat2022-retrieval-arabic",
            ),
            "calibration": calibration,
            "known_failures": [
                "Two posts that share fewer than two words never share a group.",
                "A translation is linked only if both posts are flagged, and in one batch.",
            ],
        },
    )
