"""Sentence-transformers with a chosen pooling and no final normalisation."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.lab.models import fetch_transformer

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

Pooling = Literal["cls", "max", "mean"]
_MAX_TOKENS = 128


def load_sentence_model(folder: Path, pooling: Pooling) -> "SentenceTransformer":
    """On unit vectors Euclidean and cosine search give one order, so `Normalize` is dropped."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    transformer: Any
    transformer, _, *rest = SentenceTransformer(str(folder), local_files_only=True)
    pool = modules.Pooling(transformer.get_embedding_dimension(), pooling_mode=pooling)
    kept = [module for module in rest if not isinstance(module, modules.Normalize)]
    model = SentenceTransformer(modules=[transformer, pool, *kept])
    model.max_seq_length = _MAX_TOKENS
    return model


@lru_cache(maxsize=1)
def pretrained_sentence_model(name: str, pooling: Pooling) -> "SentenceTransformer":
    return load_sentence_model(fetch_transformer(name), pooling)


def embed(model: "SentenceTransformer", texts: Sequence[str]) -> Floats:
    vectors = model.encode(list(texts), batch_size=32, show_progress_bar=False)
    return np.asarray(vectors, dtype=np.float32)
