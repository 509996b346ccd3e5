"""What a photo or a video does to a night. It only adds, unless it is a retake."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from scanner.night.night import Night
from scanner.night.records import Entry, Json, sheet_from, sheet_text
from scanner.night.repeats import Fingerprint, is_same
from scanner.night.retakes import SAME_SHEET, with_retake
from scanner.result import ScoredSheet
from scanner.schema.plain import scored

from .games import start_game, take_kind
from .placing import place

MOST_READINGS = 4  # that an entry keeps


@dataclass(frozen=True, eq=False)
class _Shown:
    """A sheet in the capture."""

    sheet: ScoredSheet
    text: str
    fingerprint: Fingerprint
    picture: Json | None


def add_capture(
    night: Night,
    game: int,
    results: Sequence[Json],
    pictures: Sequence[Json | None] = (),
    retake: int | None = None,
    same_game: bool = False,
) -> Json:
    """Adds what POST /api/scans made of one photo, taken while `game` was showing."""
    shown, problems = list(_sheets(results, pictures)), list(_problems(results))
    known = _known(night, shown)
    new = [each for each in shown if each not in known]
    seen_before = bool(shown) and not new and all(e.text in known[e].readings for e in shown)
    for each, entry in known.items():
        if entry.id == retake or not entry.scored(night.games[entry.game]).score.settled:
            _read_again(night, entry, each)
    repeated = [entry.id for entry in known.values()]
    capture, failed = night.new_id(), None
    if target := night.entries.get(retake or 0):
        game, failed = target.game, None if shown or not problems else problems[0][0]["message"]
        if target.id not in repeated:
            repeated += _retake(night, target, new, [*known.values()])
        problems = problems[len(_problems_beside(night, target)) :] if shown else []
    if game not in night.games:  # it was deleted while the photo was on its way
        game = start_game(night, players=[])["game"]
    game = max([game, *(entry.game for entry in known.values())])
    added = [_add_sheet(night, game, capture, each) for each in new] + [
        night.add_entry(game, capture=capture, problem=problem, corners=corners)
        for problem, corners in ([] if seen_before else problems)
    ]
    homes = [
        place(night, entries, game, same_game=same_game, beside_known=bool(known))
        for entries in _by_kind(night, added, game)
    ]
    return {
        "capture": capture,
        "game": homes[0] if homes else night.entries[repeated[0]].game if repeated else game,
        "added": [entry.id for entry in added],
        "repeated": repeated,
        "failed": failed,
    }


def delete_capture(night: Night, capture: int) -> None:
    """Deletes the entries that a capture added."""
    night.drop(*(entry for entry in night.entries.values() if entry.capture == capture))


def _sheets(results: Sequence[Json], pictures: Sequence[Json | None]) -> Iterator[_Shown]:
    sheets = (scored(sheet) for result in results for sheet in result["sheets"])
    for sheet, picture in zip(sheets, chain(pictures, repeat(None)), strict=False):
        yield _Shown(sheet, sheet_text(sheet), Fingerprint.of(sheet), picture)


def _problems(results: Sequence[Json]) -> Iterator[tuple[Json, list[list[float]] | None]]:
    """Yields each sheet that was not read, or else the failure, and where it lies."""
    for result in (result for result in results if not result.get("blank")):
        unread = result.get("unread", ())
        for each in unread:
            yield {"code": each["code"], "message": each["message"]}, each["corners"]
        if result.get("error") and (result["sheets"] or not unread):
            yield result["error"], None


def _known(night: Night, shown: list[_Shown]) -> dict[_Shown, Entry]:
    """Returns the entry that each sheet certainly is, if any. No entry is taken for two sheets."""
    known: dict[_Shown, Entry] = {}
    for _, entry in sorted(night.entries.items()):
        if not (fingerprint := entry.scored(night.games[entry.game]).fingerprint):
            continue
        for each in (each for each in shown if each not in known):
            same_picture = each.sheet.corners and each.text in entry.readings
            if same_picture or is_same(fingerprint, each.fingerprint):
                known[each] = entry
                break
    return known


def _retake(night: Night, target: Entry, new: list[_Shown], known: list[Entry]) -> list[int]:
    """Puts new sheets in the place of what was retaken, and takes them out of `new`.

    Returns the entries that got a sheet.
    """
    game = night.games[target.game]
    fitting = [e for e in new if e.sheet.marks.played and _fits(night, target, e)]
    if target.problem:
        beside = [e for e in night.entries_in(game.number) if e.capture == target.capture]
        unread = _problems_beside(night, target)
        # Only a name, or a sheet beside it, shows that what failed was of this game.
        if not (target.player or len(beside) > len(unread)) or not 0 < len(fitting) <= len(unread):
            if new or any(entry.capture != target.capture for entry in known):
                night.drop(target)
            return []
        # With several, a name cannot be told from its neighbour's.
        for entry in unread[: len(fitting)] if len(fitting) > 1 else ():
            night.revise(entry, player=None)
        pairs = [(night.entries[e.id], each) for e, each in zip(unread, fitting, strict=False)]
    else:
        old = target.scored(game).fingerprint
        alike = [e for e in fitting if old and old.likeness(e.fingerprint) >= SAME_SHEET]
        pairs = [(target, each[0]) for each in (alike, fitting) if len(each) == 1][:1]
    for entry, each in pairs:
        new.remove(each)
        take_kind(night, game.number, each.sheet.marks.game)
        _read_again(night, entry, each)
    return [entry.id for entry, _ in pairs]


def _fits(night: Night, target: Entry, shown: _Shown) -> bool:
    kinds = {night.kind_of(entry) for entry in night.entries_in(target.game)}
    return kinds <= {None, shown.sheet.marks.game}


def _problems_beside(night: Night, target: Entry) -> list[Entry]:
    """Returns the problems that are left of the target's capture, its own first."""
    left = [e for e in night.entries_in(target.game) if e.problem and e.capture == target.capture]
    return sorted(left, key=lambda entry: entry.id != target.id)


def _read_again(night: Night, entry: Entry, shown: _Shown) -> None:
    if shown.text in entry.readings:
        return
    game = night.games[entry.game]
    *earlier, present, new = (
        sheet_from(text, game.scoring, game.skip_penalty)
        for text in [*entry.readings, entry.sheet, shown.text]
    )
    assert new
    reading, sheet = with_retake([each for each in earlier if each], present, new)
    night.revise(
        entry,
        readings=[*entry.readings, sheet_text(reading)][-MOST_READINGS:],
        corrected=None if sheet == reading else sheet_text(sheet),
        total=None,
        problem=None,
        # A photo that is too poor to read leaves the earlier reading, and so its picture.
        picture=night.add_picture(shown.picture)
        if reading.corners == new.corners
        else entry.picture,
    )


def _add_sheet(night: Night, game: int, capture: int, shown: _Shown) -> Entry:
    picture, corners = night.add_picture(shown.picture), shown.sheet.corners
    return night.add_entry(
        game, readings=[shown.text], picture=picture, capture=capture, corners=corners
    )


def _by_kind(night: Night, entries: list[Entry], number: int) -> list[list[Entry]]:
    """Returns the Qwixx and the Qwinto entries apart, the game's own kind first.

    What could not be read goes with the first. All are taken out of the game until they are placed.
    """
    own = night.games[number].kind
    kinds = sorted({*filter(None, map(night.kind_of, entries))}, key=lambda kind: kind != own)
    groups = [[e for e in entries if (night.kind_of(e) or kinds[0]) == kind] for kind in kinds]
    night.drop(*chain(*groups))
    return groups
