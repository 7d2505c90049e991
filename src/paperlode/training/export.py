"""A torch model to a small ONNX file, and that file's weights back into torch.

Parameters keep their names in the file. Matrices are stored as int8 with a scale for each row, and ONNX Runtime expands
them once, on loading. Linear layers whose input range is given also compute in int8; since that range is fixed, a row's
result does not depend on the rest of its batch.
"""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

Ranges = Mapping[str, tuple[float, float]]  # a linear layer's name to the lowest and highest input that it expects
_SCALE = ":scale"
_SMALLEST_COMPRESSED = 2048
_INTEGER_LEVELS = 63  # with more, sums of products saturate on processors without VNNI


def observe_ranges(model: nn.Module, run: Callable[[], object], tail: float = 1e-5) -> dict[str, tuple[float, float]]:
    """The input range of each linear layer while `run` calls the model on typical input, without the extreme tails."""
    ranges: dict[str, tuple[float, float]] = {}

    def observe(name: str, values: torch.Tensor) -> None:
        low, high = np.quantile(values.float().numpy(), [tail, 1 - tail]).tolist()
        seen = ranges.get(name, (0, 1e-6))
        ranges[name] = min(low, seen[0]), max(high, seen[1])

    layers = {layer: name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(lambda layer, given: observe(layers[layer], given[0])) for layer in layers]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()
    return ranges


def export_onnx(
    model: nn.Module,
    inputs: Mapping[str, torch.Tensor],
    path: Path,
    free_axes: Mapping[str, Sequence[int]],
    integer_layers: Ranges | None = None,
) -> None:
    """`inputs` are examples of the arguments of `forward`, in order; `free_axes` are those whose size may vary."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but it keeps parameter names
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes={name: list(axes) for name, axes in free_axes.items()},
            do_constant_folding=False,
            opset_version=18,
            dynamo=False,
        )
    network = onnx.load_from_string(buffer.getvalue())
    network.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    _compress(network.graph, {f"{name}.weight": span for name, span in (integer_layers or {}).items()})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(network.SerializeToString())


def load_weights(model: nn.Module, path: Path) -> None:
    """Fill the model from what `export_onnx` wrote. Parameters that `forward` did not use stay as they are."""
    graph = onnx.load_from_string(path.read_bytes()).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    weights = {name: values for name, values in stored.items() if ":" not in name}
    for name in (key.removesuffix(_SCALE) for key in stored if key.endswith(_SCALE)):
        weights[name] = stored[f"{name}:int8"] * stored[name + _SCALE]
    for node in graph.node:  # the exporter stores equal parameters once
        if node.op_type == "Identity" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]]
    model.load_state_dict({name: torch.tensor(values) for name, values in weights.items()}, strict=False)


def _compress(graph: onnx.GraphProto, integer_weights: Ranges) -> None:
    nodes: list[onnx.NodeProto] = []
    constants: dict[str, Any] = {}
    for tensor in graph.initializer:
        name, values = tensor.name, numpy_helper.to_array(tensor)
        is_large = values.ndim > 1 and values.size >= _SMALLEST_COMPRESSED and values.dtype == np.float32
        if is_large or name in integer_weights:
            constants |= _rounded(name, values, _INTEGER_LEVELS if name in integer_weights else 127)
            nodes.append(helper.make_node("Cast", [f"{name}:int8"], [f"{name}:float"], to=onnx.TensorProto.FLOAT))
            nodes.append(helper.make_node("Mul", [f"{name}:float", name + _SCALE], [name]))
        else:
            constants[name] = values
    for name, (low, high) in integer_weights.items():
        step = (high - low) / 255
        constants |= {f"{name}:step": np.float32(step), f"{name}:zero": np.uint8(round(-low / step))}
    constants[":flat"] = np.array([-1])
    makers = {node.output[0]: node for node in graph.node}
    transposed = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Transpose"}
    for node in graph.node:
        weight = transposed.get(node.input[1], node.input[1]) if node.op_type in ("MatMul", "Gemm") else ""
        nodes += _integer_product(node, weight, makers) if weight in integer_weights else [node]
    graph.ClearField("node")
    graph.ClearField("initializer")
    graph.node.extend(_needed(nodes, {output.name for output in graph.output}))
    graph.initializer.extend(numpy_helper.from_array(np.asarray(values), name) for name, values in constants.items())


def _rounded(name: str, values: Any, levels: int) -> dict[str, Any]:
    scale = np.maximum(np.abs(values).max(tuple(range(1, values.ndim)), keepdims=True), 1e-12) / levels
    return {f"{name}:int8": np.round(values / scale).astype(np.int8), name + _SCALE: scale.astype(np.float32)}


def _integer_product(node: onnx.NodeProto, weight: str, makers: Mapping[str, onnx.NodeProto]) -> list[onnx.NodeProto]:
    output, bias = node.output[0], node.input[2:]
    step, zero = f"{weight}:step", f"{weight}:zero"
    rounded, columns, scales = (f"{output}:{part}" for part in ("rounded", "columns", "scales"))
    factors = [rounded, columns, step, scales, zero, "", *bias]
    return [
        *_quantized(node.input[0], rounded, [step, zero], makers),
        helper.make_node("Transpose", [f"{weight}:int8"], [columns]),
        helper.make_node("Reshape", [weight + _SCALE, ":flat"], [scales]),
        helper.make_node("MatMulIntegerToFloat", factors, [output], domain="com.microsoft"),
    ]


def _quantized(source: str, target: str, grid: list[str], makers: Mapping[str, onnx.NodeProto]) -> list[onnx.NodeProto]:
    """Round before values are only copied about, which is cheaper on bytes than on floats."""
    maker = makers.get(source)
    if maker is None or maker.op_type not in ("Flatten", "Gather"):
        return [helper.make_node("QuantizeLinear", [source, *grid], [target])]
    copy = helper.make_node(maker.op_type, [f"{target}:before", *maker.input[1:]], [target])
    copy.attribute.extend(maker.attribute)
    return [*_quantized(maker.input[0], f"{target}:before", grid, makers), copy]


def _needed(nodes: list[onnx.NodeProto], wanted: set[str]) -> list[onnx.NodeProto]:
    kept = []
    for node in reversed(nodes):
        if not wanted.isdisjoint(node.output):
            wanted.update(node.input)
            kept.append(node)
    return kept[::-1]
