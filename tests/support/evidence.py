"""Readings made of chances alone, with no picture."""

from itertools import count

from granny_cv.game.decoding import decode
from granny_cv.game.faces import INVENTORY
from granny_cv.reading import Evidence, Piece, Reading

_PLACES = count(1)


def thing(ignore=0.0, look=None, at=None, **chances):
    """`chances` share what `ignore` leaves. It lies apart from the rest, unless it is put `at` an x."""
    place = next(_PLACES)
    shares = (*((label, chance * (1 - ignore)) for label, chance in chances.items()), ("ignore", ignore))
    return Piece(at or 100.0 * place, 50, 20, "unclear", evidence=Evidence(shares, look or -place))


def decoded(*things, domes=0, inventory=INVENTORY, rules=None):
    every = (*things, *(thing(whole=1) for _ in range(domes)))
    return decode(Reading((), 8, 1280, 720, every, tuple((inventory or {}).items())), rules)
