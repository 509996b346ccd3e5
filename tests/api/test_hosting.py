"""Reaching the server: on a home network, and through the proxy of docs/hosting.md."""

import io
import sys
from types import SimpleNamespace

import httpx
import pytest
from PIL import Image
from scanner.api import lan
from scanner.api.server import announce, checked_url

from scanner.errors import UsageError
from scanner.store.database import Database
from scanner.store.nights import Nights

pytest_plugins = ["proxy"]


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
    key = (nights := Nights(Database(tmp_path))).start(["A"])
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in ("COLORTERM", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    shown.isatty = lambda: terminal
    announce(["http://laptop.test:8000", "http://other.test:8000"], nights, to_phones=True)
    code = [line for line in shown.getvalue().splitlines() if "█" in line]
    assert code and "Also at http://other.test:8000" in shown.getvalue()
    white_on_black = all(line.startswith("\x1b[38;5;231;48;5;16m") for line in code)
    assert (key in shown.getvalue(), white_on_black) == (terminal, terminal)


def test_the_public_url_is_checked_and_spelt_as_browsers_do():
    assert checked_url("https://Würfel.example:443/a b/") == "https://xn--wrfel-kva.example/a%20b"
    for url in ("example.org/qwixx", "ftp://example.org", "http://a:b", "https://a/?b", "http://"):
        with pytest.raises(UsageError, match="must be like"):
            checked_url(url)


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
