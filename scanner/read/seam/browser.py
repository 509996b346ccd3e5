"""The twins of `native`'s operations, on NumPy alone. `native` says what each does.

NumPy has no SIMD in a browser, and is slow over a last axis as short as a pixel's three bytes. So
a pixel is handled as one 32-bit word, and its channels are blended two at a time.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .browser_shapes import area, homography, hull, inside, shared_area, spline

__all__ = ["area", "homography", "hull", "inside", "shared_area", "spline"]

Array = NDArray[Any]
Colour = tuple[int, int, int]
_EVEN, _ODD = np.uint32(0x00FF00FF), np.uint32(0xFF00FF00)  # red and blue; green
_HALF = np.uint32(0x00800080)  # for rounding
_CHUNK = 16384  # pixels blended at a time, so that the steps stay in the processor's cache


def halve(image: Array) -> Array:
    if min(image.shape[:2]) < 2:
        return halve(image.repeat(2, axis=int(np.argmin(image.shape[:2]))))
    height, width = (side // 2 for side in image.shape[:2])
    rows = image[: 2 * height].reshape(height, 2, -1)
    sums = np.add(rows[:, 0], rows[:, 1], dtype=np.uint16).reshape(height, image.shape[1], -1)
    half = np.empty((height, width, sums.shape[2]), np.uint8)
    for channel in range(sums.shape[2]):
        four = sums[:, : 2 * width : 2, channel] + sums[:, 1 : 2 * width : 2, channel]
        half[..., channel] = (four + 2) >> 2
    return half.reshape(height, width, *image.shape[2:])


def resize(image: Array, size: tuple[int, int]) -> Array:
    (left, right, across), (top, bottom, down) = map(_neighbours, image.shape[1::-1], size)
    if image.dtype == np.uint8 and image.shape[2:] == (3,):
        words = _words(image)
        rows = _blend(words[top], words[bottom], _weights(down)[:, None])
        return _pixels(_blend(rows.take(left, 1), rows.take(right, 1), _weights(across)))
    values = image.reshape(*image.shape[:2], -1).astype(np.result_type(image, np.float32))
    columns = values[:, left] + (values[:, right] - values[:, left]) * across[:, None]
    values = columns[top] + (columns[bottom] - columns[top]) * down[:, None, None]
    values = values.round() if image.dtype == np.uint8 else values
    return np.asarray(values, image.dtype).reshape(*size[::-1], *image.shape[2:])


def mirror(image: Array) -> Array:
    return _pixels(_words(image)[:, ::-1].copy())


def pad(image: Array, below: int, beside: int, colour: Colour) -> Array:
    height, width = image.shape[:2]
    padded = np.empty((height + below, width + beside, 3), np.uint8)
    padded[:height, :width] = image
    padded[height:] = padded[:, width:] = colour
    return padded


def brighten(images: Array, gains: Iterable[float]) -> Array:
    levels = np.arange(256, dtype=np.float32)
    tables = ((levels * np.float32(gain)).round().clip(max=255).astype(np.uint8) for gain in gains)
    pairs = zip(images, tables, strict=True)
    lit = bytearray().join(image.tobytes().translate(table.tobytes()) for image, table in pairs)
    return np.frombuffer(lit, np.uint8).reshape(images.shape)


def mean_colours(images: Array) -> Array:
    sums = images.sum(axis=1, dtype=np.uint32).sum(axis=1)
    return np.asarray(sums / (images.shape[1] * images.shape[2]))


def dilate(values: Array) -> Array:
    for _ in range(2):
        most = values.copy()
        np.maximum(most[1:], values[:-1], out=most[1:])
        np.maximum(most[:-1], values[1:], out=most[:-1])
        values = most.T
    return values


def warp(image: Array, to_image: Array, size: tuple[int, int], outside: Colour) -> Array:
    columns, rows = np.arange(size[0]), np.arange(size[1])[:, None]
    x, y, depth = (
        (a * columns).astype(np.float32) + (b * rows + c).astype(np.float32) for a, b, c in to_image
    )
    depth[depth == 0] = 1e-9  # at the horizon
    return _sample(image, np.divide(x, depth, out=x), np.divide(y, depth, out=y), outside)


def crop(image: Array, boxes: Array, size: tuple[int, int], outside: Colour) -> Array:
    x, y = (
        boxes[:, [axis]] + boxes[:, [axis + 2]] * ((np.arange(count) + 0.5) / count - 0.5)
        for axis, count in enumerate(size)
    )
    x, y = np.broadcast_arrays(x.astype(np.float32)[:, None], y.astype(np.float32)[:, :, None])
    return _sample(image, x, y, outside)


def remap(image: Array, points: Array, outside: Colour) -> Array:
    x, y = (points[..., axis].astype(np.float32) for axis in range(2))
    return _sample(image, x, y, outside)


def jpeg(image: Array) -> bytes:
    """A canvas encodes only asynchronously. So this returns a ticket, which the worker swaps for
    the JPEG wherever a reply has it as a data URL."""
    return str(import_module("js_pictures").encode(np.ascontiguousarray(image))).encode()


def _pixels(words: Array) -> Array:
    """Returns the first three bytes of each 32-bit word, as a new last axis."""
    channels = words.reshape(-1).view(np.uint8)
    image = np.empty(3 * words.size, np.uint8)
    for channel in range(3):
        image[channel::3] = channels[channel::4]
    return image.reshape(*words.shape, 3)


def _words(image: Array) -> Array:
    """Returns (height, width) words, each a pixel's three bytes and one more of no meaning."""
    height, width = image.shape[:2]
    flat = np.ascontiguousarray(image).reshape(-1)
    words = np.empty(height * width, np.uint32)
    words[:-1] = np.ndarray(len(words) - 1, np.uint32, flat, strides=(3,))
    words[-1] = _word(flat[-3:])
    return words.reshape(height, width)


def _word(colour: Iterable[int]) -> int:
    return int.from_bytes(bytes(colour), "little")


def _neighbours(old: int, new: int) -> tuple[Array, Array, Array]:
    """Returns the old pixels either side of each new one, and its share of the way between them."""
    places = ((np.arange(new) + 0.5) * old / new - 0.5).clip(0, old - 1)
    before = places.astype(np.intp)
    return before, np.minimum(before + 1, old - 1), places - before


def _weights(shares: Array) -> Array:
    return np.asarray((shares * 256).round(), np.uint32)


def _blend(one: Array, other: Array, weight: Array) -> Array:
    """Mixes words, with `weight` 256ths of the other."""
    rest = 256 - weight
    even = (one & _EVEN) * rest + (other & _EVEN) * weight + _HALF
    odd = (one >> 8 & _EVEN) * rest + (other >> 8 & _EVEN) * weight + _HALF
    return np.asarray(even >> 8 & _EVEN | odd & _ODD)


def _sample(image: Array, x: Array, y: Array, outside: Colour) -> Array:
    """Interpolates linearly at `float32` points, of any shape."""
    left, top = (int(np.clip(at.min(), 0, 1e6)) for at in (x, y))
    right, bottom = (int(np.clip(at.max(), -2, 1e6)) + 2 for at in (x, y))
    image = image[top:bottom, left:right]  # a sheet may be a small part of its photo
    if not image.size:
        return np.full((*x.shape, 3), outside, np.uint8)
    height, width = image.shape[:2]
    stride = width + 3
    words = np.full((height + 3, stride), _word(outside), np.uint32)
    words[1:-2, 1:-2] = _words(image)
    words, shape, x, y = words.reshape(-1), x.shape, x.reshape(-1), y.reshape(-1)
    sampled = np.empty(len(x), np.uint32)
    for start in range(0, len(x), _CHUNK):
        part = slice(start, start + _CHUNK)
        column, row = _fixed_point(x[part], left, width), _fixed_point(y[part], top, height)
        first = ((row >> 8) * stride + (column >> 8)).view(np.int32)
        a, b, c, d = (words[step:].take(first, mode="clip") for step in (0, 1, stride, stride + 1))
        column &= 255
        sampled[part] = _blend(_blend(a, b, column), _blend(c, d, column), row & 255)
    return _pixels(sampled.reshape(shape))


def _fixed_point(places: Array, first: int, count: int) -> Array:
    """Returns places in 256ths of a pixel, from the border before so many pixels."""
    fixed = (places * 256 + (256.5 - 256 * first)).clip(0, (count + 1) * 256)
    return np.asarray(fixed, np.int32).view(np.uint32)
