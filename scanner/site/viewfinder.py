"""In the browser: reads the live camera's frames, and says what the viewfinder should show."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scanner.geometry.photo import Photo
from scanner.options import Options
from scanner.read.frames.advice import advice, is_complete
from scanner.read.frames.follow import Follower
from scanner.read.frames.glimpses import Glimpse
from scanner.read.frames.sheets import FollowedSheet
from scanner.read.frames.tracks import Track
from scanner.reader import read_sweep
from scanner.result import Result
from scanner.service import replies
from scanner.words import say

Json = dict[str, Any]


class Sweep:
    """The frames from one opening of the viewfinder."""

    def __init__(self, name: str, players: int, options: Options) -> None:
        self._name, self._players = name, players
        self._follower = Follower(options, live=True)
        self._saved: object = ([], 0)

    def see(self, photo: Photo, at: float) -> Json:
        self._follower.see(photo, at)
        sheets, glimpses = self._so_far()
        totals = [sheet.reading.total if sheet.sure else None for sheet in sheets]
        done = is_complete(sheets, glimpses, self._players, at)
        # The page stores each change, in case the phone ends it or this worker.
        changed, self._saved = (totals, len(glimpses)) != self._saved, (totals, len(glimpses))
        tracks = self._follower.tracks
        return {
            "outlines": [_outline(track) for track in tracks if track.worth_showing],
            "totals": totals,
            "advice": say(advice(tracks, sheets, glimpses)),
            "done": done,
            "scans": self.scans() if changed or done else None,
        }

    def scans(self) -> Json | None:
        """Returns what POST /api/scans would for the frames so far, if they show anything."""
        sheets, glimpses = self._so_far()
        result = replace(read_sweep(sheets, glimpses, Result("camera")), digest=self._name)
        return replies.scans([result]) if sheets else None

    def _so_far(self) -> tuple[Sequence[FollowedSheet], Sequence[Glimpse]]:
        sheets, glimpses = self._follower.so_far()
        if 0 < self._players <= len(sheets):  # then a mere blur was one of these, in passing
            glimpses = [glimpse for glimpse in glimpses if glimpse.verdict]
        return sheets, glimpses


_sweeps: dict[str, Sweep] = {}  # one at most


def start(name: str, players: int, rules: Json) -> None:
    options = Options(
        qwinto_scoring=rules.get("scoring") or "official",
        skip_penalty=rules.get("skip_penalty") or 0,
        pictures="plain",
    )
    _sweeps.clear()
    _sweeps[name] = Sweep(name, players, options)


def see(name: str, photo: Photo, at: float) -> Json | None:
    """Returns None if this worker has replaced the one that held the sweep."""
    return _sweeps[name].see(photo, at) if name in _sweeps else None


def scans(name: str) -> Json | None:
    return _sweeps[name].scans() if name in _sweeps else None


def end(name: str) -> None:
    _sweeps.pop(name, None)


def _outline(track: Track) -> Json:
    sure = track.sheet and track.sheet.sure
    return {
        "id": track.number,
        "corners": track.glance.outline.round().tolist(),
        "total": track.sheet.reading.total if track.sheet and sure else None,
    }
