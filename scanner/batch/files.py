"""Lists the files under the paths that were given."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from scanner import SIGNATURE

_SYSTEM_FILES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "@eadir"}
_VIDEOS = (".mov", ".mp4", ".mp", ".m4v", ".3gp", ".avi", ".mkv", ".mts", ".webm")
_SIDECARS = (".aae", ".xmp", ".json")
_RESULTS = re.compile(r'[^\0]*?"(source|sheets)"\s*:')  # text, even if its start was mistyped
_SPREADSHEET = re.compile(r'"?source"?."?page"?."?sheet"?|"?place"?."?player"?."?games"?')
_SCORECARD = re.compile(r".+  (Qwi(xx|nto).*  [\w ]+|[a-z]+-(sheet|file|large|error): .*)\r?\n")


class Listing:
    """`files` are in natural order, with each folder's own files before its subfolders'."""

    def __init__(self, paths: Iterable[str], own_output: Iterable[Path] = ()) -> None:
        self.passed_over = 0
        self._own = {os.path.realpath(path) for path in own_output}
        self.files = [
            file
            for path in paths
            for file in (self._walk(path, set()) if os.path.isdir(path) else [path])
        ]

    def _walk(self, folder: str, visited: set[str]) -> Iterator[str]:
        if (real := os.path.realpath(folder)) in visited:  # reached again by a link
            self.passed_over += 1
            return
        visited.add(real)
        try:
            names = os.listdir(folder)
        except OSError:
            yield folder  # scanning it gives the result that says what is wrong
            return
        subfolders = []
        for name in sorted(names, key=_natural):
            path = os.path.join(folder, name)
            if _is_clutter(path) or self._is_own(path):
                self.passed_over += 1
            elif os.path.isdir(path):
                subfolders.append(path)
            else:
                yield path
        for subfolder in subfolders:
            yield from self._walk(subfolder, visited)

    def _is_own(self, path: str) -> bool:
        """This run's output is known by name, and an earlier run's by how it begins."""
        if os.path.realpath(path) in self._own:
            return True
        head = _head(path)
        return SIGNATURE in head or any(p.match(head) for p in (_RESULTS, _SPREADSHEET, _SCORECARD))


def _is_clutter(path: str) -> bool:
    name = os.path.basename(path).lower()
    beside_a_photo = name.endswith(_VIDEOS + _SIDECARS) and not os.path.isdir(path)
    return name.startswith(".") or name in _SYSTEM_FILES or beside_a_photo


def holds_results(path: str) -> bool:
    return bool(_RESULTS.match(_head(path)))


def _head(path: str) -> str:
    """As text. Notepad may add a byte order mark, and PowerShell's `>` writes UTF-16."""
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            start = file.read(4096)
    except OSError:
        return ""
    return start.decode(json.detect_encoding(start), "replace")


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts "scan 2" before "Scan 10"."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], name
