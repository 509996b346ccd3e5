"""Plays whole legal games with dice, turn by turn."""

from numpy.random import Generator as Rng  # not from .chance, which loads OpenCV

from scanner.rules import QwintoSheet, QwixxSheet, qwinto
from scanner.rules.sheet import PENALTY_BOXES, Sheet
from scanner.rules.variants import COLOURS, VARIANTS


def play(rng: Rng, game: str, variant: str, players: int) -> list[Sheet]:
    if game == "qwinto":
        return _play_qwinto(rng, players)
    return _play_qwixx(rng, variant, players)


class _QwixxPlayer:
    def __init__(self, rng: Rng, variant: str) -> None:
        self.variant, self.rules = variant, VARIANTS[variant]
        self.rows, zigzags = self.rules.rows, list(self.rules.zigzags)
        self.zigzag = int(rng.choice(zigzags)) if zigzags else None
        self.crossed: dict[str, list[int]] = {row: [] for row in self.rows}
        self.penalties, self.patience = 0, int(rng.integers(1, 4))

    def take(self, offers: list[tuple[str, int]], most_skipped: int) -> bool:
        """Crosses the offer that skips the fewest numbers, or a bonus circle, which is free."""
        for colour, number in offers:
            for row in self.rules.bonus_rows:
                just_crossed = colour in row.split("-") and self.crossed[colour][-1:] == [number]
                if just_crossed and self._skipped(row, number) >= 0:
                    self.crossed[row].append(number)
                    return True
        legal = [
            (skipped, colour, number)
            for colour, number in offers
            if 0 <= (skipped := self._skipped(colour, number)) <= most_skipped
            and (number not in self.rules.closing(colour) or self._may_close(colour))
        ]
        if legal:
            _, colour, number = min(legal)
            self.crossed[colour].append(number)
        return bool(legal)

    def sheet(self) -> QwixxSheet:
        marks = self.crossed, self.closed(), self.penalties
        return QwixxSheet(*marks, self.variant, zigzag=self.zigzag)

    def closed(self) -> set[str]:
        return {c for c in COLOURS if set(self.crossed[c][-1:]) & set(self.rules.closing(c))}

    def _may_close(self, colour: str) -> bool:
        return len(self.crossed[colour]) >= self.rules.crosses_to_lock

    def _skipped(self, row: str, number: int) -> int:
        reached = self.rows[row].index(self.crossed[row][-1]) if self.crossed[row] else -1
        return self.rows[row].index(number) - reached - 1


def _play_qwixx(rng: Rng, variant: str, count: int) -> list[Sheet]:
    players = [_QwixxPlayer(rng, variant) for _ in range(count)]

    def open_rows() -> list[str]:
        return [c for c in COLOURS if not any(c in player.closed() for player in players)]

    turn, sides = 0, max(VARIANTS[variant].rows["red"]) // 2
    while len(open_rows()) > 2 and all(p.penalties < len(PENALTY_BOXES) for p in players):
        roller, whites = players[turn % count], rng.integers(1, sides + 1, 2).tolist()
        offers = [(colour, sum(whites)) for colour in open_rows()]
        took = [player.take(offers, player.patience - 1) for player in players][turn % count]
        if len(open_rows()) > 2:
            dice = {colour: int(rng.integers(1, sides + 1)) for colour in open_rows()}
            offers = [(colour, die + white) for colour, die in dice.items() for white in whites]
            took |= roller.take(offers, roller.patience - 1 if took else roller.patience + 1)
            roller.penalties += not took
        turn += 1
    return [player.sheet() for player in players]


def _play_qwinto(rng: Rng, count: int) -> list[Sheet]:
    sheets = [QwintoSheet() for _ in range(count)]
    fussiness = rng.uniform(1, 3.5, count)
    turn = 0
    while all(len(s.full_rows) < 2 and s.penalties < len(PENALTY_BOXES) for s in sheets):
        roller = turn % count
        colours, number = _roll_qwinto(rng, sheets[roller])
        for i, sheet in enumerate(sheets):
            written = _write(rng, sheet, colours, number, 18 if i == roller else fussiness[i])
            sheets[i] = written or QwintoSheet(sheet.numbers, sheet.penalties + (i == roller))
        turn += 1
    return list(sheets)


def _roll_qwinto(rng: Rng, sheet: QwintoSheet) -> tuple[list[str], int]:
    """Rolls for one of the empty cells, and once more if the sum fits nowhere."""
    empty = [(c, i) for c, row in sheet.numbers.items() for i, n in enumerate(row) if n is None]
    colour, index = empty[rng.integers(len(empty))]
    others = [str(other) for other in rng.permutation(qwinto.COLOURS) if other != colour]
    colours = [colour, *others][: 1 if index < 2 else 2 if index < 4 else 3]
    first, second = rng.integers(1, 7, (2, len(colours))).sum(axis=1).tolist()
    return colours, first if _write(rng, sheet, colours, first, 3) else second


def _write(
    rng: Rng, sheet: QwintoSheet, colours: list[str], number: int, reach: float
) -> QwintoSheet | None:
    """Writes the number in the legal cell where it sits best, if one is within reach."""
    aim = number + rng.normal(0, 1.3)
    places = [(abs(1.8 * (i + 1) - aim), c, i) for c in colours for i in range(qwinto.ROW_LENGTH)]
    for misfit, colour, index in sorted(places):
        row = list(sheet.numbers[colour])
        if misfit <= reach and row[index] is None:
            row[index] = number
            after = QwintoSheet({**sheet.numbers, colour: row}, sheet.penalties)
            if not after.findings():
                return after
    return None
