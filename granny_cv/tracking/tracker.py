"""Follow a table through a video, and tell of each time that pieces come to rest. It only observes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from granny_cv.capture.motion import changes, stirred
from granny_cv.reading import Area, Reading
from granny_cv.tracking import hands
from granny_cv.tracking.camera import CameraFollower, Motion
from granny_cv.tracking.handling import Handling
from granny_cv.tracking.layouts import can_be_counted, carried, is_empty, is_whole_roll, most_there
from granny_cv.tracking.memory import Recollection, TableMemory
from granny_cv.tracking.observations import Between, TableState
from granny_cv.tracking.repeats import Repeats
from granny_cv.tracking.rest import FOR_TOTAL, Rest
from granny_cv.tracking.thrown import read_throw
from granny_cv.vision.candidates import Inspection
from granny_cv.vision.quality import all_blurred, out_of_focus
from granny_cv.vision.reader import Findings, Reader

_BETWEEN_LOOKS, _BETWEEN_LOOKS_ONCE_TOLD = 0.095, 0.19  # seconds
_LONGEST_SHAKE = 3.0
_LATELY = 0.5
_BETWEEN_BLUR_CHECKS = 1.0
_FRAMES_AVERAGED = 4
_THOROUGH_LOOKS = 3  # at a picture that does not change; more would only say the same


@dataclass(frozen=True, eq=False)
class Sighting:
    """Most of a set, at rest. The same pieces are sighted again after every stir."""

    reading: Reading
    image: np.ndarray
    time: float
    between: Between  # since the sighting before


@dataclass(frozen=True, eq=False)
class _Look:
    picture: Inspection
    seen: Recollection
    found: Findings
    thumbnail: np.ndarray


class Tracker:
    """`reader` may be replaced."""

    def __init__(self, reader: Reader, area: Area | None = None) -> None:
        self.reader, self.area = reader, area
        self.blurred = False  # the whole picture, while no roll is on the table
        self._blur_checked = -math.inf
        self._memory = TableMemory()
        self._camera: CameraFollower | None = None
        self._checked = -math.inf
        self._steady_at = math.inf
        self._still_frames: list[np.ndarray] = []
        self._thorough_looks = 0
        self._rest: Rest | None = None
        self._handling: Handling | None = None  # of the pieces of the last sighting
        self._repeats = Repeats()
        self._latest: _Look | None = None  # None once the picture has changed
        self._clearest: _Look | None = None  # the latest in this rest at which every piece was named
        self._to_remember: tuple[_Look, np.ndarray] | None = None  # with the camera's movement since
        self._calms: list[np.ndarray] = []  # thumbnails of the last few views, unless the camera has moved

    @property
    def table(self) -> TableState:
        rest, presence = self._rest, self._handling.presence if self._handling else "gone"
        if presence != "gone":
            return presence
        if not rest or most_there(reading := rest.readings[-1] if rest.readings else rest.first):
            return "landing"
        return "partial" if not is_empty(reading) else "bare" if rest.over else "cleared"

    @property
    def shaky(self) -> bool:
        """True while the camera has long been moving too much for anything to come to rest."""
        return self._checked - self._steady_at > _LONGEST_SHAKE

    @property
    def rested_for(self) -> float:
        return self._checked - self._rest.since if self._rest else 0.0

    @property
    def settling(self) -> bool:
        return not (self._rest and self._rest.over)

    @property
    def hindered(self) -> bool:
        """True while a hand, or a blur, holds a reading back."""
        rest = self._rest
        return bool(rest and self.settling and self._checked - max(rest.held_at, rest.hidden_at) < _LATELY)

    def lose_sight(self) -> None:
        """Anything may have happened since the last frame, so whatever lies there next is told afresh."""
        self._handling = self._rest = self._latest = self._clearest = None

    def feed(self, image: np.ndarray, time: float, at_once: bool = False) -> Sighting | None:
        """Call it with every frame, and the frame's time in seconds. It skips some, unless `at_once`."""
        if time < self._checked:
            self._checked, self._rest, self._latest, self._repeats = -math.inf, None, None, Repeats()
        idle, lying = not self.settling, self._lying
        pause = 0 if at_once else _BETWEEN_LOOKS_ONCE_TOLD if idle and lying else _BETWEEN_LOOKS
        if self._repeats.is_stalled(image, time) or time - self._checked < pause:
            return None
        self._checked = time
        if abs(time - self._blur_checked) >= _BETWEEN_BLUR_CHECKS:
            self._blur_checked, self.blurred = time, not lying and all_blurred(image)
        camera = self._camera = self._camera or CameraFollower(image)
        motion = camera.follow(image)
        self._repeats.looked(time, motion.still and self._rest is not None)
        self._take_in(motion, image)
        if not motion.sweeping or (idle and motion.homography is not None):
            self._steady_at = time
        if idle and self.table != "covered" and (self._latest or self._leaves_the_roll_alone(motion)):
            if lying:
                lying.seen_in_place = time
            return None
        return self._look(camera, motion, time)

    @property
    def _lying(self) -> Handling | None:
        return self._handling if self._handling and self._handling.presence != "gone" else None

    def _take_in(self, motion: Motion, image: np.ndarray) -> None:
        if motion.homography is not None:
            self._carry(motion.homography, image)
        if not motion.still:
            if len(self._still_frames) > 1:  # a calm has ended
                self._remember()
            self._still_frames, self._latest, self._thorough_looks = [], None, 0
        self._still_frames = [*self._still_frames[1 - _FRAMES_AVERAGED :], image]

    def _carry(self, homography: np.ndarray, image: np.ndarray) -> None:
        self._memory.carry(homography)
        self._calms = []
        if self._rest:
            self._rest.first = carried(self._rest.first, homography, image.shape[1], image.shape[0])
        if self._handling:
            self._handling.carry(homography, image)
        if self._to_remember:
            self._to_remember = self._to_remember[0], homography @ self._to_remember[1]

    def _leaves_the_roll_alone(self, motion: Motion) -> bool:
        """No new roll can come without disturbing the old one, so other movement is left to end first."""
        if motion.still or not (self._lying and can_be_counted(roll := self._lying.reading)):
            return False
        return not stirred(motion.changed, roll.pieces, max(roll.width, roll.height))

    def _look(self, camera: CameraFollower, motion: Motion, time: float) -> Sighting | None:
        rest, look = self._rest, self._latest
        if look is None or rest is None:
            look = self._read(camera, self._still_frames[-1], hurried=True, realign=False)
            if rest is None or rest.ended_by(look.found.reading):
                return self._begin_rest(look, motion, time)
            if not motion.still and most_there(look.found.reading) and not look.found.beyond_doubt:
                look = replace(look, found=read_throw(self.reader, look.picture, look.seen, hurried=False))
        if motion.still and self._worth_more_care(look):
            self._thorough_looks += 1
            look = self._read(
                camera, _averaged(self._still_frames), hurried=False, realign=self._thorough_looks == 1
            )
        return self._go_on_resting(rest, look, motion, time)

    def _read(self, camera: CameraFollower, image: np.ndarray, hurried: bool, realign: bool) -> _Look:
        picture = self.reader.inspect(image, self.area)
        self._memory.forget_hands(camera.thumbnail)
        seen = self._memory.recall(camera.snapshot, picture.detections, realign)
        return _Look(picture, seen, read_throw(self.reader, picture, seen, hurried), camera.thumbnail)

    def _worth_more_care(self, look: _Look) -> bool:
        doubtful = most_there(look.found.reading) and not look.found.beyond_doubt
        return doubtful and self._thorough_looks < _THOROUGH_LOOKS

    def _begin_rest(self, look: _Look, motion: Motion, time: float) -> Sighting | None:
        ended, clearest, reading = self._rest, self._clearest, look.found.reading
        self._remember()
        self._rest, self._clearest, self._latest = Rest(reading, time), None, look
        # A roll that is snatched up before it could be told still counts.
        snatched = 2 * len(reading.pieces) < reading.expected or hands.moving_at(motion.changed, reading)
        told = (
            self._tell(clearest, time, is_snatched=True)
            if ended and clearest and snatched and not ended.over and ended.agreed()
            else None
        )
        if look.found.beyond_doubt:
            self._rest.readings.append(reading)
        self._follow(look, motion, time)
        return told

    def _go_on_resting(self, rest: Rest, look: _Look, motion: Motion, time: float) -> Sighting | None:
        reading, self._latest = look.found.reading, look
        self._follow(look, motion, time)
        if motion.still or time - rest.since >= FOR_TOTAL:
            self._to_remember = look, np.eye(3)
        if can_be_counted(reading):
            self._clearest = look
        if most_there(reading):
            self._note_hindrances(rest, look, motion, time)
        return self._tell(look, time) if rest.ready_with(reading, time) and most_there(reading) else None

    def _note_hindrances(self, rest: Rest, look: _Look, motion: Motion, time: float) -> None:
        reading = look.found.reading
        blurred = not look.found.beyond_doubt and out_of_focus(look.picture.image, reading.pieces)
        if blurred or (not motion.sweeping and hands.moving_at(motion.changed, reading)):
            rest.held_at = time
        if stirred(motion.changed, reading.pieces, max(reading.width, reading.height), reach=3):
            rest.stirred_at = time
        if not can_be_counted(reading) and self._cover(look):
            rest.hidden_at = time

    def _cover(self, look: _Look) -> hands.Cover | None:
        if not self._calms:
            return None
        foreground = np.logical_and.reduce([changes(calm, look.thumbnail) for calm in self._calms])
        is_at_the_pieces = hands.resting_at(foreground, look.found.reading)
        return hands.Cover(look.thumbnail, foreground) if is_at_the_pieces else None

    def _tell(self, look: _Look, time: float, is_snatched: bool = False) -> Sighting:
        reading = look.found.reading
        between = self._handling.between(reading, look.thumbnail, time) if self._handling else Between()
        is_touched = bool(self._handling and time - self._handling.touched_at < _LATELY)
        self._handling = Handling(reading, look.thumbnail, time, is_in_hand=is_snatched or is_touched)
        return Sighting(reading, look.picture.image, time, between)

    def _follow(self, look: _Look, motion: Motion, time: float) -> None:
        if self._handling:
            self._handling.follow(look.found.reading, motion, look.picture.image, look.thumbnail, time)

    def _remember(self) -> None:
        if self._to_remember:
            (look, since), self._to_remember = self._to_remember, None
            roll = look.found.reading.pieces if is_whole_roll(look.found.reading) else ()
            cover = None if roll else self._cover(look)
            self._memory.remember(look.seen, roll, since, cover)
            if np.array_equal(since, np.eye(3)) and not cover:
                self._calms = [*self._calms[-2:], look.thumbnail]


def _averaged(frames: list[np.ndarray]) -> np.ndarray:
    """Less noisy than any one of them."""
    mean = frames[0]
    for count, frame in enumerate(frames[1:], 2):
        mean = cv2.addWeighted(mean, 1 - 1 / count, frame, 1 / count, 0)
    return mean
