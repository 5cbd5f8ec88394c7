"""The names of what can lie face up, and what the standard set holds."""

from collections import Counter
from collections.abc import Iterable, Mapping

WHOLE = "whole"  # dome up: any piece can land so
HALF = "half"
WORM = "worm"
BIRD = "bird"
PIE = "pie"
GRANNY = "granny"

PICTURES = (WORM, BIRD, PIE, GRANNY)
FACES = (WHOLE, HALF, *PICTURES)

# The flat faces of the standard set, one a piece.
INVENTORY: dict[str, int] = {HALF: 4, WORM: 1, BIRD: 1, PIE: 1, GRANNY: 1}
PIECE_COUNT = sum(INVENTORY.values())


def piece_count(inventory: Mapping[str, int] | None) -> int:
    return sum(inventory.values()) if inventory else PIECE_COUNT


def surplus(labels: Iterable[str], inventory: Mapping[str, int]) -> list[str]:
    """The set's flat faces that turn up more often than the set holds them."""
    return [label for label, count in Counter(labels).items() if count > inventory.get(label, count)]
