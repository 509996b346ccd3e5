"""Changes to a night's games."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from scanner.errors import Conflict
from scanner.night.names import tidy
from scanner.night.night import Night, check_seen
from scanner.night.progress import progress_in
from scanner.night.records import Game, Gap, Json, Player, Seat
from scanner.rules.qwinto import Scoring
from scanner.words import Phrase


def begin(night: Night, players: Sequence[str] = (), **rules: Any) -> None:
    """Fills an empty night with its players and its first game."""
    night.put(*(Player(night.new_id(), tidy(name)) for name in players))
    put_game(night, 1, players=None if players else [], **rules)


def put_game(
    night: Night,
    number: int,
    version: int = 0,
    restore: Json | None = None,
    players: Sequence[int] | None = None,
    **rules: Any,
) -> None:
    """Starts game `next_game`, changes an earlier one's rules, or puts a deleted one back."""
    new = _new_game(number, night, **rules)
    if restore is not None and number < night.next_game and number not in night.games:
        night.drop(Gap(number))
        _start(night, new, night.players.keys() - set(restore.get("out", ())))
    elif number == night.next_game and players is None:
        _start(night, replace(new, follows=max(night.games, default=None)), night.present)
    elif number == night.next_game:
        _start(night, replace(new, seating="given" if players else "open"), players or ())
    else:
        if players is not None:  # two tables have reached for the same number
            check_seen(set(progress_in(night, number).players), set(players))
        _change_rules(night, new, version)


def start_game(
    night: Night, follows: int | None = None, players: Sequence[int] | None = None, **rules: Any
) -> Json:
    """Starts the game that follows another at its table, unless it has been, or one of its own."""
    if follows is not None and players is None:
        return {"game": following(night, follows, **rules)}
    number = night.next_game
    inherited = rules_of(night.game(follows)) if follows else {}
    put_game(night, number, players=players, **inherited | rules)
    if follows:
        night.put(replace(night.games[number], follows=follows))
    return {"game": number}


def delete_game(night: Night, number: int, version: int) -> None:
    """Deletes a game with its scores."""
    if number in night.games:
        progress = progress_in(night, number)
        check_seen(progress.version, version)
        seats = [seat for seat in night.seats.values() if seat.game == number]
        night.drop(progress.game, *progress.entries, *seats)
        night.put(Gap(number))


def complete_game(night: Night, number: int) -> None:
    """Says that no more sheets will come."""
    progress = progress_in(night, number)
    if progress.awaited:
        night.drop(*(Seat(number, player) for player in progress.missing))
        night.put(replace(progress.game, size=0))


def following(night: Night, number: int, **rules: Any) -> int:
    """Returns the game after this one at its table, started if need be, for the same people."""
    before = progress_in(night, number)
    if started := [game.number for game in night.games.values() if game.follows == number]:
        return max(started)
    game = replace(
        _new_game(night.next_game, night, **rules_of(before.game) | rules), follows=number
    )
    if before.game.seating == "everyone":
        _start(night, game, night.present)
    else:
        size = len(before.read) if any(score.player is None for score in before.read) else 0
        named = [player for player in night.present if player in before.players]
        _start(night, replace(game, seating="presumed", size=size), named)
    return game.number


def take_kind(night: Night, number: int, kind: str) -> None:
    """Makes a game Qwixx or Qwinto, if it has no sheet yet."""
    if (progress := progress_in(night, number)).kind is None:
        night.put(replace(progress.game, kind=kind))


def rules_of(game: Game) -> Json:
    return {"game": game.kind, "scoring": game.scoring, "skip_penalty": game.skip_penalty}


def _new_game(
    number: int,
    night: Night,
    game: str = "qwixx",
    scoring: Scoring = "official",
    skip_penalty: int = 0,
) -> Game:
    return Game(number, night.version, game, scoring, skip_penalty)


def _start(night: Night, game: Game, players: Iterable[int]) -> None:
    night.put(game, *(Seat(game.number, night.player(player).id) for player in players))


def _change_rules(night: Night, new: Game, version: int) -> None:
    progress = progress_in(night, new.number)
    if rules_of(old := progress.game) == rules_of(new):
        return
    check_seen(progress.version, version)
    if progress.kind not in (None, new.kind):
        raise Conflict(Phrase("This game already has {game} sheets.", game=old.kind.title()))
    night.put(replace(new, seating=old.seating, size=old.size, follows=old.follows))
