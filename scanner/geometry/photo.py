"""A photo, boxes in it, and smaller copies of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2

from .arrays import Image


@dataclass(frozen=True)
class Photo:
    """An upright picture that is decoded only as finely as it is asked for."""

    width: int
    height: int
    at_least: Callable[[float], Image]  # the picture at this zoom or more, up to full size


class Box(NamedTuple):
    """A cell's centre and size, in pixels."""

    x: float
    y: float
    width: float
    height: float


def halve(image: Image) -> Image:
    height, width = (max(1, side // 2) for side in image.shape[:2])
    even = image[: 2 * height, : 2 * width]
    return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)


def resized(image: Image, zoom: float) -> Image:
    """Halving first is as good as averaging areas, and several times as quick."""
    size = [max(1, round(side * zoom)) for side in image.shape[1::-1]]
    while image.shape[1] >= 1.7 * size[0] and image.shape[0] >= 1.7 * size[1]:
        image = halve(image)
    return cv2.resize(image, size)
