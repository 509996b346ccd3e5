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
from timeit import timeit
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np
import simplejpeg

import scanner
from scanner import reader
from scanner.read.vision import lattice, search, sighting

from .fixtures import SMALL, TWELVE_MEGAPIXELS, photo

STAGES: dict[str, list[tuple[object, str]]] = {
    "decode": [(simplejpeg, "decode_jpeg")],
    "locate": [(search, "resized"), (search, "HeatMaps")],
    "fit": [(lattice, "_links"), (lattice, "_matches"), (lattice, "_fit")],
    "deskew": [(sighting, "deskew")],
    "refine": [(sighting, "flattened")],
    "classify": [(sighting, "read_marks"), (sighting, "read_numbers")],
    "interpret": [(reader, "interpret")],
}


def seconds(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each one's best time. They take turns, so that a busy moment slows them alike."""
    times = [[timeit(work, number=1) for work in works] for _ in range(repeats)]
    return [min(each) for each in zip(*times, strict=True)]


def shares(jpegs: list[bytes]) -> str:
    spent: dict[str, float] = dict.fromkeys(STAGES, 0)

    def timed(stage: str, function: Callable[..., Any], *args: Any, **options: Any) -> Any:
        start = time.perf_counter()
        result = function(*args, **options)
        spent[stage] += time.perf_counter() - start
        return result

    with ExitStack() as stack:
        for stage, functions in STAGES.items():
            for module, name in functions:
                stack.enter_context(
                    patch.object(module, name, partial(timed, stage, getattr(module, name)))
                )
        total = timeit(lambda: [scanner.scan(jpeg) for jpeg in jpegs], number=1)
    spent["other"] = total - sum(spent.values())
    return ", ".join(f"{stage} {part / total:.0%}" for stage, part in spent.items())


def warm(label: str, jpegs: list[bytes]) -> None:
    read = Counter(sheet.status for jpeg in jpegs for sheet in scanner.scan(jpeg)[0].sheets)
    times = []
    for jpeg in jpegs:
        decode = partial(cv2.imdecode, np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        times.append(seconds(decode, partial(scanner.scan, jpeg)))
    decodes, scans = np.array(times).T
    print(
        f"{label}: scan {scans.mean() * 1e3:.1f} ms, imdecode {decodes.mean() * 1e3:.1f} ms, "
        f"ratio {scans.sum() / decodes.sum():.2f} (worst {(scans / decodes).max():.2f}); "
        f"{np.mean([*map(len, jpegs)]) / 1e6:.2f} MB each; sheets {dict(read)}\n  {shares(jpegs)}"
    )


def cold(jpeg: bytes) -> None:
    def python(*arguments: str) -> Callable[[], object]:
        command = [sys.executable, *arguments]
        return partial(subprocess.run, command, check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "photo.jpg")
        path.write_bytes(jpeg)
        imports, score = seconds(
            python("-c", "import cv2, onnxruntime"),
            python("-m", "scanner", "score", str(path)),
            repeats=15,
        )
    print(f"cold: score {score:.2f} s, imports {imports:.2f} s, ratio {score / imports:.2f}")


def main() -> None:
    cv2.setNumThreads(1)
    if sys.argv[1:]:
        return warm("given photos", [Path(path).read_bytes() for path in sys.argv[1:]])
    large = [photo(seed, TWELVE_MEGAPIXELS) for seed in range(10)]
    warm("12 megapixels", large)
    # Once glibc has freed a block this large it keeps smaller ones. Otherwise page faults can
    # double the time of a decode, and flatter the ratio.
    np.ones(30_000_000, np.uint8)
    warm("1600x1200", [photo(seed, SMALL) for seed in range(20)])
    return cold(large[0])


if __name__ == "__main__":
    main()
