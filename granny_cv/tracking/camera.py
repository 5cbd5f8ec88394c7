"""Part the camera's own movement from what has changed on the table."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from granny_cv.capture.motion import changes, stirred, thumbnail
from granny_cv.vision.registration import Snapshot, register, resizing

_CORNERS, _LEAST_CORNERS = 60, 6
_STATIONARY = 0.3  # pixels of a snapshot
_MOSTLY_CHANGED = 0.15  # of the picture: more than a hand or a throw explains


@dataclass(frozen=True, eq=False)
class Motion:
    """Since the last picture that differed. `changed` marks thumbnail cells, net of `homography`."""

    changed: np.ndarray
    homography: np.ndarray | None = None  # None if the camera stood still, or could not be followed

    @property
    def still(self) -> bool:
        return self.homography is None and not stirred(self.changed)

    @property
    def sweeping(self) -> bool:
        """Whether the camera has moved, or may have."""
        return self.homography is not None or bool(self.changed.mean() > _MOSTLY_CHANGED)


class CameraFollower:
    """`snapshot` and `thumbnail` are of the last picture that differed, so a slow creep adds up."""

    def __init__(self, image: np.ndarray) -> None:
        self.snapshot, self.thumbnail, self._shape = Snapshot(image), thumbnail(image), image.shape

    def follow(self, image: np.ndarray) -> Motion:
        small, same_size = thumbnail(image), image.shape == self._shape
        motion = Motion(changes(self.thumbnail, small) if same_size else np.ones(small.shape[:2], bool))
        if motion.still:
            return motion
        before, now = self.snapshot, Snapshot(image)
        homography = _optical_flow(before, now) if same_size else None
        if homography is None and motion.sweeping:
            homography = register(before, now)
        if not same_size:
            motion = Motion(motion.changed, resizing(before, now) if homography is None else homography)
        elif homography is not None and not np.array_equal(homography, np.eye(3)):
            left = changes(_warped(self.thumbnail, homography, small, image.shape[1]), small)
            motion = Motion(left, homography) if left.sum() < motion.changed.sum() else motion
        self.snapshot, self.thumbnail, self._shape = now, small, image.shape
        return motion


def _optical_flow(before: Snapshot, now: Snapshot) -> np.ndarray | None:
    """A shift, turn and zoom, by Lucas-Kanade. None if the corners do not agree on one."""
    starts = cv2.goodFeaturesToTrack(before.grey, _CORNERS, 0.02, 14)
    if starts is None or len(starts) < _LEAST_CORNERS:
        return None
    ends, followed, _ = cv2.calcOpticalFlowPyrLK(
        before.grey, now.grey, starts, starts.copy(), winSize=(15, 15)
    )
    # A hand can carry most of the corners with it. A camera that moves leaves none behind.
    if (np.linalg.norm(ends - starts, axis=2) < _STATIONARY).mean() > 0.25:
        return np.eye(3)
    kept = followed.ravel() == 1
    if kept.sum() < _LEAST_CORNERS:
        return None
    fit, inliers = cv2.estimateAffinePartial2D(starts[kept], ends[kept], ransacReprojThreshold=1)
    if fit is None or inliers.sum() < max(_LEAST_CORNERS, 0.4 * len(starts)):
        return None
    return np.asarray(np.linalg.inv(now.from_full) @ np.vstack([fit, [0, 0, 1]]) @ before.from_full)


def _warped(before: np.ndarray, homography: np.ndarray, now: np.ndarray, full_width: int) -> np.ndarray:
    """The earlier thumbnail as it would look now. What has only just come into view counts as unchanged."""
    scale = now.shape[1] / full_width
    shrink = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
    move = shrink @ homography @ np.linalg.inv(shrink)
    return cv2.warpPerspective(before, move, now.shape[1::-1], now.copy(), borderMode=cv2.BORDER_TRANSPARENT)
