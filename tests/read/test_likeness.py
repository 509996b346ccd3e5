"""The check that empty cells look empty, apart from any model."""

import numpy as np
import pytest

from models.generator import camera, habits
from models.generator.designs import print_sheet
from models.generator.hand import Hand
from models.generator.material import Material
from models.generator.samples import own_design
from scanner.geometry.layouts import Kind, layout_of
from scanner.read.vision.likeness import standing_out


def suspects(page, marked=()):
    cells = [field for field in page.fields if field.kind < Kind.PENALTY]
    boxes = {field.name: field.box for field in cells if field.kind is not Kind.LOCK}
    empty = {name: name not in marked for name in boxes}
    unlike = standing_out(page.image, boxes, empty, printed=page.layout.game == "qwixx")
    return {name for name in unlike if unlike[name] > 1}


@pytest.mark.parametrize("game", ["qwixx", "qwinto"])
@pytest.mark.parametrize("tint", [(1, 0.6, 0.8), (0.6, 1, 0.5), (0.7, 0.7, 0.7)])
def test_tinted_cells_stand_out_and_no_others(game, tint):
    page = own_design(layout_of(game, "classic"))
    tinted = [page.fields[index] for index in (1, 4, 14, 20, 26)]
    for field in tinted:
        x, y = round(field.box.x), round(field.box.y)
        patch = page.image[y - 16 : y + 16, x - 16 : x + 16]
        patch[:] = patch * tint
    # Three make a question. A tint of the numeral's own colour, or at a row's end, can be missed.
    found = suspects(page)
    assert len(found) >= 4 and found <= {field.name for field in tinted}


@pytest.mark.parametrize("game", ["qwixx", "qwinto"])
@pytest.mark.parametrize("trace", ["dents", "shadow"])
def test_dents_and_shadows_on_a_blank_sheet_make_no_habit(game, trace):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        page = print_sheet(rng, Material(), layout_of(game, "classic"))
        habits.dents(Hand(rng, Material(), page)) if trace == "dents" else camera.shade(rng, page)
        assert len(suspects(page)) < 3, seed
