"""The things in one picture beside a set's samples: the measurements that several witnesses draw on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from granny_cv.reading import NOT_FACES
from granny_cv.vision.colour import MAIN, washed_out
from granny_cv.vision.gallery import Gallery, References
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import SOLID, Pose
from granny_cv.vision.pose import builds, poses_together
from granny_cv.vision.table_plane import TablePlane, fit_table_plane, weighted_median
from granny_cv.vision.things import Thing

_MOST_STANDARDS = 10
_DRAWN_TO_PLAIN = (-14, -6)  # of `Thing.plain`


class Arrival(IntEnum):
    """When a thing came to lie there. In a single photo, all came with the throw."""

    WITH_THROW = 0
    LATER = 1  # a rerolled piece, or a token
    PERHAPS_EARLIER = 2  # its place looked much the same before the throw
    EARLIER = 3
    FIXTURE = 4  # it lay there, as no piece, beside an earlier roll


@dataclass(frozen=True, eq=False)
class Scene:
    models: Models
    gallery: Gallery
    things: Sequence[Thing]
    arrivals: Sequence[Arrival]
    width: int
    height: int

    @cached_property
    def outcomes(self) -> list[str]:
        return [*self.gallery.labels, *NOT_FACES]

    def similarity_to(self, samples: References) -> np.ndarray:
        """(n, len(samples)), at each thing's best try."""
        starts = np.cumsum([0, *(len(one.embeddings) for one in self.things[:-1])])
        alike = samples.similarity(np.concatenate([one.embeddings for one in self.things]))
        return np.asarray(np.maximum.reduceat(alike, starts))

    @cached_property
    def similarity(self) -> np.ndarray:
        """(n, labels), to each label's nearest sample; 0 if it has none."""
        return np.asarray(self.similarity_by_sample.max(2, initial=0))

    @cached_property
    def nearest(self) -> np.ndarray:
        """(n, labels): the index of each label's nearest taught sample."""
        if not self.gallery.taught:
            return np.zeros(self.similarity.shape, int)
        return np.asarray(np.argmax(self.similarity_by_sample + self.gallery.members, axis=2))

    @cached_property
    def taught(self) -> np.ndarray:
        return np.asarray(self.gallery.members.any(1))

    @cached_property
    def builds_alike(self) -> np.ndarray:
        """(n, labels), from 0 to 1: the squared Bhattacharyya coefficient of its build and the samples'."""
        own = builds(np.array([one.estimate.pose for one in self.things]))
        return np.asarray((np.sqrt(own) @ np.sqrt(self.gallery.builds).T) ** 2)

    @cached_property
    def colours(self) -> np.ndarray:
        return np.array([one.colour for one in self.things])

    @cached_property
    def centres(self) -> np.ndarray:
        return np.array([one.estimate.centre for one in self.things])

    @cached_property
    def radii(self) -> np.ndarray:
        return np.array([one.estimate.radius for one in self.things])

    @cached_property
    def standards(self) -> np.ndarray:
        """Weights. The things that are most surely pieces set the standard of size and light for the rest."""
        matches = np.where(self.taught, np.clip(self.similarity, 0.3, 1), 0.75) ** 4 * (
            self.builds_alike + 0.02
        )
        weights = matches.max(1) * [
            (1.02 - t.estimate.pose[Pose.NOTHING]) * t.detection.score for t in self.things
        ]
        weights *= np.where(np.array(self.arrivals) > Arrival.LATER, 0.1, 1)
        if self.gallery.taught:
            taught = np.median([one.radius for one in self.gallery.taught]) * max(self.width, self.height)
            weights *= 0.1 + np.exp(-2 * np.log(self.radii / taught) ** 2)
        return np.asarray(weights * (weights >= np.sort(weights)[-_MOST_STANDARDS:][0]) + 1e-9)

    def usual(self, values: np.ndarray) -> np.ndarray:
        """Among the things that are most surely pieces."""
        return weighted_median(values, self.standards)

    @cached_property
    def plane(self) -> TablePlane:
        return fit_table_plane([one.estimate for one in self.things], self.standards, self.width, self.height)

    @cached_property
    def poses(self) -> np.ndarray:
        """(n, len(Pose)), now that each thing is seen beside the rest."""
        seen, trusted = [one.estimate for one in self.things], self.standards > 0.02 * self.standards.max()
        return poses_together(self.models, seen, self.plane.ups, trusted)

    @cached_property
    def stances(self) -> np.ndarray:
        """(n, 3): the chances of flat, dome and edge, if each is a half apple."""
        return np.asarray(self.poses[:, SOLID] / self.poses[:, SOLID].sum(1, keepdims=True))

    @cached_property
    def roundness(self) -> np.ndarray:
        """Each face's width over its length: 1 seen squarely, and 0 edge on."""
        length, width = np.linalg.svd([one.estimate.face_axes for one in self.things], compute_uv=False).T
        return np.asarray(width / (length + 1e-9))

    @cached_property
    def clarity(self) -> np.ndarray:
        """From 0 to 1: how much of each face there is to judge by."""
        legible = np.array([one.estimate.legible for one in self.things])
        return np.asarray(
            np.interp(legible, [0.33, 0.85], [0.2, 1]) * np.interp(self.roundness, [0.15, 0.6], [0.15, 1])
        )

    @cached_property
    def say_in_picture(self) -> np.ndarray:
        """From 0 to 1: less where a half apple's face is seen edge on or partly hidden."""
        edge_on = np.interp(self.roundness, [0.15, 0.25], [0.2, 1])
        hidden = np.interp([one.estimate.legible for one in self.things], [0.6, 0.9], [0.55, 1])
        return np.asarray(1 - (1 - edge_on * hidden) * self.gallery.half_apples)

    @cached_property
    def say_in_face(self) -> np.ndarray:
        """Less where a half apple is washed out, shading and all. A stand-in may just be white."""
        white = washed_out([one.face.pixels for one in self.things])
        return np.asarray(1 - 0.55 * white * self.gallery.half_apples)

    @cached_property
    def drawn(self) -> np.ndarray:
        """From 0 to 1: how plainly each face bears a drawing, which is what the embedding goes by."""
        return np.asarray(np.interp([one.plain for one in self.things], _DRAWN_TO_PLAIN, [1, 0]))

    @cached_property
    def colour_shifts(self) -> np.ndarray:
        """(n, labels, 3, 3): from each label's nearest sample."""
        if not self.gallery.taught:
            return np.zeros((*self.similarity.shape, 3, 3))
        return np.asarray(self.colours[:, None] - self.gallery.taught.colours[self.nearest])

    @cached_property
    def own_shifts(self) -> np.ndarray:
        """(n, 3): of each thing's main colour, from the sample that it is most like."""
        likeliest = (self.similarity + self.taught).argmax(1)
        return np.asarray(self.colour_shifts[np.arange(len(self.things)), likeliest, MAIN])

    @cached_property
    def light(self) -> np.ndarray:
        """How the colour of the light has changed since the samples were taken."""
        return self.usual(self.own_shifts)

    @cached_property
    def similarity_by_sample(self) -> np.ndarray:
        """(n, labels, taught); 0 where the sample is of another label."""
        return np.asarray(self.similarity_to(self.gallery.taught)[:, None] * self.gallery.members)

    @cached_property
    def similarity_to_ignored(self) -> np.ndarray:
        return self.similarity_to(self.gallery.ignored)

    @cached_property
    def token_similarity(self) -> np.ndarray:
        """(n,), to the nearest of the ignored things; 0 if there are none."""
        return np.asarray(self.similarity_to_ignored.max(1, initial=0))
