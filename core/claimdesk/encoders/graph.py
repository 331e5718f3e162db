"""A BERT encoder's weights as an ONNX graph: int8 for a CPU, or unrounded for a GPU.

ONNX Runtime's own quantiser takes one activation scale for a whole batch, which makes a
post's vector depend on its neighbours. This graph takes one scale per token, so it does not.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

from claimdesk.arrays import Floats

_CONTRIB = "com.microsoft"
# Seven-bit weights cannot overflow the 16-bit sums that processors without VNNI use.
_WEIGHT_LEVELS = 63


class Builder:
    def __init__(
        self, weights: Mapping[str, Floats], config: Mapping[str, Any], int8: bool
    ) -> None:
        self.int8 = int8
        self.weights = weights
        self.config = config
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def multiply(self, tokens: str, weight: Floats) -> str:
        if not self.int8:
            return self.node("MatMul", tokens, self.constant(weight.T))
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _WEIGHT_LEVELS
        levels = self.constant(np.round(weight.T / scale).astype(np.int8))
        step, zero = self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))
        peak = self.node("ReduceMax", self.node("Abs", tokens), axes=[-1])
        quantised = self.node("QuantizeLinear", self.node("Div", tokens, peak), step, zero)
        operands = (quantised, levels, step, self.constant(scale.astype(np.float32)), zero)
        return self.node("Mul", self.node("MatMulIntegerToFloat", *operands, domain=_CONTRIB), peak)

    def normalise(self, tokens: str, name: str) -> str:
        gain, bias = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", tokens, gain, bias, epsilon=epsilon)

    def project_and_add(self, tokens: str, residual: str, name: str) -> str:
        projected = self.multiply(tokens, self.weights[f"{name}.dense.weight"])
        biased = self.node("Add", projected, self.constant(self.weights[f"{name}.dense.bias"]))
        return self.normalise(self.node("Add", biased, residual), f"{name}.LayerNorm")

    def project_for_attention(self, tokens: str, layer: int) -> tuple[str, str, str, Floats]:
        """The queries, keys and values, and the bias that they still lack."""
        names = [f"encoder.layer.{layer}.attention.self.{p}" for p in ("query", "key", "value")]
        weight = np.concatenate([self.weights[f"{name}.weight"] for name in names])
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        self.nodes.append(
            helper.make_node("Split", [self.multiply(tokens, weight)], names, axis=-1)
        )
        return names[0], names[1], names[2], bias

    def attend(self, tokens: str, layer: int) -> str:
        *parts, bias = self.project_for_attention(tokens, layer)
        heads = self.config["num_attention_heads"]
        return self.node(
            "MultiHeadAttention", *parts, self.constant(bias), num_heads=heads, domain=_CONTRIB
        )

    def layer(self, tokens: str, number: int) -> str:
        return self.after_attention(self.attend(tokens, number), tokens, number)

    def after_attention(self, attended: str, tokens: str, number: int) -> str:
        """The rest of a layer, which takes each token by itself."""
        name = f"encoder.layer.{number}"
        tokens = self.project_and_add(attended, tokens, f"{name}.attention.output")
        wide = self.multiply(tokens, self.weights[f"{name}.intermediate.dense.weight"])
        bias = self.constant(self.weights[f"{name}.intermediate.dense.bias"])
        activated = self.node("BiasGelu", wide, bias, domain=_CONTRIB)
        return self.project_and_add(activated, tokens, f"{name}.output")

    def serialised(self, output: str, shape: list[int | str]) -> bytes:
        """The graph from word vectors to `output`, which has `shape` for each text."""
        words = ["texts", "tokens", self.config["hidden_size"]]
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info("words", TensorProto.FLOAT, words)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["texts", *shape])],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )


def first_position(config: Mapping[str, Any]) -> int:
    """RoBERTa counts positions from the one after its padding token's."""
    return int(config["pad_token_id"]) + 1 if "roberta" in config.get("model_type", "") else 0


def _embedded(builder: Builder) -> str:
    first = first_position(builder.config)
    positions = (
        builder.weights["embeddings.position_embeddings.weight"][first:]
        + builder.weights["embeddings.token_type_embeddings.weight"][0]
    )
    length = builder.node("Shape", "words", start=1, end=2)
    used = builder.node("Slice", builder.constant(positions), builder.constant([0]), length)
    return builder.normalise(builder.node("Add", "words", used), "embeddings.LayerNorm")


def build_graph(
    weights: Mapping[str, Floats], config: Mapping[str, Any], depth: int, int8: bool = True
) -> bytes:
    """Word vectors (posts, tokens, width) in; each layer's mean (posts, depth, width) out.

    There is no attention mask: the posts of a batch must have the same number of tokens.
    """
    builder = Builder(weights, config, int8)
    tokens, means = _embedded(builder), []
    for number in range(depth):
        tokens = builder.layer(tokens, number)
        means.append(builder.node("ReduceMean", tokens, axes=[1]))
    pooled = builder.node("Concat", *means, axis=1)
    return builder.serialised(pooled, [depth, config["hidden_size"]])
