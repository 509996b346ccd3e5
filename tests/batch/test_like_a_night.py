"""Random changes, undos and retries do the same to a results file as to a night."""

import random
from dataclasses import replace

import pytest
from clubs import qwixx

import scanner
from scanner.batch.evening import Settings
from scanner.batch.results_file import save
from scanner.batch.review import Review
from scanner.night.changes import entries, games
from scanner.night.standings import RANK_BY, Standings
from scanner.result import Result, Ruling
from scanner.rules.doubts import doubt
from scanner.store.database import Database
from scanner.store.nights import Nights

NAMES = ["Al", "Bo", "Cy", "Di", "Ed"]
GAMES, SEATS = 3, 3


class Pair:
    """A night and a results file with the same games. An item's number is its place in `ids`."""

    def __init__(self, folder, rng):
        self.nights, self.path = Nights(Database(folder)), folder / "r.jsonl"
        self.key, self.ids, lines = self.nights.start(), [], []
        for game in range(1, GAMES + 1):
            names = rng.sample(NAMES, SEATS)
            sheets = [qwixx(game * SEATS + i, name) for i, name in enumerate(names)]
            first = {} if lines else Settings().keys()
            lines.append(Result(f"{game}", sheets=sheets, own=first).to_json())
            if game > 1:
                self.nights.change(self.key, games.start_game, {"players": []})
            given = [{"name": sheet.player, "sheet": sheet.to_dict()} for sheet in sheets]
            asked = {"number": game, "entries": given}
            self.ids += self.nights.change(self.key, entries.add_entries, asked).result["added"]
        save(self.path, lines)
        save(self.path, Review(self.path).edition.lines())
        self.review = Review(self.path)

    def state(self):
        night = self.nights.open(self.key)[1].night
        return self.path.read_text(), {
            id: (entry.game, entry.player, entry.scored(night.games[entry.game]).score)
            for id, entry in night.entries.items()
        }

    def random_change(self, rng):
        """Returns the items that the review proposes, and the same change for the night."""
        review, seats = self.review, self.review.edition.seats()
        number = rng.choice(list(seats))
        item, id, game = review.item(number), self.ids[number], int(seats[number].game)

        def names_in(game):
            return {seat.player for seat in seats.values() if seat.game == str(game)}

        def corrected(**fields):
            return lambda night: entries.correct_entry(
                night, id, night.entries[id].version, **fields
            )

        kind, other = rng.choice("sssnnmmx"), rng.randint(1, GAMES)
        if kind == "n":
            name = rng.choice([name for name in NAMES if name not in names_in(game)] or [None])
            named = review.corrected(item, replace(item.sheet, player=name and name.upper()))
            return {number: named}, lambda night: entries.name_entries(night, game, {id: name})
        if kind == "m" and item.sheet.player not in names_in(other):
            return {number: item.with_keys(moved_to=str(other))}, corrected(game=other)
        if kind == "x" and len(seats) > 4:
            return {number: replace(item, left_out=True)}, lambda night: entries.delete_entry(
                night, id, night.entries[id].version
            )
        sheet = qwixx(rng.randrange(30), item.sheet.player)  # which may repeat another
        in_doubt = replace(sheet, doubts=[doubt(sheet.marks, "covered", "red:3")])
        sheet = rng.choice(
            [
                sheet,
                sheet,
                in_doubt,
                replace(in_doubt, accepted=True),
                replace(sheet, ruling=Ruling(50)),
            ]
        )
        return {number: review.corrected(item, sheet)}, corrected(sheet=sheet.to_dict())

    def change(self, items, how, id):
        def with_nobody_awaited(night):  # a results file waits for nobody
            how(night)
            for number in list(night.games):
                games.complete_game(night, number)

        if self.review.done_already(id) is None:
            self.review.commit(items, id)
        self.nights.change(self.key, with_nobody_awaited, {}, id)

    def undo(self, target, id):
        if self.review.done_already(id) is None:
            self.review.undo(id)
        self.nights.undo(self.key, target, id)

    def check_standings(self, rank_by):
        view = self.nights.open(self.key)[1]
        night = Standings(view.outcomes.values(), rank_by=rank_by)
        file = scanner.Tournament.load(self.path).standings(rank_by)

        def figures(rows, name_of):
            return {name_of(r.player).title(): (r.place, r.wins, r.totals, r.rounds) for r in rows}

        assert figures(file.rows, str) == figures(
            night.rows, lambda id: view.night.players[id].name
        )
        assert file.provisional == night.provisional
        return sum(row.wins for row in file.rows)


@pytest.mark.parametrize("seed", range(6))
def test_every_state_is_restored_and_has_the_same_standings_in_both(tmp_path, seed):
    rng = random.Random(seed)
    pair, done, wins = Pair(tmp_path, rng), [], set()
    for step in range(40):
        id, before = f"change-{step}", pair.state()
        if done and rng.random() < 0.3:
            target, earlier = done.pop()
            for _ in range(rng.choice([1, 2])):
                pair.undo(target, id)
                assert pair.state() == earlier
        else:
            items, how = pair.random_change(rng)
            pair.change(items, how, id)
            done += [(id, before)] * (pair.review.done_already(id) is not None)
            after = pair.state()
            pair.change(items, how, id)
            assert pair.state() == after
        wins.add(pair.check_standings(rng.choice(RANK_BY)))
    for target, earlier in reversed(done):
        pair.undo(target, f"undo-{target}")
        assert pair.state() == earlier
    assert len(wins) > 1  # games have become provisional, and final again
