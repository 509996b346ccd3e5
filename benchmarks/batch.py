"""How `rollscan score` scales with workers and with photos: python -m benchmarks.batch

Ten photos are read over and over, so all but ten sheets are flagged as repeats. `review` has the
cost of comparing sheets that all differ.
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from .fixtures import TWELVE_MEGAPIXELS, folder_of, megabytes, photo


@dataclass(frozen=True)
class Measured:
    per_second: float
    peak: float  # megabytes, all processes together
    worker_peak: float

    def __str__(self) -> str:
        memory = f"peak {self.peak:.0f} MB, of which one worker {self.worker_peak:.0f} MB"
        return f"{self.per_second:.1f} photos a second, {memory}"


def measure(folder: Path, jobs: int) -> Measured:
    output = folder.with_suffix(".jsonl")
    command = ["score", str(folder), "--jobs", str(jobs), "--output", str(output), "--overwrite"]
    start, peak, worker_peak = time.perf_counter(), 0.0, 0.0
    with subprocess.Popen(
        [sys.executable, "-m", "scanner", *command], stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            memory = megabytes(run.pid)
            peak, worker_peak = max(peak, sum(memory)), max([worker_peak, *memory[1:]])
            time.sleep(0.1)
    elapsed, count = time.perf_counter() - start, len(output.read_text().splitlines())
    assert run.returncode == 0 and count == len(list(folder.iterdir()))
    return Measured(count / elapsed, peak, worker_peak)


def main() -> None:
    jpegs = [photo(seed, TWELVE_MEGAPIXELS) for seed in range(10)]
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (folder_of(Path(scratch, str(n)), jpegs, n) for n in (300, 3000))
        one, two, long = measure(few, 1), measure(few, 2), measure(many, 2)
    print(f"300 photos, 1 worker: {one}", f"2 workers: {two}", f"3,000 photos: {long}", sep="\n")
    print(f"2 workers are {two.per_second / one.per_second:.2f} times as fast as 1")
    time_ratio, memory_ratio = 10 * two.per_second / long.per_second, long.peak / two.peak
    print(
        f"10 times the photos take {time_ratio:.2f} times the time, {memory_ratio:.2f} the memory"
    )


if __name__ == "__main__":
    main()
