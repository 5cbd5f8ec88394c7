"""The sockets: always one on loopback, and one on the home network while that is switched on."""

from __future__ import annotations

import ipaddress
import os
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from granny_cv.errors import GrannyError
from granny_cv.web.guard import Guard

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8412


class Listeners:
    def __init__(self, port: int | None) -> None:
        self.token: str | None = None
        self._socket = _bind(LOOPBACK, port) if port is not None else _bind_near(LOOPBACK, USUAL_PORT)
        self._local: _Listener | None = None
        self._home: _Listener | None = None
        self._switching = threading.Lock()

    def start(self, app: ASGIApp, home_network: bool) -> None:
        self._app = app
        self.set_home_network(home_network)
        self._local = _Listener(app, self._socket, lambda: None)

    @property
    def local_link(self) -> str:
        return _link(self._socket.getsockname(), None)

    @property
    def phone_link(self) -> str | None:
        home = self._home
        return home.link if home else None

    def set_home_network(self, on: bool) -> None:
        """Each time it is switched on there is a new token, which shuts out whoever had the old one."""
        with self._switching:
            if on and not self._home:
                token = secrets.token_urlsafe(16)
                listening = _bind_near(home_address(), self._socket.getsockname()[1])
                # Once switched off it must refuse all, even while its last connections are closing.
                self._home = _Listener(self._app, listening, lambda: self.token or secrets.token_hex(), token)
                self.token = token
            elif not on and self._home:
                self._home.stop()
                self._home = self.token = None

    def stop(self) -> None:
        for listener in filter(None, (self._local, self._home)):
            listener.stop()
        for listener in filter(None, (self._local, self._home)):
            listener.thread.join(3)

    def close(self) -> None:
        self._socket.close()


class _Listener:
    def __init__(
        self, app: ASGIApp, bound: socket.socket, token: Callable[[], str | None], in_link: str | None = None
    ) -> None:
        address, port = bound.getsockname()
        self.link = _link((address, port), in_link)
        names = (address, "localhost") if address == LOOPBACK else (address,)
        hosts = {f"{name}:{port}" for name in names} | (set(names) if port == 80 else set())
        config = uvicorn.Config(
            Guard(app, hosts, token),
            log_level="error",
            access_log=False,  # it would print the token
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self._server.run, args=[[bound]], name="listener", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._server.should_exit = True


def home_address() -> str:
    """This computer's address on its network. Choosing a route for a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # reserved for examples, so it takes the default route
        address = ipaddress.ip_address(probe.getsockname()[0])
        if not (address.is_global or address.is_loopback or address.is_unspecified):
            return str(address)
    raise GrannyError("no-home-network")


def _link(address: tuple[str, int], token: str | None) -> str:
    return f"http://{address[0]}:{address[1]}/" + (f"?token={token}" if token else "")


def _bind_near(address: str, port: int) -> socket.socket:
    try:
        return _bind(address, port)
    except GrannyError:
        return _bind(address, 0)


def _bind(address: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise GrannyError("no-such-port", port=port)
    try:
        return socket.create_server((address, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise GrannyError("port-busy", port=port, cause=cause) from None
