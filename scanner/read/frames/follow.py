"""Takes frames one at a time, and keeps account of the sheets in them."""

from itertools import count
from math import sqrt

from scanner.geometry.photo import Photo, resized
from scanner.options import Options
from scanner.read.vision.sighting import Sighting, examine

from .glance import Glance, glances
from .identity import differences
from .ledger import NEAR, Entry, Glimpse, Place, account, with_visit
from .looks import Looks
from .motion import Odometer
from .tracks import Track

# Seconds between frames: while things move, while a sheet is being read, and once all is settled.
QUICK, STEADY, IDLE = 0.06, 0.12, 0.13
MOVING = 0.15  # picture widths a second
# Search pictures, as the side of a square of the same area.
USUAL_SIDE, CLOSER_SIDE = 288, 600
EASY_PITCH = 15  # pixels in the search picture
LOOK_CLOSER = 0.7  # seconds between searches for sheets that are too small for the usual one


class Follower:
    def __init__(self, options: Options, live: bool = False) -> None:
        """A `live` one keeps its flats, since a browser's pictures last for one reply only."""
        self.tracks: list[Track] = []  # the grids in the last frame
        self._options, self._live = options, live
        self._numbers = count()
        self._entries: list[Entry] = []
        self._glimpses: list[Glimpse] = []
        self._odometer = Odometer()
        self._last, self._pause, self._looked_closer = -1.0, 0.0, 0.0

    def wants(self, at: float) -> bool:
        """Whether a frame from that second is worth decoding."""
        return not 0 < at - self._last < self._pause

    def see(self, photo: Photo, at: float) -> None:
        image = photo.at_least(1)
        self._odometer.advance(image, photo.width, at - self._last)
        moving = bool(abs(self._odometer.speed).max() > MOVING)
        small = resized(image, self._zoom(photo, at, moving))
        self._match(glances(photo, small))
        for track in self.tracks:
            sighting = examine(image, track.glance.fit, 1) if track.worth_reading(at) else None
            track.note(sighting, at)
            if sighting and sighting.verdict.readable:
                self._add(track, sighting, at)
        unsettled = [track for track in self.tracks if track.visit and not track.settled]
        unsteady = any(
            not track.still or (track.visit and not track.visit.confirmed) for track in self.tracks
        )
        self._last = at
        self._pause = QUICK if moving or unsteady else STEADY if unsettled else IDLE

    def so_far(self) -> tuple[list[Entry], list[Glimpse]]:
        """Returns the sheets in order of appearance, and those that were only glimpsed."""
        entries, glimpses = self._entries, list(self._glimpses)
        for track in self.tracks:
            entries = with_visit(entries, track.visit)[0] if track.visit else entries
            glimpses += [track.glimpse] if track.glimpse else []
        return account(entries, glimpses)

    def _zoom(self, photo: Photo, at: float, moving: bool) -> float:
        """Returns the least zoom that shows the sheets in view, or now and then a closer one."""
        side = sqrt(photo.width * photo.height)
        pitches = [track.glance.fit.pitch for track in self.tracks if track.verdict]
        zoom = max(USUAL_SIDE / side, EASY_PITCH / min(pitches, default=side))
        far = not pitches or zoom > USUAL_SIDE / side
        if far and not moving and at - self._looked_closer >= LOOK_CLOSER:
            self._looked_closer, zoom = at, 1
        return min(zoom, CLOSER_SIDE / side, 1)

    def _match(self, seen: list[Glance]) -> None:
        """Gives each grid the track that lies in its place, and ends the tracks that get none."""
        waiting, self.tracks = self.tracks, []
        for glance in seen:
            place = Place(glance.centre - self._odometer.origin, glance.length)
            if any(place.apart(track.place) < NEAR / 3 for track in self.tracks):
                continue  # a second fit to one sheet
            nearest = min(waiting, key=lambda track: place.apart(track.place), default=None)
            if nearest and place.apart(nearest.place) < NEAR:
                waiting.remove(nearest)
                nearest.move(glance, place)
                self.tracks.append(nearest)
            else:
                self.tracks.append(Track(glance, place, next(self._numbers)))
        for track in waiting:
            self._end_visit(track)
            if track.glimpse:
                self._glimpses.append(track.glimpse)

    def _add(self, track: Track, sighting: Sighting, at: float) -> None:
        looks = Looks.of(sighting, at)
        if track.visit and differences(track.visit.looks, looks):
            self._end_visit(track)
        looks = track.visit.looks + looks if track.visit else looks
        track.visit = Entry(looks, [track.place], self._options)
        entries, index = with_visit(self._entries, track.visit)
        track.sheet = entries[index]

    def _end_visit(self, track: Track) -> None:
        if track.visit:
            self._entries, index = with_visit(self._entries, track.visit)
            if not self._live:
                self._entries[index] = self._entries[index].stored()
        track.visit = track.sheet = None
