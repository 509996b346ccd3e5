"""One thread's time for a scan, as a ratio to decoding the same file: python -m benchmarks.speed

Photos of your own can be given as arguments, in place of the simulated ones.
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

import scanner
from scanner import pipeline
from scanner.vision import lattice, search, sighting

from .fixtures import SMALL, TWELVE_MEGAPIXELS, photo

STAGES: dict[str, list[tuple[object, str]]] = {
    "decode": [(cv2, "imdecode"), (cv2, "cvtColor")],
    "locate": [(search, "resized"), (search, "HeatMaps")],
    "fit": [(lattice, "_links"), (lattice, "_matches"), (lattice, "_fit")],
    "deskew": [(sighting, "deskew"), (sighting, "unbend")],
    "refine": [(sighting, "find_boxes")],
    "classify": [(sighting, "read_marks"), (sighting, "read_numbers")],
    "interpret": [(pipeline, "interpret")],
}


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def shares(jpegs: list[bytes]) -> str:
    spent: dict[str, float] = dict.fromkeys(STAGES, 0)

    def timed(stage: str, function: Callable[..., Any], *args: Any) -> Any:
        start = time.perf_counter()
        result = function(*args)
        spent[stage] += time.perf_counter() - start
        return result

    with ExitStack() as stack:
        for stage, functions in STAGES.items():
            for module, name in functions:
                stack.enter_context(
                    patch.object(module, name, partial(timed, stage, getattr(module, name)))
                )
        total = seconds(lambda: [scanner.scan(jpeg) for jpeg in jpegs], 1)
    spent["other"] = total - sum(spent.values())
    return ", ".join(f"{stage} {part / total:.0%}" for stage, part in spent.items())


def warm(label: str, jpegs: list[bytes]) -> None:
    read = Counter(sheet.status for jpeg in jpegs for sheet in scanner.scan(jpeg)[0].sheets)
    decodes, scans = np.array(
        [
            (
                seconds(partial(cv2.imdecode, np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)),
                seconds(partial(scanner.scan, jpeg)),
            )
            for jpeg in jpegs
        ]
    ).T
    print(
        f"{label}: scan {scans.mean() * 1e3:.1f} ms, imdecode {decodes.mean() * 1e3:.1f} ms, "
        f"ratio {scans.sum() / decodes.sum():.2f} (worst {(scans / decodes).max():.2f}); "
        f"{np.mean([*map(len, jpegs)]) / 1e6:.2f} MB each; sheets {dict(read)}\n  {shares(jpegs)}"
    )


def cold(jpeg: bytes) -> None:
    def run(*arguments: str) -> float:
        command = [sys.executable, *arguments]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 9)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "photo.jpg")
        path.write_bytes(jpeg)
        imports, score = (
            run("-c", "import cv2, onnxruntime"),
            run("-m", "scanner", "score", str(path)),
        )
    print(f"cold: score {score:.2f} s, imports {imports:.2f} s, ratio {score / imports:.2f}")


def main() -> None:
    cv2.setNumThreads(1)
    if sys.argv[1:]:
        return warm("given photos", [Path(path).read_bytes() for path in sys.argv[1:]])
    large = [photo(seed, TWELVE_MEGAPIXELS) for seed in range(10)]
    warm("12 megapixels", large)
    warm("1600x1200", [photo(seed, SMALL) for seed in range(20)])
    return cold(large[0])


if __name__ == "__main__":
    main()
