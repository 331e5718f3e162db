"""Turning a pretrained model into the files that the encoder runs, once, in the cache."""

import json
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.hub import Pretrained
from claimdesk.errors import ModelError
from claimdesk.files.atomic import replacing
from claimdesk.models import load_arrays


@dataclass(frozen=True)
class Compiled:
    """The files for the first `depth` layers of one model. Each has its checksum beside it."""

    folder: Path
    depth: int
    int8: bool = True

    @property
    def tokenizer(self) -> Path:
        return self.folder / "tokenizer.json"

    @property
    def words(self) -> Path:
        return self.folder / "words.npy"

    @property
    def graph(self) -> Path:
        return self.folder / f"layers-{self.depth}{'' if self.int8 else '-float'}.onnx"

    def exists(self) -> bool:
        return _checksum_file(self.graph).is_file()

    def is_intact(self) -> bool:
        """A file with a few bytes changed would still load, and give wrong vectors."""
        return all(map(is_intact_file, (self.tokenizer, self.words, self.graph)))


def is_intact_file(path: Path) -> bool:
    try:
        return _checksum(path) == _checksum_file(path).read_bytes()
    except OSError:
        return False


def _checksum_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.crc32")


def _checksum(path: Path) -> bytes:
    value = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            value = zlib.crc32(block, value)
    return b"%08x" % value


@contextmanager
def writing_checked(path: Path) -> Iterator[Path]:
    """A scratch path that replaces `path`, with its checksum beside it."""
    with replacing(_checksum_file(path)) as checksum, replacing(path) as scratch:
        yield scratch
        checksum.write_bytes(_checksum(scratch))


def pretrained_weights(folder: Path) -> dict[str, Floats]:
    """Under BERT's names, whichever kind of model it is."""
    from safetensors.numpy import load_file

    return {
        re.sub(r"^(?:de|ro)?berta?\.|_proj", "", name): array.astype(np.float32, copy=False)
        for name, array in load_file(folder / "model.safetensors").items()
    }


def tuned(weights: dict[str, Floats], tuning: str) -> dict[str, Floats]:
    """The pretrained weights, plus the low-rank difference that we trained."""
    difference, changed = load_arrays(tuning), dict(weights)
    for name in {name.rpartition(".")[0] for name in difference}:
        gain = difference[f"{name}.up"] @ difference[f"{name}.down"]
        changed[f"{name}.weight"] = weights[f"{name}.weight"] + gain
    return changed


def compile_model(
    model: Pretrained,
    width: int,
    target: Compiled,
    tuning: str | None = None,
    kind: str = "encoder",
) -> None:
    """`tuning` names our difference in `artifacts/models`. `kind` is as in `EncoderSpec`."""
    from filelock import FileLock

    target.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(target.folder / "compiling.lock"):
        if not target.is_intact():
            _compile(model, width, target, tuning, kind)


def _compile(
    model: Pretrained, width: int, target: Compiled, tuning: str | None, kind: str
) -> None:
    from safetensors import SafetensorError

    from claimdesk.encoders.graph import build_graph
    from claimdesk.encoders.pair_graph import build_pair_graph, build_reader_graph

    architectures, build = {
        "encoder": (("bert", "roberta", "xlm-roberta"), build_graph),
        "verifier": (("deberta-v2",), build_pair_graph),
        "reader": (("deberta-v2",), build_reader_graph),
    }[kind]
    source = model.folder()
    try:
        config = json.loads((source / "config.json").read_text(encoding="utf-8"))
        weights = pretrained_weights(source)
    except (ValueError, SafetensorError) as error:
        raise ModelError(
            f"The model in {source} is damaged ({error}). Delete that folder and try again."
        ) from error
    if (
        config.get("model_type") not in architectures
        or config.get("hidden_act") != "gelu"
        or config["hidden_size"] != width
        or config["num_hidden_layers"] < target.depth
    ):
        raise ModelError(
            f"{model.source} is not a {architectures[0]} model of width {width} with "
            f"{target.depth} layers or more. Unset {model.setting}, or point it at a copy of "
            f"{model.name}."
        )
    if tuning:
        weights = tuned(weights, tuning)
    if not is_intact_file(target.tokenizer):
        with writing_checked(target.tokenizer) as scratch:
            shutil.copyfile(source / "tokenizer.json", scratch)
    # Kept outside the graph and memory-mapped: most of a multilingual table is never read.
    # Every graph of the model shares it, and Windows refuses to replace a file that is mapped.
    if not is_intact_file(target.words):
        with writing_checked(target.words) as scratch:
            np.save(scratch, weights["embeddings.word_embeddings.weight"].astype(np.float16))
    with writing_checked(target.graph) as scratch:
        scratch.write_bytes(build(weights, config, target.depth, target.int8))
