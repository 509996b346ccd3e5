"""The words of the rules' findings, by code. Those of doubts are in `doubt_words`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from scanner.words import listed, t

from .names import box_name, game_name, name_of

Words = Mapping[str, Callable[..., str]]  # each takes its finding's args


def worded(code: str, /, table: bool = False, if_read_right: bool = False, **args: Any) -> str:
    if table:
        return f"{table_breach(code, **args)} {table_caveat()}"
    message = _SHEET[code](**args)
    return t("If read right: {finding}", finding=message) if if_read_right else message


def table_breach(code: str, /, table: bool = True, **args: Any) -> str:
    return _TABLE[code](**args)


def table_caveat() -> str:
    return t(
        "A sheet may be missing or from another game, or the last turn may have been played out."
    )


def _lock_too_early(colour: str, number: int, needs: int, has: int) -> str:
    needed = {5: t("five"), 6: t("six")}.get(needs, needs)
    return t(
        "The {colour} {number} needs {needs} crosses before it, but has {has}.",
        colour=name_of(colour),
        number=number,
        needs=needed,
        has=has,
    )


def _miscounted(
    slips: Sequence[Mapping[str, Any]], claimed: Sequence[int] = (), earned: Sequence[int] = ()
) -> str:
    """`claimed` and `earned` are Qwinto's bonuses, which may be written in any order."""
    clauses = [
        t(
            "{box} says {written} where the marks give {points}",
            box=box_name(slip["box"]),
            written=slip["written"],
            points=slip["points"],
        )
        for slip in slips
    ]
    if claimed:
        bonuses = t(
            "the bonuses say {written} where the marks give {points}",
            written=listed(claimed),
            points=listed(earned) if earned else t("none"),
        )
        clauses.insert(0, bonuses)
    return t("On the score line, {slips}.", slips=listed(clauses))


_SHEET: Words = {
    "unplayed": lambda: t("Nothing is marked on this sheet."),
    "lock-too-early": _lock_too_early,
    "lock-only": lambda colour, number: t(
        "The {colour} lock is marked without the {number}, so it scores nothing.",
        colour=name_of(colour),
        number=number,
    ),
    "lock-not-crossed": lambda colour, number: t(
        "The {colour} {number} is crossed but its lock is not. "
        "The lock comes with it, so it was counted.",
        colour=name_of(colour),
        number=number,
    ),
    "closed-twice": lambda colour, numbers: t(
        "The {colour} {numbers} are both crossed, but the first of them closes the row.",
        colour=name_of(colour),
        numbers=listed(numbers),
    ),
    "too-many-locks": lambda colours: t(
        "The {colours} rows are all closed, but the game ends at two.",
        colours=listed(map(name_of, colours)),
    ),
    "ended-twice": lambda game: (
        t("Two closed rows and four penalties each end the game, so both cannot happen.")
        if game == "qwixx"
        else t("Two full rows and four misthrows each end the game, so both cannot happen.")
    ),
    "bonus-without-number": lambda number, above, below: t(
        "The bonus {number} is crossed, but neither the {above} nor the {below} {number} is.",
        number=number,
        above=name_of(above),
        below=name_of(below),
    ),
    "out-of-range": lambda colour, number: t(
        "The {colour} row has {number}, but the dice only give 1 to 18.",
        colour=name_of(colour),
        number=number,
    ),
    "row-not-rising": lambda colour, left, right: t(
        "The {colour} row must rise, but {right} comes after {left}.",
        colour=name_of(colour),
        left=left,
        right=right,
    ),
    "column-repeat": lambda number, above, below: t(
        "{number} stands twice in one column, in {above} and {below}. "
        "Only the simplified rules allow that.",
        number=number,
        above=name_of(above),
        below=name_of(below),
    ),
    "too-many-full-rows": lambda: t("All three rows are full, but the game ends at two."),
    "miscounted": _miscounted,
    "other-scoring": lambda written, fits, chosen: t(
        "The written total, {written}, fits the {fits} scoring rather than the {chosen} one.",
        written=written,
        fits=name_of(fits),
        chosen=name_of(chosen),
    ),
}

_TABLE: Words = {
    "mixed-games": lambda games: t(
        "These sheets are from different games: {games}.",
        games=listed(game_name(each["game"], each["variant"]) for each in games),
    ),
    "player-count": lambda game, most, players: t(
        "{game} is for 2 to {most} players, not {players}.",
        game=game_name(game),
        most=most,
        players=players,
    ),
    "duplicate-sheet": lambda: t("A sheet looks the same as another. Was it photographed twice?"),
    "player-twice": lambda: t("One player has more than one sheet in this game."),
    "short-game": lambda sheets, wanted: t(
        "This game has only {sheets} of its {wanted} sheets.", sheets=sheets, wanted=wanted
    ),
    "two-players-out": lambda players: t(
        "{players} players have four penalties, but the first ends the game.", players=players
    ),
    "not-ended": lambda game: (
        t("Nobody has four penalties, and fewer than two rows are closed.")
        if game == "qwixx"
        else t("Nobody has two full rows or four misthrows.")
    ),
    "ended-twice": lambda: t(
        "Four penalties and two closed rows each end the game; both are here."
    ),
    "too-many-locks": lambda colours: t(
        "The {colours} rows cannot all be closed in one game.",
        colours=listed(map(name_of, colours)),
    ),
    "uneven-turns": lambda most, fewest: t(
        "One sheet has {most} entries and another only {fewest}. No run of turns gives that.",
        most=most,
        fewest=fewest,
    ),
    "no-common-last-roll": lambda: t(
        "Several players have two full rows, but no one roll could have finished them all."
    ),
}
