"""Sheets that touch, overlap or are partly hidden."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from helpers import filled

import scanner
from benchmarks.scenes import table_outcomes
from benchmarks.tables import SCENES, scene
from models.generator import games, photos
from models.generator.material import Material
from models.generator.samples import own_design
from scanner.geometry.layouts import LAYOUTS
from scanner.geometry.photo import Photo
from scanner.read.vision.search import search
from scanner.read.vision.vocabulary import COVERED, Mark

either_game = pytest.mark.parametrize("game", ["qwixx", "qwinto"])


@cache
def played(game):
    """Four sheets of one game, and their pages. The first has the most penalties."""
    sheets = games.play(np.random.default_rng(3), game, "classic", 4)
    sheets.sort(key=lambda sheet: -sheet.penalties)
    assert sheets[0].penalties
    return sheets, [filled(sheet, seed=seed).image for seed, sheet in enumerate(sheets)]


def blank(game):
    return own_design(photos.layout_for(played(game)[0][0])).image


def laid(*pages):
    """A table with each (image, x, y) put down in turn, in widths and heights of the first."""
    size = np.array(pages[0][0].shape[1::-1])
    places = (np.array([at for _, *at in pages]) * size).round().astype(int)
    places += 60 - places.min(axis=0)
    table = np.full((*(places.max(axis=0) + size + 60)[::-1], 3), 170, np.uint8)
    for (image, *_), (x, y) in zip(pages, places, strict=True):
        table[y : y + image.shape[0], x : x + image.shape[1]] = image
    return table


def marks(result):
    return [sheet.marks for sheet in result.sheets]


@either_game
@pytest.mark.parametrize("slip", [(0.1, 0.35), (-0.2, 0.15), (0.25, 0), (0.05, -0.4)])
def test_a_sheet_on_its_pad_keeps_its_own_boxes_and_the_pad_is_no_sheet(game, slip):
    sheets, pages = played(game)
    (result,) = scanner.scan(laid((blank(game), *slip), (pages[0], 0, 0)))
    assert (marks(result), result.unread, result.settled) == (sheets[:1], [], True)


@pytest.mark.parametrize("slip", [(-0.2, 0.2), (-0.15, 0.25), (0.1, 0.22), (0, 0.3)])
def test_the_pads_boxes_do_not_stand_in_for_ones_that_their_crosses_hide(slip):
    sheet, page = played("qwixx")[0][0], own_design(LAYOUTS[0])
    photos.filled_in(np.random.default_rng(0), Material(), sheet, None, "marker", page, habit="big")
    (result,) = scanner.scan(laid((blank("qwixx"), *slip), (page.image, 0, 0)))
    assert not result.settled or marks(result) == [sheet]


@either_game
@pytest.mark.parametrize("slip", [(0, -0.4), (0.07, -0.55), (0.5, 0), (-0.5, 0.05), (0.3, 0.5)])
def test_a_sheet_under_another_is_reported_once_and_lends_it_nothing(game, slip):
    sheets, pages = played(game)
    (result,) = scanner.scan(laid((pages[1], *slip), (pages[0], 0, 0)))
    assert [sheet.marks for sheet in result.sheets if sheet.status == "ok"] == sheets[:1]
    assert len(result.sheets) + len(result.unread) == 2 and not result.settled


@either_game
@pytest.mark.parametrize("slip", [(0, 0.62), (0, 0.75), (0.05, 0.7), (0.88, 0)])
def test_no_two_sheets_share_a_cell_or_box(game, slip):
    pages = played(game)[1]
    table = laid((pages[1], 0, 0), (pages[0], *slip))
    found = search(Photo(*table.shape[1::-1], lambda _: table))
    assert len(found.sheets) + len(found.unread) == 2
    for one, other in combinations(found.sheets, 2):
        here, there = (each.in_photo(uncovered(each)) for each in (one, other))
        assert np.linalg.norm(here[:, None] - there, axis=2).min() > one.fit.pitch / 2


def uncovered(sheet):
    hidden = {name for name, each in sheet.marks.items() if each.mark.argmax() == Mark.HIDDEN}
    hidden |= {name for name, each in sheet.numbers.items() if each.get(COVERED, 0) > 0.5}
    return {name: box for name, box in sheet.boxes.all.items() if name not in hidden}


@either_game
@pytest.mark.parametrize("lid", [(0.3, 1.3), (0.5, 1.3), (-0.6, 1.3), (0, 1.65)])
def test_a_sheet_partly_under_the_lid_does_not_vanish(game, lid):
    sheets, pages = played(game)
    cover = np.full_like(pages[0], (30, 70, 60))
    (result,) = scanner.scan(laid((pages[0], 0, 0), (pages[1], 0, 1.3), (cover, *lid)))
    assert [sheet.marks for sheet in result.sheets if sheet.status == "ok"] == sheets[:1]
    assert len(result.sheets) + len(result.unread) == 2 and not result.settled


@either_game
@pytest.mark.parametrize("at", [(0.88, 0), (0.8, 0), (0, 0.58), (0, 0.62)])
def test_what_is_under_a_cover_as_pale_as_the_paper_is_not_taken_for_empty(game, at):
    sheets, pages = played(game)
    (result,) = scanner.scan(laid((pages[0], 0, 0), (np.full_like(pages[0], 240), *at)))
    assert not result.settled or marks(result) == sheets[:1]


@pytest.mark.parametrize("slip", [(0.45, 0.02), (-0.45, 0.02)])
def test_more_than_a_sliver_may_be_a_played_sheet_though_it_is_blank(slip):
    sheets, pages = played("qwixx")
    (result,) = scanner.scan(laid((blank("qwixx"), *slip), (pages[0], 0, 0)))
    assert (marks(result), len(result.unread)) == (sheets[:1], 1)


@either_game
def test_an_uncut_print_is_read_whole(game):
    sheets, pages = played(game)
    (result,) = scanner.scan(laid(*((page, n % 2, n // 2) for n, page in enumerate(pages))))
    assert (marks(result), result.unread) == (sheets, [])


def test_the_back_of_a_sheet_is_no_sheet_but_a_mirror_image_is():
    sheets, pages = played("qwixx")
    back = 255 - (255 - pages[1][:, ::-1]) // 4
    (result,) = scanner.scan(laid((pages[0], 0, 0), (back, 0, 1.2)))
    assert (marks(result), result.unread) == (sheets[:1], [])
    assert marks(scanner.scan(laid((pages[1][:, ::-1], 0, 0)))[0]) == sheets[1:2]


@pytest.mark.parametrize("kind", SCENES)
def test_no_sheet_of_a_simulated_table_is_lost_or_wrong_in_silence(kind):
    counts = Counter()
    for seed in (0, 37):
        photo, table = scene(kind, seed)
        counts.update(table_outcomes(table, scanner.scan(photo)[0]))
    assert counts["exact"] == counts["whole"], counts
    assert not {"silent", "accused", "lost"} & set(counts) and counts["alarm"] <= 1, counts
