"""The reader's LSTMs in int8, which takes a quarter off its time."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from torch import nn

_GATE_ORDER = [0, 3, 1, 2]  # from torch's input, forget, cell, output to ONNX's input, output, forget, cell
_LEVELS = 63  # with more, sums of products saturate on processors without VNNI


def round_lstms(network: nn.Module, path: Path) -> None:
    """Rewrite the exported network. Inputs are rounded by their range in the call, which is always one paper."""
    model = onnx.load_from_string(path.read_bytes())
    layers = [layer for layer in network.modules() if isinstance(layer, nn.LSTM)]
    for layer, node in zip(layers, [node for node in model.graph.node if node.op_type == "LSTM"], strict=True):
        names = {}
        for weight in ("weight_ih_l0", "weight_hh_l0"):
            names[weight] = [f"{node.name}:{weight}:{part}" for part in ("levels", "steps", "zeros")]
            model.graph.initializer.extend(map(numpy_helper.from_array, _rounded(layer, weight), names[weight]))
        (inner, *inner_grid), (recurrent, *recurrent_grid) = names.values()
        inputs = [node.input[0], inner, recurrent, *node.input[3:7], "", *inner_grid, *recurrent_grid]
        rounded = helper.make_node("DynamicQuantizeLSTM", inputs, node.output, node.name, domain="com.microsoft")
        rounded.attribute.extend(node.attribute)
        node.CopyFrom(rounded)
    path.write_bytes(model.SerializeToString())


def _rounded(layer: nn.LSTM, weight: str) -> tuple[Any, Any, Any]:
    """Both directions' weights by input and gate, then each gate's step and zero."""
    both = np.stack([getattr(layer, weight + suffix).detach().numpy() for suffix in ("", "_reverse")])
    gates = both.reshape(2, len(_GATE_ORDER), layer.hidden_size, -1)[:, _GATE_ORDER].reshape(both.shape)
    steps = np.abs(gates).max(2) / _LEVELS
    return np.round(gates / steps[..., None]).astype(np.int8).transpose(0, 2, 1), steps, np.zeros(steps.shape, np.int8)
