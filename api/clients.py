"""Who is asking. A family shares one address, so every share is sized for a whole table."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from ipaddress import IPv6Address, IPv6Network

from scanner.errors import Busy
from scanner.words import Phrase

# The client of the request in hand, or "" outside one.
asking: ContextVar[str] = ContextVar("client", default="")


def client_at(address: str) -> str:
    """Returns the client that an address belongs to. For IPv6, that is its whole /64."""
    with suppress(ValueError):
        ip = IPv6Address(address)
        return str(ip.ipv4_mapped or IPv6Network((int(ip), 64), strict=False))
    return address


class Shares:
    """Limits how much of something each client, and all together, may hold. Raises Busy."""

    def __init__(self, each: int, together: int) -> None:
        self._each, self._together = each, together
        self._held: Counter[str] = Counter()

    def take(self, client: str, amount: int = 1) -> None:
        if self._held[client] + amount > self._each or self._held.total() + amount > self._together:
            raise Busy(Phrase("The scanner is busy. Try again."))
        self._held[client] += amount

    def give_back(self, client: str, amount: int = 1) -> None:
        self._held -= Counter({client: amount})

    @contextmanager
    def holding(self, client: str) -> Iterator[None]:
        self.take(client)
        try:
            yield
        finally:
            self.give_back(client)
