"""Places, from the highest down."""

from collections.abc import Mapping
from typing import Any, TypeVar

Player = TypeVar("Player")


def places(merits: Mapping[Player, Any]) -> dict[Player, int]:
    """Returns each player's place, best first. A merit is a total, or anything else that sorts.

    A tie shares its place, and keeps the order given. Whoever has None is not ranked.
    """
    ranked = [(player, merit) for player, merit in merits.items() if merit is not None]
    ranked.sort(key=lambda each: each[1], reverse=True)
    place_of: dict[Any, int] = {}
    return {player: place_of.setdefault(merit, i) for i, (player, merit) in enumerate(ranked, 1)}
