"""`rollscan serve`: starts the server and tells people where it is."""

import io
import sys
from collections.abc import Sequence
from contextlib import closing
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import quote, urlsplit

import platformdirs
import segno
import uvicorn
from rich.console import Console

from scanner.errors import UsageError
from scanner.options import SERVED_MEGAPIXELS
from scanner.output.text import printable

from .app import create_app
from .connections import listen, watched
from .database import Database
from .lan import network_hosts
from .standings import night_link
from .store import recent_nights
from .turns import readers


def serve(
    host: str,
    port: int,
    data: Path | None,
    jobs: int | None,
    *,
    public_url: str | None = None,
    proxies: Sequence[str] = (),
    keep_days: float | None = None,
    max_megapixels: float = SERVED_MEGAPIXELS,
) -> None:
    public_url = public_url and checked_url(public_url)
    try:
        trusted = [ip_network(proxy, strict=False) for proxy in proxies]
    except ValueError as error:
        raise UsageError(f"--trusted-proxy: {error}.") from error
    database = Database(data or platformdirs.user_data_path("rollscan", appauthor=False))
    with closing(listen(host, port)) as listener, readers(jobs) as workers:
        port = listener.getsockname()[1]
        hosts = [*network_hosts(), "127.0.0.1"] if host == "0.0.0.0" else [host]
        addresses = [f"http://{f'[{each}]' if ':' in each else each}:{port}" for each in hosts]
        to_phones = not public_url and hosts[0] in network_hosts()
        if keep_days is not None:
            database.forget(keep_days)
        announce(addresses, database, to_phones, public_url)
        if public_url and not trusted:
            _say("Without --trusted-proxy, all who come through a proxy share one client's limits.")
        app = create_app(
            database,
            workers,
            addresses[0] if to_phones else None,
            public_url=public_url,
            keep_days=keep_days,
            max_megapixels=max_megapixels,
        )
        config = uvicorn.Config(
            app,
            http=watched(trusted),
            ws="none",
            proxy_headers=bool(trusted),
            forwarded_allow_ips=[str(network) for network in trusted],
            log_level="warning",
            access_log=False,  # it would hold the nights' keys
            timeout_graceful_shutdown=5,
        )
        uvicorn.Server(config).run([listener])


def checked_url(public_url: str) -> str:
    """As browsers spell it, and with no slash at its end."""
    try:
        url = urlsplit(public_url)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
        if url.scheme not in ("http", "https") or not host or url.query or url.fragment:
            raise ValueError
    except ValueError:
        raise UsageError("--public-url must be like https://example.org/qwixx.") from None
    host = f"[{host}]" if ":" in host else host
    if port not in (None, 443 if url.scheme == "https" else 80):
        host += f":{port}"
    return f"{url.scheme}://{host}{quote(url.path.rstrip('/'), safe='/%')}"


def announce(
    addresses: list[str], database: Database, to_phones: bool, public_url: str | None = None
) -> None:
    _say(f"rollscan is at {addresses[0]}  (Ctrl-C stops it)")
    if public_url:
        _say(f"Its public address is {public_url}/")
    elif to_phones:
        _show_qr_code(addresses[0])
        _say("Scan that with a phone on the same network.")
        for other in addresses[1:]:
            _say(f"Also at {other}")
    else:
        _say("For phones, connect to their network and use --lan.")
    if not sys.stderr.isatty():  # a link is a night's only key, and must not get into a log
        return
    with database.transaction(writing=False) as db:
        for night in recent_nights(db):
            link = night_link(public_url or addresses[0], night["id"])
            _say(f"  {night['started'][:10]}  {link}  {night['players']}")


def _show_qr_code(address: str) -> None:
    """Its blocks are the light part, so on a light terminal it needs colours of its own."""
    segno.make_qr(address).terminal(code := io.StringIO(), compact=True)
    console = Console(stderr=True, no_color=False, soft_wrap=True)
    console.print(code.getvalue(), style="#ffffff on #000000", end="")


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
