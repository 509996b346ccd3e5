"""The games and their variants, by name."""

from .qwinto import QwintoSheet
from .qwixx import QwixxSheet
from .sheet import Sheet


def blank(game: str, variant: str = "classic", zigzag: int | None = None) -> Sheet:
    return QwintoSheet() if game == "qwinto" else QwixxSheet(variant=variant, zigzag=zigzag)
