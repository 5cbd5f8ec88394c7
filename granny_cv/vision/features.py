"""What the classifier is given: each candidate by itself, against the samples, and beside its neighbours.

Likeness is always to the family's own samples, so that no colour or drawing is a sign of any face.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from granny_cv.vision.candidates import Arrival
from granny_cv.vision.colour import MAIN, tone_and_hue
from granny_cv.vision.columns import Columns, Named
from granny_cv.vision.detector import Detection, circles, radii_apart
from granny_cv.vision.encoder import overlaps
from granny_cv.vision.faces import Face
from granny_cv.vision.gallery import Gallery
from granny_cv.vision.head import log_squares, squared_distances
from granny_cv.vision.likeness import Likeness
from granny_cv.vision.outputs import Shape
from granny_cv.vision.table_plane import fit_table_plane, weighted_median


@dataclass(frozen=True, eq=False)
class Features:
    """Arrays by name, of shape (n,), (n, outcomes) and (n, n)."""

    candidates: Named
    outcomes: Named
    pairs: Named

    def stacked(self) -> Named:
        """The classifier's inputs, with the features along each one's last axis."""
        return {
            group: np.stack(np.broadcast_arrays(*named.values()), -1, dtype=np.float32)
            for group, named in vars(self).items()
        }

    def names(self) -> dict[str, list[str]]:
        return {group: list(named) for group, named in vars(self).items()}


def features(
    gallery: Gallery,
    faces: Sequence[Face],
    arrivals: Sequence[Arrival],
    around: Sequence[Detection],
    size: tuple[int, int],
) -> Features:
    """`around` is every detection in the picture, and `size` is the picture's width and height."""
    own, seen = Columns(faces), [one.candidate for one in faces]
    points = gallery.head.whitened(np.array([f.features.mean(0) for f in faces])) if gallery.head else None
    likeness = Likeness(gallery, faces, own, points, max(size))
    plane = fit_table_plane(seen, likeness.standards, *size)
    length, width = np.linalg.svd([one.face_axes for one in seen], compute_uv=False).T
    usual_odds = weighted_median(own.by_detector, likeness.standards)
    by_itself = {
        **{f"log chance of {shape.name.lower()}": np.log(own.shape[:, shape] + 1e-4) for shape in Shape},
        **{f"chance of {shape.name.lower()}": own.shape[:, shape] for shape in Shape},
        "detection": own.score,
        "detected as a half apple": own.half_apple,
        "detector's log odds": own.by_detector,
        "detector's log odds beside the pieces": own.by_detector - usual_odds,
        "solidity": own.solidity,
        "drift from detection": radii_apart(own.circles, circles([c.detection for c in seen])).diagonal(),
        "room in the frame": (np.minimum(own.centres, size - own.centres).min(1) / own.radius).clip(0, 1.5),
        "visible": own.visible,
        "legible": own.legible,
        "outline area": own.area,
        "outline roundness": own.roundness,
        "face roundness": width / (length + 1e-9),
        "facing the camera": np.array([-one.axis[2] for one in seen]),
        "tilt": np.cos(np.radians(plane.tilts)),
        "camera height": -plane.ups[:, 2],
        "size beside the pieces": plane.sizes.clip(-0.7, 0.7),
        "log pixels": np.log(own.radius.clip(8, 36)),
        "plain": own.plain.clip(-10, 10),
        "reliability": own.reliability,
        "burnt": own.burnt,
        "contrast": own.contrast,
        "brightness": own.colour[:, MAIN].mean(1),
        "augmented": np.array([len(one.embeddings) > 1 for one in faces]),
        **_surroundings(own, around),
        "log distance from the pieces": np.log(_from_the_others(own.circles, likeness.standards)),
        "standard": likeness.standards / likeness.standards.max(),
        **{f"arrived {each.name.lower()}": np.equal(arrivals, each) for each in Arrival},
    }
    return Features(by_itself, likeness.by_outcome(), _pairs(faces, own, plane.sizes, points))


def _surroundings(own: Columns, around: Sequence[Detection]) -> Named:
    """A token that copies a piece still lies among other tokens, and has their size."""
    others = circles(around)
    apart = radii_apart(own.circles, others)
    things = (apart > 0.5) * np.array([one.score for one in around])
    tokens = things * [1 - one.half_apple for one in around]
    near, within_sight = np.exp(-((apart / 2.5) ** 2)), tokens * np.exp(-((apart / 12) ** 2))
    sizes = np.log(own.radius[:, None] / others[:, 2]).clip(-0.4, 0.4)
    return {
        "crowd": np.log1p((near * things).sum(1)),
        "tokens beside it": np.log1p((near * tokens).sum(1)),
        "tokens in sight": np.log1p(within_sight.sum(1)),
        "size beside the tokens": (within_sight * sizes).sum(1) / (within_sight.sum(1) + 0.3),
    }


def _from_the_others(places: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A harmonic mean, in radii. A thing that lies alone is taken to lie as pieces do."""
    apart = radii_apart(places, places)
    others = weights * (1 - np.eye(len(weights)))
    return np.asarray((others.sum(1) + 1e-3) / ((others / apart.clip(2, 30)).sum(1) + 2e-4))


def _pairs(faces: Sequence[Face], own: Columns, sizes: np.ndarray, points: np.ndarray | None) -> Named:
    """Two things in one picture share their light, so small differences between them tell much."""
    offsets = (own.centres - own.centres[:, None]) / own.radius[:, None, None]
    tone, hue = tone_and_hue(own.colour[:, None, MAIN] - own.colour[:, MAIN])
    masked_tone, masked_hue = tone_and_hue(own.masked_colour[:, None] - own.masked_colour)
    embeddings = np.array([one.embeddings[0] for one in faces])
    face_circles = np.column_stack([[one.candidate.face_centre for one in faces], own.radius])
    return {
        "log distance": np.log(np.linalg.norm(offsets, axis=2).clip(0.3, 20)),
        "in front": offsets[..., 1].clip(-3, 3),
        "size": (sizes[:, None] - sizes).clip(-0.5, 0.5),
        "overlap": overlaps([one.candidate for one in faces]),
        "log distance of faces": np.log(radii_apart(face_circles, face_circles).clip(0.15, 3)),
        "shape": np.sqrt(own.shape) @ np.sqrt(own.shape).T,
        "outline area": own.area[:, None] - own.area,
        "tone": tone,
        "hue": np.sqrt(hue),
        "masked tone": masked_tone,
        "masked hue": np.sqrt(masked_hue),
        "appearance": own.appearance @ own.appearance.T,
        "embedding": embeddings @ embeddings.T,
        "head": np.zeros(()) if points is None else log_squares(squared_distances(points, points)),
    }
