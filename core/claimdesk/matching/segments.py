"""The saved index: vectors and term counts by text, in files that are only ever added.

Adding a fact-check writes one small file, and a killed import resumes from the last one.
"""

import hashlib
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from claimdesk import locations
from claimdesk.arrays import Floats
from claimdesk.encoders.encoder import Encoder
from claimdesk.files.atomic import replacing
from claimdesk.matching.lexical import BUCKETS, Counts, count_terms
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import grams
from claimdesk.text.stems import stems

_TEXTS_PER_FILE = 512
# Raise this when the terms or the files' layout change.
_RECIPE = 1


@dataclass(frozen=True)
class Segment:
    digests: NDArray[np.uint64]
    vectors: Floats
    stems: Counts
    grams: Counts

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.digests for part in parts]),
            np.concatenate([part.vectors for part in parts]),
            sparse.vstack([part.stems for part in parts], format="csr"),
            sparse.vstack([part.grams for part in parts], format="csr"),
        )

    def take(self, rows: Any) -> Self:
        return type(self)(
            self.digests[rows], self.vectors[rows], self.stems[rows], self.grams[rows]
        )


def _digests(texts: Sequence[str]) -> NDArray[np.uint64]:
    hashes = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(hashes), dtype="<u8")


@contextmanager
def _dropping_if_damaged(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception:  # One flipped bit can make zipfile or NumPy raise nearly any type.
        with suppress(OSError):
            path.unlink()


def _read(path: Path, wanted: set[int]) -> Segment | None:
    with _dropping_if_damaged(path), path.open("rb") as file, np.load(file) as stored:
        digests = stored["digests"]
        if not wanted.isdisjoint(digests.tolist()):
            counts = [
                sparse.csr_matrix(
                    tuple(stored[f"{name}_{part}"] for part in ("data", "indices", "indptr")),
                    shape=(len(digests), BUCKETS),
                )
                for name in ("stems", "grams")
            ]
            return Segment(digests, stored["vectors"], *counts)
    return None


def _write(segment: Segment, folder: Path) -> None:
    arrays = {
        f"{name}_{part}": getattr(getattr(segment, name), part)
        for name in ("stems", "grams")
        for part in ("data", "indices", "indptr")
    }
    with replacing(folder / f"part-{uuid.uuid4().hex}.npz") as scratch:
        np.savez(scratch, digests=segment.digests, vectors=segment.vectors, **arrays)


def indexed(encoder: Encoder, texts: Sequence[str], progress: Progress = silent) -> Segment:
    """One row per text. Only those that the saved index lacks are encoded, and then saved."""
    folder = locations.cache() / "index" / f"{encoder.fingerprint}-{_RECIPE}"
    wanted = _digests(texts)
    sought = set(wanted.tolist())
    parts = [part for path in folder.glob("part-*.npz") if (part := _read(path, sought))]
    known = {digest for part in parts for digest in part.digests.tolist()}
    pairs = zip(texts, wanted.tolist(), strict=True)
    missing = sorted({text for text, digest in pairs if digest not in known}, key=len)
    task = f"Indexing fact-checks ({encoder.spec.key} model)"
    for start in range(0, len(missing), _TEXTS_PER_FILE):
        encoder.load(progress=progress)
        progress(task, start, len(missing))
        chunk = missing[start : start + _TEXTS_PER_FILE]
        vectors = encoder.encode(chunk).layers[:, -1].astype(np.float16)
        parts.append(
            Segment(_digests(chunk), vectors, count_terms(chunk, stems), count_terms(chunk, grams))
        )
        _write(parts[-1], folder)
        progress(task, start + len(chunk), len(missing))
    whole = Segment.join(parts)
    order = np.argsort(whole.digests)
    return whole.take(order[np.searchsorted(whole.digests, wanted, sorter=order)])
