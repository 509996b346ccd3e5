"""What the person with the camera could do to help, and whether there is any need to go on."""

from collections.abc import Sequence

from scanner.read.vision.verify import Verdict
from scanner.words import Phrase

from .glimpses import Glimpse
from .sheets import FollowedSheet
from .tracks import WHOLE, Track

SMALL_PITCH = 36  # pixels: an unsettled sheet with less is worth a closer look
# What so many looks have not settled, or has been out of view for so many seconds, is a question.
ENOUGH_LOOKS, LEFT_BEHIND = 10, 1.5


def advice(
    tracks: Sequence[Track], sheets: Sequence[FollowedSheet], glimpses: Sequence[Glimpse]
) -> str:
    """Returns a Phrase, about the unsettled sheet that is most in view if there is one."""
    shown = [track for track in tracks if track.worth_showing]
    unsure = [track for track in shown if track.sheet and not track.sure]
    track = max(unsure or shown, key=lambda t: (t.glance.in_frame, not t.sure), default=None)
    if track and not track.sure:
        return _about(track)
    if any(all(glimpse is not each.glimpse for each in tracks) for glimpse in glimpses):
        return Phrase("A sheet went by too quickly. Go back to it.")
    return Phrase("On to the next sheet") if sheets else Phrase("Hold the phone over a sheet")


def _about(track: Track) -> str:
    obstacles = track.sheet.looks.obstacles if track.sheet else []
    if track.blurred:
        return Phrase("Hold still")
    if track.glance.in_frame < WHOLE or any(view.obstacle == "out-of-frame" for view in obstacles):
        return Phrase("Get all of the sheet in view")
    if any(view.glare for view in obstacles):
        return Phrase("Tilt away from the lamp")
    if any(view.obstacle == "covered" for view in obstacles):
        return Phrase("Uncover the sheet")
    if track.verdict is Verdict.UNSUPPORTED:
        return Phrase("rollscan does not know this sheet")
    if track.sheet and not track.sheet.confirmed and track.sheet.legible:
        return Phrase("Hold still")
    doubtful = track.sheet and track.sheet.looks.count > 2
    if track.glance.fit.pitch < SMALL_PITCH or doubtful:
        return Phrase("Move closer")
    return Phrase("Hold still")


def is_exhausted(sheet: FollowedSheet, at: float) -> bool:
    """Whether more frames are unlikely to settle this sheet."""
    return sheet.looks.count >= ENOUGH_LOOKS or at - sheet.looks.last > LEFT_BEHIND
