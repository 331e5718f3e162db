"""The paper's representation of a tweet: syntax histograms joined to one embedding."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.lab import models
from claimdesk.lab.models import Choice, fetch_transformer
from claimdesk.lab.precision import in_half_precision
from claimdesk.lab.sentences import embed, pretrained_sentence_model
from claimdesk.lab.text.parsers import parser
from claimdesk.lab.text.parses import Language, Parse
from claimdesk.lab.worthiness import bert, syntax, word_vectors
from claimdesk.lab.worthiness.syntax import Kind, Scaling
from claimdesk.progress import Progress, silent
from claimdesk.training.vectors import cached_vectors

Dependencies = Literal["none", "pairs", "triplets"]
Vocabularies = Mapping[Kind, Sequence[str]]


class Corpus:
    """Texts in one language, each parsed and embedded at most once."""

    def __init__(
        self,
        texts: Sequence[str],
        language: Language,
        progress: Progress = silent,
        save: bool = False,
    ) -> None:
        """`save` keeps the work in the cache: right for data sets, not for users' posts."""
        self.texts, self.language, self.progress = texts, language, progress
        self._save = save
        self._vectors: dict[str, Floats] = {}

    @cached_property
    def parses(self) -> list[Parse]:
        chosen = parser(self.language, self.progress)
        return (
            chosen.parse_cached(self.texts, self.progress)
            if self._save
            else chosen.parse(self.texts)
        )

    def vectors(self, key: str, compute: Callable[[Sequence[str]], Floats]) -> Floats:
        if key not in self._vectors:
            self._vectors[key] = (
                cached_vectors(key, self.texts, in_half_precision(compute), self.progress, 64)
                if self._save
                else compute(self.texts)
            )
        return self._vectors[key]


@dataclass(frozen=True)
class Embedding:
    label: str
    language: Language
    choice: Choice
    fetch: Callable[[str], object]
    vectors: Callable[[str, Corpus, bool], Floats]
    """From the model's name, the texts, and whether stop words are kept."""

    def model(self) -> str:
        return self.choice.resolve(self.fetch)


def _bert(layers: bert.Layers, name: str, corpus: Corpus, stop_words: bool) -> Floats:
    pooled = corpus.vectors(f"bert {name}", partial(bert.pooled_layers, name))
    return bert.sentence_vectors(pooled, layers, stop_words)


def _averaged(name: str, corpus: Corpus, stop_words: bool) -> Floats:
    return word_vectors.average(corpus.parses, word_vectors.load_vectors(name), stop_words)


def _sentence(name: str, corpus: Corpus, stop_words: bool) -> Floats:
    return corpus.vectors(
        f"sentence {name}", lambda texts: embed(pretrained_sentence_model(name, "mean"), texts)
    )


_BERT_LABELS: dict[bert.Layers, str] = {
    "joined": "last four layers joined",
    "mean": "mean of the last four layers",
    "last": "last layer",
    "second-last": "second last layer",
    "cls": "CLS token",
}
_VECTOR_LABELS = {
    "glove": "GloVe",
    "word2vec": "word2vec",
    "fasttext": "fastText",
    "aravec": "AraVec",
}
EMBEDDINGS = {
    **{
        f"bert-{layers}": Embedding(
            f"BERT, {label}", "en", models.BERT, fetch_transformer, partial(_bert, layers)
        )
        for layers, label in _BERT_LABELS.items()
    },
    **{
        key: Embedding(
            f"{_VECTOR_LABELS[key.partition('-')[0]]} {key.partition('-')[2]}".strip(),
            "ar" if key.startswith("aravec") else "en",
            choice,
            word_vectors.load_vectors,
            _averaged,
        )
        for key, choice in word_vectors.CHOICES.items()
    },
    "sentence": Embedding(
        "Multilingual sentence-transformer", "ar", models.MULTILINGUAL, fetch_transformer, _sentence
    ),
}


@dataclass(frozen=True)
class Features:
    """One SVM is trained per embedding. With more than one, they are an ensemble."""

    embeddings: tuple[str, ...]
    pos: bool = False
    dependencies: Dependencies = "none"
    entities: bool = False
    stop_words: bool = False
    """Whether they are kept."""
    scaling: Scaling = "sum"

    @property
    def language(self) -> Language:
        return EMBEDDINGS[self.embeddings[0]].language

    @property
    def kinds(self) -> list[Kind]:
        kinds: list[Kind] = ["pos"] if self.pos else []
        if self.dependencies != "none":
            kinds.append(self.dependencies)
        return [*kinds, "entities"] if self.entities else kinds

    @property
    def key(self) -> str:
        """Equal for features that give the same vectors."""
        parts = ["+".join(self.embeddings)]
        if self.kinds:
            parts += [*self.kinds, self.scaling]
        if self.stop_words:
            parts.append("stop-words")
        return "/".join(parts)

    @property
    def about(self) -> str:
        names = {
            "pos": "POS",
            "pairs": "dependency pairs",
            "triplets": "dependency triplets",
            "entities": "entities",
        }
        family = EMBEDDINGS[self.embeddings[0]].label
        families = dict.fromkeys(
            EMBEDDINGS[key].label.split()[0].strip(",") for key in self.embeddings
        )
        parts = [f"{' and '.join(families)} ensemble" if len(self.embeddings) > 1 else family]
        parts += [names[kind] for kind in self.kinds]
        if self.stop_words:
            parts.append("stop words")
        return " + ".join(parts) + (
            ", divided by the maximum" if self.kinds and self.scaling == "max" else ""
        )

    def sources(self) -> list[str]:
        return [EMBEDDINGS[key].model() for key in self.embeddings]

    def models(self) -> list[str]:
        """The pretrained models behind them, with any stand-in named as such."""
        chosen = [EMBEDDINGS[key] for key in self.embeddings]
        names = [embedding.choice.describe(embedding.model()) for embedding in chosen]
        if self.kinds or any(embedding.vectors is _averaged for embedding in chosen):
            names.append(parser(self.language).about)
        return list(dict.fromkeys(names))

    def vocabularies(self, training: Corpus) -> dict[Kind, list[str]]:
        return {
            kind: syntax.vocabulary(training.parses, self.language, kind, self.stop_words)
            for kind in self.kinds
        }

    def matrix(
        self, embedding: str, source: str, corpus: Corpus, vocabularies: Vocabularies
    ) -> Floats:
        parts = [
            syntax.histograms(
                corpus.parses, kind, vocabularies[kind], self.stop_words, self.scaling
            )
            for kind in self.kinds
        ]
        vectors = EMBEDDINGS[embedding].vectors(source, corpus, self.stop_words)
        return np.hstack([*parts, vectors]).astype(float)
