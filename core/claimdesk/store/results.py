"""Results and vectors, to and from the store's rows."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import orjson

from claimdesk.arrays import Floats
from claimdesk.encoders.encoder import SPECS, Encoder
from claimdesk.models import model_path
from claimdesk.ranking.ranker import ENCODER_OF, ShippedRanker
from claimdesk.records import FactCheck, Post
from claimdesk.results import Match, Result
from claimdesk.store.batches import POST_COLUMNS

FEATURES = "features"
"""The kind of vector that a ranker's head sees. The other kinds are the encoders' keys."""
SHIPPED_MODELS = [*(f"ranker-{name}" for name in ENCODER_OF), *(f"matcher-{key}" for key in SPECS)]


@cache
def _shipped_digest() -> str:
    content = b"".join(model_path(name).read_bytes() for name in SHIPPED_MODELS)
    return hashlib.sha256(content).hexdigest()


def models_of(encoders: Mapping[str, Encoder]) -> str:
    """Names the encoders and heads together. What other models made is not reused."""
    parts = [_shipped_digest(), *(encoder.fingerprint for encoder in encoders.values())]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]


def pack_vector(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack_vectors(blobs: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1)


def vectors_of(
    db: sqlite3.Connection, digests: Iterable[str], kind: str, models: str
) -> dict[str, bytes]:
    query = """SELECT digest, vector FROM vectors JOIN results USING (digest)
        WHERE kind = ? AND models = ? AND digest IN (SELECT value FROM json_each(?))"""
    return dict(db.execute(query, [kind, models, json.dumps(list(digests))]))


def pack_matches(matches: Iterable[Match]) -> str:
    """Fact-checks are kept by key: their content stays in the library."""
    return json.dumps(
        [
            [[c.key for c in (m.fact_check, *m.also)], m.score, m.distance, m.status, m.warnings]
            for m in matches
        ]
    )


def _unpack_matches(packed: str, checks: Mapping[str, FactCheck]) -> tuple[Match, ...]:
    matches = []
    for keys, score, distance, status, warnings in orjson.loads(packed):
        if held := [checks[key] for key in keys if key in checks]:
            matches.append(
                Match(held[0], score, distance, status, tuple(warnings), tuple(held[1:]))
            )
    return tuple(matches)


def results_of(
    db: sqlite3.Connection, batch: int, checks: Mapping[str, FactCheck]
) -> list[tuple[str, Result]]:
    """The digest and result of each post that has one so far, in the file's order."""
    query = f"""SELECT digest, language, ranker, score, truncated, folded, matches, claim_group,
            extra, {POST_COLUMNS}
        FROM posts p JOIN results USING (digest) JOIN members USING (digest)
        WHERE batch = ? ORDER BY row"""
    found, ranker = [], ShippedRanker()
    for digest, language, model, score, cut, folded, matches, group, extra, *post in db.execute(
        query, [batch]
    ):
        result = Result(
            replace(Post(*post), extra=orjson.loads(extra)),
            language,
            score=score,
            check_worthy=score >= ranker.threshold(language),
            model=model,
            matches=_unpack_matches(matches, checks),
            group=group,
            truncated=bool(cut),
            folded=folded,
        )
        found.append((digest, result))
    return found
