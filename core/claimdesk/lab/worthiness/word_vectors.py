"""GloVe, word2vec, fastText and AraVec: by name, from a file, or by a stand-in."""

import socket
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets import checkthat
from claimdesk.datasets.holdout import apart_from
from claimdesk.errors import DownloadError, ModelError
from claimdesk.files.atomic import replacing
from claimdesk.installing.extras import LAB
from claimdesk.lab.holdout import trainable
from claimdesk.lab.models import Choice, cause_of, digest, lab_cache
from claimdesk.lab.text.parsers import parser
from claimdesk.lab.text.parses import Parse
from claimdesk.lab.text.spacy_models import fetch_spacy_model
from claimdesk.web.client import TIMEOUT_SECONDS
from claimdesk.web.downloads import download

_SPACY = "en_core_web_lg vectors, {} dimensions"
_TRAINED_HERE = "word2vec trained on Arabic tweets, {} dimensions"
_ARAVEC = "https://bakrianoo.ewr1.vultrobjects.com/aravec/full_uni_cbow_{}_twitter.zip"
_COMMON_WORDS = 50_000

CHOICES = {
    choice.key: choice
    for choice in (
        *(Choice(f"glove-{n}", f"glove-twitter-{n}", _SPACY.format(n)) for n in (25, 50, 100)),
        Choice("glove-wiki", "glove-wiki-gigaword-300"),
        Choice("word2vec", "word2vec-google-news-300"),
        Choice("fasttext", "fasttext-wiki-news-subwords-300"),
        *(
            Choice(f"aravec-{n}", f"aravec-twitter-{n}", _TRAINED_HERE.format(n))
            for n in (100, 300)
        ),
    )
}


def average(parses: Sequence[Parse], vectors: Any, stop_words: bool) -> Floats:
    """The mean of each post's known words, and zeros where it has none."""
    means = np.zeros((len(parses), vectors.vector_size))
    for row, parse in enumerate(parses):
        known = [
            t.normal
            for t in parse
            if (stop_words or not t.stop) and t.normal and t.normal in vectors
        ]
        if known:
            means[row] = vectors[known].mean(axis=0)
    return means


def from_file(path: Path) -> Any:
    """word2vec or GloVe text, word2vec or fastText .bin, or gensim's own .kv, .mdl or .model."""
    from gensim.models import KeyedVectors, fasttext
    from gensim.utils import SaveLoad

    endings = set(path.suffixes)
    try:
        if endings & {".kv", ".mdl", ".model"}:
            saved = SaveLoad.load(str(path))
            return getattr(saved, "wv", saved)
        if ".bin" in endings:
            with path.open("rb") as file:
                is_fasttext = file.read(4) == b"\xba\x16\x4f\x2f"
            if is_fasttext:
                return fasttext.load_facebook_vectors(str(path))
            return KeyedVectors.load_word2vec_format(path, binary=True)
        try:
            return KeyedVectors.load_word2vec_format(path)
        except ValueError:
            return KeyedVectors.load_word2vec_format(path, no_header=True)
    except Exception as error:  # Each format fails in its own way.
        raise ModelError(f"{path} is not a file of word vectors ({error}). Check it.") from error


def _by_gensim_name(name: str) -> Any:
    from gensim import downloader

    # gensim's downloader has no timeout of its own.
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(TIMEOUT_SECONDS)
    try:
        return downloader.load(name)
    except Exception as error:  # It raises the bare type.
        # With no connection it looks for a saved list of its models, and reports only that miss.
        is_offline = isinstance(error.__context__, FileNotFoundError)
        cause = "gensim's list of models did not arrive" if is_offline else cause_of(error)
        raise ModelError(
            f"Could not download the word vectors {name} ({cause}). Check the "
            "connection, or name a file in their CLAIMDESK_LAB_ setting (docs/lab.md)."
        ) from error
    finally:
        socket.setdefaulttimeout(before)


def _aravec(dimensions: int) -> Any:
    folder = lab_cache("vectors", f"aravec-{dimensions}")
    packed = folder.with_suffix(".zip")
    try:
        if not packed.is_file():
            download(_ARAVEC.format(dimensions), packed, megabytes=5000)
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder)
        return from_file(next(folder.rglob("*.mdl")))
    except (DownloadError, zipfile.BadZipFile, StopIteration) as error:
        raise ModelError(f"Could not get AraVec. {error}") from error


def _reduced_spacy(dimensions: int) -> Any:
    import spacy
    from gensim.models import KeyedVectors
    from sklearn.decomposition import PCA

    vocabulary = spacy.load(fetch_spacy_model("en_core_web_lg")).vocab
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    rows = {
        word: row
        for word, row in rows.items()
        if word == word.lower() and word.isprintable() and " " not in word
    }
    table = np.asarray(vocabulary.vectors.data)[list(rows.values())]
    reduction = PCA(dimensions, svd_solver="covariance_eigh").fit(table[:_COMMON_WORDS])
    vectors = KeyedVectors(dimensions)
    vectors.add_vectors(list(rows), reduction.transform(table))
    return vectors


def _trained_on_tweets(dimensions: int) -> Any:
    from gensim.models import Word2Vec

    tweets = (
        checkthat.arabic_2020()
        + checkthat.checkthat_2022("arabic", "train")
        + checkthat.checkthat_2022("arabic", "dev")
    )
    kept = apart_from(trainable(tweets), checkthat.arabic_12_topics())
    parses = parser("ar").parse_cached([tweet.text for tweet in kept])
    sentences = [[token.normal for token in parse if token.normal] for parse in parses]
    # One worker and a fixed hash make the vectors the same each time.
    return Word2Vec(
        sentences,
        vector_size=dimensions,
        min_count=2,
        epochs=30,
        workers=1,
        seed=0,
        hashfxn=lambda word: zlib.crc32(word.encode()),
    ).wv


def _saved(name: str, make: Callable[[int], Any], dimensions: int) -> Any:
    path = lab_cache("vectors", f"{digest(name)}.bin")
    with suppress(ModelError):
        return from_file(path)
    vectors = make(dimensions)
    with replacing(path) as scratch:
        vectors.save_word2vec_format(str(scratch), binary=True)
    return from_file(path)


@lru_cache(maxsize=3)
def load_vectors(name: str) -> Any:
    """gensim's KeyedVectors for a file, a stand-in, AraVec, or any name that gensim knows."""
    LAB.require("gensim")
    if Path(name).expanduser().is_file():
        return from_file(Path(name).expanduser())
    makers = {
        _SPACY: _reduced_spacy,
        _TRAINED_HERE: _trained_on_tweets,
        "aravec-twitter-{}": _aravec,
    }
    for pattern, make in makers.items():
        for dimensions in (25, 50, 100, 300):
            if name == pattern.format(dimensions):
                return _saved(name, make, dimensions)
    if "/" in name:
        raise ModelError(f"There is no file {name}. Correct the setting that names it.")
    return _by_gensim_name(name)
