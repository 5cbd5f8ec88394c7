"""A camera on loopback that serves MJPEG as phone apps do, and can fail as they do.

with MjpegCamera(empty_table) as camera:
    ...open camera.url...
    camera.show(roll)
"""

from __future__ import annotations

import base64
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import cv2
import numpy as np


class MjpegCamera:
    """Set `fault` to "stall" (connected, no frames), "silent" (never answer), "refuse" or "freeze"."""

    def __init__(self, image: np.ndarray | None = None, fps: float = 15, certificate=None) -> None:
        self.style = "stream"  # or "no-length", or "snapshot" for one picture a request
        self.password: str | None = None
        self.fault: str | None = None
        self.connections = 0
        self.sent = 0
        self._fps = fps
        self._closed = threading.Event()
        self._viewed = threading.Event()
        self._sent_one = threading.Condition()
        self.show(np.full((360, 640, 3), 128, np.uint8) if image is None else image)
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                camera._serve(self)

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def show(self, image: np.ndarray) -> None:
        """Point the camera at a BGR picture. Like a real sensor, it never repeats a frame exactly."""
        noisy = cv2.add(image, np.random.default_rng(0).integers(0, 3, image.shape, dtype=np.uint8))
        self._jpegs = [cv2.imencode(".jpg", picture)[1].tobytes() for picture in (image, noisy)]

    def wait_for_frames(self, frames: int) -> None:
        """Until that many more have been sent."""
        with self._sent_one:
            goal = self.sent + frames
            assert self._sent_one.wait_for(lambda: self.sent >= goal, 60), "nobody is watching the camera"

    def wait_for_a_viewer(self) -> None:
        assert self._viewed.wait(60), "nobody came to the camera"

    def close(self) -> None:
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self) -> MjpegCamera:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self, request: BaseHTTPRequestHandler) -> None:
        self.connections += 1
        self._viewed.set()
        while self.fault == "silent" and not self._closed.wait(0.05):
            pass
        try:
            if self.fault == "refuse":
                request.send_error(401)
                return
            if (
                self.password
                and request.headers["Authorization"]
                != f"Basic {base64.b64encode(self.password.encode()).decode()}"
            ):
                request.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="camera"\r\n\r\n')
                return
            if self.style == "snapshot":
                request.wfile.write(
                    b"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n" + self._jpegs[self.connections % 2]
                )
                return
            request.send_response(200)
            request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            request.end_headers()
            for number in count():
                if self._closed.wait(1 / self._fps) or self.fault in ("refuse", "silent"):
                    return
                if self.fault != "stall":
                    self._send(request, self._jpegs[0 if self.fault == "freeze" else number % 2])
        except OSError:
            return  # the viewer left

    def _send(self, request: BaseHTTPRequestHandler, jpeg: bytes) -> None:
        length = "" if self.style == "no-length" else f"Content-Length: {len(jpeg)}\r\n"
        head = f"--frame\r\nContent-Type: image/jpeg\r\n{length}\r\n"
        request.wfile.write(head.encode() + jpeg + b"\r\n")
        with self._sent_one:
            self.sent += 1
            self._sent_one.notify_all()
