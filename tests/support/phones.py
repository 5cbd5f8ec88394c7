"""Phones on a pretend home network, which is loopback."""

from __future__ import annotations

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import pytest
from starlette.routing import Route

from granny_cv.web.http import home_network
from tests.support.command_line import PATIENCE
from tests.support.web_site import Site, serving

HOME = {"127.0.0.1": "our router"}
OPEN_TO_ALL = {"/join", "/api/join", "/api/words"}
_ANY_CERTIFICATE = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_ANY_CERTIFICATE.check_hostname, _ANY_CERTIFICATE.verify_mode = False, ssl.CERT_NONE


@contextmanager
def at_home(networks: dict[str, str] = HOME, **options: object) -> Iterator[Site]:
    """`networks` has the router at each address, and may be changed while it runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(home_network, "_BETWEEN_LOOKS", 0.05 if networks is not HOME else 60)
        with serving(address=next(iter(networks)), routers=networks.copy, **options) as site:
            yield site


def browser_at(origin: str | httpx.URL) -> httpx.Client:
    return httpx.Client(base_url=origin, verify=_ANY_CERTIFICATE, trust_env=False, timeout=PATIENCE)


def origins(site: Site) -> tuple[str, str]:
    """Plain, and encrypted."""
    plain = site.state["phones"]["origin"]
    with browser_at(plain) as anyone:
        return plain, anyone.get("/api/join").json()["encryptedOrigin"]


def code_for(site: Site, role: str) -> dict[str, str]:
    return {"code": site.state["phones"]["links"][role].partition("#")[2]}


def let_phones_in(site: Site) -> None:
    site.act("home-network", on=True)
    site.act("done")


@contextmanager
def paired(site: Site, role: str) -> Iterator[httpx.Client]:
    with browser_at(origins(site)[role != "buzzer"]) as phone:
        phone.post("/api/join", json=code_for(site, role)).raise_for_status()
        yield phone


def reachable(client: httpx.Client, site: Site, **request: object) -> set[str]:
    """Of every route that the server has, whoever added it."""
    routes = [route for route in site.listeners._app.routes if isinstance(route, Route)]
    paths = {route.path: min(route.methods) for route in routes if "{" not in route.path}
    photo = next((roll["photo"] for roll in site.state["rolls"] if roll["photo"]), "/photos/x")
    paths |= {photo: "GET", "/api/end-game": "POST", "/voice/x": "GET", "/added-later": "GET"}
    assert len(paths) > 20
    return {path for path, verb in paths.items() if client.request(verb, path, **request).status_code != 403}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_listening(origin: str) -> bool:
    link = httpx.URL(origin)
    with socket.socket() as probe:
        return probe.connect_ex((link.host, link.port)) == 0
