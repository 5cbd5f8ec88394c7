"""A camera app over HTTP: a stream of JPEGs, or an address that gives one picture each time it is asked.

FFmpeg would stretch every frame to the first one's size, and seek a camera at home through a proxy.
"""

from __future__ import annotations

import http.client
import ssl
import time
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

from granny_cv.capture.frames import MOST_FRAME_BYTES, decode_frame
from granny_cv.capture.held_photo import Image
from granny_cv.errors import GrannyError, Message

TRUST = "#trust"  # at the end of an address, it accepts the camera's own certificate
_BETWEEN_POLLS = 0.1  # seconds
_FAULTS = (OSError, ValueError, http.client.HTTPException)


class HttpCamera:
    def __init__(self, address: str, name: str, timeout: float) -> None:
        self._timeout, self._polled = timeout, 0.0
        try:
            self._url, self._opener = _opener(address)
            self._response: Any = self._opener.open(self._url, timeout=timeout)
        except _FAULTS as error:
            raise _why_not(error, name) from None
        self._kind = self._response.headers.get_content_maintype()

    @property
    def gives_pictures(self) -> bool:
        """False for any other kind of video."""
        return self._kind in ("multipart", "image")

    def read(self) -> tuple[bool, Image | None]:
        try:
            image = decode_frame(self._next_part() if self._kind == "multipart" else self._poll())
        except _FAULTS:
            image = None
        return image is not None, image

    def release(self) -> None:
        self._response.close()

    def _poll(self) -> bytes:
        if self._polled:
            time.sleep(max(0, self._polled + _BETWEEN_POLLS - time.monotonic()))
            self._response = self._opener.open(self._url, timeout=self._timeout)
        self._polled = time.monotonic()
        with self._response:
            return bytes(self._response.read(MOST_FRAME_BYTES))

    def _next_part(self) -> bytes:
        """Cameras spell their boundaries in every way, so a part is found by its headers."""
        headers: dict[bytes, bytes] = {}
        while line := self._response.readline(MOST_FRAME_BYTES):
            key, colon, value = line.strip().lower().partition(b":")
            if colon and key.startswith(b"content-"):
                headers[key] = value
            elif headers and not key:
                break
        if length := headers.get(b"content-length"):
            return bytes(self._response.read(min(abs(int(length)), MOST_FRAME_BYTES)))
        part = bytearray()
        while len(part) < MOST_FRAME_BYTES and (line := self._response.readline(MOST_FRAME_BYTES)):
            part += line
            if line.rstrip(b"\r\n").endswith(b"\xff\xd9") or b"\xff\xd9--" in line:
                break
        return bytes(part)


def _opener(address: str) -> tuple[str, urllib.request.OpenerDirector]:
    parts = urllib.parse.urlsplit(address)
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()
    passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    if parts.username:
        passwords.add_password(None, url, *map(urllib.parse.unquote, (parts.username, parts.password or "")))
    context = ssl.create_default_context() if parts.scheme == "https" else None
    if context and address.endswith(TRUST):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return url, urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=context),
        urllib.request.HTTPBasicAuthHandler(passwords),
        urllib.request.HTTPDigestAuthHandler(passwords),
    )


def _why_not(error: Exception, name: str) -> GrannyError:
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        return GrannyError("stream-certificate", name=name, trust=TRUST)
    if isinstance(cause, TimeoutError):
        return GrannyError("camera-silent", name=name, remedy=Message("stream-remedy"))
    return GrannyError("stream-no-video", name=name)
