"""A close look at each detection: its shape class, how it lies, where its face is, and its outline."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import cv2
import numpy as np

from granny_cv.reading import Outline
from granny_cv.vision import outputs
from granny_cv.vision.colour import masked_colours
from granny_cv.vision.crops import CROP_REACH, CROP_SIZE, FACE_REACH, FACE_SIZE, MASK_SIZE, cut, turn
from granny_cv.vision.detector import Detection, circles, radii_apart, sigmoid
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import HALF_APPLE, Shape

_MIRROR = np.ones(outputs.ENCODER_LENGTH, np.float32)
_MIRROR[[place.start for place in (outputs.CENTRE, outputs.FACE_CENTRE, outputs.AXIS, outputs.UP)]] = -1
_MIRROR[outputs.FACE_ELLIPSE.stop - 1] = -1
_SAME_THING, _TOUCHING = 0.6, 1.6  # radii between two centres
_SAME_MASK = 0.55  # an overlap


@dataclass(frozen=True, eq=False)
class Candidate:
    """Places are in pixels. `axis` and `up` are unit vectors: right, down, and away along the ray to it."""

    detection: Detection
    shape: np.ndarray  # the chance of each Shape
    centre: np.ndarray
    radius: float
    face_centre: np.ndarray
    face_axes: np.ndarray
    axis: np.ndarray
    up: np.ndarray
    visible: float
    legible: float
    appearance: np.ndarray  # a unit vector
    colour: np.ndarray  # within its mask, so that nothing in front of it counts
    mask: np.ndarray  # logits, over the crop
    crop: np.ndarray  # the circle that the crop was cut with: x, y and radius

    @property
    def half_apple(self) -> float:
        return float(self.shape[HALF_APPLE].sum())

    @property
    def elevation(self) -> float:
        """Of the camera over the table here, in degrees."""
        return math.degrees(math.asin(min(1.0, max(0.0, -float(self.up[2])))))

    @cached_property
    def chances(self) -> np.ndarray:
        """Of each Shape, with the detector's say in whether anything is there at all."""
        shape = self.shape + 1e-5
        shape[Shape.NOTHING] = (shape[Shape.NOTHING] + 0.04) * (1 / min(self.detection.score, 0.95) - 1) ** 2
        return np.asarray(shape / shape.sum())

    @cached_property
    def extent(self) -> tuple[float, float]:
        """Of its mask: the area over that of its circle, and the width over the length."""
        moments = cv2.moments((self.mask > 0).astype(np.uint8))
        spread = moments["mu20"] + moments["mu02"] + 1e-6
        skew = math.hypot(moments["mu20"] - moments["mu02"], 2 * moments["mu11"])
        radius = self.radius / self.crop[2] * len(self.mask) / (2 * CROP_REACH)
        return moments["m00"] / (math.pi * radius**2), math.sqrt(max(spread - skew, 0) / (spread + skew))

    def outline(self, width: int, height: int) -> Outline:
        """The part of it that shows in a picture of that size."""
        mask = (cv2.resize(self.mask, (CROP_SIZE, CROP_SIZE)) > 0).astype(np.uint8)
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if not contours:
            return ()
        corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.7, True).reshape(-1, 2)
        points = self.crop[:2] + (2 * corners + 1 - CROP_SIZE) / CROP_SIZE * CROP_REACH * self.crop[2]
        return tuple(map(tuple, points.clip(0, [width - 1, height - 1]).round(1).tolist()))

    def face(self, image: np.ndarray, angle: float = 0.0) -> np.ndarray:
        """The upper side as if seen square on, turned by `angle`."""
        return cut(image, self.face_centre, self.face_axes @ turn(angle), FACE_SIZE, FACE_REACH)

    def recentred(self) -> Detection:
        """The detection, as the encoder would put it."""
        x, y = self.centre.tolist()
        return Detection(x, y, self.radius, self.detection.score, self.detection.half_apple)


def encode(
    models: Models, image: np.ndarray, detections: Sequence[Detection], augmented: bool = False
) -> list[Candidate]:
    """One for each detection. Test-time augmentation takes the mean of the crop and its mirror image."""
    if not detections:
        return []
    found = circles(detections)
    crops = [cut(image, one[:2], np.eye(2) * one[2], CROP_SIZE, CROP_REACH) for one in found]
    said, masks = models.encoder(crops)
    if augmented:
        mirrored, mirrored_masks = models.encoder([crop[:, ::-1] for crop in crops])
        said, masks = (said + mirrored * _MIRROR) / 2, (masks + mirrored_masks[..., ::-1]) / 2
    said, origins, radii = said.astype(float), found[:, :2], found[:, 2:]
    odds = np.exp(said[:, outputs.SHAPE_LOGITS] - said[:, outputs.SHAPE_LOGITS].max(1, keepdims=True))
    xx, yy, xy = np.clip(said[:, outputs.FACE_ELLIPSE], -0.9, 0.9).T
    columns = (
        odds / odds.sum(1, keepdims=True),
        origins + said[:, outputs.CENTRE] * radii,
        (radii[:, 0] * np.exp(said[:, outputs.LOG_RADIUS].clip(-1, 1))).tolist(),
        origins + said[:, outputs.FACE_CENTRE] * radii,
        (np.column_stack([1 + xx, xy, xy, 1 + yy]) * radii).reshape(-1, 2, 2),
        unit(said[:, outputs.AXIS]),
        unit(said[:, outputs.UP]),
        *sigmoid(said[:, [outputs.VISIBLE, outputs.LEGIBLE]]).T.tolist(),
        unit(said[:, outputs.APPEARANCE]),
        masked_colours(crops, masks),
    )
    return [Candidate(*fields) for fields in zip(detections, *columns, masks, found, strict=True)]


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def overlaps(candidates: Sequence[Candidate]) -> np.ndarray:
    """(n, n): the share of the smaller of two masks that lies in the other. With an empty mask, it is 1."""
    found = np.eye(len(candidates))
    for one, other in _pairs_within(candidates, _TOUCHING):
        found[one, other] = found[other, one] = _overlap(candidates[one], candidates[other])
    return found


def suppress_duplicates(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Non-maximum suppression. Earlier ones are preferred. A thing behind another has a mask of its own."""
    candidates = list(candidates)
    kept = np.ones(len(candidates), bool)
    for later, earlier in _pairs_within(candidates, _SAME_THING):
        if kept[later] and kept[earlier]:
            pair = candidates[later], candidates[earlier]
            kept[later] = _overlap(*pair) * (1 - _opposite_sides(*pair)) < _SAME_MASK
    return list(compress(candidates, kept))


def circles_of(candidates: Sequence[Candidate]) -> np.ndarray:
    """(n, 3): x, y and radius, as the encoder puts them."""
    return np.array([(*one.centre.tolist(), one.radius) for one in candidates]).reshape(-1, 3)


def _pairs_within(candidates: Sequence[Candidate], radii: float) -> np.ndarray:
    """(k, 2): the later and the earlier of each two that are so near, in radii of the larger."""
    found = circles_of(candidates)
    is_near = radii_apart(found, found) < radii
    return np.argwhere(np.tril(is_near | is_near.T, -1))


def _opposite_sides(one: Candidate, other: Candidate) -> float:
    """The chance that one shows a flat side and the other a dome. From a low camera their masks can merge."""
    sides = [Shape.FLAT, Shape.DOME]
    return float(one.shape[sides] @ other.shape[sides[::-1]])


def _overlap(one: Candidate, other: Candidate) -> float:
    scale = one.crop[2] / other.crop[2]
    centre = (one.crop[:2] - other.crop[:2]) / other.crop[2] * MASK_SIZE / (2 * CROP_REACH)
    shift = centre + (1 - scale) * (MASK_SIZE - 1) / 2
    moved = cv2.warpAffine(one.mask, np.column_stack([scale * np.eye(2), shift]), other.mask.shape) > 0
    least = min(np.count_nonzero(one.mask > 0) * scale**2, np.count_nonzero(other.mask > 0))
    return min(1.0, (np.count_nonzero(moved & (other.mask > 0)) + 1) / (least + 1))
