"""Small random helpers. All randomness comes from the `rng` that is passed in."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import cv2
import numpy as np

from scanner.geometry.arrays import Floats

Rng = np.random.Generator
T = TypeVar("T")


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]


def weighted(rng: Rng, weights: Mapping[T, float]) -> T:
    edges = np.cumsum(list(weights.values()))
    return list(weights)[int(edges.searchsorted(rng.random() * edges[-1]))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def clouds(rng: Rng, shape: Sequence[int], grain: float) -> Floats:
    """Smooth noise of about unit spread, whose features are `grain` pixels wide."""
    height, width = shape[:2]
    coarse = rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def rotation(angle: float) -> Floats:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
