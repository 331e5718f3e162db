"""The paper's pretrained models, and what stands in for one that cannot be had."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from claimdesk import locations
from claimdesk.errors import ModelError
from claimdesk.files.atomic import replacing
from claimdesk.installing.extras import LAB

_MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def require_lab() -> None:
    """Refuse with ModelError unless the lab's libraries, which are an extra, are installed."""
    LAB.require()


def lab_cache(*parts: str) -> Path:
    return locations.cache().joinpath("lab", *parts)


def digest(*parts: object) -> str:
    """A file name that changes when any of `parts` does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Choice:
    key: str
    paper: str
    stand_in: str | None = None

    @property
    def setting(self) -> str:
        return f"CLAIMDESK_LAB_{self.key.upper().replace('-', '_')}"

    def settled(self) -> str | None:
        """The user's setting, or else what `resolve` found last time."""
        remembered = lab_cache("choices", self.key)
        return os.environ.get(self.setting) or (
            remembered.read_text(encoding="utf-8") if remembered.is_file() else None
        )

    def resolve(self, fetch: Callable[[str], object]) -> str:
        """The paper's model if `fetch` can get it, or else the stand-in.

        The answer is remembered, so that a run's models do not change when the network does.
        """
        if settled := self.settled():
            fetch(settled)
            return settled
        name = self.paper
        if self.stand_in and os.environ.get("CLAIMDESK_LAB_STAND_INS"):
            name = self.stand_in
        try:
            fetch(name)
        except ModelError:
            if self.stand_in in (None, name):
                raise
            name = self.stand_in or name
            fetch(name)
        with replacing(lab_cache("choices", self.key)) as scratch:
            scratch.write_text(name, encoding="utf-8")
        return name

    def describe(self, name: str) -> str:
        return name if name == self.paper else f"{name} (stand-in for {self.paper})"


BERT = Choice("bert", "google-bert/bert-large-uncased")
NLI_BASE = Choice("nli-base", "sentence-transformers/bert-base-nli-cls-token", _MINILM)
NLI_LARGE = Choice("nli-large", "sentence-transformers/bert-large-nli-max-tokens", _MINILM)
MULTILINGUAL = Choice(
    "multilingual",
    "sentence-transformers/distiluse-base-multilingual-cased",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)

_FILES = ["*.json", "*.txt", "*.model", "model.safetensors", "*_Dense/*.safetensors"]


def local_transformer(name: str) -> Path | None:
    """The model's folder, if it needs no download."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    from huggingface_hub import try_to_load_from_cache

    try:
        weights = try_to_load_from_cache(name, "model.safetensors")
    except ValueError as error:
        raise ModelError(f"{name} is neither a folder nor a model's name. Correct it.") from error
    return Path(weights).parent if isinstance(weights, str) else None


def fetch_transformer(name: str) -> Path:
    if local := local_transformer(name):
        return local
    from huggingface_hub import snapshot_download

    advice = "Check the connection, or name a folder in its CLAIMDESK_LAB_ setting (docs/lab.md)."
    try:
        snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["onnx/*", "openvino/*"])
    except Exception as error:  # The client raises its own types and its HTTP library's.
        raise ModelError(f"Could not download {name} from Hugging Face. {advice}") from error
    if local := local_transformer(name):
        return local
    raise ModelError(f"The weights of {name} did not arrive. {advice}")
