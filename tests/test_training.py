"""A few steps of each model's training and its export, so that neither can rot."""

import os
from dataclasses import replace

import numpy as np
import pytest

from models.generator.material import Material

if not os.environ.get("CI"):
    pytest.importorskip("torch", reason="needs the `train` extra")

import onnxruntime
import torch

from models.learning import train


@pytest.mark.parametrize("name", train.COURSES)
def test_training_changes_the_weights_and_the_export_agrees_with_them(name, tmp_path, monkeypatch):
    course = replace(train.COURSES[name], batch=2 if name == "locator" else 20, reuse=30)
    monkeypatch.setitem(train.COURSES, name, course)
    monkeypatch.setattr(train, "HEAD_START", 2)
    weights = []
    for _ in range(2):  # the second run goes on from the first one's checkpoint
        train.train(name, Material(), tmp_path, steps=2)
        weights.append(torch.load(tmp_path / f"{name}.pt"))
    assert not torch.equal(*(each["head.weight"] for each in weights))

    net = course.net().eval()
    net.load_state_dict(weights[1])
    images, _ = next(train.batches(np.random.default_rng(1), Material(), course))
    (exported,) = onnxruntime.InferenceSession(tmp_path / f"{name}.onnx").run(
        None, {"images": images.numpy()}
    )
    with torch.no_grad():
        assert np.corrcoef(exported.ravel(), net(images).numpy().ravel())[0, 1] > 0.99
