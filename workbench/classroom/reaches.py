"""The ways in which a room can be reached: where it listens, the link that it gives, and what that exposes."""

import ipaddress
import os
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil

from workbench.classroom import relays

LOOPBACK = "127.0.0.1"
_EVERY_ADDRESS = ("0.0.0.0", "::")
_VIRTUAL = ("br-", "bridge", "docker", "ppp", "tailscale", "tap", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg")
_ONLY_STUDENTS = "They reach the test and nothing else: no files, no code and no other student's answers."


@dataclass(frozen=True)
class Reach:
    """One way.

    Attributes
    ----------
    ip
        What the room listens on.
    base
        The link without the room's key. ``{port}`` stands for the room's own.
    is_relayed
        Whether Jupyter's server passes the requests on.
    """

    label: str
    exposes: str
    ip: str
    base: str
    is_relayed: bool = False

    @property
    def prefix(self) -> str:
        """The path that a proxy may leave in front of the key."""
        return "" if self.is_relayed else urlsplit(self.base).path.rstrip("/")

    def link(self, port: int, key: str) -> str:
        """What the students are given."""
        return self.base.replace("{port}", str(port)) + key


THIS_COMPUTER = Reach(
    "This computer only",
    "Only this computer can reach it, so no phone can join.",
    LOOPBACK,
    f"http://{LOOPBACK}:{{port}}/",
)


def on_a_hub() -> bool:
    """Whether this runs under JupyterHub, as Binder does."""
    return "JUPYTERHUB_SERVICE_PREFIX" in os.environ


def through_jupyter(base: str) -> Reach:
    """By a path on the public address of a Binder or a hub's server. Only the lecturer's browser knows the rest."""
    exposes = (
        f"Anyone who has the link can join, with no login. {_ONLY_STUDENTS} The link does not hold your Jupyter token."
    )
    return Reach("This server's public address", exposes, LOOPBACK, base, is_relayed=True)


def offered(asked: Reach | None) -> list[Reach]:
    """The ways that there are here. The one that was asked for comes first, or else the likeliest."""
    base = relays.base_path()
    found = [through_jupyter(base)] if base else [*_on_networks(), THIS_COMPUTER]
    return found if asked is None else [asked, *(each for each in found if each.base != asked.base)]


def _on_networks() -> list[Reach]:
    return [_on_network(ip, ip, f"The network of {ip} ({name})") for name, ip in _own_addresses()]


def as_asked(ip: str | None, address: str | None) -> Reach | None:
    """What the arguments of those names ask for, if anything."""
    listened = None if ip is None else _checked_ip(ip)
    if address is not None:
        exposes = f"Anyone who has the link can join, through your proxy. {_ONLY_STUDENTS}"
        return Reach("Through your proxy", exposes, listened or LOOPBACK, checked_address(address))
    if listened is None:
        return None
    if listened == LOOPBACK:
        return THIS_COMPUTER
    shown = _likeliest_address() if listened in _EVERY_ADDRESS else listened
    return _on_network(listened, shown, "Every network" if listened in _EVERY_ADDRESS else f"The network of {listened}")


def _on_network(ip: str, shown: str, label: str) -> Reach:
    where = "any network that this computer is on" if ip in _EVERY_ADDRESS else f"the network of {ip}"
    exposes = (
        f"Anyone on {where} who has the link can join. {_ONLY_STUDENTS} "
        "It is not encrypted, so others on that network may overhear."
    )
    host = f"[{shown}]" if ":" in shown else shown
    return Reach(label, exposes, ip, f"http://{host}:{{port}}/")


def _own_addresses() -> list[tuple[str, str]]:
    """From the list of interfaces, so that no other host is contacted."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name, ipaddress.ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    usable = [(name, str(ip)) for name, ip in found if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda each: each[0].lower().startswith(_VIRTUAL))


def _likeliest_address() -> str:
    for _name, ip in _own_addresses():
        return ip
    raise ValueError("This computer is on no network. Join the room's Wi-Fi, and try again.")


def _checked_ip(ip: str) -> str:
    if ip == "localhost":
        return LOOPBACK
    if ip == "lan":
        return _likeliest_address()
    try:
        return str(ipaddress.ip_address(str(ip)))
    except ValueError:
        raise ValueError(f"ip must be one of this computer's addresses, or 'lan', not {ip!r}.") from None


def checked_address(address: str) -> str:
    """Return a server and a path. Whatever else an address holds, such as a token, would go onto the projector."""
    parts = urlsplit(str(address))
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("address must begin with https:// and the name of your server.")
    if parts.query or parts.fragment or "@" in parts.netloc:
        raise ValueError("address must be only the server and a path, with no ?, # or password: students will see it.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"
