"""The one exception that users are meant to see, and words that wait for their language."""

from __future__ import annotations


class Message:
    """A key of the catalogue's [message] part, with its blanks. Text that is no key stands as it is."""

    def __init__(self, key: str, /, **blanks: object) -> None:
        self.key, self.blanks = key, blanks

    def in_language(self, language: str) -> str:
        from granny_cv.language.catalogue import message

        blanks = {name: in_language(blank, language) for name, blank in self.blanks.items()}
        return message(self.key, language, blanks)

    def __str__(self) -> str:
        return self.in_language("en")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(self.key)


class GrannyError(Exception):
    """A fault the user can mend. Its text is one line that names the cause and the remedy."""

    def __init__(self, message: str | Message = "", /, **blanks: object) -> None:
        self.message = message if isinstance(message, Message) else Message(message, **blanks)
        super().__init__(str(self.message))


def in_language(words: object, language: str) -> object:
    """Messages and faults as text. Anything else, such as a number or a name, is left as it is."""
    words = words.message if isinstance(words, GrannyError) else words
    return words.in_language(language) if isinstance(words, Message) else words
