"""A handful of posts with their languages and vectors, so that each is encoded only once."""

from collections.abc import Mapping, Sequence

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.encoder import ENGLISH, MULTILINGUAL, Encoder
from claimdesk.progress import Progress, silent
from claimdesk.text.language import UNDETERMINED, detect_language


def encoder_key(language: str) -> str:
    return ENGLISH.key if language in ("en", UNDETERMINED) else MULTILINGUAL.key


class Reading:
    def __init__(
        self,
        texts: Sequence[str],
        encoders: Mapping[str, Encoder],
        progress: Progress = silent,
        dates: Sequence[str | None] = (),
    ) -> None:
        self.texts = texts
        self.dates = dates or [None] * len(texts)
        self.languages = [detect_language(text) for text in texts]
        self.truncated: set[int] = set()
        self.known: dict[tuple[str, int], Floats] = {}
        """Last-layer vectors by encoder and row. Those put here beforehand are not made again."""
        self.progress = progress
        self._encoders = encoders
        self._layers: dict[tuple[str, int], Floats] = {}

    def rows_by_encoder(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, language in enumerate(self.languages):
            rows.setdefault(encoder_key(language), []).append(row)
        return rows

    def vectors(self, key: str, rows: Sequence[int]) -> Floats:
        """The last layer, at the precision in which it is stored."""
        if missing := [row for row in rows if (key, row) not in self.known]:
            last = self.layers(key, missing)[:, -1].astype(np.float16)
            self.known |= {(key, row): vector for row, vector in zip(missing, last, strict=True)}
        return np.stack([self.known[key, row] for row in rows])

    def layers(self, key: str, rows: Sequence[int], depth: int | None = None) -> Floats:
        """The first `depth` layers' vectors. A deeper pass made earlier is reused."""
        encoder = self._encoders[key]
        depth = depth or encoder.spec.depth
        missing = [row for row in rows if len(self._layers.get((key, row), ())) < depth]
        if missing:
            encoder.load(depth, self.progress)
            encoded = encoder.encode([self.texts[row] for row in missing], depth)
            for row, layers, truncated in zip(
                missing, encoded.layers, encoded.truncated, strict=True
            ):
                self._layers[key, row] = layers
                if truncated:
                    self.truncated.add(row)
        return np.stack([self._layers[key, row][:depth] for row in rows])
