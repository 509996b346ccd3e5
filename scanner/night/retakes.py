"""A new reading of a sheet, with what a person had corrected on the old one."""

from collections.abc import Sequence
from dataclasses import replace

from scanner.fusing.retakes import fuse_readings
from scanner.result import ScoredSheet
from scanner.rules.doubts import what_stands

from .repeats import Fingerprint

SAME_SHEET = 0.6  # the share of marks that a retake has in common with even a poor first photo


def with_retake(
    readings: Sequence[ScoredSheet], present: ScoredSheet | None, new: ScoredSheet
) -> tuple[ScoredSheet, ScoredSheet]:
    """Returns the new reading fused with the earlier ones, and that with the corrections.

    `present` is the last of `readings` as a person has left it. Its corrections are dropped if the
    new photo shows another sheet.
    """
    fused = fuse_readings([*readings, new])
    if not (readings and present):
        return fused, fused
    fingerprint = Fingerprint.of(fused)
    if (
        max(Fingerprint.of(old).likeness(fingerprint) for old in (readings[-1], present))
        < SAME_SHEET
    ):
        return fused, fused
    return fused, _corrected(fused, readings[-1], present)


def _corrected(new: ScoredSheet, read: ScoredSheet, present: ScoredSheet) -> ScoredSheet:
    """Makes on `new` the corrections that turned `read` into `present`."""
    was, now = read.marks.cells(), present.marks.cells()
    answered = Fingerprint.of(read).doubted - Fingerprint.of(present).doubted
    settled = {cell: now[cell] for cell in now if now[cell] != was.get(cell) or cell in answered}
    other_pad = (
        read.marks.spaces != present.marks.spaces or read.marks.variant != present.marks.variant
    )
    marks = (present.marks if other_pad else new.marks).with_cells(new.marks.cells() | settled)
    doubts = [each for each in new.doubts if not each.cells or set(each.cells) - settled.keys()]
    boxes = [
        b
        for b in {*read.written, *present.written}
        if read.written.get(b) != present.written.get(b)
    ]
    written = {box: n for box, n in new.written.items() if box not in boxes}
    return replace(
        new,
        marks=marks,
        doubts=[left for each in doubts if (left := what_stands(marks, each))],
        written=written | {box: present.written[box] for box in boxes if box in present.written},
        ruling=present.ruling,
        accepted=present.accepted and marks == present.marks,
        distinct=present.distinct,
    )
