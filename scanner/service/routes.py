"""Which route makes which change to a night. The server and the phone alone both go by this."""

from collections.abc import Callable
from typing import Any

from scanner.night.changes import captures, entries, games, placing, players

# Each is under /api/nights/{night}. A change takes the path's numbers and the body's fields.
CHANGES: dict[tuple[str, str], Callable[..., dict[str, Any] | None]] = {
    ("POST", "/players"): players.add_player,
    ("PUT", "/players/{player}"): players.rename_player,
    ("DELETE", "/players/{player}"): players.remove_player,
    ("PUT", "/players/{player}/left"): players.leave,
    ("DELETE", "/players/{player}/left"): players.come_back,
    ("PUT", "/ranking"): players.rank,
    ("POST", "/games"): games.start_game,
    ("PUT", "/games/{number}"): games.put_game,
    ("DELETE", "/games/{number}"): games.delete_game,
    ("POST", "/games/{number}/complete"): games.complete_game,
    ("PUT", "/games/{number}/out/{player}"): players.sit_out,
    ("DELETE", "/games/{number}/out/{player}"): players.join_in,
    ("PUT", "/games/{number}/names"): entries.name_entries,
    ("POST", "/games/{number}/entries"): entries.add_entries,
    ("PUT", "/games/{number}/entries/{player}"): entries.put_entry,
    ("DELETE", "/games/{number}/entries/{player}"): entries.delete_entry_of,
    ("POST", "/moves"): entries.move_entry,
    ("PATCH", "/entries/{entry}"): entries.correct_entry,
    ("DELETE", "/entries/{entry}"): entries.delete_entry,
    ("POST", "/entries/{entry}/repeat"): entries.settle_repeat,
    ("POST", "/captures"): captures.add_capture,
    ("DELETE", "/captures/{capture}"): captures.delete_capture,
    ("POST", "/captures/{capture}/answer"): placing.answer,
}
