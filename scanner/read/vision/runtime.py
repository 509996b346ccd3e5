"""Runs the models. The only module that imports ONNX Runtime."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from scanner.geometry.arrays import Floats, Image

from .vocabulary import evenly_lit

# ONNX Runtime reports home unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime  # noqa: E402

onnxruntime.disable_telemetry_events()  # Windows ignores the variable


def run(model: str, images: Image) -> Floats:
    """The model's raw output for a batch of images."""
    return np.asarray(_session(model).run(None, {"images": evenly_lit(images)})[0])


def load() -> None:
    """Loads every model now, and not when it is first needed."""
    for model in ("locator", "marks", "numbers"):
        _session(model)


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


@cache
def _session(model: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The nets are too small to share out; cores are better spent on other photos.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every input size it has seen
    weights = Path(import_module("scanner.models").__path__[0], f"{model}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
