"""Whether each sheet on a crowded, simulated table is read once: python -m benchmarks.scenes

`exact` counts whole sheets. A sheet is `lost` if nothing says that it is missing, and an `alarm`
is an unread piece or a sheet that is not there.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import cv2

import scanner
from models.generator import material
from scanner.result import Result

from .accuracy import outcomes
from .tables import SCENES, Table, scene

COLUMNS = ("whole", "exact", "asked", "hidden", "silent", "accused", "unasked", "lost", "alarm")


def table_outcomes(table: Table, result: Result) -> Iterator[str]:
    """Grades a result, pairing each sheet that was read with the most alike on the table."""
    played = dict(enumerate(table.whole + table.hidden))
    read = dict(enumerate(result.sheets))
    yield from ["whole"] * len(table.whole) + ["hidden"] * len(table.hidden)

    def differences(pair: tuple[int, int]) -> int:
        return len(played[pair[0]].cells().items() ^ read[pair[1]].marks.cells().items())

    for truth, found in sorted(product(played, read), key=differences):
        if truth in played and found in read:
            for outcome in outcomes(played.pop(truth), [read.pop(found)]):
                if truth < len(table.whole) or outcome not in ("exact", "asked"):
                    yield outcome
    for extra in read.values():
        yield {"ok": "silent", "impossible": "accused"}.get(extra.status, "alarm")
    if not result.error:
        yield from ["lost"] * (len(played) - len(result.unread))
        yield from ["alarm"] * (len(result.unread) - len(played))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="for fonts, writers and designs kept for testing")
    parser.add_argument("--photos", type=int, default=60, help="of each scene")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    source = material.load(args.data, "test") if args.data else material.Material()
    print("scene", *COLUMNS, sep=" | ")
    for kind in SCENES:
        counts = Counter[str]()
        for seed in range(args.photos):
            photo, table = scene(kind, seed, source)
            counts.update(table_outcomes(table, scanner.scan(photo)[0]))
        print(kind, *(counts[column] for column in COLUMNS), sep=" | ")


if __name__ == "__main__":
    main()
