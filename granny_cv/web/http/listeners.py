"""The sockets: one on loopback, and two on the home network while that is open."""

from __future__ import annotations

import asyncio
import errno
import os
import socket
import tempfile
import threading
import time
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from granny_cv.errors import GrannyError
from granny_cv.web.http.guard import Devices, Guard
from granny_cv.web.http.network import Networks, home_address, routers

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8412
_FOR_LAST_ANSWERS = 0.5  # seconds


class Listeners:
    """A phone first meets the plain page, which can prepare it for the warning before the encrypted one."""

    def __init__(self, port: int | None) -> None:
        self._socket = _bind(LOOPBACK, port) if port is not None else _bind_near(LOOPBACK, USUAL_PORT)
        self.local_port: int = self._socket.getsockname()[1]
        self.local_link = f"http://{LOOPBACK}:{self.local_port}/"
        self._local: _Listener | None = None
        self._home: tuple[_Listener, ...] = ()

    def start(self, app: ASGIApp) -> None:
        self._app = app
        self._local = _Listener(app, self._socket)

    def open_home(
        self, address: str, ports: tuple[int, int], certificate: bytes, devices: Devices
    ) -> tuple[int, int]:
        """Gives the plain and the encrypted port, which differ from those asked for if they were busy."""
        self.shut_home()
        plain, encrypted = (_bind_near(address, port) for port in ports)
        try:
            self._home = (
                _Listener(self._app, encrypted, devices, certificate),
                _Listener(self._app, plain, devices),
            )
        except OSError as error:  # such as no room for the certificate's temporary file
            plain.close()
            encrypted.close()
            raise GrannyError("cannot-encrypt", cause=error.strerror) from None
        return plain.getsockname()[1], encrypted.getsockname()[1]

    def shut_home(self) -> None:
        home, self._home = self._home, ()
        for listener in home:
            listener.shut()

    def stop(self) -> None:
        every = list(filter(None, (self._local, *self._home)))
        for listener in every:
            listener.server.should_exit = True
        for listener in every:
            listener.thread.join(3)

    def close(self) -> None:
        self._socket.close()


def places_to_listen() -> Networks:
    """The likeliest comes first. It raises GrannyError if there is none."""
    return {home_address(): ""} | routers()


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_FOR_LAST_ANSWERS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """Closing an encrypted connection waits for a goodbye, which an idle phone never says."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


class _Listener:
    def __init__(
        self, app: ASGIApp, bound: socket.socket, devices: Devices | None = None, certificate: bytes = b""
    ) -> None:
        address, port = bound.getsockname()
        names = (address, "localhost") if address == LOOPBACK else (address,)
        hosts = {f"{name}:{port}" for name in names} | (set(names) if port in (80, 443) else set())
        self._guard = Guard(app, hosts, devices)
        config = uvicorn.Config(
            self._guard,
            log_config=None,  # so that its errors go to our log, and not to the terminal
            log_level="error",
            access_log=False,  # it would print a script's key
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        if certificate:
            with tempfile.TemporaryDirectory() as private:  # Python reads one only from a file
                config.ssl_certfile = Path(private, "certificate.pem")
                config.ssl_certfile.write_bytes(certificate)
                config.load()
        self.server = _Server(config)
        # Windows' usual loop stops listening when a connection is reset (python/cpython#93821).
        self._loop = asyncio.SelectorEventLoop()
        self.thread = threading.Thread(target=self._serve, args=[bound], name="listener", daemon=True)
        self.thread.start()

    def shut(self) -> None:
        """The port is closed on return. Its requests are not waited for: the caller may be one of them."""

        async def close_port() -> None:
            for server in self.server.servers:
                server.close()

        self._guard.is_shut = True
        while self.thread.is_alive() and not self.server.started:
            time.sleep(0.005)
        if self.thread.is_alive():
            asyncio.run_coroutine_threadsafe(close_port(), self._loop).result()
        self.server.should_exit = True

    def _serve(self, bound: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self.server.serve([bound]))


def _bind_near(address: str, port: int) -> socket.socket:
    try:
        return _bind(address, port)
    except GrannyError:
        return _bind(address, 0)


def _bind(address: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise GrannyError("no-such-port", port=port)
    try:
        bound = socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise GrannyError("port-in-use", port=port) from None
        raise GrannyError("port-busy", port=port, cause=os.strerror(error.errno or 0).lower()) from None
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each small answer waits 40 ms
    return bound
