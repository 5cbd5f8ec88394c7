"""Which throw some pieces are. Every sighting, photo and roll entered by hand is judged here alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from granny_cv.game.rolls import Origin, Roll, Version
from granny_cv.game.verdict import Status
from granny_cv.reading import Reading
from granny_cv.referee.resemblance import has_changed, huddling, mostly_in_place, odds_by_faces, same_pattern
from granny_cv.referee.state import Place
from granny_cv.tracking.layouts import named
from granny_cv.tracking.observations import Passage

# The odds that pieces which lie otherwise are still the known throw, before their faces are weighed. One roll
# in thirty or so has the faces of the last by chance, so the long odds are what keeps two such rolls apart.
_AFTER: dict[Passage, float] = {"handled": 0.05, "scooped": 2e-3, "flew": 1e-4, "bare": 1e-4}
_UNWATCHED = 1e-4  # two views of the table, whose patterns differ
_BY_FACES_ALONE = 1.0  # one of the two has no pattern, or the camera says that the roll has not gone
_SWEPT_TOGETHER = 20  # a throw scatters
_MOST_BY_FACES = 100  # however rare the roll, its faces alone do not outweigh a throw that was seen
_NEW_BELOW = 0.25  # odds


@dataclass(frozen=True)
class Known:
    """`place` is where the referee takes the roll to be. `watched`: it is what the camera last saw."""

    roll: Roll
    place: Place
    watched: bool = False
    paid: bool = False


@dataclass(frozen=True)
class Identity:
    """`changed`: a piece or two of that throw have moved, turned over, come or gone."""

    answer: Literal["same", "changed", "unsure", "new"]
    roll: Roll | None = None


def which_throw(known: Sequence[Known], seen: Version, passage: Passage) -> Identity:
    """`known` has the newest first. `passage` is since the camera's last sighting."""
    reading = seen.reading
    watched = next((one for one in known if one.watched), None) if passage != "unwatched" else None
    if watched and passage == "in-view":
        return _surely(watched.roll, reading)
    if seen.origin == "hand" and known and known[0].place == "table" and not known[0].roll.now.repeated:
        return _surely(known[0].roll, reading)
    if seen.origin != "hand" and (roll := _by_places(known, watched, seen)):
        # The same photo may be given again on purpose, and the players are there to say so.
        return Identity("unsure", roll) if seen.origin == "photo" else _surely(roll, reading)
    rivals = [(one, None) for one in known[:1] if one is not watched]
    chances = [(_odds(one, seen, since), one.roll) for one, since in [*rivals, (watched, passage)] if one]
    odds, roll = max(chances, key=lambda chance: chance[0], default=(0.0, None))
    return Identity("new") if odds < _NEW_BELOW else Identity("unsure", roll)


def _surely(roll: Roll, reading: Reading) -> Identity:
    return Identity("changed" if not roll.seen or has_changed(roll.seen, reading) else "same", roll)


def _by_places(known: Sequence[Known], watched: Known | None, seen: Version) -> Roll | None:
    """While the camera watches, only its own last roll and those given since can lie there."""
    for one in known:
        views = [one.roll.seen, one.roll.now.reading if one.roll.now.origin != "hand" else None]
        before = list(dict.fromkeys(view for view in views if view))
        may_have_shifted = one is watched or (one is known[0] and not watched and one.place != "gone")
        if may_have_shifted and any(mostly_in_place(view, seen.reading) for view in before):
            return one.roll
        if any(same_pattern(view, seen.reading, or_mirrored=one is not watched) for view in before):
            return one.roll
        if seen.origin == "camera" and one.watched:
            break
    return None


def _odds(one: Known, seen: Version, passage: Passage | None) -> float:
    roll = one.roll
    if roll.now.repeated or (one.place == "gone" and not passage):
        return 0.0
    if seen.origin == "photo" and one.place != "earlier" and roll.verdict.status is Status.REROLL:
        return 1.0  # it asked for this photo
    prior = _AFTER[passage] if passage else _unwatched_odds(one, seen.origin)
    if roll.seen and seen.origin != "hand" and huddling(seen.reading):
        prior *= 1 if huddling(roll.seen) else _SWEPT_TOGETHER
    elif passage and not named(seen.reading):
        return 0.0  # it looks thrown, and the old total must not stand in for a face that is unknown
    faces = [roll.now.reading, *filter(None, [roll.seen])]
    return prior * min(max(odds_by_faces(before, seen.reading) for before in faces), _MOST_BY_FACES)


def _unwatched_odds(one: Known, origin: Origin) -> float:
    if origin == "hand":  # with no camera, the roll after a paid one is the next
        return _BY_FACES_ALONE if one.place == "unseen" or (one.place != "earlier" and not one.paid) else 0.0
    if not one.roll.seen or (origin == "photo" and one.place in ("table", "unseen")):
        return _BY_FACES_ALONE
    return _BY_FACES_ALONE if origin == "camera" and one.place == "photo" else _UNWATCHED
