"""Listens for connections, and closes those that do nothing."""

import asyncio
import socket
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address

from uvicorn.protocols.http.h11_impl import H11Protocol

from scanner.errors import Busy, UsageError

from .clients import Shares, client_at

IDLE_SECONDS = 10
CONNECTIONS_EACH = 192  # six for each browser; a process may have as few as 1,024 open files


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        problem = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise UsageError(f"{problem} Try another --port.") from error
    # asyncio does this only for sockets that it made. Without it, a small reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def watched(proxies: Sequence[IPv4Network | IPv6Network]) -> type[H11Protocol]:
    """Returns Uvicorn's protocol, made to limit each client's connections and close idle ones.

    Uvicorn has no setting for either: it closes an idle connection only once it has had a reply.
    `proxies` carry many clients, and so have no share of their own.
    """
    shares = Shares(CONNECTIONS_EACH, 2**31)

    class Watched(H11Protocol):
        _counted_as: str | None = None
        _seen: object = None

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._close_if_idle()
            if self.client and not any(ip_address(self.client[0]) in each for each in proxies):
                try:
                    shares.take(client := client_at(self.client[0]))
                    self._counted_as = client
                except Busy:
                    transport.abort()

        def connection_lost(self, exc: Exception | None) -> None:
            self._next_check.cancel()
            if self._counted_as:
                shares.give_back(self._counted_as)
            super().connection_lost(exc)

        def _close_if_idle(self) -> None:
            """Closes it if, since the last check, it began no request and took no reply."""
            unsent = self.transport.get_write_buffer_size()
            working = self.cycle and not self.cycle.response_complete and not unsent
            if self._seen == (self.cycle, unsent) and not working:
                self.transport.abort()
            self._seen = None if working else (self.cycle, unsent)
            self._next_check = self.loop.call_later(IDLE_SECONDS, self._close_if_idle)

    return Watched
