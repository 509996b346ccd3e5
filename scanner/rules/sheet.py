"""What the sheets of both games have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from .findings import Finding

PENALTY_BOXES = ("penalty:1", "penalty:2", "penalty:3", "penalty:4")
PENALTY_POINTS = 5

# Cell name to what is in it: the written number, 1 for a cross, None for nothing.
Cells = Mapping[str, int | None]


class MalformedSheet(ValueError):
    """The values describe no sheet at all, as opposed to one that breaks the rules."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")


class Sheet(ABC):
    """One player's marks. They may break the rules: `findings` says how."""

    game: ClassVar[str]
    variant: str
    penalties: int

    @property
    @abstractmethod
    def played(self) -> bool:
        """Whether anything at all is marked."""

    @property
    @abstractmethod
    def sums(self) -> dict[str, int]:
        """What belongs in each box of the score line before the total. Penalties are negative."""

    @abstractmethod
    def findings(self) -> list[Finding]:
        """Everything that the rules have to say, at once."""

    @abstractmethod
    def cells(self) -> dict[str, int | None]:
        """The marks by cell name."""

    @abstractmethod
    def describe(self, cell: str) -> str:
        """A cell as a player would call it."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The marks and their points, as plain data."""

    @property
    def total(self) -> int:
        return sum(self.sums.values())

    def penalty_cells(self) -> dict[str, int | None]:
        return {box: 1 if i < self.penalties else None for i, box in enumerate(PENALTY_BOXES)}


def count_penalties(cells: Cells) -> int:
    return sum(bool(cells.get(box)) for box in PENALTY_BOXES)


def check_penalties(penalties: int) -> None:
    if not 0 <= penalties <= len(PENALTY_BOXES):
        raise MalformedSheet("penalties", f"a sheet has room for 0 to 4, not {penalties}")
