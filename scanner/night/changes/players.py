"""Changes to who plays."""

from dataclasses import replace

from scanner.errors import Conflict
from scanner.night.names import name_key, tidy
from scanner.night.night import Night, check_seen, has_a_score
from scanner.night.progress import progress_of
from scanner.night.records import Player, Ranking, Seat
from scanner.night.standings import RankBy
from scanner.words import Phrase


def add_player(night: Night, name: str) -> None:
    """Adds a player, who is in the game in play but not in those that are over."""
    night.put(player := Player(night.new_id(), tidy(name)))
    _join_game_in_play(night, player.id)


def rename_player(night: Night, player: int, name: str, was: str) -> None:
    """Renames a player."""
    if (old := night.player(player)).name != tidy(name):
        check_seen(old.name, was)
        night.put(replace(old, name=tidy(name)))


def remove_player(night: Night, player: int) -> None:
    """Removes a player who has no score."""
    old = night.player(player)
    if any(entry.player == player for entry in night.entries.values()):
        raise Conflict(Phrase("{name} has scores. Delete those first.", name=old.name))
    night.drop(old, *(seat for seat in night.seats.values() if seat.player == player))


def leave(night: Night, player: int) -> None:
    """Says that a player has left. They keep their points, and no later game waits for them."""
    if (old := night.player(player)).left_before is None:
        night.put(replace(old, left_before=night.next_game))


def come_back(night: Night, player: int) -> None:
    """Says that a player is back. Unless play has moved on, they have missed nothing."""
    if (old := night.player(player)).left_before is None:
        return
    moved_on = night.next_game > old.left_before
    if moved_on:
        games = progress_of(night).items()
        night.drop(*(Seat(number, player) for number, each in games if player not in each.players))
        _join_game_in_play(night, player)
    night.put(replace(old, left_before=None))


def sit_out(night: Night, number: int, player: int) -> None:
    """Stops a game from waiting for a player."""
    seat = Seat(night.game(number).number, night.player(player).id)
    if night.entry_of(number, player):
        raise has_a_score(night.players[player])
    night.drop(seat)


def join_in(night: Night, number: int, player: int) -> None:
    """Makes a game wait for a player."""
    night.put(Seat(night.game(number).number, night.player(player).id))


def rank(night: Night, rank_by: RankBy) -> None:
    """Chooses what the standings go by. The other two figures break a tie."""
    if rank_by != night.rank_by:
        night.put(Ranking(rank_by))


def player_named(night: Night, name: str) -> int:
    """Returns the id of the player with this name, who is added if there is none."""
    players = sorted(night.players.values(), key=lambda player: player.name != name)
    known = next((each for each in players if name_key(each.name) == name_key(name)), None)
    night.put(player := known or Player(night.new_id(), tidy(name)))
    return player.id


def _join_game_in_play(night: Night, player: int) -> None:
    for last in [*progress_of(night).values()][-1:]:
        # Among several games, one that was started for its own players may be another table's.
        seating = last.game.seating
        for_all = seating in ("everyone", "presumed") or (seating, len(night.games)) == ("open", 1)
        if for_all and (last.awaited or not last.entries):
            night.put(Seat(last.game.number, player))
