"""Fitting each screen: true matches must pass it, and everyday posts' hits need not."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from claimdesk.arrays import Floats
from claimdesk.datasets import checkthat
from claimdesk.datasets.examples import Claim, Pair
from claimdesk.datasets.graded import WRITTEN
from claimdesk.encoders.encoder import SPECS, Encoder
from claimdesk.encoders.reading import Reading, encoder_key
from claimdesk.evaluation.libraries import entries_of
from claimdesk.matching.judging import VERIFIED, worth_reading
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.matching.screen import Screen, evidence
from claimdesk.progress import Progress, silent
from claimdesk.text.language import detect_language
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.skim_data import EVERYDAY, skimming_posts
from claimdesk.training.vectors import layer_vectors
from claimdesk.training.verifier_data import labelled_pairs

# Of the true matches, the share that may be held back. The verifier would reject some of them.
_LOST = 0.007
# Scaling a vector down penalises its weights more than the evidence's.
_VECTOR_SCALE = 0.04


@dataclass(frozen=True)
class _Example:
    evidence: Floats
    vector: Floats
    pair: Pair | None
    """None for an everyday post."""


def _posts(key: str, encoder: Encoder, progress: Progress) -> tuple[list[str], Floats, int]:
    """The labelled pairs' posts and then everyday ones, their vectors, and where those begin."""
    paired = dict.fromkeys(pair.text for pair in labelled_pairs())
    texts = [text for text in paired if encoder_key(detect_language(text)) == key]
    others = skimming_posts(key)
    rows = [row for row, post in enumerate(others) if post.topic == EVERYDAY][::2]
    vectors = [
        layer_vectors(encoder, texts, progress)[:, -1],
        layer_vectors(encoder, [post.text for post in others], progress)[rows, -1],
    ]
    return [*texts, *(others[row].text for row in rows)], np.concatenate(vectors), len(texts)


def _examples(key: str, progress: Progress) -> list[_Example]:
    encoders = {name: Encoder(spec) for name, spec in SPECS.items()}
    about, library = defaultdict(list), {*checkthat.claims_2021()}
    for pair in labelled_pairs():
        if pair.relation != "related":
            about[pair.text].append(pair)
        if pair.source == WRITTEN:
            library.add(Claim(pair.fact_check, pair.claim, ""))
    entries = entries_of(sorted({*library, *checkthat.arabic_pool()}, key=lambda c: c.id))
    if key == "english":
        entries = [entry for entry in entries if entry[1] == "en"]
    texts, vectors, everyday = _posts(key, encoders[key], progress)
    reading = Reading(texts, encoders, progress)
    reading.known = {(key, row): vector.astype(np.float16) for row, vector in enumerate(vectors)}
    examples = []
    for row, hits in enumerate(ShippedMatcher(entries, encoders).search(reading, VERIFIED)):
        for hit in worth_reading(hits):
            ids = {check.id for check in hit.claim.checks}
            own = next((pair for pair in about[texts[row]] if pair.fact_check in ids), None)
            if own or row >= everyday:
                examples.append(_Example(evidence(texts[row], hit, hits), vectors[row], own))
    return examples


def train_screen(key: str, progress: Progress = silent) -> None:
    examples = _examples(key, progress)
    given, vectors = (np.array([getattr(e, n) for e in examples]) for n in ("evidence", "vector"))
    centre, scale = vectors.mean(axis=0), _VECTOR_SCALE / vectors.std(axis=0)
    features = np.c_[given, (vectors - centre) * scale]
    matched = np.array([example.pair is not None for example in examples])
    written = np.array([bool(e.pair and e.pair.source == WRITTEN) for e in examples])
    regression = LogisticRegression(max_iter=2000)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    odds = cross_val_predict(regression, features, matched, cv=folds, method="decision_function")
    least = min(np.quantile(odds[matched & kind], _LOST) for kind in (written, ~written))
    regression.fit(features, matched)
    of_evidence, of_vector = np.split(regression.coef_[0], [given.shape[1]])
    threshold = least - regression.intercept_[0] + centre @ (of_vector * scale)
    Screen(of_evidence, of_vector * scale, np.array(threshold)).save(key)
    write_card(
        f"screen-{key}",
        {
            "encoder": f"{SPECS[key].model.name}, with matcher-{key}.npz",
            "terms": terms_of(
                "graded",
                "artifacts/labels",
                "unlabelled",
                "checkthat2021-retrieval",
                "checkthat2022-retrieval-arabic",
            ),
            "calibration": {
                "true_matches": int(matched.sum()),
                "of_those_held_back": float((odds[matched] < least).mean()),
                "everyday_hits_held_back": float((odds[~matched] < least).mean()),
            },
            "known_failures": ["It can hold back a post that only alludes to the checked claim."],
        },
    )
