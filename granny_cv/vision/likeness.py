"""The features that compare each candidate with the family's samples of each outcome."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR
from granny_cv.vision.colour import INK, MAIN, tone_and_hue
from granny_cv.vision.columns import Columns, Named
from granny_cv.vision.faces import Face
from granny_cv.vision.gallery import Gallery
from granny_cv.vision.head import log_squares, squared_distances
from granny_cv.vision.outputs import Shape
from granny_cv.vision.profile import CORRECTION
from granny_cv.vision.table_plane import weighted_median

_MOST_STANDARDS = 10


class _Samples:
    """What holds of a gallery's samples, whatever the picture."""

    def __init__(self, gallery: Gallery) -> None:
        known, members = gallery.references, gallery.members
        self.columns = Columns([one.face for one in known])
        self.radii = np.array([one.sample.radius for one in known])
        self.corrected = np.array([one.sample.origin == CORRECTION for one in known])
        self.shares = members / np.maximum(members.sum(1, keepdims=True), 1)
        self.shapes = self.shares @ self.columns.shape
        self.means = None if gallery.points is None else (self.shares @ gallery.points).astype(np.float32)
        others = ~np.eye(len(known), dtype=bool)
        fellows, tokens = (known.labels[:, None] == known.labels) & others, (known.labels == IGNORE) & others
        rivals = (known.labels[:, None] != known.labels) & (known.labels != IGNORE)
        # People slip. A sample that is like another face's, and unlike its own, may have been misnamed.
        self.support, self.rivalry = ((known.mutual_similarity * some).max(1) for some in (fellows, rivals))
        self.copied = (known.mutual_similarity * tokens).max(1)
        paints = self.columns.colour[:, MAIN]
        hues = tone_and_hue(paints[:, None] - paints)[1]
        self.variety, self.kinship = (
            self.shares @ ((mutual * fellows).sum(1) / np.maximum(fellows.sum(1), 1))
            for mutual in (hues, self.columns.appearance @ self.columns.appearance.T)
        )


_samples: WeakKeyDictionary[Gallery, _Samples] = WeakKeyDictionary()


class Likeness:
    """Of each candidate to each sample, and so to each outcome."""

    def __init__(
        self, gallery: Gallery, faces: Sequence[Face], own: Columns, points: np.ndarray | None, side: int
    ) -> None:
        self._gallery, self._own, self._points, self._side = gallery, own, points, side
        self._rows = np.arange(len(faces))[:, None]
        if not gallery.references:
            return
        if gallery not in _samples:
            _samples[gallery] = _Samples(gallery)
        self._samples = _samples[gallery]
        turns = np.array([len(one.embeddings) for one in faces])
        each_turn = gallery.references.similarity(np.concatenate([one.embeddings for one in faces]))
        self._embedding = np.add.reduceat(each_turn, turns.cumsum() - turns) / turns[:, None]
        self._appearance = own.appearance @ self._samples.columns.appearance.T
        self._both = self._embedding + 0.5 * self._appearance

    @cached_property
    def standards(self) -> np.ndarray:
        """Weights. The things that are most surely pieces set the standard of size and light for the rest."""
        gallery, own = self._gallery, self._own
        is_face = gallery.members[: len(gallery.labels)]
        weights = own.shape[:, Shape.FLAT : Shape.DOME + 1].sum(1) * (not is_face.any(1).all())
        if gallery.taught:
            built_alike = (np.sqrt(own.shape) @ np.sqrt(self._samples.columns.shape).T) ** 2
            matches = (self._both / 1.5).clip(0.2, 1) ** 4 * (built_alike + 0.02) * is_face.any(0)
            weights = np.maximum(0.3 * weights, matches.max(1))
        weights = weights * own.score
        return np.asarray(weights * (weights >= np.sort(weights)[-_MOST_STANDARDS:][0]) + 1e-9)

    def by_outcome(self) -> Named:
        gallery, count = self._gallery, len(self._rows)
        outcomes, counts = np.array(gallery.outcomes), gallery.members.sum(1)
        roles = {f"is {name}": outcomes == name for name in (EDGE, UNCLEAR, IGNORE)}
        roles |= {f"is {name}": (outcomes == name) & bool(gallery.inventory) for name in (WHOLE, HALF)}
        compared = self._compared() if gallery.references else {}
        taught = np.broadcast_to(counts > 0, (count, len(outcomes)))
        return roles | {
            "has inventory": np.array(bool(gallery.inventory)),
            "was laid out": np.array(
                any(one.label == WHOLE and one.sample.origin != CORRECTION for one in gallery.taught)
            ),
            "taught": taught,
            "log samples": np.log1p(counts),
            **{name: compared.get(name, 0) * taught for name in _COMPARED},
        }

    def _compared(self) -> Named:
        gallery, own, samples, members = self._gallery, self._own, self._samples, self._gallery.members
        theirs, faces = samples.columns, len(gallery.labels)
        nearest = (self._both[:, None] + 9 * members).argmax(2)
        likest = (self._both + 9 * members[:faces].any(0)).argmax(1)[:, None]
        rows, sizes = self._rows, np.log(own.radius[:, None] / self._side / samples.radii)

        def beside_the_pieces(by_sample: np.ndarray) -> np.ndarray:
            """For each outcome's nearest sample, less what is usual here between a piece and its own."""
            usual = weighted_median(by_sample[rows, likest][:, 0], self.standards)
            return np.asarray(by_sample[rows, nearest] - usual)

        answers = np.sort(self._embedding[:, None] * (members & samples.corrected), 2)
        compared = {
            "embedding": self._embedding[self._rows, nearest],
            "mean embedding": self._embedding @ samples.shares.T,
            "embedding, laid out": (self._embedding[:, None] * (members & ~samples.corrected)).max(2),
            "embedding, answered": answers[..., -1],
            "embedding, answered twice": answers[..., -2:].min(2) * (len(sizes.T) > 1),
            "appearance": (self._appearance[:, None] * members).max(2),
            "mean appearance": self._appearance @ samples.shares.T,
            "shape": np.log(np.sqrt(own.shape) @ np.sqrt(samples.shapes).T + 0.01),
            "solidity": own.solidity[:, None] - samples.shares @ theirs.solidity,
            "size": sizes[rows, nearest].clip(-1, 1),
            "size in this view": beside_the_pieces(sizes).clip(-0.7, 0.7),
            "embedding in this view": beside_the_pieces(self._embedding),
            "appearance in this view": beside_the_pieces(self._appearance),
            "outline area": own.area[:, None] - theirs.area[nearest],
            "outline": own.roundness[:, None] - theirs.roundness[nearest],
            "sample was answered": samples.corrected[nearest],
            "sample's support": samples.support[nearest],
            "sample's rivalry": samples.rivalry[nearest],
            "sample's likeness to a token": samples.copied[nearest],
            "sample's plainness": theirs.plain[nearest].clip(-10, 10),
            "sample's reliability": theirs.reliability[nearest],
            "sample's burn": theirs.burnt[nearest],
            "sample's contrast": theirs.contrast[nearest],
            "samples' variety": np.sqrt(samples.variety),
            "samples' kinship": samples.kinship,
            "samples' flat sides": samples.shapes[:, Shape.FLAT],
            "samples' domes": samples.shapes[:, Shape.DOME],
            "samples' balls": samples.shapes[:, Shape.BALL],
        }
        shifts = own.colour[:, None] - theirs.colour
        differences = {
            "paint": shifts[rows, nearest, MAIN],
            "paint in this light": beside_the_pieces(shifts[:, :, MAIN]),
            "ink": shifts[rows, nearest, INK],
            "mask in this light": beside_the_pieces(own.masked_colour[:, None] - theirs.masked_colour),
        }
        for name, difference in differences.items():
            tone, hue = tone_and_hue(difference)
            compared |= {f"tone of {name}": tone, f"hue of {name}": np.sqrt(hue)}
        if self._points is not None and gallery.points is not None and samples.means is not None:
            to_mean = log_squares(squared_distances(self._points, samples.means))
            to_each = log_squares(squared_distances(self._points, gallery.points))
            to_nearest = np.where(members, to_each[:, None], 9).min(2)
            for name, far in (("mean", to_mean), ("nearest", to_nearest)):
                least = np.where(members[:-1].any(1), far[:, :-1], 9).min(1, keepdims=True)
                compared |= {
                    f"head to {name}": far,
                    f"head to {name}, beyond the least": np.sqrt(abs(far - least)),
                }
            closest = np.where(members[:-1].any(1), to_mean[:, :-1], 9).argmin(1)
            between = squared_distances(samples.means, samples.means)[closest]
            beyond = 100 * (np.exp(to_mean) - np.exp(to_mean[self._rows, closest[:, None]]))
            # 0 halfway between this outcome's mean and the closest one, and 1 at the closest.
            compared |= {
                "head's margin": (beyond / (between + 1)).clip(-2, 2),
                "head's separation": log_squares(between),
                "head in this view": beside_the_pieces(to_each),
            }
        return compared


_COMPARED = (
    "embedding", "mean embedding", "embedding, laid out", "embedding, answered", "embedding, answered twice",
    "appearance", "mean appearance", "shape", "size", "size in this view", "outline", "outline area",
    "embedding in this view", "appearance in this view", "solidity", "sample's likeness to a token",
    "sample was answered", "sample's support", "sample's rivalry", "sample's plainness",
    "sample's reliability", "sample's burn", "sample's contrast",
    "samples' variety", "samples' kinship", "samples' flat sides", "samples' domes", "samples' balls",
    *(f"{part} of {name}" for name in ("paint", "paint in this light", "ink", "mask in this light")
      for part in ("tone", "hue")),
    *(f"head to {name}{how}" for name in ("mean", "nearest") for how in ("", ", beyond the least")),
    "head's margin", "head's separation", "head in this view",
)  # fmt: skip
