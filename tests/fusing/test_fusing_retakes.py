"""A retake settles what either photo shows well, and nothing else."""

import pytest
from sightings import questions, read

from scanner.fusing.retakes import fuse_readings
from scanner.read.vision.vocabulary import Mark
from scanner.rules import QwixxSheet

CROSSES = ("red:2", "red:5", "red:7", "yellow:4", "yellow:9", "green:3", "green:6", "blue:8")
SHEET = QwixxSheet.from_cells(dict.fromkeys(CROSSES, 1), "classic")
COVERED, SMUDGED = {Mark.HIDDEN: 1.0}, {Mark.CROSS: 0.8, Mark.EMPTY: 0.2}


def asked(reading):
    return {cell for cells in questions(reading) for cell in cells}


@pytest.mark.parametrize("trouble", [COVERED, SMUDGED])
def test_two_photos_with_trouble_in_different_cells_need_no_question(trouble):
    photos = read(SHEET, {"red:5": trouble}), read(SHEET, {"blue:8": trouble})
    assert [each.status for each in photos] == ["review"] * 2
    fused = fuse_readings(photos)
    assert (fused.status, fused.marks) == ("ok", SHEET)


@pytest.mark.parametrize("trouble", [COVERED, SMUDGED, {Mark.SCRIBBLED: 1.0}])
def test_the_same_trouble_in_every_photo_is_still_asked_about(trouble):
    assert "red:5" in asked(fuse_readings([read(SHEET, {"red:5": trouble})] * 20))


def test_photos_that_lean_opposite_ways_leave_the_question():
    faint = read(SHEET, {"red:5": {Mark.CROSS: 0.03, Mark.EMPTY: 0.97}})
    assert asked(fuse_readings([faint, read(SHEET, {"red:5": SMUDGED})])) == {"red:5"}


def test_a_photo_of_other_paper_settles_nothing():
    twin, new = read(SHEET.with_cells({"green:6": None})), read(SHEET, {"red:5": COVERED})
    assert fuse_readings([twin, new]) == new


def test_penalty_boxes_are_taken_from_the_photo_that_found_them():
    sheet = SHEET.with_cells({"penalty:1": 1})
    fused = fuse_readings([read(sheet, {"red:5": COVERED}), read(SHEET, penalties_sure=False)])
    assert (fused.status, fused.total) == ("ok", sheet.total)


def test_a_hopeless_retake_does_not_replace_a_legible_photo():
    legible = read(SHEET, {"red:5": SMUDGED})
    hopeless = read(SHEET, dict.fromkeys(SHEET.cells(), COVERED))
    assert fuse_readings([legible, hopeless]) == legible
