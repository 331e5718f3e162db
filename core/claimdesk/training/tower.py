"""A pretrained BERT or DeBERTa in torch, with low-rank differences on its top layers.

It is written out here, and not taken from `transformers`, so that the frozen layers can run once
and be kept. That halves the cost of an epoch on a CPU.
"""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from claimdesk.encoders.compiling import pretrained_weights
from claimdesk.encoders.graph import first_position
from claimdesk.encoders.hub import Pretrained
from claimdesk.encoders.pair_graph import offset_tables
from claimdesk.encoders.tokens import PAIR_TOKENS, Tokens

# Where the processor has no bfloat16, torch imitates it at a fraction of float32's speed.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
# Not the queries and keys: DeBERTa's position tables are made from those.
_TUNED = ("attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense")


class Tower(nn.Module):
    def __init__(self, model: Pretrained, frozen: int, rank: int = 16) -> None:
        super().__init__()
        folder = model.folder()
        config = json.loads((folder / "config.json").read_bytes())
        arrays = pretrained_weights(folder)
        self.name = f"{model.source} {model.revision} {frozen}"
        self.tokens = Tokens(folder / "tokenizer.json")
        self.frozen, self.depth = frozen, int(config["num_hidden_layers"])
        self.width, self._heads = int(config["hidden_size"]), int(config["num_attention_heads"])
        self._epsilon, self._first = config["layer_norm_eps"], first_position(config)
        self.weights = {name: torch.tensor(array).to(PRECISION) for name, array in arrays.items()}
        self._offsets = [
            [torch.tensor(table).to(PRECISION) for table in offset_tables(arrays, config, layer)]
            for layer in (range(self.depth) if config.get("relative_attention") else ())
        ]
        self._tuned = [f"encoder.layer.{n}.{p}" for n in range(frozen, self.depth) for p in _TUNED]
        self.reset(rank)

    def reset(self, rank: int = 16) -> None:
        """Back to the pretrained model."""
        shapes = [self.weights[f"{name}.weight"].shape for name in self._tuned]
        self.down = nn.ParameterList(torch.randn(rank, n) / math.sqrt(n) for _, n in shapes)
        self.up = nn.ParameterList(torch.zeros(n, rank) for n, _ in shapes)

    def difference(self) -> dict[str, Any]:
        """What ships: each tuned matrix gains `up @ down`."""
        return {
            f"{name}.{side}": matrix.detach().numpy().astype(np.float16)
            for side, matrices in (("down", self.down), ("up", self.up))
            for name, matrix in zip(self._tuned, matrices, strict=True)
        }

    def resume(self, difference: dict[str, Any]) -> None:
        """Go on from a `difference` that was trained before."""
        self.down, self.up = (
            nn.ParameterList(torch.tensor(difference[f"{name}.{side}"]) for name in self._tuned)
            for side in ("down", "up")
        )

    def linear(self, states: Tensor, name: str) -> Tensor:
        flat = states.flatten(0, -2)
        out = functional.linear(flat, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        if name in self._tuned:
            place = self._tuned.index(name)
            down, up = self.down[place].to(PRECISION), self.up[place].to(PRECISION)
            out = torch.addmm(out, flat @ down.T, up.T)
        return out.unflatten(0, states.shape[:-1])  # type: ignore[no-any-return,no-untyped-call]

    def _normalise(self, states: Tensor, name: str) -> Tensor:
        gain, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(states, [self.width], gain, bias, self._epsilon)

    def _attend(self, states: Tensor, mask: Tensor, layer: int) -> Tensor:
        query, key, value = (
            self.linear(states, f"encoder.layer.{layer}.attention.self.{part}")
            .view(*states.shape[:2], self._heads, -1)
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        scores, terms = query @ key.mT, 1
        if self._offsets:
            of_keys, of_queries = self._offsets[layer]
            scores, terms = scores + _by_offset(query, of_keys) + _by_offset(key, of_queries).mT, 3
        scores = scores / math.sqrt(terms * query.shape[-1])
        shares = scores.masked_fill(~mask[:, None, None, :], -1e4).softmax(-1)
        return (shares @ value).transpose(1, 2).flatten(2)

    def _layer(self, states: Tensor, mask: Tensor, layer: int) -> Tensor:
        name = f"encoder.layer.{layer}"
        attended = self.linear(self._attend(states, mask, layer), f"{name}.attention.output.dense")
        states = self._normalise(states + attended, f"{name}.attention.output.LayerNorm")
        wide = functional.gelu(self.linear(states, f"{name}.intermediate.dense"))
        narrow = self.linear(wide, f"{name}.output.dense")
        return self._normalise(states + narrow, f"{name}.output.LayerNorm")

    def lower(self, ids: Tensor, mask: Tensor) -> Tensor:
        """The tokens' states after the frozen layers."""
        states = self.weights["embeddings.word_embeddings.weight"][ids]
        if not self._offsets:
            positions = self.weights["embeddings.position_embeddings.weight"][self._first :]
            states = states + positions[: ids.shape[1]]
            states = states + self.weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalise(states, "embeddings.LayerNorm")
        for layer in range(self.frozen):
            states = self._layer(states, mask, layer)
        return states

    def upper(self, states: Tensor, mask: Tensor) -> list[Tensor]:
        """The tokens' states after each tuned layer."""
        every = []
        for layer in range(self.frozen, self.depth):
            states = self._layer(states, mask, layer)
            every.append(states)
        return every


def mean_difference(differences: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Side by side, each at its share, they multiply out to their mean."""
    return {
        name: np.hstack([each[name] for each in differences]) / len(differences)
        if name.endswith(".up")
        else np.vstack([each[name] for each in differences])
        for name in differences[0]
    }


def _by_offset(states: Tensor, table: Tensor) -> Tensor:
    """Each token's product with the table's column for its offset to each other token."""
    length = states.shape[2]
    products = (states @ table[:, :, PAIR_TOKENS - length : PAIR_TOKENS + length]).flatten(2)
    shifted = products[:, :, length - 1 : -1].reshape(*states.shape[:3], -1)
    return shifted[..., :length]
