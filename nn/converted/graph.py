"""Writes an ONNX graph a node at a time, and its weights as they come, so that none pile up."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor
from torch.nn import LayerNorm

Value = str  # the name of a tensor in the graph
ABSENT: Value = ""  # an optional input that is left out
_WEIGHTS = "weights.bin"
_INLINE, _PAGE = 1024, 4096  # bytes; larger constants are mapped from the disk, a page at a time
_OPSET, _IR_VERSION, _RUNTIME = 20, 9, "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


class Graph:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def floats(self, name: str, rank: int) -> Value:
        return self._input(name, TensorProto.FLOAT, rank)

    def integers(self, name: str, rank: int) -> Value:
        return self._input(name, TensorProto.INT64, rank)

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        """An input that is no `Value` is a constant."""
        return self._node(operator, inputs, 1, attributes)[0]

    def split(self, x: Value, parts: int) -> list[Value]:
        return self._node("Split", (x,), parts, {"axis": -1, "num_outputs": parts})

    def rms_norm(self, x: Value, gain: Tensor, epsilon: float) -> Value:
        return self("SimplifiedLayerNormalization", x, gain, epsilon=epsilon, axis=-1)

    def layer_norm(self, x: Value, norm: LayerNorm) -> Value:
        """In steps, which ONNX Runtime takes faster than its own `LayerNormalization`."""
        centred = self("Sub", x, self("ReduceMean", x, [-1]))
        return self("Add", self.rms_norm(centred, norm.weight, norm.eps), norm.bias)

    def save(self, output: Value) -> None:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "frozen", self._inputs, outputs, self._constants)
        sets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME, 1)]
        onnx.save(helper.make_model(graph, ir_version=_IR_VERSION, opset_imports=sets), self._path)

    def _input(self, name: str, kind: int, rank: int) -> Value:
        self._inputs.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def _node(
        self, operator: str, inputs: tuple[Any, ...], count: int, attributes: dict[str, Any]
    ) -> list[Value]:
        names = [given if isinstance(given, Value) else self._constant(given) for given in inputs]
        outputs = [f"{operator}_{len(self._nodes)}_{number}" for number in range(count)]
        domain = _RUNTIME if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def _constant(self, given: Any) -> Value:
        array = given.detach().numpy() if isinstance(given, Tensor) else np.asarray(given)
        name = f"constant_{len(self._constants)}"
        is_small = array.nbytes < _INLINE
        constant = numpy_helper.from_array(array) if is_small else self._written(array)
        constant.name = name
        self._constants.append(constant)
        return name

    def _written(self, array: np.ndarray[Any, Any]) -> TensorProto:
        with self._path.with_name(_WEIGHTS).open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            place = {"location": _WEIGHTS, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        constant = TensorProto(dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        for key, value in place.items():
            constant.external_data.add(key=key, value=str(value))
        return constant
