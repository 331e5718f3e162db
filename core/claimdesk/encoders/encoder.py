"""The compiled encoders that ranking and matching share."""

import hashlib
import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from claimdesk import locations
from claimdesk.arrays import Floats
from claimdesk.encoders.compiling import compile_model, graph_file
from claimdesk.encoders.hub import Pretrained
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import for_encoder

MAX_TOKENS = 192
# Far more than MAX_TOKENS can hold; it spares the tokenizer the rest of a very long post.
_MAX_CHARACTERS = 4000
_BATCH_TOKENS = 512
# Raise this when the graph or the cleaning changes, so that cached vectors are made again.
_RECIPE = 1


@dataclass(frozen=True)
class EncoderSpec:
    key: str
    model: Pretrained
    prefix: str = ""
    depth: int = 12
    width: int = 384


ENGLISH = EncoderSpec(
    "english", Pretrained("intfloat/e5-small-v2", "CLAIMDESK_ENGLISH_MODEL"), prefix="query: "
)
MULTILINGUAL = EncoderSpec(
    "multilingual",
    Pretrained(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "CLAIMDESK_MULTILINGUAL_MODEL",
    ),
)
SPECS = {spec.key: spec for spec in (ENGLISH, MULTILINGUAL)}


@dataclass(frozen=True)
class Encoded:
    layers: Floats
    """Each layer's mean token vector: (texts, depth, width)."""
    truncated: list[bool]
    """Whether only the start of the text was read."""


@dataclass(frozen=True)
class _Runtime:
    tokenizer: Any
    words: Floats
    session: Any


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Encoder:
    """Loads its model on first use, and downloads and compiles it if the cache lacks it."""

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self._runtimes: dict[int, _Runtime] = {}
        self._loading = threading.Lock()

    @property
    def fingerprint(self) -> str:
        """Differs between encoders whose vectors must not be mixed."""
        recipe = f"{self.spec.model.source}|{self.spec.prefix}|{MAX_TOKENS}|{_RECIPE}"
        return f"{self.spec.key}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"

    @property
    def _folder(self) -> Path:
        return locations.cache() / "encoders" / self.fingerprint

    def prepare(self, depth: int | None = None, progress: Progress = silent) -> None:
        """Download and compile whatever is missing, without loading it."""
        depth = depth or self.spec.depth
        if not graph_file(self._folder, depth).is_file():
            task = f"Preparing {self.spec.model.source} (first use only)"
            progress(task, 0, 1)
            compile_model(self.spec.model, depth, self.spec.width, self._folder)
            progress(task, 1, 1)

    def load(self, depth: int | None = None, progress: Progress = silent) -> _Runtime:
        depth = depth or self.spec.depth
        with self._loading:
            if depth not in self._runtimes:
                self.prepare(depth, progress)
                try:
                    self._runtimes[depth] = self._open(depth)
                except Exception:  # Each of the three loaders has its own type for a damaged file.
                    compile_model(self.spec.model, depth, self.spec.width, self._folder)
                    self._runtimes[depth] = self._open(depth)
            return self._runtimes[depth]

    def _open(self, depth: int) -> _Runtime:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # One batch per core is faster than all cores on one batch, at these sizes.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        session = onnxruntime.InferenceSession(
            str(graph_file(self._folder, depth)), options, providers=["CPUExecutionProvider"]
        )
        for loaded in self._runtimes.values():
            return _Runtime(loaded.tokenizer, loaded.words, session)
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        return _Runtime(tokenizer, np.load(self._folder / "words.npy", mmap_mode="r"), session)

    def encode(self, texts: Sequence[str], depth: int | None = None) -> Encoded:
        """Run the first `depth` layers. A text's vectors do not depend on the other texts."""
        depth = depth or self.spec.depth
        runtime = self.load(depth)
        cleaned = [for_encoder(text) for text in texts]
        distinct = {text: row for row, text in enumerate(dict.fromkeys(cleaned))}
        encodings = runtime.tokenizer.encode_batch(
            [self.spec.prefix + text[:_MAX_CHARACTERS] for text in distinct]
        )
        ids = [encoding.ids for encoding in encodings]
        layers = np.empty((len(ids), depth, self.spec.width), dtype=np.float32)

        def run(rows: list[int]) -> None:
            words = runtime.words[np.array([ids[row] for row in rows])].astype(np.float32)
            layers[rows] = runtime.session.run(None, {"words": words})[0]

        with ThreadPoolExecutor(cores()) as pool:
            list(pool.map(run, _batches_of_equal_length(ids)))
        truncated = [
            bool(encodings[distinct[text]].overflowing) or len(text) > _MAX_CHARACTERS
            for text in cleaned
        ]
        return Encoded(layers[[distinct[text] for text in cleaned]], truncated)


def _batches_of_equal_length(ids: list[list[int]]) -> list[list[int]]:
    """Row numbers, longest texts first. Equal lengths need no padding and no mask."""
    by_length = defaultdict(list)
    for row, tokens in enumerate(ids):
        by_length[len(tokens)].append(row)
    batches = []
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, _BATCH_TOKENS // length)
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches
