"""Which of this machine's addresses phones can reach."""

import re
from ipaddress import IPv4Address, IPv4Network

import ifaddr

# Adapters, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lx[cd]br|cni|podman|vboxnet|vmnet|bridge\d|u?tun|tap|wg|zt|ppp)"
    r"|virtual|vmware|hyper-v|wsl|vpn|tunnel|tailscale|zerotier|wireguard",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|wlan", re.IGNORECASE)
# VirtualBox's, libvirt's and Docker's usual networks, and that of overlays such as Tailscale.
_ELSEWHERE = ("192.168.56.0/24", "192.168.122.0/24", "172.17.0.0/16", "100.64.0.0/10")


def network_hosts() -> list[str]:
    """The IPv4 addresses, the likeliest first."""
    found = {
        IPv4Address(ip.ip): adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    }
    usable = [ip for ip in found if not ip.is_loopback and not ip.is_link_local]
    return [str(ip) for ip in sorted(usable, key=lambda ip: _drawbacks(ip, found[ip]))]


def _drawbacks(ip: IPv4Address, adapter: str) -> tuple[bool, ...]:
    """The worst first."""
    return (
        bool(_VIRTUAL.search(adapter)),
        not _WIRELESS.search(adapter) and any(ip in IPv4Network(net) for net in _ELSEWHERE),
        not ip.is_private,
        not _WIRELESS.search(adapter),
        ip.packed[-1] == 1,  # the gateway of a network that this machine made itself
        ip not in IPv4Network("192.168.0.0/16"),
    )
