"""The paper's pretrained models, and what stands in for one that cannot be had."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from claimdesk import locations
from claimdesk.errors import ModelError
from claimdesk.files.atomic import replacing
from claimdesk.installing.extras import LAB

Fetch = Callable[[str], object]
"""Gets a model by its name, or refuses with ModelError."""

_LONGEST_CAUSE = 240
MINILM_6, MINILM_12 = (f"sentence-transformers/all-MiniLM-L{layers}-v2" for layers in (6, 12))
MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def require_lab() -> None:
    """Refuse with ModelError unless the lab's libraries, which are an extra, are installed."""
    LAB.require()


def lab_cache(*parts: str) -> Path:
    return locations.cache().joinpath("lab", *parts)


def digest(*parts: object) -> str:
    """A file name that changes when any of `parts` does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def wants_stand_ins() -> bool:
    return bool(os.environ.get("CLAIMDESK_LAB_STAND_INS"))


def cause_of(error: BaseException) -> str:
    """In one line. The libraries wrap a refused connection or a bad reply several times over."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return (str(error).strip().partition("\n")[0] or type(error).__name__)[:_LONGEST_CAUSE]


def _read(path: Path) -> str | None:
    return path.read_text(encoding="utf-8") if path.is_file() else None


def _write(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


@dataclass(frozen=True)
class Choice:
    key: str
    paper: str
    stand_in: str | None = None

    @property
    def setting(self) -> str:
        return f"CLAIMDESK_LAB_{self.key.upper().replace('-', '_')}"

    def _note(self, ending: str = "") -> Path:
        return lab_cache("choices", self.key + ending)

    def settled(self) -> str | None:
        """The user's setting, or else what was found last time, if that is still a choice."""
        found = _read(self._note())
        is_current = found in (self.paper, self.stand_in)
        return os.environ.get(self.setting) or (found if is_current else None)

    def stands_in(self) -> bool:
        """Whether the stand-in is in use, though the user's setting did not ask for it."""
        return not os.environ.get(self.setting) and (self.settled() or "") == self.stand_in

    def failure(self) -> str | None:
        """Why the paper's model could not be had, when it was last tried."""
        return _read(self._note(".failure"))

    def take_paper(self, fetch: Fetch) -> str:
        """Use the paper's model from now on. If `fetch` refuses, its reason is kept."""
        try:
            fetch(self.paper)
        except ModelError as error:
            _write(self._note(".failure"), str(error))
            raise
        self._note(".failure").unlink(missing_ok=True)
        _write(self._note(), self.paper)
        return self.paper

    def take_stand_in(self, fetch: Fetch) -> str:
        assert self.stand_in
        fetch(self.stand_in)
        _write(self._note(), self.stand_in)
        return self.stand_in

    def resolve(self, fetch: Fetch) -> str:
        """The paper's model if `fetch` can get it, or else the stand-in.

        The answer holds until `take_paper`, so a run's models do not change when the network does.
        """
        if settled := self.settled():
            fetch(settled)
            return settled
        if not self.stand_in:
            return self.take_paper(fetch)
        if not wants_stand_ins():
            with suppress(ModelError):
                return self.take_paper(fetch)
        return self.take_stand_in(fetch)

    def describe(self, name: str) -> str:
        return name if name == self.paper else f"{name} (stand-in for {self.paper})"


BERT = Choice("bert", "google-bert/bert-large-uncased")
NLI_BASE = Choice("nli-base", "sentence-transformers/bert-base-nli-cls-token", MINILM_6)
NLI_LARGE = Choice("nli-large", "sentence-transformers/bert-large-nli-max-tokens", MINILM_6)
DEEPER = Choice("deeper", MINILM_12)
"""Base and large share a stand-in, so this one shows what twice the layers are worth."""
MULTILINGUAL = Choice(
    "multilingual",
    # In 2020 this model had no version in its name. That name now means a later one.
    "sentence-transformers/distiluse-base-multilingual-cased-v1",
    MULTILINGUAL_MINILM,
)

COMMITS = {
    BERT.paper: "6da4b6a26a1877e173fca3225479512db81a5e5b",
    MULTILINGUAL.paper: "826fee3d516ebb14987355af373f5b69101c7006",
}
"""Those on the Hub that the shipped runs were trained on."""
_FILES = ["*.json", "*.txt", "*.model", "model.safetensors", "*_Dense/*.safetensors"]


def _is_whole(folder: Path) -> bool:
    """A download that broke off can leave the weights without the small files that they need."""
    listed = json.loads(_read(folder / "modules.json") or "[]")
    parts = ["", *(part["path"] for part in listed if not part["type"].endswith("Normalize"))]
    return all((folder / part / "config.json").is_file() for part in parts)


def local_transformer(name: str) -> Path | None:
    """The model's folder, if it needs no download."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    from huggingface_hub import try_to_load_from_cache

    try:
        weights = try_to_load_from_cache(name, "model.safetensors", revision=COMMITS.get(name))
    except ValueError as error:
        raise ModelError(f"{name} is neither a folder nor a model's name. Correct it.") from error
    folder = Path(weights).parent if isinstance(weights, str) else None
    return folder if folder and _is_whole(folder) else None


def fetch_transformer(name: str) -> Path:
    if local := local_transformer(name):
        return local
    from huggingface_hub import snapshot_download

    advice = "Check the connection, or name a folder in its CLAIMDESK_LAB_ setting (docs/lab.md)."
    try:
        snapshot_download(
            name,
            revision=COMMITS.get(name),
            allow_patterns=_FILES,
            ignore_patterns=["onnx/*", "openvino/*"],
        )
    except Exception as error:  # The client raises its own types and its HTTP library's.
        raise ModelError(
            f"Could not download {name} from Hugging Face ({cause_of(error)}). {advice}"
        ) from error
    if local := local_transformer(name):
        return local
    raise ModelError(f"Some files of {name} did not arrive. {advice}")
