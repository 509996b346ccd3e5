"""Reaching the server: on a home network, and through the proxy of docs/hosting.md."""

import io
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import httpx
import pytest
from helpers import ROOT, sample, serving, wait_until
from phones import Phone
from PIL import Image
from playwright.sync_api import expect
from scanner.api import lan
from scanner.api.database import Database
from scanner.api.server import announce, checked_url
from scanner.api.shapes import NewNight
from scanner.api.store import create_night

from scanner.errors import UsageError

pytest_plugins = ["browsing"]
PASSWORD = "family", "five crosses"


@pytest.mark.parametrize(
    "adapters",
    [
        {"wlp2s0": "10.0.0.23", "vboxnet0": "192.168.56.1"},
        {"Intel(R) Wi-Fi 6 AX201": "10.1.2.3", "VirtualBox Host-Only Adapter": "192.168.99.7"},
        {"Realtek PCIe GbE": "172.20.1.9", "Ethernet 2": "192.168.56.1"},
        {"en0": "10.0.0.23", "bridge100": "192.168.64.1", "utun4": "10.8.0.6"},
        {"eth0": "192.168.1.7", "eth1": "10.0.0.2", "docker0": "172.17.0.1"},
    ],
)
def test_phones_are_given_the_address_that_they_can_reach(monkeypatch, adapters):
    useless = [("lo", "127.0.0.1"), ("wlan9", "169.254.3.3"), ("wlan9", ("fe80::1", 0, 1))]
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in [*useless, *reversed(adapters.items())]
    ]
    monkeypatch.setattr(lan.ifaddr, "get_adapters", lambda: found)
    best, *others = adapters.values()
    assert lan.network_hosts()[0] == best and {*lan.network_hosts()[1:]} == {*others}


@pytest.mark.parametrize("terminal", [True, False])
def test_secret_links_and_colours_go_only_to_a_terminal(monkeypatch, tmp_path, terminal):
    with (database := Database(tmp_path)).transaction() as db:
        key = create_night(db, NewNight(players=["A"])).key
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in ("COLORTERM", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    shown.isatty = lambda: terminal
    announce(["http://laptop.test:8000", "http://other.test:8000"], database, to_phones=True)
    code = [line for line in shown.getvalue().splitlines() if "█" in line]
    assert code and "Also at http://other.test:8000" in shown.getvalue()
    white_on_black = all(line.startswith("\x1b[38;5;231;48;5;16m") for line in code)
    assert (key in shown.getvalue(), white_on_black) == (terminal, terminal)


def test_the_public_url_is_checked_and_spelt_as_browsers_do():
    assert checked_url("https://Würfel.example:443/a b/") == "https://xn--wrfel-kva.example/a%20b"
    for url in ("example.org/qwixx", "ftp://example.org", "http://a:b", "https://a/?b", "http://"):
        with pytest.raises(UsageError, match="must be like"):
            checked_url(url)


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """The documented service and Caddyfile, with only their names, ports and folders changed."""
    if not shutil.which("caddy"):
        stop = pytest.fail if os.environ.get("ROLLSCAN_REQUIRE_BROWSER") else pytest.skip
        stop("No Caddy on PATH: install it to test the hosting page.")
    page, folder = (ROOT / "docs/hosting.md").read_text(), tmp_path_factory.mktemp("proxy")
    with socket.create_server(("127.0.0.1", 0)) as free:
        site = f"127.0.0.1:{free.getsockname()[1]}"
    options = shlex.split(
        re.search("ExecStart=.*? serve (.*)", page)[1].replace("example.org", site)
    )
    options += ["--port", "0", "--data", str(folder / "data"), "--jobs", "1"]
    with serving(folder / "data", options=options) as server:
        hashing = ["caddy", "hash-password", "--plaintext", PASSWORD[1]]
        caddyfile = (
            re.sub("#(?! )", "", re.search("```caddyfile\n(.*?)```", page, re.DOTALL)[1])
            .replace("family HASH", f"family {subprocess.check_output(hashing, text=True).strip()}")
            .replace("example.org", site)
            .replace("127.0.0.1:8000", server.url)
        )
        contained = "admin off", "default_bind 127.0.0.1", "skip_install_trust", "local_certs"
        settings = "\n".join(["{", *contained, "auto_https disable_redirects", "}"])
        (folder / "Caddyfile").write_text(f"{settings}\n{caddyfile}")
        home = {"PATH": os.environ["PATH"], "HOME": str(folder)}
        with (
            (folder / "caddy.log").open("w") as log,
            subprocess.Popen(["caddy", "run"], cwd=folder, env=home, stderr=log) as proxy,
            httpx.Client(verify=False, trust_env=False, auth=PASSWORD, timeout=60) as http,
        ):

            def is_up():
                assert proxy.poll() is None, (folder / "caddy.log").read_text()
                with suppress(httpx.TransportError):
                    return http.get(f"https://{site}/qwixx/healthz").is_success

            try:
                wait_until(is_up)
                yield SimpleNamespace(url=f"https://{site}/qwixx", http=http)
            finally:
                proxy.kill()


def test_links_begin_with_the_public_url(public):
    night = public.http.post(f"{public.url}/api/nights", json={"players": ["A"]}).json()
    assert night["link"] == f"{public.url}/#/night/{night['id']}"
    assert public.http.get(f"{public.url}/healthz/").headers["Location"] == f"{public.url}/healthz"
    assert public.http.get(f"{public.url}/healthz", auth=None).status_code == 401


def test_the_manifest_makes_the_page_installable_under_its_path(public):
    address = httpx.URL(f"{public.url}/manifest.webmanifest")
    manifest = public.http.get(address).json()
    assert (
        address.join(manifest["start_url"]) == address.join(manifest["scope"]) == f"{public.url}/"
    )
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        image = Image.open(io.BytesIO(public.http.get(address.join(icon["src"])).content))
        assert f"{image.width}x{image.height}" == icon["sizes"]


def test_a_german_phone_plays_a_night_through_the_proxy(public, browser):
    login = dict(zip(("username", "password"), PASSWORD, strict=True))
    options = {"locale": "de-DE", "http_credentials": login, "ignore_https_errors": True}
    with browser.new_context(**options) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        page.on(
            "request", lambda r: r.url.startswith((public.url, "data:")) or faults.append(r.url)
        )
        page.goto(public.url)
        (me := Phone(page)).button("Spieleabend starten").wait_for()
        me("input[type=file][multiple]").set_input_files(sample("qwixx-table"))
        expect(me(".winner")).to_have_text("Zettel 2 gewinnt mit 76")
        me.tap("Als Spiel 1 behalten", "Abend starten", "Einladen")
        expect(me("dialog img")).not_to_have_js_property("naturalWidth", 0)
        assert page.url.startswith(f"{public.url}/#/night/")
        manifest = context.new_cdp_session(page).send("Page.getAppManifest")
        assert (manifest["url"], manifest["errors"]) == (f"{public.url}/manifest.webmanifest", [])
        assert "start_url" in manifest["data"] and faults == []
