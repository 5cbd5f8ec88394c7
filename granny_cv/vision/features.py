"""The figures that the judge weighs: of each thing, of each thing as each label, and of each two things.

None names a colour or a drawing; they say how well things agree. Each is scaled to about -1 to 1.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.vision.candidates import Candidate, Scene
from granny_cv.vision.colour import GLINT, INK, MAIN, tone_and_hue
from granny_cv.vision.gallery import Reference, mutual_similarity, similarity
from granny_cv.vision.outputs import Pose
from granny_cv.vision.pose import stances
from granny_cv.vision.profile import CALIBRATION
from granny_cv.vision.table_plane import TablePlane, fit_table_plane, weighted_median


class Samples:
    """A profile's samples of pieces, by label."""

    def __init__(self, entries: Sequence[Reference], inventory: Mapping[str, int]) -> None:
        self.entries = entries
        names = np.array([entry.sample.label for entry in entries], str)
        self.labels = list(dict.fromkeys([WHOLE, *inventory, *names.tolist()]))
        self.members = np.array([names == label for label in self.labels]).reshape(len(self.labels), -1)
        self.taught = np.asarray(self.members.any(1))
        self.calibrated = {entry.sample.label for entry in entries if entry.sample.origin == CALIBRATION}
        self.kinds = np.array([[n == WHOLE, n == HALF, n in self.calibrated] for n in self.labels], float)
        self.colours = np.array([entry.colour for entry in entries]).reshape(-1, 3, 3)
        alike = mutual_similarity(entries) - np.eye(len(entries)) if entries else np.zeros((0, 0))
        same = names[:, None] == names
        self.traits = np.column_stack(
            [
                np.sqrt(np.array([entry.sighting.pose for entry in entries]).reshape(-1, len(Pose))),
                [entry.sighting.up[2] for entry in entries],
                np.tanh([entry.plain / 5 for entry in entries]),
                (alike * same).max(1, initial=0),
                (alike * ~same).max(1, initial=0),
                self.colours[:, INK].mean(1) * 2,
            ]
        )


@dataclass(frozen=True, eq=False)
class Features:
    things: np.ndarray  # (n, ...)
    labels: np.ndarray  # (n, labels, ...)
    pairs: np.ndarray  # (n, n, ...)
    similarity: np.ndarray  # (n, labels), to the label's nearest sample
    lie: TablePlane


def clues(scene: Scene, samples: Samples) -> Features:
    looks = scene.looks
    colours = np.array([look.colour for look in looks])
    alike = similarity(np.concatenate([look.vectors for look in looks]), samples.entries)
    starts = np.cumsum([0, *(len(look.vectors) for look in looks[:-1])])
    by_label = np.maximum.reduceat(alike, starts)[:, None] * samples.members
    best = by_label.max(2, initial=0)
    # Things that are surely pieces set the standard for the rest.
    weights = np.array([one.seen.half_apple * one.seen.spot.score for one in looks]) + 0.02
    weights *= 0.1 + best.max(1) ** 4
    lie = fit_table_plane([look.seen for look in looks], weights, scene.width, scene.height)
    if samples.entries:
        nearest = np.argmax(by_label + samples.members, axis=2)
        shifts, traits = colours[:, None] - samples.colours[nearest], samples.traits[nearest]
    else:
        shifts, traits = np.zeros((*best.shape, 3, 3)), np.zeros((*best.shape, samples.traits.shape[1]))
    own_shift = shifts[np.arange(len(looks)), best.argmax(1), MAIN]
    ranked = np.sort(best, axis=1)
    matches = [
        np.ones(best.shape),
        3 * best - 2,
        3 * (best - np.where(best < ranked[:, -1:], ranked[:, -1:], ranked[:, -2:-1])),
        4 * (best - weighted_median(ranked[:, -1], weights)),
        3 * by_label.sum(2) / np.maximum(samples.members.sum(1), 1) - 2,
        *_differences(shifts[:, :, MAIN] - weighted_median(own_shift, weights)),
        *(each for part in (MAIN, INK, GLINT) for each in _differences(shifts[:, :, part])),
    ]
    taught = np.concatenate([np.stack(matches, 2), traits], 2) * samples.taught[:, None]
    return Features(
        _of_things(scene, colours, lie),
        np.concatenate([taught, np.broadcast_to(samples.kinds, (*best.shape, 3))], 2).astype(np.float32),
        _of_pairs(looks, colours, own_shift, best.argmax(1), lie),
        best,
        lie,
    )


def _logits(chances: np.ndarray) -> np.ndarray:
    return np.asarray(np.log((chances + 1e-3) / (1 - chances + 1e-3)) / 4)


def _differences(difference: np.ndarray) -> list[np.ndarray]:
    tone, hue = tone_and_hue(difference)
    return [np.tanh(2.5 * tone), np.tanh(7 * hue)]


def _face_offsets(looks: Sequence[Candidate]) -> np.ndarray:
    """From the middle of each outline to its face, in radii. Flat pieces on one table agree in it."""
    return np.array([(look.seen.face_centre - look.seen.centre) / look.seen.radius for look in looks])


def _of_things(scene: Scene, colours: np.ndarray, lie: TablePlane) -> np.ndarray:
    seen = [look.seen for look in scene.looks]
    centres, radii = np.array([one.centre for one in seen]), np.array([one.radius for one in seen])
    spots = np.array([[one.spot.x, one.spot.y, one.spot.radius] for one in seen])
    shares = [[*one.pose, one.spot.score, one.spot.half_apple, one.visible, one.legible] for one in seen]
    areas = np.linalg.det(np.array([one.face_axes for one in seen])) / radii**2
    to_border = np.minimum(centres, [scene.width, scene.height] - centres).min(1) / radii
    figures: list[ArrayLike] = [
        _logits(np.array(shares)),
        [[np.tanh(look.plain / 5), look.under_hand, look.careful] for look in scene.looks],
        [[one.axis[2], one.up[2], one.axis @ one.up] for one in seen],
        np.tanh((lie.tilts[:, None] - [45, 68, 112, 140]) / 20),
        -lie.ups[:, 2],
        _logits(stances(seen, lie.ups)),
        4 * (_face_offsets(scene.looks) * lie.ups[:, :2]).sum(1),
        np.tanh(5 * lie.sizes),
        np.tanh(5 * np.log(radii / spots[:, 2])),
        np.tanh(3 * np.linalg.norm(centres - spots[:, :2], axis=1) / radii),
        np.clip(2 * areas - 1, -1, 2),
        np.clip(np.log(radii / 25), -1, 0.4),
        np.clip(to_border - 1, -1, 0.5),
        colours[:, MAIN].mean(1) - 5,
        2 * colours[:, [INK, GLINT]].mean(2),
    ]
    return np.column_stack(figures).astype(np.float32)


def _of_pairs(
    looks: Sequence[Candidate],
    colours: np.ndarray,
    shifts: np.ndarray,
    likeliest: np.ndarray,
    lie: TablePlane,
) -> np.ndarray:
    vectors = np.array([look.vectors[0] for look in looks])
    centres = np.array([look.seen.centre for look in looks])
    offsets = (centres - centres[:, None]) / np.array([look.seen.radius for look in looks])[:, None, None]
    apart = np.linalg.norm(offsets, axis=2)
    faces = _face_offsets(looks)
    ellipses = np.array([look.seen.face_axes.ravel() / look.seen.radius for look in looks])
    figures = [
        np.eye(len(looks)),
        *(np.exp(-((apart / reach) ** 2)) for reach in (1, 2, 8)),
        offsets[..., 1] * np.exp(-((apart / 2) ** 2)),
        np.tanh(5 * (lie.sizes - lie.sizes[:, None])),
        2 * np.einsum("nd,kd->nk", vectors, vectors) - 1,
        likeliest == likeliest[:, None],
        np.tanh(6 * np.linalg.norm(faces - faces[:, None], axis=2)),
        np.tanh(4 * np.linalg.norm(ellipses - ellipses[:, None], axis=2)),
        *_differences(colours[:, MAIN] - colours[:, None, MAIN]),
        *_differences(shifts - shifts[:, None]),
    ]
    return np.stack(figures, 2).astype(np.float32)
