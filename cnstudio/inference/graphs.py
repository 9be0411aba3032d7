"""Putting an ONNX graph together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

ONNXRUNTIME = "com.microsoft"  # the domain of its own operators
_OPSET = 20
_IR_VERSION = 9


class Graph:
    def __init__(self, prefix: str = "") -> None:
        """`prefix` keeps its nodes' names apart from those of a graph that it borrows from."""
        self._prefix = prefix
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{self._prefix}{operator}:{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: NDArray[Any] | np.generic) -> str:
        name = f"constant:{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def external(self, value: NDArray[Any], **whereabouts: object) -> str:
        """A constant that is too large to go into the graph."""
        tensor = onnx.TensorProto(
            name=f"external:{len(self.initializers)}",
            data_type=helper.np_dtype_to_tensor_dtype(value.dtype),
            dims=value.shape,
            data_location=onnx.TensorProto.EXTERNAL,
        )
        for key, said in whereabouts.items():
            tensor.external_data.add(key=key, value=str(said))
        self.initializers.append(tensor)
        return tensor.name

    def serialise(
        self, inputs: Sequence[onnx.ValueInfoProto], outputs: Sequence[onnx.ValueInfoProto]
    ) -> bytes:
        used = {name for node in self.nodes for name in node.input}
        constants = [tensor for tensor in self.initializers if tensor.name in used]
        model = helper.make_model(
            helper.make_graph(self.nodes, "cnstudio", inputs, outputs, constants),
            opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(ONNXRUNTIME, 1)],
            ir_version=_IR_VERSION,
        )
        serialised: bytes = model.SerializeToString()
        return serialised
