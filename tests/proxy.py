"""The server behind Caddy, as docs/hosting.md sets it up."""

import os
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import suppress
from types import SimpleNamespace

import httpx
import pytest
from helpers import ROOT, serving, wait_until

PASSWORD = "family", "five crosses"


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
