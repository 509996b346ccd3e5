"""Saves a trained network as ONNX."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from .nets import Locator, Marks, Net


def export(net: Net, path: Path) -> None:
    example = torch.zeros((2, 64, 64, 3) if isinstance(net, Locator) else (2, 40, 40, 3))
    free = {0: "n"} if isinstance(net, Marks) else {0: "n", 2: "width"}
    if isinstance(net, Locator):
        free[1] = "height"
    file = io.BytesIO()
    with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
        torch.onnx.export(
            net.eval(),
            (example.byte(),),
            file,  # type: ignore[arg-type]
            input_names=["images"],
            output_names=["logits"],
            dynamic_axes={"images": free},
            opset_version=18,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    _halve_weights(model.graph)
    onnx.save(model, path)


def _halve_weights(graph: onnx.GraphProto) -> None:
    """Stores the kernels as float16. ONNX Runtime widens them once, when it loads the model."""
    for weights in graph.initializer:
        if len(weights.dims) == 4:
            name, stored = weights.name, f"{weights.name}.half"
            halved = numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(numpy_helper.from_array(halved, stored))
            graph.node.insert(
                0, helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT)
            )
