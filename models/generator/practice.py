"""Sheets to learn from: filled in with no regard for the rules, and rich in what is hard."""

from scanner.geometry.layouts import LAYOUTS, WRITTEN_IN, Kind, Layout, qwixx_layout
from scanner.rules import qwixx
from scanner.vision.vocabulary import ILLEGIBLE, Mark

from . import camera, clutter
from .canvas import Field, Page
from .chance import Rng, pick, weighted
from .designs import print_sheet
from .hand import Hand
from .material import Material


def practice_sheet(rng: Rng, material: Material, layout: Layout, busy: float) -> Page:
    """`busy` is the share of cells that get a turn."""
    page = print_sheet(rng, material, layout)
    if rng.random() < 0.1:
        camera.halftone(rng, page)
    camera.wear(rng, page)
    # Now and then a pen is lost or runs dry, so a mark unlike the others can still count.
    hands = [_any_hand(rng, material, page) for _ in range(weighted(rng, {1: 87, 2: 13}))]
    if rng.random() < (0.2 if busy else 0.7):
        hands[0].leave_traces()
    habits, penalties = _habits(rng), rng.integers(5)
    for field in page.fields:
        hand = hands[-1 if rng.random() < 0.2 else 0]
        if rng.random() >= busy:
            continue
        if field.kind in WRITTEN_IN:
            hand.write(field, _any_number(rng, field))
        elif field.kind is Kind.PENALTY and rng.random() < 0.75:
            hand.mark(field, Mark.CROSS if int(field.name[-1]) <= penalties else Mark.EMPTY)
        else:
            hand.mark(field, weighted(rng, habits))
    if rng.random() < 0.2:
        hands[0].doodle()
    for hand in hands:
        hand.finish()
    for _ in range(weighted(rng, {0: 7.5, 1: 1.5, 2: 1})):
        box = pick(rng, page.fields).box
        clutter.cover(rng, page, tuple(rng.normal(box[:2], 12)))
    if rng.random() < 0.2:
        camera.shade(rng, page)
    if rng.random() < 0.25:
        camera.bend(rng, page, rng.uniform(0.05, 0.3))
    return page


def _any_hand(rng: Rng, material: Material, page: Page) -> Hand:
    hand = Hand(rng, material, page, weighted(rng, {None: 8, "pencil": 1, "faint pencil": 1}))
    hand.haste = pick(rng, (0, 0, rng.random()))
    if rng.random() < 0.15:
        hand.cross_style = "slash"
    if rng.random() < 0.04:
        hand.font = pick(rng, material.fonts)
    return hand


def _habits(rng: Rng) -> dict[Mark, float]:
    """How often one player leaves each mark. An odd mark is either a habit or rare."""
    shares = {Mark.EMPTY: 50, Mark.CROSS: rng.uniform(15, 70)}
    shares[Mark.STRUCK] = rng.uniform(8, 40) if rng.random() < 0.3 else 0.3
    shares[Mark.SCRIBBLED] = rng.uniform(5, 25) if rng.random() < 0.07 else 1.2
    shares[Mark.OTHER] = rng.uniform(5, 25) if rng.random() < 0.05 else 0.8
    if rng.random() < 0.025:
        shares[Mark.CROSS], shares[Mark.OTHER] = 0, shares[Mark.CROSS]
    return shares


def _any_number(rng: Rng, field: Field) -> str:
    if field.kind is Kind.TOTAL:
        spans = {(0, 100): 6, (100, 200): 2, (200, 400): 0.3, (-20, 0): 1.2}
    elif field.kind is Kind.SUM:
        spans = {(0, 1): 1, (0, 20): 3, (20, 100): 4, (100, 121): 0.3, (-20, 0): 1}
    else:
        spans = {(1, 10): 4, (10, 20): 5.2, (10, 14): 0.8, (0, 1): 0.1, (20, 100): 0.5}
    number = str(rng.integers(*weighted(rng, spans)))
    return weighted(rng, {number: 88, "": 9, ILLEGIBLE: 3, "-": 2 if field.kind > 5 else 0.5})


def any_qwixx(rng: Rng) -> Layout:
    """A supported Qwixx layout, or one with shuffled or longer rows."""
    if rng.random() < 0.8:
        return pick(rng, [layout for layout in LAYOUTS if layout.game == "qwixx"] + [LAYOUTS[0]])
    numbers = range(2, pick(rng, (13, 13, 17)))
    rows = {colour: rng.permutation(numbers).tolist() for colour in qwixx.COLOURS}
    return qwixx_layout("made-up", rows)
