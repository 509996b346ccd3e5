"""Accuracy on simulated photos whose fonts, writers, designs and tables training never saw.

python -m benchmarks.accuracy calibration --data DIR    for choosing the thresholds
python -m benchmarks.accuracy test --data DIR           for reporting
"""

import argparse
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from PIL import Image as Pillow

from models.generator import games, material, photos
from models.generator.chance import Rng, pick, weighted
from models.generator.material import Material, Split
from scanner import Options
from scanner.read.interpret.reading import interpret
from scanner.read.pages import open_document
from scanner.read.vision.search import Found, search
from scanner.result import ScoredSheet
from scanner.rules import doubts
from scanner.rules.cells import Cells
from scanner.rules.sheet import Sheet
from scanner.rules.variants import VARIANTS

COLUMNS = ("exact", "slip", "silent", "accused", "caught", "unasked", "missed", "alarm",
           "asked", "asks")  # fmt: skip
RISKS = (0.01, 0.02, 0.05)
_load = cache(material.load)


@dataclass
class Trial:
    group: str
    outcomes: list[str]
    by_risk: dict[float, list[str]] = field(default_factory=dict)


def simulate(rng: Rng, source: Material) -> tuple[str, Sheet, bytes]:
    """A fifth are hard photos, a fifth show a habit, and two in five have their sums written."""
    game = pick(rng, ("qwixx", "qwinto"))
    variant = pick(rng, [*VARIANTS, *["classic"] * 8]) if game == "qwixx" else "classic"
    sheet = pick(rng, games.play(rng, game, variant, 2))
    kind = weighted(rng, {"": 3, "-hard": 1, "-habits": 1})
    sums = photos.right_sums(sheet) if rng.random() < 0.4 else {}
    habit = pick(rng, photos.HABITS[game]) if kind == "-habits" else None
    page = photos.filled_in(rng, source, sheet, sums, habit=habit)
    hardship = pick(rng, photos.HARDSHIPS) if kind == "-hard" else None
    file = io.BytesIO()
    photo = photos.photograph(rng, source, [page], hardship=hardship)
    Pillow.fromarray(photo).save(file, "JPEG", quality=90)
    return game + kind, sheet, file.getvalue()


def outcomes(truth: Sheet, sheets: Iterable[ScoredSheet]) -> Iterator[str]:
    """Grades the sheets read from a photo of `truth`, in the words of the figures page."""
    if not (sheets := list(sheets)):
        yield "missed"
    for sheet in sheets:
        questions = [finding for finding in sheet.findings if finding.severity == "review"]
        wanted, read = truth.cells(), sheet.marks.cells()
        # In black and white, mixed colours look like the classic sheet, and they score like it.
        fair = (truth.variant, "classic" if truth.variant == "mixed-colours" else None)
        same_variant = sheet.marks.game == truth.game and sheet.marks.variant in fair
        if sheet.status == "impossible":
            yield "accused"
        elif (read, sheet.total) == (wanted, truth.total) and same_variant:
            yield "exact"
        elif sheet.status == "ok":
            yield "slip" if sheet.total == truth.total and same_variant else "silent"
        else:
            yield "caught"
            answers: Cells = {cell: wanted.get(cell) for each in questions for cell in each.cells}
            named = {"unfamiliar-sheet", "retake"} & {each.code for each in questions}
            mended = same_variant and sheet.marks.with_cells(answers).total == truth.total
            if not (named or mended):
                yield "unasked"
        yield from ["asked"] * (sheet.status != "ok") + ["asks"] * len(questions)


def judge(group: str, truth: Sheet, found: Found) -> Trial:
    def graded() -> list[str]:
        alarms = ["alarm"] * len(found.unread) if found.sheets else []
        return [*outcomes(truth, (interpret(each, Options()) for each in found.sheets)), *alarms]

    trial = Trial(group, graded())
    for risk in RISKS:
        with patch.multiple(
            doubts, RISK=risk, RISK_WHILE_ASKING=min(risk, doubts.RISK_WHILE_ASKING)
        ):
            trial.by_risk[risk] = graded()
    return trial


def run_trial(data: Path, split: Split, index: int) -> Trial:
    cv2.setNumThreads(1)
    group, truth, jpeg = simulate(
        np.random.default_rng([index, *split.encode()]), _load(data, split)
    )
    with open_document(jpeg, Options()) as document:
        return judge(group, truth, search(document.page(1)))


def report(trials: list[Trial]) -> None:
    def row(label: str, graded: list[list[str]]) -> None:
        counts = Counter(outcome for each in graded for outcome in each)
        print(label, len(graded), *(counts[column] for column in COLUMNS), sep=" | ")

    print("group | sheets", *COLUMNS, sep=" | ")
    for group in [*sorted({trial.group for trial in trials}), "all"]:
        row(group, [trial.outcomes for trial in trials if group in (trial.group, "all")])
    print("\nWere RISK another:")
    for game in ("qwixx", "qwinto"):
        for risk in RISKS:
            row(f"{game} {risk}", [each.by_risk[risk] for each in trials if game in each.group])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["calibration", "test"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--photos", type=int, default=2000)
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        trial = partial(run_trial, args.data, args.split)
        report(list(pool.map(trial, range(args.photos), chunksize=20)))


if __name__ == "__main__":
    main()
