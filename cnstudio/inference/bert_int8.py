"""The graph of fast DSI: that of bert_export.py, with its dense layers in 8-bit integers.

Each word piece is rounded on a scale of its own. A few of BERT's dimensions are far larger than
the rest, and would leave those only a few steps each. So the dimensions are first mixed in blocks
by a Hadamard matrix, and the weights are mixed to match.
"""

import math
from functools import reduce
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper

from cnstudio.inference.graphs import ONNXRUNTIME, Graph
from cnstudio.inference.prepared import ONNX_FILE
from cnstudio.inference.runtime import open_session

_BLOCK = 64
_HADAMARD = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / np.sqrt(_BLOCK)).astype("f4")
_STEPS = 127
_ZERO = 128  # as an unsigned byte


def int8_graph(folder: Path) -> bytes:
    """The weights that it leaves alone stay in the folder's side file."""
    exact = onnx.load(folder / ONNX_FILE, load_external_data=False).graph
    weights = {tensor.name: tensor for tensor in exact.initializer}
    graph = _Int8Graph(_signed_products_overflow())
    graph.initializers += exact.initializer
    for node in exact.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            graph.dense(node.input[0], _read(folder, weights[node.input[1]]), node.output[0])
        else:
            graph.nodes.append(node)
    return graph.serialise(exact.input, exact.output)


def _read(folder: Path, tensor: onnx.TensorProto) -> NDArray[np.float32]:
    """onnx itself refuses a side file that has a second hard link, as a backup may give it."""
    place = {entry.key: entry.value for entry in tensor.external_data}
    path, start = folder / place["location"], int(place["offset"])
    return np.fromfile(path, np.float32, math.prod(tensor.dims), offset=start).reshape(tensor.dims)


class _Int8Graph(Graph):
    def __init__(self, is_unsigned: bool) -> None:
        """Unsigned weights give the same sums as signed ones, at half the speed."""
        super().__init__("int8 ")
        self._weight_zero = np.uint8(_ZERO) if is_unsigned else np.int8(0)
        self._rounded: dict[str, tuple[str, str]] = {}

    def dense(self, value: str, weight: NDArray[np.float32], output: str) -> None:
        width, outputs = weight.shape
        if value not in self._rounded:
            self._rounded[value] = self._round(value, width)
        integers, step = self._rounded[value]
        mixed = (_HADAMARD @ weight.reshape(-1, _BLOCK, outputs)).reshape(width, outputs)
        steps = np.abs(mixed).max(axis=0) / _STEPS
        rounded = (np.rint(mixed / steps) + self._weight_zero).astype(self._weight_zero.dtype)
        constants = (rounded, np.float32(1), steps, np.uint8(_ZERO), self._weight_zero)
        product = self.node(
            "MatMulIntegerToFloat", integers, *map(self.constant, constants), domain=ONNXRUNTIME
        )
        self.node("Mul", product, step, output=output)

    def _round(self, value: str, width: int) -> tuple[str, str]:
        """The mixed value as bytes, and for each row the size of a step."""
        node, constant = self.node, self.constant
        blocks = node("Reshape", value, constant(np.array([-1, _BLOCK], np.int64)))
        mixed = node("MatMul", blocks, constant(_HADAMARD))
        mixed = node("Reshape", mixed, constant(np.array([-1, width], np.int64)))
        largest = node("ReduceMax", node("Abs", mixed), constant(np.array([1], np.int64)))
        step = node("Mul", largest, constant(np.float32(1 / _STEPS)))
        scale, zero = constant(np.float32(1)), constant(np.uint8(_ZERO))
        return node("QuantizeLinear", node("Div", mixed, step), scale, zero), step


def _signed_products_overflow() -> bool:
    """As they do on x86 without VNNI. onnxruntime's own remedy slows every x86 processor."""
    left, right = np.full((16, 64), 255, np.uint8), np.full((64, 16), _STEPS, np.int8)
    graph = Graph()
    product = graph.node("MatMulInteger", "left", graph.constant(right))
    probe = graph.serialise(
        [helper.make_tensor_value_info("left", onnx.TensorProto.UINT8, left.shape)],
        [helper.make_empty_tensor_value_info(product)],
    )
    (found,) = open_session(probe).run(None, {"left": left})
    return not np.array_equal(found, left.astype(np.int32) @ right)
