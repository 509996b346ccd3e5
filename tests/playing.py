"""A night to play in a test, through the routes that a phone alone uses."""

import json
from functools import cache

import numpy as np

from models.generator.games import play
from scanner.errors import PageError
from scanner.result import Result, ScoredSheet, Unread
from scanner.service.local import Local
from scanner.store.database import Database
from scanner.store.nights import Nights

FAILED = Result("", error=PageError("no-sheet", "The page is blank.")).to_dict()


class Unsynced(Database):
    def _connect(self):
        db = super()._connect()
        db.execute("PRAGMA synchronous = OFF")
        return db


@cache
def tableful(seed, count=4, kind="qwixx"):
    """The marks of one simulated game, with enough of them to tell each sheet from any other."""
    rng = np.random.default_rng(seed)
    while True:
        sheets = play(rng, kind, "classic", max(2, count))[:count]
        if all(sum(map(bool, sheet.cells().values())) > 14 for sheet in sheets):
            return sheets


def photo(*sheets, shift=0, unread=0):
    """What /api/scans gives for these sheets. Photos with the same `shift` are the same picture."""

    def corners(index):
        return [[shift + 100 * index + x, y] for x, y in ((0, 0), (90, 0), (90, 60), (0, 60))]

    found = [each if isinstance(each, ScoredSheet) else ScoredSheet(each) for each in sheets]
    missed = [Unread(corners(9 + i), "cut-off", "Cut off.") for i in range(unread)]
    result = Result("", sheets=found, unread=missed).to_dict()
    for index, sheet in enumerate(result["sheets"]):
        sheet["corners"] = corners(index)
    return result


class Refused(Exception):
    pass


class Playing:
    def __init__(self, folder, players=(), **rules):
        self.nights = Nights(Unsynced(folder))
        self.id = self.nights.start(players, **rules)
        self._local = Local(self.nights)

    def send(self, method, route="", key=None, language="en", **body):
        headers = {"accept-language": language, **({"idempotency-key": key} if key else {})}
        url = f"api/nights/{self.id}{route}"
        reply = self._local.handle(method, url, headers, json.dumps(body).encode())
        if reply.status >= 400:
            raise Refused(f"{reply.status} {json.loads(reply.body)['detail']}")
        return json.loads(reply.body)

    @property
    def view(self):
        return self.send("GET")

    @property
    def state(self):
        """All that an undo has to restore."""
        return self.view | {"version": None}

    def game(self, number):
        return next(game for game in self.view["games"] if game["number"] == number)

    def player(self, name):
        return next(player for player in self.view["players"] if player["name"] == name)

    def sizes(self):
        return [len(game["entries"]) for game in self.view["games"]]

    def capture(self, result, game=1, **more):
        return self.send("POST", "/captures", game=game, results=[result], **more)["result"]

    def name(self, captured, names):
        names = dict(zip(map(str, captured["added"]), names, strict=False))
        return self.send("PUT", f"/games/{captured['game']}/names", names=names)

    def type_in(self, game, **totals):
        entries = [{"name": name, "total": total} for name, total in totals.items()]
        return self.send("POST", f"/games/{game}/entries", entries=entries)

    def undo(self, reply):
        return self.send("POST", f"/changes/{reply['change']}/undo")
