"""The codes that phones scan. Each pairs one device, in one role."""

from __future__ import annotations

import secrets
import threading
from time import time

from granny_cv.storage.pairing import Role

SCANNED: tuple[Role, ...] = ("page", "camera", "buzzer")
LIFE = 600  # seconds. It is shown for half of that, which leaves time to pass the browser's warning.


class Codes:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._made: dict[str, tuple[Role, float]] = {}  # by the wall clock, which runs on during sleep

    def to_show(self, role: Role) -> str:
        """It begins with its role, so that the phone knows whether it may be sent unencrypted."""
        with self._lock:
            self._made = {code: made for code, made in self._made.items() if 0 <= time() - made[1] < LIFE}
            for code, (its_role, at) in self._made.items():
                if its_role == role and time() - at < LIFE / 2:
                    return code
            code = f"{role}-{secrets.token_urlsafe(12)}"
            self._made[code] = role, time()
            return code

    def spend(self, code: str) -> Role | None:
        with self._lock:
            made = self._made.pop(code, None)
        return made[0] if made and 0 <= time() - made[1] < LIFE else None

    def withdraw_all(self) -> None:
        with self._lock:
            self._made = {}
