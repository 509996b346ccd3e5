"""The step from probabilities to a sheet, on made-up probabilities."""

from itertools import pairwise, product

import numpy as np
import pytest
from helpers import codes

from models.generator.samples import QWINTO_43, QWIXX_73
from scanner import Options
from scanner.geometry.layouts import layout_of
from scanner.interpret.reading import interpret
from scanner.interpret.weigh import weigh
from scanner.rules import QwintoSheet, QwixxSheet
from scanner.vision.boxes import Boxes
from scanner.vision.classify import TEXTS, MarkReading, text_chances
from scanner.vision.sighting import Sighting
from scanner.vision.verify import Verdict
from scanner.vision.vocabulary import SYMBOLS, Mark


def read(sheet, seen=None, sums=None, penalties_sure=True):
    """Reads a sheet that is seen perfectly, but for the chances in `seen`."""
    layout, marks, numbers = layout_of(sheet.game, sheet.variant), {}, dict(sums or {})
    for name, value in sheet.cells().items():
        chances = (seen or {}).get(name)
        if sheet.game == "qwinto" and not name.startswith("penalty"):
            numbers[name] = chances or {"" if value is None else str(value): 1.0}
        else:
            chances = chances or {Mark.CROSS if value else Mark.EMPTY: 1.0}
            marks[name] = MarkReading(np.array([chances.get(m, 0.0) for m in Mark]), None, None)
    cells = dict.fromkeys(cell.name for cell in layout.cells)
    boxes = Boxes(cells, None, 0, {}, penalties_sure, dict.fromkeys(sums or ()))
    sighting = Sighting(layout, Verdict.SHEET, *[None] * 4, boxes, frozenset(), marks, numbers)
    return interpret(sighting, Options())


FAINT = {"red:1": {Mark.CROSS: 0.4, Mark.EMPTY: 0.6}}


def test_a_doubtful_cell_is_named():
    sheet = read(QWIXX_73, FAINT)
    assert (sheet.status, [f.cells for f in sheet.findings]) == ("review", [("red:1",)])
    assert sheet.confidence["red:1"] == pytest.approx(0.6)


def test_a_cross_must_be_surer_than_a_number():
    cross = read(QWIXX_73, {"red:1": {Mark.CROSS: 0.99, Mark.EMPTY: 0.01}})
    number = read(QWINTO_43, {"yellow:9": {"16": 0.99, "17": 0.01}})
    assert (cross.status, number.status) == ("review", "ok")


def test_written_sums_that_agree_clear_a_doubt():
    sheet = read(QWIXX_73, FAINT, {"red": {"21": 1.0}, "total": {"73": 1.0}})
    assert (sheet.marks, sheet.status, sheet.written["total"]) == (QWIXX_73, "ok", 73)


def test_a_wrong_total_does_not_change_clear_marks():
    sheet = read(QWIXX_73, sums={"total": {"67": 1.0}})
    assert (sheet.total, codes(sheet.findings)) == (73, ["miscounted"])


@pytest.mark.parametrize("texts", [{"?": 1.0}, {"": 1.0}, {"10": 0.4, "18": 0.3, "16": 0.3}])
def test_an_illegible_sum_raises_no_finding(texts):
    sheet = read(QWIXX_73, sums={"total": texts})
    assert (sheet.findings, sheet.written) == ([], {})


def test_the_rules_settle_an_ambiguous_digit():
    sheet = read(QWINTO_43, {"yellow:3": {"1": 0.6, "7": 0.4}})
    assert (sheet.marks, sheet.status) == (QWINTO_43, "ok")


def test_two_legal_readings_are_both_offered():
    (finding,) = read(QWINTO_43, {"yellow:9": {"16": 0.6, "18": 0.4}}).findings
    assert (finding.severity, finding.cells) == ("review", ("yellow:9",))
    assert "16 or 18" in finding.message


def test_a_clearly_written_breach_is_not_mended():
    sheet = read(QWINTO_43, {"yellow:9": {"19": 0.99995, "18": 0.00005}})
    assert (sheet.status, codes(sheet.findings)) == ("impossible", ["out-of-range"])


@pytest.mark.parametrize("chance", [0.003, 0.01, 0.03, 0.07])
def test_a_nearly_clear_breach_is_never_ok_even_if_the_sums_fit(chance):
    sums = {"yellow": {"16": 1.0}, "total": {"43": 1.0}}
    assert read(QWINTO_43, {"yellow:9": {"19": 1 - chance, "16": chance}}, sums).status == "review"


def test_a_breach_that_either_of_two_cells_would_mend_is_asked_about():
    sheet = QwintoSheet.from_cells({"orange:4": 8, "orange:5": 8})
    seen = {"orange:4": {"8": 0.7, "6": 0.3}, "orange:5": {"8": 0.7, "9": 0.3}}
    assert {f.cells for f in read(sheet, seen).findings} == {("orange:4",), ("orange:5",)}


def test_nobody_is_accused_while_a_cell_of_the_row_is_covered():
    early = QwixxSheet({"red": [2, 12]}, ["red"])
    assert read(early).status == "impossible"
    assert read(early, {"red:5": {Mark.HIDDEN: 1.0}}).status == "review"
    assert read(early, {"blue:5": {Mark.HIDDEN: 1.0}}).status == "impossible"


@pytest.mark.parametrize(
    ("mark", "found"),
    [(Mark.STRUCK, []), (Mark.SCRIBBLED, ["scribbled"]), (Mark.OTHER, ["other-ink"])],
)
def test_other_marks_among_crosses_are_not_counted(mark, found):
    sheet = read(QWIXX_73, {"red:2": {mark: 1.0}})
    assert (sheet.marks, codes(sheet.findings)) == (QWIXX_73, found)


def test_rings_count_when_the_whole_sheet_is_marked_so():
    rings = {name: {Mark.OTHER: 1.0} for name, value in QWIXX_73.cells().items() if value}
    sheet = read(QWIXX_73, rings)
    assert (sheet.marks, sheet.status) == (QWIXX_73, "ok")


def test_blacking_out_every_skipped_number_is_only_a_note():
    marks = QwixxSheet({"red": [4, 7]})
    sheet = read(marks, {f"red:{place}": {Mark.SCRIBBLED: 1.0} for place in (1, 2, 4, 5)})
    assert (sheet.marks, sheet.status, codes(sheet.findings)) == (marks, "ok", ["blacked-out"])


def test_doubtful_penalty_boxes_are_asked_about():
    assert codes(read(QWIXX_73, penalties_sure=False).findings) == ["penalties-not-found"]
    last_only = {"penalty:1": {Mark.EMPTY: 1.0}, "penalty:4": {Mark.CROSS: 1.0}}
    assert codes(read(QWIXX_73, last_only).findings) == ["lone-last-penalty"]


@pytest.mark.parametrize("seed", range(10))
def test_the_search_agrees_with_trying_every_sheet(seed):
    rng = np.random.default_rng(seed)
    ink = {
        name: dict(zip(rng.permutation(6)[:3].tolist(), rng.dirichlet([4, 0.3, 0.3]), strict=True))
        for name in "abcd"
    }

    def plausibility(cells):
        return 0.1 ** sum(cells[left] >= cells[right] for left, right in pairwise("abcd"))

    sheets = [dict(zip(ink, values, strict=True)) for values in product(*ink.values())]
    weights = [plausibility(s) * np.prod([ink[name][s[name]] for name in ink]) for s in sheets]
    cells, chances = weigh(ink, plausibility)
    assert cells == sheets[np.argmax(weights)]
    for name, value in cells.items():
        exact = np.average([sheet[name] == value for sheet in sheets], weights=weights)
        assert chances[name][value] == pytest.approx(exact, abs=0.03)


def test_text_chances_equal_the_sum_over_every_path():
    columns = np.random.default_rng(0).dirichlet(np.ones(len(SYMBOLS) + 1), 4)
    expected = dict.fromkeys(TEXTS, 0.0)
    for path in product(range(len(SYMBOLS) + 1), repeat=4):
        text = "".join(SYMBOLS[s - 1] for i, s in enumerate(path) if s and path[i - 1 : i] != (s,))
        if text in expected:
            expected[text] += columns[range(4), path].prod()
    assert text_chances(columns[None])[0] == pytest.approx(list(expected.values()))
