"""Turning a pretrained model into the files that the encoder runs, once, in the cache."""

import json
import shutil
from pathlib import Path

import numpy as np

from claimdesk.atomic import replacing
from claimdesk.encoders.hub import Pretrained
from claimdesk.errors import ModelError


def graph_file(folder: Path, depth: int) -> Path:
    return folder / f"layers-{depth}.onnx"


def compile_model(model: Pretrained, depth: int, width: int, folder: Path) -> None:
    """Write the tokenizer, the word table and a graph of the first `depth` layers."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from claimdesk.encoders.graph import build_graph

    source = model.folder()
    try:
        config = json.loads((source / "config.json").read_text(encoding="utf-8"))
        stored = load_file(source / "model.safetensors")
    except (ValueError, SafetensorError) as error:
        raise ModelError(
            f"The model in {source} is damaged ({error}). Delete that folder and try again."
        ) from error
    if (
        (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu")
        or config["hidden_size"] != width
        or config["num_hidden_layers"] < depth
    ):
        raise ModelError(
            f"{model.source} is not a BERT model of width {width} with {depth} layers or more. "
            f"Unset {model.setting}, or point it at a copy of {model.name}."
        )
    weights = {
        name.removeprefix("bert."): array.astype(np.float32, copy=False)
        for name, array in stored.items()
    }
    with replacing(folder / "tokenizer.json") as scratch:
        shutil.copyfile(source / "tokenizer.json", scratch)
    # Kept outside the graph and memory-mapped: most of a multilingual table is never read.
    with replacing(folder / "words.npy") as scratch:
        np.save(scratch, weights["embeddings.word_embeddings.weight"].astype(np.float16))
    with replacing(graph_file(folder, depth)) as scratch:
        scratch.write_bytes(build_graph(weights, config, depth))
