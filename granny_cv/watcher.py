"""Follow a table through a video, and give each roll once, when it has come to rest."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from granny_cv.capture.motion import changes, stirred, thumbnail
from granny_cv.layouts import displaced, faces, strays
from granny_cv.reading import EDGE, UNCLEAR, Area, Reading
from granny_cv.vision.detector import Segmentation
from granny_cv.vision.reader import Reader

# Seconds. The worse the news, the longer it waits, in case it goes away by itself.
_BETWEEN_LOOKS = 0.095
_BETWEEN_LOOKS_ONCE_TOLD = 0.19
_REST_FOR_TOTAL = 0.25
_REST_FOR_EDGE = 0.5
_REST_FOR_PROMPT = 1.3
_REST_UNDER_HAND = 4.0  # a hand that stays so long is resting there, or is no hand
_BRIEFLY_COVERED = 1.5

_ROCKING = 0.4  # radii that a piece at rest may sway
_FRAMES_AVERAGED = 4

Kind = Literal["roll", "reroll", "nudge"]


@dataclass(frozen=True, eq=False)
class Settled:
    """`kind` is "roll" for a new roll, "reroll" when a roll with no total has been put right,
    and "nudge" when one that had a total was disturbed and now reads otherwise."""

    reading: Reading
    image: np.ndarray
    time: float
    kind: Kind


@dataclass
class _Rest:
    """A stretch of time in which no piece has moved."""

    first: Reading
    since: float
    hand_seen: float = -np.inf
    stirred_at: float = -np.inf
    readings: list[Reading] = field(default_factory=list)
    clear: tuple[Reading, np.ndarray] | None = None  # the latest look at which every piece was named
    over: bool = False  # all has been said that can be

    def agreed(self) -> bool:
        """Whether two recent looks named every piece, and none gainsaid them."""
        named = [faces(reading.pieces) for reading in self.readings if _named(reading)]
        edges = sum(_on_edge(reading) for reading in self.readings)
        return len(named) >= 2 + edges and all(other == named[0] for other in named)


class Watcher:
    """`current` is true while the last Settled still lies on the table. `reader` may be replaced."""

    def __init__(self, reader: Reader, area: Area | None = None) -> None:
        self.reader, self.area = reader, area
        self.current = False
        self._told: Reading | None = None  # the last Settled's, kept up with harmless shifts
        self._seen_in_place = 0.0
        self._checked = -np.inf
        self._thumbnail: np.ndarray | None = None
        self._still_frames: list[np.ndarray] = []
        self._rest: _Rest | None = None

    def feed(self, image: np.ndarray, time: float) -> Settled | None:
        """Call it with every frame, and the frame's time in seconds."""
        if time < self._checked or (self._still_frames and self._still_frames[0].shape != image.shape):
            self._checked, self._thumbnail, self._rest = -np.inf, None, None
        idle = self._rest is not None and self._rest.over
        if time - self._checked < (_BETWEEN_LOOKS_ONCE_TOLD if idle and self.current else _BETWEEN_LOOKS):
            return None
        self._checked, small = time, thumbnail(image)
        changed = (
            np.ones(small.shape[:2], bool) if self._thumbnail is None else changes(self._thumbnail, small)
        )
        # No new roll can come without disturbing the old one, so other movement is not worth a look.
        scored = self._told.pieces if self._told and self.current and _named(self._told) else ()
        if idle and not stirred(changed, scored, max(image.shape[:2])):
            return None
        self._thumbnail = small
        self._still_frames = (
            [image] if stirred(changed) else [*self._still_frames[1 - _FRAMES_AVERAGED :], image]
        )
        return self._look(image, time, changed)

    def _look(self, image: np.ndarray, time: float, changed: np.ndarray) -> Settled | None:
        found = self.reader.find(image)
        reading = self.reader.read_found(image, found, self.area, hurried=True)
        self._follow_told(reading, found, time)
        rest, hand = self._rest, _hand_at(reading, found)
        if rest is None or _moved(rest.first, reading):
            self._rest = _Rest(reading, time, time if hand else -np.inf)
            snatched = (
                rest is not None and not rest.over and (hand or 2 * len(reading.pieces) < reading.expected)
            )
            if rest and rest.clear and snatched and rest.agreed():
                return self._tell(*rest.clear, time)
            if not self.reader.beyond_doubt(reading.pieces):
                return None  # a second look is wasted on pieces that may still be moving
            rest = self._rest
        elif _worth_a_second_look(reading, hand) and not self.reader.beyond_doubt(reading.pieces):
            still = _averaged(self._still_frames)
            found_in_still = found if still is image else self.reader.find(still)
            reading = self.reader.read_found(still, found_in_still, self.area)
        if hand:
            rest.hand_seen = time
        if stirred(changed, reading.pieces, max(image.shape[:2]), reach=3) and not _named(reading):
            rest.stirred_at = time
        rest.readings = [*rest.readings[-5:], reading]
        if _named(reading):
            rest.clear = reading, image
        return self._conclude(rest, reading, image, time)

    def _conclude(self, rest: _Rest, reading: Reading, image: np.ndarray, time: float) -> Settled | None:
        rested = time - rest.since
        hand_free = np.inf if rested >= _REST_UNDER_HAND else time - rest.hand_seen
        if _named(reading):
            ready = rested >= _REST_FOR_TOTAL and hand_free > 0 and rest.agreed()
        elif _on_edge(reading):
            steady = len(rest.readings) >= 3 and all(map(_on_edge, rest.readings[-3:]))
            ready = rested >= _REST_FOR_EDGE and hand_free > 0 and steady
        else:
            calm = rested >= _REST_UNDER_HAND or time - rest.stirred_at >= _REST_FOR_PROMPT / 2
            ready = min(rested, hand_free) >= _REST_FOR_PROMPT and calm
        rest.over = ready or rested > _REST_UNDER_HAND + 1
        if not ready or 2 * len(reading.pieces) <= reading.expected:
            return None
        return self._tell(reading, image, time)

    def _tell(self, reading: Reading, image: np.ndarray, time: float) -> Settled | None:
        kind = _news(reading, self._told)
        if kind or (self._told and _named(reading)):
            self._told, self.current, self._seen_in_place = reading, True, time
        return Settled(reading, image, time, kind) if kind else None

    def _follow_told(self, reading: Reading, found: Segmentation, time: float) -> None:
        if self._told is None:
            return
        gone = strays(self._told.pieces, reading.pieces, 0.5)
        if 2 * len(gone) < len(self._told.pieces):
            self.current, self._seen_in_place = True, time
        elif time - self._seen_in_place > _BRIEFLY_COVERED or all(
            found.hand_share(p.x, p.y, p.radius) < 0.2 for p in gone
        ):
            self.current = False


def _news(reading: Reading, told: Reading | None) -> Kind | None:
    """What this reading adds to the last one that was given, if anything."""
    moved = displaced(reading.pieces, told.pieces) if told else []
    if told is None or 2 * len(moved) >= reading.expected:
        return "roll"
    if _named(told):
        return "nudge" if _named(reading) and faces(reading.pieces) != faces(told.pieces) else None
    on_edge_anew = _on_edge(reading) and any(piece.label == EDGE for piece in moved)
    return "reroll" if _named(reading) or on_edge_anew else None


def _named(reading: Reading) -> bool:
    return len(reading.pieces) == reading.expected and all(
        p.label not in (EDGE, UNCLEAR) for p in reading.pieces
    )


def _on_edge(reading: Reading) -> bool:
    return len(reading.pieces) == reading.expected and any(piece.label == EDGE for piece in reading.pieces)


def _worth_a_second_look(reading: Reading, hand: bool) -> bool:
    return len(reading.pieces) >= (reading.expected if hand else reading.expected // 2 + 1)


def _moved(before: Reading, now: Reading) -> bool:
    """One piece that comes or goes is the reader's flicker. One that goes and comes elsewhere has moved."""
    came, went = (len(strays(a.pieces, b.pieces, _ROCKING)) for a, b in ((now, before), (before, now)))
    return came + went > 1


def _hand_at(reading: Reading, found: Segmentation) -> bool:
    """With pieces missing, a hand farther off may be hiding them."""
    reach, share = (1.6, 0.15) if len(reading.pieces) == reading.expected else (6, 0.04)
    return any(found.hand_share(piece.x, piece.y, reach * piece.radius) > share for piece in reading.pieces)


def _averaged(frames: list[np.ndarray]) -> np.ndarray:
    """Less noisy than any one of them."""
    if len(frames) == 1:
        return frames[0]
    return np.asarray((np.sum(frames, axis=0, dtype=np.uint16) + len(frames) // 2) // len(frames), np.uint8)
