"""The sockets: one on loopback, and two on the home network while that is switched on."""

from __future__ import annotations

import asyncio
import errno
import ipaddress
import os
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from granny_cv.errors import GrannyError
from granny_cv.storage.pairing import Pairing, load_pairing, save_pairing
from granny_cv.web.http.certificate import certificate_for
from granny_cv.web.http.guard import Guard

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8412


class Listeners:
    """A phone first meets the plain page, which can prepare it for the warning before the encrypted one."""

    def __init__(self, port: int | None) -> None:
        self._token: str | None = None
        self._socket = _bind(LOOPBACK, port) if port is not None else _bind_near(LOOPBACK, USUAL_PORT)
        self._local: _Listener | None = None
        self._home: tuple[_Listener, ...] = ()  # plain, and encrypted
        self._switching = threading.Lock()

    def start(self, app: ASGIApp, home_network: bool) -> None:
        self._app = app
        if home_network:
            self._open_home(opens_at_start=False)
        elif (pairing := load_pairing()) and pairing.opens_at_start:
            with suppress(GrannyError):  # away from home, or with no Wi-Fi, it stays shut
                if home_address().rpartition(".")[0] == pairing.address.rpartition(".")[0]:
                    self._open_home(opens_at_start=True)
        self._local = _Listener(app, self._socket, lambda: None)

    @property
    def local_link(self) -> str:
        return f"http://{LOOPBACK}:{self._socket.getsockname()[1]}/"

    @property
    def phone_link(self) -> str | None:
        return self.home_link("/")

    def home_link(self, path: str, encrypted: bool = False) -> str | None:
        home = self._home
        return f"{home[encrypted].origin}{path}?token={self._token}" if home else None

    def set_home_network(self, on: bool) -> None:
        """Switching it off unpairs every phone."""
        with self._switching:
            if on and not self._home:
                self._open_home(opens_at_start=True)
            elif not on and self._home:
                home, self._home, self._token = self._home, (), None
                _stop(*home, wait=0)
                save_pairing(None)

    def stop(self) -> None:
        _stop(*filter(None, (self._local, *self._home)), wait=3)

    def close(self) -> None:
        self._socket.close()

    def _open_home(self, opens_at_start: bool) -> None:
        address, port, known = home_address(), self._socket.getsockname()[1], load_pairing()
        certificate, token = certificate_for(address), known.token if known else secrets.token_urlsafe(16)
        plain, encrypted = (_bind_near(address, one) for one in (known.ports if known else (port, port + 1)))
        ports = plain.getsockname()[1], encrypted.getsockname()[1]
        with suppress(GrannyError):  # on a full disk it still works for this evening
            save_pairing(
                Pairing(token, address, ports, opens_at_start or bool(known and known.opens_at_start))
            )

        def needed() -> str:
            return self._token or secrets.token_hex()  # once it is off, even a closing connection is refused

        self._token = token
        self._home = _Listener(self._app, plain, needed), _Listener(self._app, encrypted, needed, certificate)


class _Listener:
    def __init__(
        self,
        app: ASGIApp,
        bound: socket.socket,
        token: Callable[[], str | None],
        certificate: Path | None = None,
    ) -> None:
        address, port = bound.getsockname()
        self.origin = f"{'https' if certificate else 'http'}://{address}:{port}"
        names = (address, "localhost") if address == LOOPBACK else (address,)
        hosts = {f"{name}:{port}" for name in names} | (set(names) if port in (80, 443) else set())
        config = uvicorn.Config(
            Guard(app, hosts, token),
            log_level="error",
            access_log=False,  # it would print the token
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
            ssl_certfile=certificate,
        )
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self._serve, args=[bound], name="listener", daemon=True)
        self.thread.start()

    def _serve(self, bound: socket.socket) -> None:
        # Windows' usual loop stops listening when a connection is reset (python/cpython#93821).
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.server.serve([bound]))


def _stop(*listeners: _Listener, wait: float) -> None:
    for listener in listeners:
        listener.server.should_exit = True
    for listener in listeners if wait else ():
        listener.thread.join(wait)


def home_address() -> str:
    """This computer's address on its network. Choosing a route for a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # reserved for examples, so it takes the default route
        address = ipaddress.ip_address(probe.getsockname()[0])
        if not (address.is_global or address.is_loopback or address.is_unspecified):
            return str(address)
    raise GrannyError("no-home-network")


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
        if error.errno == errno.EADDRINUSE:
            raise GrannyError("port-in-use", port=port) from None
        raise GrannyError("port-busy", port=port, cause=os.strerror(error.errno or 0).lower()) from None
