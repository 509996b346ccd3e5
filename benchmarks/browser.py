"""The site beside the native reader: python -m benchmarks.browser [FOLDER ...] [--truth FILE]

It gives the download's size, the time from opening the installed app to the first total, the time
of a warm photo, the memory over 30 large photos, and how the folders' photos are read in each.
Run it on an idle machine: a player waits for the clock, so the targets are ratios of clock times.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import cv2

import scanner
from scanner.site.build import build_site

from . import tabs
from .fixtures import SMALL, TWELVE_MEGAPIXELS, photo
from .speed import cold_seconds, saved
from .static_host import StaticHost
from .tabs import Seconds, Tab, chromium_tab, timed
from .webkit import webkit

PARTS = ("size", "cold", "warm", "readings", "memory")
SAMPLES = Path(__file__).parents[1] / "sample_sheets"
MEMORY_PHOTOS = 30
Json = dict[str, Any]


def size(site: Path) -> None:
    """The pieces are gzipped as they lie. A first visit also loads the page's files singly."""
    bundles = json.loads((site / "release.json").read_text())["bundles"]
    sizes = {name: sum(pieces.values()) / 1e6 for name, pieces in bundles.items()}
    parts = ", ".join(f"{name} {megabytes:.1f}" for name, megabytes in sizes.items())
    total = sum(sizes.values()) + sizes["shell"]
    print(f"download: {total:.1f} MB gzipped, with the shell counted twice ({parts})")


def cold(url: str, profile: Path, path: Path, repeats: int) -> None:
    """Times a browser that has just started, in turns with `rollscan score`."""

    def first_total(tab: Tab) -> None:
        tab.go(f"{url}#/")
        tabs.play(tab, path)

    score = partial(cold_seconds, Path(sys.executable), str(profile.with_name("bytecode")), path)
    score()  # compiles its modules, as an install would
    ours, natives = [], []
    for _ in range(repeats):
        with chromium_tab(profile) as tab:
            time.sleep(2)  # the browser's own start is not the app's
            ours.append(timed(partial(first_total, tab)))
        began = time.perf_counter()
        processor = score()
        natives.append(Seconds(time.perf_counter() - began, processor))
    print(f"cold, to the first total: {compared(ours, natives)}")


def warm(tab: Tab, label: str, paths: list[Path], repeats: int) -> None:
    """Times the reading alone, and then all that a player waits for: pictures, saving, drawing."""
    ours, natives = [], []
    for path in [*paths, *paths]:  # a browser compiles what is used often a second time
        tabs.scan(tab, path)
        scanner.scan(path)
    for path in paths * repeats:
        ours.append(timed_scan(tab, path)[1])
        natives.append(timed_native(path)[1])
    print(f"  warm, {label}: {compared(ours, natives)}")
    whole = median(timed(partial(tabs.play, tab, path)).clock for path in paths)
    print(f"    from choosing the file until it is saved and shown: {whole * 1e3:.0f} ms")


def timed_scan(tab: Tab, path: Path) -> tuple[Json, Seconds]:
    replies = []
    processor = timed(lambda: replies.append(tabs.scan(tab, path))).processor
    [(reply, clock)] = replies
    return reply.get("results", [{"sheets": []}])[0], Seconds(clock, processor)


def timed_native(path: Path) -> tuple[Json, Seconds]:
    clock, processor = time.perf_counter(), time.process_time()
    result = scanner.scan(path)[0]
    return result.to_dict(), Seconds(time.perf_counter() - clock, time.process_time() - processor)


def compared(ours: list[Seconds], natives: list[Seconds]) -> str:
    def one(kind: str) -> str:
        here, native = (median(getattr(each, kind) for each in side) for side in (ours, natives))
        return (
            f"{kind} {here * 1e3:.0f} ms, native {native * 1e3:.0f} ms, {here / native:.1f} times"
        )

    return "; ".join(map(one, Seconds._fields))


def readings(tab: Tab, paths: list[Path], truth: dict[Path, list[Json]]) -> None:
    """Names each photo that is read differently, or silently wrong, and counts as it goes."""
    counts = Counter[str]()
    for done, path in enumerate(Random(0).sample(paths, len(paths)), 1):
        ours, native = timed_scan(tab, path)[0]["sheets"], timed_native(path)[0]["sheets"]
        totals, statuses = (differing(ours, native, key) for key in ("total", "status"))
        found = {"other total": totals, "other status": statuses}
        if (right := truth.get(path.resolve())) is not None:
            found |= {"silent": silent(ours, right), "silent natively": silent(native, right)}
            counts["with a known answer"] += len(native)
        counts.update(found, sheets=len(native))
        if any(found.values()):
            sides = ([(s["total"], s["status"]) for s in side] for side in (ours, native))
            print(
                "    {}: {}, natively {}".format(path, *sides), *filter(found.get, found), sep="; "
            )
        if done % 100 == 0 or done == len(paths):
            print(f"  readings of {done} photos: {dict(counts)}", flush=True)


def differing(ours: list[Json], native: list[Json], key: str) -> int:
    """Returns how many sheets differ in that field, or are found on one side only."""
    one, other = (Counter(sheet[key] for sheet in side) for side in (ours, native))
    return max((one - other).total(), (other - one).total())


def silent(sheets: list[Json], right: list[Json]) -> int:
    """Returns how many sheets are `ok` with a total that none of the right ones has."""
    sure = Counter(sheet["total"] for sheet in sheets if sheet["status"] == "ok")
    return (sure - Counter(sheet["total"] for sheet in right)).total()


def memory(tab: Tab, paths: list[Path], folder: Path) -> None:
    """Plays 30 large photos in one night. Bytes after its end make each a new file."""
    jpegs = (paths[i % len(paths)].read_bytes() + b"x" * i for i in range(MEMORY_PHOTOS))
    print(f"  memory in MB, private (resident): {in_words(tabs.memory())} at the start")
    peaks = []
    for number, path in enumerate(saved(str(folder), "memory", jpegs), 1):
        peaks.append(tabs.peak_memory(partial(tabs.play, tab, path)))
        if number % 5 == 0:
            after, most = in_words(tabs.memory()), in_words(max(peaks[-5:]))
            print(f"    after {number} photos {after}; at most {most} in these five", flush=True)


def in_words(size: tabs.Megabytes) -> str:
    return f"{size.private:.0f} ({size.resident:.0f})"


def answers_in(file: Path) -> dict[Path, list[Json]]:
    lines = map(json.loads, file.read_text().splitlines())
    return {(file.parent / line["source"]).resolve(): line["sheets"] for line in lines}


def photos_in(places: list[Path]) -> list[Path]:
    paths = (path for place in places for path in (place, *sorted(place.rglob("*"))))
    return [path for path in paths if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp")]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folders", type=Path, nargs="*", default=[SAMPLES], help="photos to read in both")
    add("--truth", type=Path, default=SAMPLES / "answers.jsonl", help="their right results")
    add("--large", type=Path, nargs="+", help="12-megapixel photos, in place of simulated ones")
    add("--small", type=Path, nargs="+", help="ordinary photos to time, likewise")
    add("--site", type=Path, help="a site that is built already")
    add("--only", nargs="+", choices=PARTS, default=PARTS)
    add("--browsers", nargs="+", choices=("chromium", "webkit"), default=["chromium", "webkit"])
    add("--repeats", type=int, default=3)
    return parser.parse_args()


def main() -> None:
    args = arguments()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder, made = Path(scratch), partial(saved, scratch)
        if not args.site:
            build_site(folder / "site")
        large = args.large or made("large", (photo(n, TWELVE_MEGAPIXELS) for n in range(6)))
        small = args.small or made("small", (photo(n, SMALL) for n in range(10)))
        with StaticHost(args.site or folder / "site") as host:
            if "size" in args.only:
                size(host.folder)
            for name in args.browsers:
                print(f"{name}:", flush=True)
                with chromium_tab(folder / "profile") if name == "chromium" else webkit() as tab:
                    tabs.install(tab, host.url)
                    if "memory" in args.only:
                        memory(tab, large, folder)
                    if "warm" in args.only:
                        warm(tab, "12 megapixels", large, args.repeats)
                        warm(tab, "ordinary photos", small, args.repeats)
                    if "readings" in args.only:
                        readings(tab, photos_in(args.folders), answers_in(args.truth))
        # The host has stopped. WebKit's driver keeps no storage from one start to the next.
        if "cold" in args.only and "chromium" in args.browsers:
            cold(host.url, folder / "profile", large[0], args.repeats)


if __name__ == "__main__":
    main()
