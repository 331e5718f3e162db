"""A DeBERTa model that reads two texts together, as an int8 ONNX graph."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.graph import Builder
from claimdesk.encoders.tokens import PAIR_TOKENS

_INFERENCES = ("entailment", "contradiction", "neutral")


def offset_tables(
    weights: Mapping[str, Floats], config: Mapping[str, Any], layer: int
) -> list[Floats]:
    """The keys and the queries of the offsets, each as (heads, head's width, offsets).

    They do not depend on the text. Column `PAIR_TOKENS - 1 + d` is for a token `d` places on.
    """
    vectors = weights["encoder.rel_embeddings.weight"]
    centred = vectors - vectors.mean(axis=1, keepdims=True)
    scaled = centred / np.sqrt(centred.var(axis=1, keepdims=True) + config["layer_norm_eps"])
    vectors = scaled * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
    offsets, tables = np.arange(1 - PAIR_TOKENS, PAIR_TOKENS + 1), []
    for part, direction in (("key", -1), ("query", 1)):
        name = f"encoder.layer.{layer}.attention.self.{part}"
        rows = vectors[config["position_buckets"] + direction * offsets]
        table = rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
        tables.append(table.T.reshape(config["num_attention_heads"], -1, len(offsets)))
    return tables


def inference_rows(config: Mapping[str, Any]) -> list[int]:
    """Where the model's classifier has entailment, contradiction and neutral."""
    return [config["label2id"][name] for name in _INFERENCES]


class _PairBuilder(Builder):
    def _plus(self, value: str, number: int) -> str:
        return self.node("Add", value, self.constant([number]))

    def _by_offset(self, states: str, table: Floats) -> str:
        """Each token's product with the column for its offset to each other token.

        Reading rows of 2n products as rows of 2n - 1 shifts each by one, with no gathering.
        """
        length = self.node("Shape", "words", start=1, end=2)
        start, end = (self._plus(n, PAIR_TOKENS) for n in (self.node("Neg", length), length))
        last = self.constant([-1])
        window = self.node("Slice", self.constant(table), start, end, last)
        flat = self.node("Reshape", self.node("MatMul", states, window), self.constant([0, 0, -1]))
        shifted = self.node("Slice", flat, self._plus(length, -1), last, last)
        shape = self.node("Concat", self.constant([0, 0]), length, last, axis=0)
        rows = self.node("Reshape", shifted, shape)
        return self.node("Slice", rows, self.constant([0]), length, last)

    def attend(self, tokens: str, layer: int) -> str:
        *parts, bias = self.project_for_attention(tokens, layer)
        heads = self.config["num_attention_heads"]

        def by_head(part: str, own_bias: Floats) -> str:
            biased = self.node("Add", part, self.constant(own_bias))
            split = self.node("Reshape", biased, self.constant([0, 0, heads, -1]))
            return self.node("Transpose", split, perm=[0, 2, 1, 3])

        def turned(scores: str) -> str:
            return self.node("Transpose", scores, perm=[0, 1, 3, 2])

        query, key, value = map(by_head, parts, np.split(bias, 3))
        of_keys, of_queries = offset_tables(self.weights, self.config, layer)
        scores = self.node(
            "Sum",
            self.node("MatMul", query, turned(key)),
            self._by_offset(query, of_keys),
            turned(self._by_offset(key, of_queries)),
        )
        scale = self.constant(np.float32(1 / math.sqrt(3 * of_keys.shape[1])))
        shares = self.node("Softmax", self.node("Mul", scores, scale), axis=-1)
        mixed = self.node("Transpose", self.node("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self.node("Reshape", mixed, self.constant([0, 0, -1]))

    def layers(self, depth: int) -> str:
        tokens = self.normalise("words", "embeddings.LayerNorm")
        for number in range(depth):
            tokens = self.layer(tokens, number)
        return tokens

    def dense(self, vectors: str, name: str, rows: Any = slice(None)) -> str:
        weight, bias = (
            self.constant(self.weights[f"{name}.{p}"][rows]) for p in ("weight", "bias")
        )
        return self.node("Gemm", vectors, weight, bias, transB=1)


def build_lower_graph(
    weights: Mapping[str, Floats], config: Mapping[str, Any], depth: int
) -> bytes:
    """For training: each token's state after the first `depth` layers."""
    builder = _PairBuilder(weights, config, int8=True)
    return builder.serialised(builder.layers(depth), ["tokens", config["hidden_size"]])


def build_reader_graph(
    weights: Mapping[str, Floats], config: Mapping[str, Any], depth: int, int8: bool = True
) -> bytes:
    """Word vectors in; the mean token vectors of the layers `depth` - 2 and `depth` out."""
    builder = _PairBuilder(weights, config, int8)
    lower = builder.layers(depth - 2)
    upper = builder.layer(builder.layer(lower, depth - 2), depth - 1)
    means = (builder.node("ReduceMean", tokens, axes=[1]) for tokens in (lower, upper))
    return builder.serialised(builder.node("Concat", *means, axis=1), [2, config["hidden_size"]])


def build_pair_graph(
    weights: Mapping[str, Floats], config: Mapping[str, Any], depth: int, int8: bool = True
) -> bytes:
    """Word vectors (pairs, tokens, width) in; the three inferences and the pooled vector out."""
    builder = _PairBuilder(weights, config, int8)
    tokens = builder.layers(depth - 1)
    # Only the first token is classified, so the last layer is finished for it alone.
    attended, before = (
        builder.node("Gather", each, builder.constant(0), axis=1)
        for each in (builder.attend(tokens, depth - 1), tokens)
    )
    first = builder.after_attention(attended, before, depth - 1)
    pooled = builder.node("Gelu", builder.dense(first, "pooler.dense"), domain="com.microsoft")
    inferences = builder.dense(pooled, "classifier", inference_rows(config))
    joined = builder.node("Concat", inferences, pooled, axis=1)
    return builder.serialised(joined, [len(_INFERENCES) + config["hidden_size"]])
