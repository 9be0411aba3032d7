"""Building the ONNX graph of BERT's first layers, which are all that DSI reads.

The graph takes several sentences packed into one row. Each attends to itself alone and has its
own positions, so nothing is padded and the weights are read once for all of them.
"""

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper

from cnstudio.inference.graphs import Graph
from cnstudio.inference.prepared import WEIGHTS_FILE
from cnstudio.inference.weights import Weights

_DSI_STATES = (6, 7)  # state 0 is the embedding layer's


class _Bert(Graph):
    """Streams its weights to a side file that onnxruntime can map."""

    def __init__(self, weights: Weights, config: dict[str, Any], side_file: BinaryIO) -> None:
        super().__init__()
        self._weights = weights
        self._config = config
        self._side_file = side_file

    def weight(self, name: str, *, transposed: bool = False) -> str:
        value = self._weights[f"bert.{name}"]
        value = value.T if transposed else value
        offset = self._side_file.tell()
        self._side_file.write(value.tobytes())
        return self.external(value, location=WEIGHTS_FILE, offset=offset, length=value.nbytes)

    def dense(self, name: str, value: str) -> str:
        product = self.node("MatMul", value, self.weight(f"{name}.weight", transposed=True))
        return self.node("Add", product, self.weight(f"{name}.bias"))

    def normalised_sum(self, block: str, left: str, right: str) -> str:
        return self.node(
            "LayerNormalization",
            self.node("Add", left, right),
            self.weight(f"{block}.LayerNorm.gamma"),
            self.weight(f"{block}.LayerNorm.beta"),
            epsilon=self._config["layer_norm_eps"],
        )

    def embeddings(self) -> str:
        def rows(table: str, indices: str) -> str:
            return self.node(
                "Gather", self.weight(f"embeddings.{table}_embeddings.weight"), indices
            )

        pieces = self.node(
            "Add", rows("word", "pieces"), rows("token_type", self.constant(np.array(0, np.int64)))
        )
        return self.normalised_sum("embeddings", pieces, rows("position", "positions"))

    def attention(self, block: str, state: str) -> str:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]
        by_head = self.constant(np.array([-1, heads, width // heads], np.int64))

        def project(name: str, order: list[int]) -> str:
            projected = self.node("Reshape", self.dense(f"{block}.self.{name}", state), by_head)
            return self.node("Transpose", projected, perm=order)

        scores = self.node("MatMul", project("query", [1, 0, 2]), project("key", [1, 2, 0]))
        scale = self.constant(np.array((width // heads) ** -0.5, np.float32))
        shares = self.node("Softmax", self.node("Add", self.node("Mul", scores, scale), "mask"))
        mixed = self.node("MatMul", shares, project("value", [1, 0, 2]))
        joined = self.node(
            "Reshape",
            self.node("Transpose", mixed, perm=[1, 0, 2]),
            self.constant(np.array([-1, width], np.int64)),
        )
        output = f"{block}.output"
        return self.normalised_sum(output, self.dense(f"{output}.dense", joined), state)

    def layer(self, block: str, state: str) -> str:
        attended = self.attention(f"{block}.attention", state)
        widened = self.node("Gelu", self.dense(f"{block}.intermediate.dense", attended))
        output = f"{block}.output"
        return self.normalised_sum(output, self.dense(f"{output}.dense", widened), attended)


def export_bert(sources: Path, weights: Weights, target: Path) -> None:
    config = json.loads((sources / "config.json").read_bytes())
    with target.with_name(WEIGHTS_FILE).open("wb") as side_file:
        graph = _Bert(weights, config, side_file)
        states = [graph.embeddings()]
        for layer in range(max(_DSI_STATES)):
            states.append(graph.layer(f"encoder.layer.{layer}", states[-1]))
    describe = helper.make_tensor_value_info
    inputs = [
        describe("pieces", TensorProto.INT64, ["length"]),
        describe("positions", TensorProto.INT64, ["length"]),
        describe("mask", TensorProto.FLOAT, ["length", "length"]),
    ]
    outputs = [
        describe(states[index], TensorProto.FLOAT, [None, config["hidden_size"]])
        for index in _DSI_STATES
    ]
    target.write_bytes(graph.serialise(inputs, outputs))
