"""How `rollscan review` copes with 1,000 different sheets: python -m benchmarks.review"""

import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import httpx
import numpy as np

import scanner
from models.generator import games
from scanner.batch.evening import Settings

from .fixtures import TWELVE_MEGAPIXELS, folder_of, megabytes, photo

SHEETS, VISITED = 1000, 100


def main() -> None:
    jpegs = [photo(2 * seed, TWELVE_MEGAPIXELS) for seed in range(4)]
    read = [scanner.scan(jpeg)[0] for jpeg in jpegs]
    rng = np.random.default_rng(0)
    played = [marks for _ in range(SHEETS // 4) for marks in games.play(rng, "qwixx", "classic", 4)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder_of(Path(scratch, "photos"), jpegs, SHEETS)
        lines = []
        for i, marks in enumerate(played):  # four photos serve for the pictures of them all
            sheet = replace(read[i % 4].sheets[0], marks=marks, written={}, doubts=())
            lines.append(replace(read[i % 4], source=str(folder / f"{i}.jpg"), sheets=[sheet]))
        lines[0] = replace(lines[0], own=Settings(game_per=4).keys())
        (results := Path(scratch, "results.jsonl")).write_text(
            "\n".join(each.to_json() for each in lines)
        )
        start, command = (
            time.perf_counter(),
            [sys.executable, "-m", "scanner", "review", str(results)],
        )
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                link = re.findall(r"http\S+", server.stderr.readline())[0]
                with httpx.Client(base_url=link, trust_env=False, timeout=60) as http:
                    assert len(http.get("api/review").json()["entries"]) == SHEETS
                    print(f"{SHEETS:,} sheets open in {time.perf_counter() - start:.1f} s")
                    visit(http, server.pid)
            finally:
                server.terminate()


def visit(http: httpx.Client, pid: int) -> None:
    pictures, saves = [], []
    for number in range(VISITED):
        entry = http.get(f"api/entries/{number}").json()
        drawn = http.get(f"api/entries/{number}/pictures")
        change = {
            "version": entry["version"],
            "sheet": entry["sheet"] | {"player": f"P{number % 40}"},
        }
        saved = http.put(f"api/entries/{number}", json=change).raise_for_status()
        assert drawn.json()["margins"]
        pictures.append(drawn.elapsed.total_seconds())
        saves.append(saved.elapsed.total_seconds())
        if number + 1 in (10, VISITED):
            print(f"after {number + 1} sheets: {sum(megabytes(pid)):.0f} MB with its worker")
    print(f"medians: pictures {median(pictures):.2f} s, a save {median(saves):.2f} s")


if __name__ == "__main__":
    main()
