"""Accuracy on simulated photos whose fonts, writers, designs and tables training never saw.

python -m benchmarks.accuracy calibration --data DIR    for choosing the thresholds
python -m benchmarks.accuracy test --data DIR           for reporting
"""

import argparse
import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise, product
from math import sqrt
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from PIL import Image as Pillow

from models.generator import games, material, photos
from models.generator.chance import pick, weighted
from models.generator.material import Split
from scanner import Options
from scanner.interpret.evidence import gather
from scanner.interpret.reading import SURE, interpret
from scanner.pages import open_document
from scanner.rules.sheet import Sheet
from scanner.vision.search import find_sheets
from scanner.vision.sighting import Sighting

VARIANTS = {"classic": 7, "mixed-colours": 1, "mixed-numbers": 1, "big-points": 1}
THRESHOLDS = (0.9, 0.94, 0.98, 0.99, 0.995, 0.999)
TEMPERATURES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5)
BANDS = (0, 0.5, 0.8, 0.94, 0.99, 0.999, 1.01)
_load = cache(material.load)


@dataclass
class Trial:
    group: str
    sheets: list[tuple[bool, bool, str]] = field(default_factory=list)  # exact, right total, status
    # If exact, and the threshold above which the sheet would be asked about.
    margins: list[tuple[bool, float]] = field(default_factory=list)
    cells: list[tuple[bool, float, bool]] = field(default_factory=list)  # ok, confidence, right
    numbers: list[tuple[bool, bool]] = field(default_factory=list)  # right alone; with the rules
    surprise: dict[str, list[list[float]]] = field(default_factory=partial(defaultdict, list))

    def outcomes(self) -> Iterator[str]:
        for exact, right_total, status in self.sheets:
            yield from ["exact"] * exact
            if status != "ok":
                yield "accused" if status == "impossible" else "review"
            elif not exact:
                yield "silent"
                yield from ["silent, total wrong"] * (not right_total)
        if not self.sheets:
            yield "missed"


def simulate(data: Path, split: Split, index: int) -> tuple[str, Sheet, bytes]:
    """A quarter are hard photos, and two in five have their sums written."""
    rng, source = np.random.default_rng([index, *split.encode()]), _load(data, split)
    game = weighted(rng, {"qwixx": 0.55, "qwinto": 0.45})
    variant = weighted(rng, VARIANTS) if game == "qwixx" else "classic"
    sheet = pick(rng, games.play(rng, game, variant, 2))
    page = photos.filled_in(
        rng, source, sheet, photos.right_sums(sheet) if rng.random() < 0.4 else {}
    )
    hardship = pick(rng, photos.HARDSHIPS) if rng.random() < 0.25 else None
    file = io.BytesIO()
    Pillow.fromarray(photos.photograph(rng, source, [page], hardship=hardship)).save(
        file, "JPEG", quality=90
    )
    return game + "-hard" * bool(hardship), sheet, file.getvalue()


def run_trial(data: Path, split: Split, index: int) -> Trial:
    cv2.setNumThreads(1)
    group, truth, jpeg = simulate(data, split, index)
    with open_document(jpeg, Options()) as document:
        return judge(group, truth, find_sheets(document.page(1)))


def judge(group: str, truth: Sheet, sightings: list[Sighting]) -> Trial:
    trial = Trial(group)
    for sighting in (each for each in sightings if each.verdict.readable):
        sheet = interpret(sighting, Options())
        exact = (sheet.marks.cells(), sheet.total) == (truth.cells(), truth.total)
        trial.sheets.append((exact, sheet.total == truth.total, sheet.status))
        with patch.dict(SURE, marks=0, numbers=0):
            asked_anyway = interpret(sighting, Options()).status != "ok"
        trial.margins.append((exact, 0 if asked_anyway else min(sheet.confidence.values())))
        wanted, read, evidence = truth.cells(), sheet.marks.cells(), gather(sighting)
        for name in wanted.keys() & evidence.keys():
            chances = evidence[name].chances
            model = "numbers" if name in sighting.numbers else "marks"
            alone = max(chances, key=chances.__getitem__)
            if name.startswith("penalty") and read[name] != wanted[name]:
                read[name] = alone  # a sheet keeps only their count
            right = read[name] == wanted[name]
            trial.cells.append((sheet.status == "ok", sheet.confidence[name], right))
            if model == "numbers" and wanted[name] is not None:
                trial.numbers.append((alone == wanted[name], right))
            own, rest = chances.get(wanted[name], 0) + 1e-7, np.array([*chances.values()]) + 1e-7
            losses = [np.log((rest ** (1 / t)).sum() / own ** (1 / t)) for t in TEMPERATURES]
            trial.surprise[model].append(losses)
    return trial


def rate(count: int, total: int) -> str:
    """With its 95% Wilson interval."""
    middle, z = (count + 1.92) / (total + 3.84), 1.96
    half = z / (total + 3.84) * sqrt(count * (total - count) / max(total, 1) + 0.96)
    return f"{count / max(total, 1):.2%} ({max(0, middle - half):.2%} to {middle + half:.2%})"


def report(trials: list[Trial]) -> None:
    kinds = ("exact", "silent", "silent, total wrong", "review", "accused", "missed")

    print("group | photos", *kinds, sep=" | ")
    for group in [*sorted({trial.group for trial in trials}), "all"]:
        chosen = [trial for trial in trials if group in (trial.group, "all")]
        counts = Counter(outcome for trial in chosen for outcome in trial.outcomes())
        rates = [f"{counts[kind]}: {rate(counts[kind], len(chosen))}" for kind in kinds]
        print(group, len(chosen), *rates, sep=" | ")

    print("\ngame | asking about cells below | silent | review")
    for game, threshold in product(("qwixx", "qwinto"), THRESHOLDS):
        margins = [each for trial in trials if game in trial.group for each in trial.margins]
        silent = sum(not exact and margin >= threshold for exact, margin in margins)
        asked = sum(margin < threshold for _, margin in margins)
        print(game, threshold, rate(silent, len(margins)), rate(asked, len(margins)), sep=" | ")

    print("\nsheets | confidence from | cells | mean | right")
    ok, confidence, right = np.array([cell for trial in trials for cell in trial.cells]).T
    for label, (low, high) in product(("ok", "flagged"), pairwise(BANDS)):
        band = (ok == (label == "ok")) & (confidence >= low) & (confidence < high)
        if band.any():
            mean, share = f"{confidence[band].mean():.3%}", f"{right[band].mean():.3%}"
            print(label, low, band.sum(), mean, share, sep=" | ")
    alone, helped = np.array([number for trial in trials for number in trial.numbers]).T
    print(f"\n{len(alone)} Qwinto numbers; the reader alone: {rate(alone.sum(), len(alone))}")
    print(f"with the rules and the sums: {rate(helped.sum(), len(alone))}")
    print("\nLog loss, were the temperature multiplied by", *TEMPERATURES)
    for model in ("marks", "numbers"):
        losses = np.mean([loss for trial in trials for loss in trial.surprise[model]], axis=0)
        print(model, *(f"{loss:.5f}" for loss in losses))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["calibration", "test"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--photos", type=int, default=3000)
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        trial = partial(run_trial, args.data, args.split)
        report(list(pool.map(trial, range(args.photos), chunksize=20)))


if __name__ == "__main__":
    main()
