"""Stream addresses, which often hold a password."""

import re

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "udp", "tcp", "srt")


def is_address(source: str) -> bool:
    return re.match(r"[A-Za-z][\w+.-]+://", source) is not None


def public_address(address: str) -> str:
    """The scheme and host alone: cameras also take their password in the path or the query."""
    match = re.fullmatch(r"(\w+:/+)(?:[^/?#]*@)?((?:[\w.-]+|\[[\w:]+\])(?::\d+)?)(?:[/?#][^@]*)?", address)
    return match[1] + match[2] if match else f"{address.partition(':')[0]}://..."


def hide_passwords(text: str) -> str:
    """Text that may quote an address, well-formed or not, made safe to show."""
    # A Path turns :// into :/ so one slash will do. Closing punctuation is no part of the address.
    address = rf"(?i)\b(?:(?:{'|'.join(SCHEMES)}):/|\w\w+://)\S*[^\s.,:)'\"]"
    text = re.sub(address, lambda found: public_address(found[0]), text)
    text = re.sub(r"\?[\w.%-]+=\S*[^\s.,:)'\"]", "?...", text)  # a key may go by any name
    text = re.sub(r"(?i)(pass(?:word|wd)?|pwd|token)=[^\s&]+", r"\1=...", text)
    return re.sub(r"(?<![^\s'\"(])[\w.-]{2,}:\S+@", "...@", text)
