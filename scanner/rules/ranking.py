"""Who won: the one ranking of a photo, a batch and a night.

A total of None stands for someone with no played sheet and no typed total, who is not ranked.
"""

from collections.abc import Mapping
from typing import TypeVar

Player = TypeVar("Player")


def places(totals: Mapping[Player, int | None]) -> dict[Player, int]:
    """Best first. A tie shares its place, and keeps the order given."""
    ranked = {player: total for player, total in totals.items() if total is not None}
    place_of: dict[int, int] = {}
    best_first = sorted(ranked.items(), key=lambda each: -each[1])
    return {who: place_of.setdefault(total, i) for i, (who, total) in enumerate(best_first, 1)}


def winners(totals: Mapping[Player, int | None]) -> list[Player]:
    return [player for player, place in places(totals).items() if place == 1]
