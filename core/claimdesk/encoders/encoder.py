"""The compiled encoders that ranking and matching share."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from weakref import WeakValueDictionary

import numpy as np

from claimdesk import locations
from claimdesk.arrays import Floats
from claimdesk.encoders.compiling import Compiled, compile_model
from claimdesk.encoders.devices import cores, cpu_session, gpu_session, wants_gpu
from claimdesk.encoders.hub import Pretrained
from claimdesk.encoders.runtime import Runtime
from claimdesk.encoders.tokens import Tokens, shortened
from claimdesk.models import model_digest
from claimdesk.progress import Progress, silent
from claimdesk.text.language import model_input

MAX_TOKENS = 192
# Far more than MAX_TOKENS can hold; it spares the tokenizer the rest of a very long post.
_MAX_CHARACTERS = 4000
# Raise this when the graph or the cleaning changes, so that cached vectors are made again.
_RECIPE = 2
# A multilingual one takes a second to load and much memory, so a model's graphs share it.
_TOKENIZERS: WeakValueDictionary[Path, Tokens] = WeakValueDictionary()


@dataclass(frozen=True)
class EncoderSpec:
    key: str
    model: Pretrained
    prefix: str = ""
    depth: int = 12
    width: int = 384
    tuning: str | None = None
    """Our difference from the pretrained weights, in `artifacts/models`."""
    kind: Literal["encoder", "verifier", "reader"] = "encoder"
    """Which graph it is compiled to. An encoder is a BERT or RoBERTa, the others DeBERTas."""
    int8: bool = True
    """Whether it is rounded for speed on a CPU."""


ENGLISH = EncoderSpec(
    "english",
    Pretrained(
        "intfloat/e5-small-v2",
        "CLAIMDESK_ENGLISH_MODEL",
        "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    ),
    prefix="query: ",
    tuning="tuning-english",
)
MULTILINGUAL = EncoderSpec(
    "multilingual",
    Pretrained(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "CLAIMDESK_MULTILINGUAL_MODEL",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
    tuning="tuning-multilingual",
)
SPECS = {spec.key: spec for spec in (ENGLISH, MULTILINGUAL)}


@dataclass(frozen=True)
class Encoded:
    layers: Floats
    """Each layer's mean token vector: (texts, depth, width)."""
    truncated: list[bool]
    """Whether only the start of the text was read."""


class CompiledModel:
    """Loads its model on first use, and downloads and compiles it if the cache lacks it."""

    def __init__(self, spec: EncoderSpec, threads: int | None = None) -> None:
        self.spec = spec
        self.threads = threads or cores()
        self._runtimes: dict[int, Runtime] = {}
        self._loading = threading.Lock()

    @property
    def fingerprint(self) -> str:
        """Differs between encoders whose vectors must not be mixed."""
        model, tuning = self.spec.model, self.spec.tuning and model_digest(self.spec.tuning)
        recipe = (
            f"{model.source}|{model.revision}|{tuning}|{self.spec.prefix}|{MAX_TOKENS}|{_RECIPE}"
        )
        return f"{self.spec.key}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"

    def compiled(self, depth: int | None = None, int8: bool = True) -> Compiled:
        folder = locations.cache() / "encoders" / self.fingerprint
        return Compiled(folder, depth or self.spec.depth, int8 and self.spec.int8)

    def prepare(self, depth: int | None = None, progress: Progress = silent) -> None:
        """Download and compile whatever is missing or damaged, without loading it."""
        self._intact(self.compiled(depth), progress)

    def _intact(self, files: Compiled, progress: Progress) -> Compiled:
        if not files.is_intact():
            why = "its files were damaged" if files.exists() else "first use only"
            task = f"Preparing {self.spec.model.source} ({why})"
            self.spec.model.folder(progress)
            progress(task, 0, 1)
            compile_model(self.spec.model, self.spec.width, files, self.spec.tuning, self.spec.kind)
            progress(task, 1, 1)
        return files

    def load(self, depth: int | None = None, progress: Progress = silent) -> Runtime:
        depth = depth or self.spec.depth
        with self._loading:
            if depth not in self._runtimes:
                self._runtimes[depth] = self._open(depth, progress)
            return self._runtimes[depth]

    def _open(self, depth: int, progress: Progress) -> Runtime:
        files, session = self._intact(self.compiled(depth), progress), None
        if wants_gpu():
            session = gpu_session(self._intact(self.compiled(depth, int8=False), progress).graph)
        session = session or cpu_session(files.graph)
        tokens = _TOKENIZERS.get(files.tokenizer) or Tokens(files.tokenizer)
        _TOKENIZERS[files.tokenizer] = tokens
        return Runtime(tokens, np.load(files.words, mmap_mode="r"), session)


class Encoder(CompiledModel):
    def encode(self, texts: Sequence[str], depth: int | None = None) -> Encoded:
        """Run the first `depth` layers. A text's vectors do not depend on the other texts."""
        return self.start(texts, depth)()

    def start(self, texts: Sequence[str], depth: int | None = None) -> Callable[[], Encoded]:
        """`encode` in the background. The function that it returns waits for the result."""
        runtime = self.load(depth)
        cleaned = [model_input(text) for text in texts]
        distinct = {text: row for row, text in enumerate(dict.fromkeys(cleaned))}
        whole = runtime.tokenizer.ids(
            [self.spec.prefix + text[:_MAX_CHARACTERS] for text in distinct]
        )
        ids = [shortened(tokens, MAX_TOKENS) for tokens in whole]
        truncated = [
            len(whole[distinct[text]]) > MAX_TOKENS or len(text) > _MAX_CHARACTERS
            for text in cleaned
        ]
        wait = runtime.start(ids, self.threads)
        return lambda: Encoded(wait()[[distinct[text] for text in cleaned]], truncated)
