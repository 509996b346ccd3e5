"""`rollscan serve`: starts the server and tells people where it is."""

import socket
import sys
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
import platformdirs
import segno
import uvicorn

from scanner.errors import UsageError
from scanner.output.text import printable

from .app import create_app
from .database import Database
from .standings import night_link
from .store import recent_nights


def serve(host: str, port: int, data: Path | None, jobs: int | None) -> None:
    database = Database(data or platformdirs.user_data_path("rollscan", appauthor=False))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        problem = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise UsageError(f"{problem} Try another --port.") from error
    port = listener.getsockname()[1]
    hosts = [*network_hosts(), "127.0.0.1"] if host == "0.0.0.0" else [host]
    addresses = [f"http://{f'[{each}]' if ':' in each else each}:{port}" for each in hosts]
    to_phones = hosts[0] in network_hosts()
    announce(addresses, database, to_phones)
    app = create_app(database, jobs, addresses[0] if to_phones else None)
    # An access log would hold the nights' keys.
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])


def network_hosts() -> list[str]:
    """This machine's IPv4 addresses, those of a home network before a VPN's or a container's."""
    found = [ip.ip for each in ifaddr.get_adapters() for ip in each.ips if isinstance(ip.ip, str)]
    usable = [
        ip for ip in found if not IPv4Address(ip).is_loopback and not ip.startswith("169.254.")
    ]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))


def announce(addresses: list[str], database: Database, to_phones: bool) -> None:
    def say(text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)

    say(f"rollscan is at {addresses[0]}  (Ctrl-C stops it)")
    if to_phones:
        segno.make_qr(addresses[0]).terminal(sys.stderr, compact=True)
        say("Scan that with a phone on the same network.")
        for other in addresses[1:]:
            say(f"Also at {other}")
    else:
        say("For phones, connect to their network and use --lan.")
    with database.transaction(writing=False) as db:
        for night in recent_nights(db):
            link = night_link(addresses[0], night["id"])
            say(f"  {night['started'][:10]}  {link}  {night['players']}")
