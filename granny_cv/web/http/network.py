"""Which home networks this computer is on. It asks only the system, and sends nothing."""

from __future__ import annotations

import ipaddress
import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from granny_cv.errors import GrannyError
from granny_cv.storage.pairing import hashed

Networks = dict[str, str]  # by our address on each: the hash of its router's hardware address, or ""

_ANYWHERE = "192.0.2.1"  # reserved for examples, so it takes the default route
_ADDRESS = r"\d+\.\d+\.\d+\.\d+"
_HARDWARE = r"(?:[0-9a-f]{1,2}[:-]){5}[0-9a-f]{1,2}"
_NEIGHBOUR = re.compile(rf"({_ADDRESS})\b.*?\s({_HARDWARE})\s")
_MAC_SERVICES = "State:/Network/Service/[^/]+/IPv4"
_MAC_SIGNATURE = re.compile(rf"ipv4\.router=({_ADDRESS});ipv4\.routerhardwareaddress=({_HARDWARE})")
# No answer yet, a broadcast, a Mac's stand-in, and the routers that OpenVPN and Cisco make up on Windows.
_NOT_A_ROUTER = ("00:00:00:00", "0:0:0:0", "ff:", "2:0:0:0:0:0", "00:ff:", "00:11:22:33")


def home_address() -> str:
    """A VPN may take the default route, but it has no router, so a network with one comes before it."""
    usual, with_routers = _own_address_towards(_ANYWHERE), routers()
    if address := usual if usual in with_routers else next(iter(with_routers), usual):
        return address
    raise GrannyError("no-home-network")


def routers() -> Networks:
    try:
        hardware = _gateways()
    except (OSError, subprocess.SubprocessError):
        return {}
    return {
        address: hashed(name)
        for gateway, name in hardware.items()
        if not name.startswith(_NOT_A_ROUTER)
        if (address := _own_address_towards(gateway))
    }


def _gateways() -> dict[str, str]:
    """The hardware address of each default route's gateway, where the system knows it."""
    if sys.platform == "darwin":  # it hides its table of neighbours from programs
        services = re.findall(r"= (State:\S+)", _output("scutil", script=f"list {_MAC_SERVICES}\n"))
        about = _output("scutil", script="".join(f"show {service}\n" for service in services))
        # Spelt as a Mac's `arp` does, with no leading zeros, since that spelling is in stored hashes.
        return {at: re.sub(r"\b0(?=\w)", "", name) for at, name in _MAC_SIGNATURE.findall(about.lower())}
    if sys.platform == "linux":
        found = re.findall(r"^\S+\s+0{8}\s+(\w{8})", Path("/proc/net/route").read_text(), re.M)
        gateways = [socket.inet_ntoa(int(one, 16).to_bytes(4, sys.byteorder)) for one in found]
        neighbours = Path("/proc/net/arp").read_text()
    else:
        gateways = re.findall(rf"^\s*0\.0\.0\.0\s+0\.0\.0\.0\s+({_ADDRESS})", _output("netstat", "-rn"), re.M)
        neighbours = _output("arp", "-a")
    hardware = {at: name.replace("-", ":") for at, name in _NEIGHBOUR.findall(neighbours.lower())}
    return {gateway: hardware[gateway] for gateway in gateways if gateway in hardware}


def _output(*command: str, script: str = "") -> str:
    done = subprocess.run(command, input=script.encode(), capture_output=True, timeout=5)
    return done.stdout.decode(errors="replace")


def _own_address_towards(other: str) -> str | None:
    """Only a private one. Choosing a route for a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((other, 9))
        address = ipaddress.ip_address(probe.getsockname()[0])
        if not (address.is_global or address.is_loopback or address.is_unspecified):
            return str(address)
    return None
