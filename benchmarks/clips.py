"""Accuracy and speed on simulated videos: python -m benchmarks.clips [SEED ...]

The thresholds were chosen on the seeds below 10.
"""

import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import cv2

import scanner
from models.generator import camera, clips
from models.generator.clips import Clip
from models.generator.material import Material
from scanner.result import Result

from .accuracy import outcomes

COLUMNS = ("sheets", "exact", "silent", "accused", "asked", "lost", "extra", "alarms")


def graded(clip: Clip, result: Result) -> Iterator[str]:
    """Yields a word of COLUMNS for each thing that came of a clip. Sheets pair up in order."""
    truths, glimpsed = list(clip.sheets), clip.kind in clips.GLIMPSED
    yield from ["sheets"] * len(truths)
    if glimpsed and len(result.sheets) < len(truths):
        del truths[1]
        yield from [] if result.unread else ["lost"]
    yield from ["alarms"] * (len(result.unread) - (len(truths) < len(clip.sheets)))
    yield from ["lost"] * (len(truths) - len(result.sheets))
    yield from ["extra"] * (len(result.sheets) - len(truths))
    for truth, sheet in zip(truths, result.sheets, strict=False):
        yield from outcomes(truth, [sheet])


def timed(path: Path) -> tuple[Result, float]:
    began = time.process_time()
    return scanner.scan(path)[0], time.process_time() - began


def main(seeds: list[int]) -> None:
    cv2.setNumThreads(1)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    frames, photos = [], []
    with tempfile.TemporaryDirectory() as folder:
        video, photo = Path(folder, "clip.mp4"), Path(folder, "photo.jpg")
        for seed in seeds:
            for number, kind in enumerate(clips.KINDS):
                for game in ("qwixx", "qwinto"):
                    material = Material() if (seed + number) % 2 else None
                    clip = clips.film(kind, game, 100 * seed + number, material=material)
                    clip.save(video)
                    result, seconds = timed(video)
                    counts[kind].update(graded(clip, result))
                    frames.append(seconds / (clip.seconds * clips.RATE))
                    # The same sheet in a photo of the same size, in the same minute.
                    still = camera.recompress(clip.frame(clip.arrival(0) + 0.1), 90)
                    cv2.imwrite(str(photo), cv2.cvtColor(still, cv2.COLOR_RGB2BGR))
                    photos.append(timed(photo)[1])
    counts["all"] = sum(counts.values(), Counter())
    print(f"{'':16}", *(f"{column:>7}" for column in COLUMNS))
    for kind, count in counts.items():
        print(f"{kind:16}", *(f"{count[column]:7}" for column in COLUMNS))
    frame, usual_photo = sum(frames) / len(frames), median(photos)
    print(
        f"A frame takes {1000 * frame:.0f} ms on average, and the median photo "
        f"{1000 * usual_photo:.0f} ms: a ratio of {frame / usual_photo:.2f}."
    )


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or [10, 11])
