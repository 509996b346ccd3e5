"""The shapes that players draw in a cell, as lines in a square from -1 to 1."""

import cv2
import numpy as np

from scanner.geometry.arrays import Floats

from .chance import Rng, pick, rotation

Strokes = list[Floats]

CROSSES = {
    "x": 8,
    "lopsided": 3,
    "hooked": 3,
    "joined": 1.5,
    "looped": 1,
    "arcs": 1,
    "retraced": 0.7,
    "slash": 3.5,
    "backslash": 1.3,
    "plus": 2.5,
}

_T = np.linspace(0, 1, 6)[:, None]
_CATMULL_ROM = (
    np.hstack([_T**3, _T**2, _T, _T**0])
    @ np.array([[-1, 3, -3, 1], [2, -5, 4, -1], [-1, 0, 1, 0], [0, 2, 0, 0]])
    / 2
)


def curve(points: Floats) -> Floats:
    """A smooth line through the points."""
    padded = np.vstack([points[:1], points, points[-1:]])
    return np.vstack([_CATMULL_ROM @ padded[i : i + 4] for i in range(len(points) - 1)])


def wobble(rng: Rng, strokes: Strokes, amount: float) -> Strokes:
    """Bends all the strokes by one smooth field, as no hand draws the same thing twice."""
    waves, phase = rng.normal(0, 2.5, (2, 2)), rng.uniform(0, 7, 2)
    return [stroke + amount * np.sin(stroke @ waves + phase) for stroke in strokes]


def hasten(rng: Rng, strokes: Strokes, haste: float) -> Strokes:
    """A quick hand rounds corners, bows stems, and stops short or lands beside its mark."""
    hasty, bow = [], rng.normal(0, 0.5) * haste
    for stroke in strokes:
        walked = np.r_[0, np.hypot(*np.diff(stroke, axis=0).T).cumsum()]
        start, short = np.minimum(rng.exponential(0.07 * haste, 2), 0.15 * walked[-1])
        steps = np.linspace(start, walked[-1] - short, int(walked[-1] / 0.04) + 2)
        even = np.column_stack([np.interp(steps, walked, axis) for axis in stroke.T])
        rounding = 0.1 + 2.2 * haste * rng.random()
        even = cv2.GaussianBlur(even, (1, 0), 0, sigmaY=rounding, borderType=cv2.BORDER_REPLICATE)
        even = even + np.outer(even[:, 1] ** 2, (bow, 0))
        hasty.append(even + rng.normal(0, 0.03 * haste, 2))
    return hasty


def cross(rng: Rng, style: str, care: float) -> Strokes:
    """`care` is how far the points stray: about 0.05 for a neat hand and 0.25 for a sloppy one."""

    def line(*points: tuple[float, float]) -> Floats:
        return curve(np.array(points) + rng.normal(0, care, (len(points), 2)))

    def diagonal(side: float) -> Floats:
        start, end = rng.uniform(1 - 2 * care, 1 + care, 2)
        if "slash" not in style and rng.random() < 0.12:  # one arm barely passes the other stroke
            start, end = rng.permutation((start, rng.uniform(0.25, 0.6)))
        return line((side * start, -start), (0, 0), (-side * end, end))

    if style == "double slash":
        apart = rng.uniform(0.18, 0.4)
        return [diagonal(1) * (0.75, 1) + (side * apart, 0) for side in (-1, 1)]
    if "slash" in style:
        return [diagonal(1 if style == "slash" else -1)]
    if style == "plus":
        return [diagonal(side) @ rotation(np.pi / 4) * 0.72 for side in (-1, 1)]
    if style == "arcs":
        return [
            line((s, -0.9), (s * 0.35, -0.65), (0, 0), (s * 0.35, 0.65), (s, 0.9)) for s in (-1, 1)
        ]
    if style == "looped":
        loop = line((1, -1), (0, 0.1), (-0.7, 0.7), (-1.05, 0), (-0.7, -0.7), (0, -0.1), (1, 1))
        return [loop @ rotation(pick(rng, (0, 0, 1, 2, 3)) * np.pi / 2)]
    down, up = diagonal(-1), diagonal(1)
    if style == "lopsided":  # the strokes meet near an end, much as a tick's do
        slide = rng.uniform(0.25, 0.6) * pick(rng, (1, 1, 1, -1))
        short = down * rng.uniform(0.5, 0.9) + (-slide, slide)
        mirror = pick(rng, (1, 1, -1)), 1
        return [(short - rng.uniform(0, 0.3) * np.sign(slide)) * mirror, up * mirror]
    if style == "joined":
        return [np.vstack([down, up]) @ rotation(pick(rng, (0, 1, 2, 3)) * np.pi / 2)]
    if style == "hooked":
        down, up = (
            curve(np.vstack([s[0] + rng.normal(0, 0.25, 2), s[::5], s[-1] + rng.normal(0, 0.3, 2)]))
            for s in (down, up)
        )
    return [down, up, diagonal(-1), diagonal(1)] if style == "retraced" else [down, up]


def dash(rng: Rng) -> Strokes:
    line = np.array([(-1, 0), (0, 0), (1, 0)]) + rng.normal(0, 0.05, (3, 2))
    line = curve(line) @ rotation(np.clip(rng.normal(0, 0.09), -0.22, 0.22))
    return [line, line + (0, rng.uniform(0.15, 0.35))] if rng.random() < 0.06 else [line]


def scribble(rng: Rng) -> Strokes:
    turns = int(rng.integers(9, 30))
    if rng.random() < 0.25:
        angles = np.linspace(0, turns * 2.2, turns * 3)
        radii = rng.uniform(0.25, 1.05, (len(angles), 1))
        return [curve(np.c_[np.cos(angles), np.sin(angles)] * radii)]
    zigzag = np.c_[np.linspace(-0.85, 0.85, turns), (-1.0) ** np.arange(turns) * 0.85]
    passes = [
        zigzag + rng.normal(0, (rng.uniform(0.02, 0.12), 0.12), zigzag.shape)
        for _ in range(pick(rng, (1, 1, 2)))
    ]
    return [each @ rotation(pick(rng, (0, 0, 1.57, rng.uniform(0, 3)))) for each in passes]


def other_ink(rng: Rng, style: str) -> Strokes:
    if style == "tick":
        corner = (rng.uniform(-0.45, -0.1), 0.8)
        tick = np.array([(rng.uniform(-1, -0.6), rng.uniform(-0.3, 0.4)), corner, (1, -1)])
        return wobble(rng, [pick(rng, (tick, curve(tick))) * rng.uniform(0.65, 1)], 0.08)
    angles = rng.uniform(0, 7) + np.linspace(0, rng.uniform(5.6, 7.8), 24)
    spiral = np.linspace(1, rng.uniform(0.8, 1.15), len(angles))[:, None]
    oval = np.diag((rng.uniform(0.7, 1), 1.05)) @ rotation(rng.normal(0.4, 0.6))
    ring = (np.c_[np.cos(angles), np.sin(angles)] * spiral) @ oval
    return wobble(rng, [ring * rng.uniform(0.78, 1)], 0.08)
