"""Changes as edits to immutable records, which is all that undoing them takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from scanner.errors import Conflict, NotFound
from scanner.words import Phrase

Key = TypeVar("Key")
Record = TypeVar("Record")

MOST_CHANGES = 2000  # that a journal keeps
NOTHING = "nothing"  # the id of a change that changed nothing


class Edit(NamedTuple, Generic[Key, Record]):
    key: Key
    before: Record | None
    after: Record | None


@dataclass(frozen=True)
class Change(Generic[Key, Record]):
    id: str
    edits: Sequence[Edit[Key, Record]] = ()
    result: Mapping[str, Any] = field(default_factory=dict)  # what a retry is told again
    undoes: str | None = None
    undone: bool = False


class Log(Protocol[Key, Record]):
    """Where a journal keeps its last changes."""

    def get(self, id: str, /) -> Change[Key, Record] | None: ...

    def put(self, change: Change[Key, Record], /) -> None: ...


class MemoryLog(dict[str, Change[Key, Record]]):
    def put(self, change: Change[Key, Record]) -> None:
        self[change.id] = change
        if len(self) > MOST_CHANGES:
            del self[next(iter(self))]


class Journal(Generic[Key, Record]):
    """A change is made in two steps, so that the caller can check and save its records between."""

    def __init__(self, log: Log[Key, Record]) -> None:
        self._log = log

    def get(self, id: str) -> Change[Key, Record] | None:
        """Returns the change if it has been made already, as it has when a request is retried."""
        return Change(NOTHING) if id == NOTHING else self._log.get(id)

    def undo(self, target: str, records: Mapping[Key, Record], id: str) -> Change[Key, Record]:
        """Returns the change that takes `target` back, which has no edits if that has been done."""
        if not (change := self.get(target)):
            raise NotFound(Phrase("There is no such change. It may be too old to undo."))
        if change.undone or not change.edits:
            return Change(NOTHING)
        if any(records.get(edit.key) != edit.after for edit in change.edits):
            raise Conflict(STOOD_ON)
        swapped = [Edit(key, after, before) for key, before, after in change.edits]
        return Change(id, swapped, undoes=target)

    def add(self, change: Change[Key, Record]) -> None:
        if change.id == NOTHING:
            return
        # Undoing an undo makes its change stand again, and so on down the chain.
        target, undone = change.undoes, True
        while target and (earlier := self._log.get(target)):
            self._log.put(replace(earlier, undone=undone))
            target, undone = earlier.undoes, not undone
        self._log.put(change)


STOOD_ON = Phrase("This cannot be undone, since a later change depends on it.")


def edits_between(
    before: Mapping[Key, Record], after: Mapping[Key, Record]
) -> list[Edit[Key, Record]]:
    pairs = ((key, before.get(key), after.get(key)) for key in {**before, **after})
    return [Edit(key, old, new) for key, old, new in pairs if old is not new and old != new]


def applied(records: Mapping[Key, Record], edits: Sequence[Edit[Key, Record]]) -> dict[Key, Record]:
    changed = {**records, **{key: after for key, _, after in edits}}
    return {key: record for key, record in changed.items() if record is not None}
