"""Encoder output for whole data sets, kept in the cache so that training can resume."""

import hashlib
from collections.abc import Callable, Sequence
from zipfile import BadZipFile

import numpy as np

from claimdesk import locations
from claimdesk.arrays import Floats
from claimdesk.encoders.encoder import Encoder
from claimdesk.files.atomic import replacing
from claimdesk.matching.verifier import Question, Verifier
from claimdesk.models import model_digest
from claimdesk.progress import Progress, silent

_CHUNK = 1024


def cached_vectors(
    name: str,
    texts: Sequence[str],
    compute: Callable[[Sequence[str]], Floats],
    progress: Progress = silent,
    size: int = _CHUNK,
) -> Floats:
    """`compute(texts)`, saved chunk by chunk under `name`, which must identify the model."""
    parts = []
    for start in range(0, len(texts), size):
        chunk = texts[start : start + size]
        digest = hashlib.sha256("\0".join([name, *chunk]).encode()).hexdigest()[:24]
        path = locations.cache() / "training" / f"{digest}.npz"
        try:
            with path.open("rb") as file, np.load(file) as stored:
                part = stored["vectors"]
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            part = compute(chunk)
            with replacing(path) as scratch:
                np.savez(scratch, vectors=part)
        parts.append(part)
        progress("Encoding", start + len(chunk), len(texts))
    return np.concatenate(parts)


def verified(questions: Sequence[Question], progress: Progress = silent) -> Floats:
    """The verifier's answers to questions that are all for one of its models."""
    verifier, model = Verifier(), questions[0].model
    by_text = {f"{question.post}\n{question.claim}": question for question in questions}
    return cached_vectors(
        f"{verifier.encoders[model].fingerprint} {model_digest(f'head-{model}')}",
        [f"{question.post}\n{question.claim}" for question in questions],
        lambda chunk: verifier.read([by_text[text] for text in chunk]),
        progress,
        size=256,
    )


def layer_vectors(encoder: Encoder, texts: Sequence[str], progress: Progress = silent) -> Floats:
    return cached_vectors(
        encoder.fingerprint, texts, lambda chunk: encoder.encode(chunk).layers, progress
    )
