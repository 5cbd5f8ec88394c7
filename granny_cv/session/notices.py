"""The warnings above the page, by the code that picks the page's words (`error.<code>`)."""

from __future__ import annotations

from collections.abc import Mapping

from granny_cv.errors import Message


class Notices:
    def __init__(self) -> None:
        self._once: dict[str, Message] = {}
        self._dismissed: set[str] = set()

    def add(self, code: str, detail: Message | None = None) -> None:
        """Of something that has happened. It stays until it is dismissed."""
        self._once[code] = detail or Message("")
        self._dismissed.discard(code)

    def replace(self, code: str, detail: Message | None) -> None:
        """With None, the last one of that code goes."""
        self.forget(code)
        if detail:
            self.add(code, detail)

    def toggle(self, code: str) -> None:
        """Of something that a second time puts right."""
        if self._once.pop(code, None) is None:
            self.add(code)

    def forget(self, code: str) -> None:
        self._once.pop(code, None)

    def dismiss(self, code: str) -> None:
        self._dismissed.add(code)

    def shown(self, ongoing: Mapping[str, Message]) -> dict[str, Message]:
        """An ongoing fault goes by itself once it is mended, and is shown again if it returns."""
        every = {**self._once, **ongoing}
        self._dismissed &= every.keys()
        return {code: detail for code, detail in every.items() if code not in self._dismissed}
