"""A trained run of the check-worthiness method: one SVM, or an ensemble of them."""

import json
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, Ints, sigmoid
from claimdesk.datasets import checkthat
from claimdesk.datasets.examples import Split, Tweet
from claimdesk.datasets.holdout import apart_from
from claimdesk.files.atomic import replacing
from claimdesk.lab.holdout import trainable
from claimdesk.lab.models import digest, lab_cache
from claimdesk.lab.text.parses import Language
from claimdesk.lab.worthiness.features import Corpus, Features, Vocabularies
from claimdesk.lab.worthiness.svm import FULL_GRID, Grid, Svm, search_grid
from claimdesk.progress import Progress, silent

_DAMAGE = (OSError, ValueError, KeyError, EOFError, BadZipFile)


def split_tweets(language: Language) -> dict[Split, list[Tweet]]:
    if language == "en":
        train, dev = (trainable(checkthat.english_2020(split)) for split in ("train", "dev"))
        return {"train": apart_from(train, dev), "dev": dev, "test": checkthat.english_2020("test")}
    test = checkthat.arabic_12_topics()
    tweets = apart_from(trainable(checkthat.arabic_2020()), test)
    shuffled = [tweets[row] for row in np.random.default_rng(0).permutation(len(tweets))]
    return {
        "train": shuffled[len(tweets) // 10 :],
        "dev": shuffled[: len(tweets) // 10],
        "test": test,
    }


class Task:
    """One language's tweets, with their features kept between runs."""

    def __init__(self, language: Language, progress: Progress = silent) -> None:
        self.language, self.progress = language, progress
        self.tweets = split_tweets(language)

    @cached_property
    def corpora(self) -> dict[Split, Corpus]:
        return {
            split: Corpus([tweet.text for tweet in tweets], self.language, self.progress, save=True)
            for split, tweets in self.tweets.items()
        }

    def labels(self, split: Split) -> Ints:
        return np.array([tweet.label for tweet in self.tweets[split]])


def majority(decisions: Floats) -> Ints:
    """The vote of an ensemble, from (members, posts). A tie goes by the mean decision value."""
    votes = np.sign(decisions).sum(axis=0)
    return np.where(np.where(votes == 0, decisions.mean(axis=0), votes) > 0, 1, 0)


def _features(saved: dict[str, Any]) -> Features:
    return replace(Features(**saved), embeddings=tuple(saved["embeddings"]))


@dataclass(frozen=True)
class Model:
    features: Features
    vocabularies: Vocabularies
    members: tuple[Svm, ...]
    calibration: tuple[float, float]
    """The slope and offset that turn the mean decision value into a probability."""
    models: list[str]
    """For people to read, with stand-ins named as such."""
    sources: list[str]
    """Each member's pretrained model. It is pinned, as the SVM is of no use with another."""

    def decisions(self, corpus: Corpus) -> Floats:
        """Each member's decision values: (members, posts)."""
        members = zip(self.features.embeddings, self.sources, self.members, strict=True)
        return np.array(
            [
                svm.decision(self.features.matrix(key, source, corpus, self.vocabularies))
                for key, source, svm in members
            ]
        )

    def probabilities(self, corpus: Corpus) -> Floats:
        slope, offset = self.calibration
        return sigmoid(slope * self.decisions(corpus).mean(axis=0) + offset)

    def save(self, path: Path, compact: bool = False) -> None:
        """`compact` halves the two large arrays' precision, for the run that is shipped."""
        arrays = {
            f"{number}.{name}": array.astype(np.float16)
            if compact and name in ("support", "components")
            else array
            for number, svm in enumerate(self.members)
            for name, array in vars(svm).items()
        }
        about = [
            asdict(self.features),
            self.vocabularies,
            self.calibration,
            self.models,
            self.sources,
        ]
        with replacing(path) as scratch:
            write = np.savez_compressed if compact else np.savez
            write(scratch, about=json.dumps(about), **arrays)

    @staticmethod
    def features_in(path: Path) -> Features | None:
        """Those of a saved model, without reading its arrays."""
        try:
            with np.load(path) as stored:
                return _features(json.loads(stored["about"].item())[0])
        except _DAMAGE:
            return None

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """None if the file is missing or damaged: it can be trained again."""
        try:
            with np.load(path) as stored:
                chosen, vocabularies, calibration, models, sources = json.loads(
                    stored["about"].item()
                )
                features = _features(chosen)
                members = tuple(
                    Svm(*(stored[f"{number}.{field.name}"].astype(float) for field in fields(Svm)))
                    for number in range(len(features.embeddings))
                )
        except _DAMAGE:
            return None
        return cls(features, vocabularies, members, tuple(calibration), models, sources)


def _member(alone: Features, task: Task, grid: Grid, backend: str) -> Svm:
    """Runs share members, so each grid is searched once and kept."""
    path = lab_cache("grids", f"{digest(alone.key, alone.models(), grid, backend)}.npz")
    if saved := Model.load(path):
        return saved.members[0]
    vocabularies = alone.vocabularies(task.corpora["train"])
    train, dev = (
        alone.matrix(alone.embeddings[0], alone.sources()[0], task.corpora[split], vocabularies)
        for split in ("train", "dev")
    )
    svm = search_grid(
        train, task.labels("train"), dev, task.labels("dev"), grid, backend, task.progress
    )
    Model(alone, vocabularies, (svm,), (1, 0), alone.models(), alone.sources()).save(path)
    return svm


def train_model(
    features: Features, task: Task, grid: Grid = FULL_GRID, backend: str = "precomputed"
) -> Model:
    members = tuple(
        _member(replace(features, embeddings=(key,)), task, grid, backend)
        for key in features.embeddings
    )
    model = Model(
        features,
        features.vocabularies(task.corpora["train"]),
        members,
        (1, 0),
        features.models(),
        features.sources(),
    )
    decisions = model.decisions(task.corpora["dev"]).mean(axis=0)
    # Standardised: at a small C, all decision values are within a thousandth of each other.
    centre, spread = float(decisions.mean()), max(float(decisions.std()), 1e-12)
    platt = LogisticRegression().fit((decisions[:, None] - centre) / spread, task.labels("dev"))
    # A slope below zero would turn the ranking over.
    slope = max(float(platt.coef_[0, 0]), 1e-3) / spread
    return replace(model, calibration=(slope, float(platt.intercept_[0]) - slope * centre))
