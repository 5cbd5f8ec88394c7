"""What the classifier weighs: features of each thing, of each thing as each label, and of each two things.

None names a colour or a drawing; they say how well things agree. Each is scaled to about -1 to 1.
A model folder's manifest lists the names that its classifier was trained with.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.vision.candidates import Candidate, Scene
from granny_cv.vision.colour import GLINT, INK, MAIN, tone_and_hue
from granny_cv.vision.detector import circles
from granny_cv.vision.gallery import Gallery, References
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Pose
from granny_cv.vision.pose import stances
from granny_cv.vision.table_plane import TablePlane, fit_table_plane, weighted_median

Columns = dict[str, np.ndarray]
_POSES = [pose.name.lower() for pose in Pose]
_TAUGHT_LEAD = 0.02  # what the user's own samples rank first stays ahead by this much, at least


@dataclass(frozen=True, eq=False)
class Features:
    """`inputs` are "things" (n, ...), "labels" (n, labels, ...) and "pairs" (n, n, ...)."""

    inputs: dict[str, np.ndarray]
    names: dict[str, list[str]]  # along each input's last axis
    similarity: np.ndarray  # (n, labels), to the label's nearest sample
    ink_apart: np.ndarray  # (n, labels), in hue, from that sample
    to_ignored: np.ndarray  # (n,)
    plane: TablePlane


def features(models: Models, scene: Scene, gallery: Gallery) -> Features:
    candidates = scene.candidates
    colours = np.array([one.colour for one in candidates])
    by_label = _similarity(candidates, gallery.taught)[:, None] * gallery.members
    best = _with_learned(by_label.max(2, initial=0), candidates, gallery)
    # Things that are surely pieces set the standard for the rest.
    weights = np.array([one.estimate.half_apple * one.detection.score for one in candidates]) + 0.02
    weights *= 0.1 + best.max(1) ** 4
    plane = fit_table_plane([one.estimate for one in candidates], weights, scene.width, scene.height)
    nearest = np.argmax(by_label + gallery.members, axis=2) if gallery.taught else np.zeros(best.shape, int)
    shifts = colours[:, None] - _at(gallery.taught.colours, nearest)
    own_shift = shifts[np.arange(len(candidates)), best.argmax(1), MAIN]
    usual_shift, ranked = weighted_median(own_shift, weights), np.sort(np.pad(best, [(0, 0), (1, 0)]), axis=1)
    matches = {
        "taught": np.ones(best.shape),
        "similarity": 3 * best - 2,
        "lead": 3 * (best - np.where(best < ranked[:, -1:], ranked[:, -1:], ranked[:, -2:-1])),
        "similarity over usual": 4 * (best - weighted_median(ranked[:, -1], weights)),
        "mean similarity": 3 * by_label.sum(2) / np.maximum(gallery.members.sum(1), 1) - 2,
        **_differences("relit", shifts[:, :, MAIN] - usual_shift),
        **_differences("main", shifts[:, :, MAIN]),
        **_differences("ink", shifts[:, :, INK]),
        **_differences("glint", shifts[:, :, GLINT]),
        **{name: _at(column, nearest) for name, column in _of_samples(gallery.taught).items()},
    }
    to_ignored, taught = _similarity(candidates, gallery.ignored), gallery.members.any(1)
    groups = {
        "things": _of_things(models, scene, colours, plane)
        | _against_ignored(to_ignored, best.max(1), colours[:, MAIN] - usual_shift, gallery.ignored),
        "labels": {name: column * taught for name, column in matches.items()}
        | _of_labels(gallery, len(best)),
        "pairs": _of_pairs(candidates, colours, own_shift, best.argmax(1), plane),
    }
    return Features(
        {group: np.stack(list(columns.values()), -1, dtype=np.float32) for group, columns in groups.items()},
        {group: list(columns) for group, columns in groups.items()},
        best,
        tone_and_hue(shifts[:, :, INK])[1],
        to_ignored.max(1, initial=0),
        plane,
    )


def _similarity(candidates: Sequence[Candidate], entries: References) -> np.ndarray:
    """(n, len(entries)), at each candidate's best try."""
    starts = np.cumsum([0, *(len(one.embeddings) for one in candidates[:-1])])
    alike = entries.similarity(np.concatenate([one.embeddings for one in candidates]))
    return np.asarray(np.maximum.reduceat(alike, starts))


def _with_learned(taught: np.ndarray, candidates: Sequence[Candidate], gallery: Gallery) -> np.ndarray:
    """What was learned in play can make a match closer, or a close call of it, but never a different one."""
    if not gallery.learned:
        return taught
    members = np.array(gallery.labels)[:, None] == gallery.learned.labels
    best = np.maximum(taught, (_similarity(candidates, gallery.learned)[:, None] * members).max(2))
    favourite = np.take_along_axis(best, taught.argmax(1)[:, None], 1)
    capped = np.maximum(taught, np.minimum(best, favourite - _TAUGHT_LEAD))
    return np.where(taught == taught.max(1, keepdims=True), favourite, capped)


def _at(rows: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return np.asarray(rows[indices] if len(rows) else np.zeros((*indices.shape, *rows.shape[1:])))


def _named(pattern: str, names: Sequence[object], table: ArrayLike) -> Columns:
    columns = np.reshape(table, (-1, len(names))).T
    return {pattern.format(name): column for name, column in zip(names, columns, strict=True)}


def _logits(chances: ArrayLike) -> np.ndarray:
    return np.asarray(np.log(np.add(chances, 1e-3) / np.subtract(1 + 1e-3, chances)) / 4)


def _differences(name: str, difference: np.ndarray) -> Columns:
    tone, hue = tone_and_hue(difference)
    return {f"{name} tone": np.tanh(2.5 * tone), f"{name} hue": np.tanh(7 * hue)}


def _face_offsets(candidates: Sequence[Candidate]) -> np.ndarray:
    """From the middle of each outline to its face, in radii. Flat pieces on one table agree in it."""
    estimates = [one.estimate for one in candidates]
    return np.array([(one.face_centre - one.centre) / one.radius for one in estimates])


def _of_samples(entries: References) -> Columns:
    alike = entries.mutual_similarity - np.eye(len(entries))
    same = entries.labels[:, None] == entries.labels
    return _named("sample {}", _POSES, np.sqrt([one.estimate.pose for one in entries])) | {
        "sample elevation": np.array([one.estimate.up[2] for one in entries]),
        "sample plain": np.tanh([one.plain / 5 for one in entries]),
        "sample like its own": (alike * same).max(1, initial=0),
        "sample like others": (alike * ~same).max(1, initial=0),
        "sample ink": entries.colours[:, INK].mean(1) * 2,
    }


def _of_labels(gallery: Gallery, count: int) -> Columns:
    kinds = {"whole": {WHOLE}, "half": {HALF}, "calibrated": gallery.calibrated}
    return {
        kind: np.tile([label in of for label in gallery.labels], (count, 1)) for kind, of in kinds.items()
    }


def _against_ignored(
    alike: np.ndarray, to_pieces: np.ndarray, paints: np.ndarray, ignored: References
) -> Columns:
    best, nearest = alike.max(1, initial=0), alike.argmax(1) if ignored else np.zeros(len(alike), int)
    columns = {
        "any ignored": np.ones(len(alike)),
        "ignored similarity": 3 * best - 2,
        "ignored lead": np.tanh(5 * (best - to_pieces)),
        **_differences("ignored", paints - _at(ignored.colours, nearest)[:, MAIN]),
    }
    return {name: column * bool(ignored) for name, column in columns.items()}


def _of_things(models: Models, scene: Scene, colours: np.ndarray, plane: TablePlane) -> Columns:
    candidates = scene.candidates
    seen = [one.estimate for one in candidates]
    centres, radii = np.array([one.centre for one in seen]), np.array([one.radius for one in seen])
    detected = circles([one.detection for one in seen])
    shares = [
        [*one.pose, one.detection.score, one.detection.half_apple, one.visible, one.legible] for one in seen
    ]
    areas = np.linalg.det(np.array([one.face_axes for one in seen])) / radii**2
    to_border = np.minimum(centres, [scene.width, scene.height] - centres).min(1) / radii
    tilts = [45, 68, 112, 140]
    return {
        **_named("{}", [*_POSES, "detected", "half apple", "visible", "legible"], _logits(shares)),
        "plain": np.tanh([one.plain / 5 for one in candidates]),
        "careful": np.array([one.careful for one in candidates]),
        **_named(
            "{}", ["axis away", "up away", "axis up"], [[s.axis[2], s.up[2], s.axis @ s.up] for s in seen]
        ),
        **_named("tilt over {}", tilts, np.tanh((plane.tilts[:, None] - tilts) / 20)),
        "elevation": -plane.ups[:, 2],
        **_named("stance {}", ["flat", "dome", "edge"], _logits(stances(models, seen, plane.ups))),
        "face height": 4 * (_face_offsets(candidates) * plane.ups[:, :2]).sum(1),
        "size": np.tanh(5 * plane.sizes),
        "resized": np.tanh(5 * np.log(radii / detected[:, 2])),
        "recentred": np.tanh(3 * np.linalg.norm(centres - detected[:, :2], axis=1) / radii),
        "face area": np.clip(2 * areas - 1, -1, 2),
        "pixels": np.clip(np.log(radii / 25), -1, 0.4),
        "to border": np.clip(to_border - 1, -1, 0.5),
        "brightness": colours[:, MAIN].mean(1) - 5,
        "ink": 2 * colours[:, INK].mean(1),
        "glint": 2 * colours[:, GLINT].mean(1),
        "tokens near": 2 * np.tanh([one.tokens_near / 1.5 for one in candidates]),
    }


def _of_pairs(
    candidates: Sequence[Candidate],
    colours: np.ndarray,
    shifts: np.ndarray,
    likeliest: np.ndarray,
    plane: TablePlane,
) -> Columns:
    seen = [one.estimate for one in candidates]
    embeddings = np.array([one.embeddings[0] for one in candidates])
    centres = np.array([one.centre for one in seen])
    offsets = (centres - centres[:, None]) / np.array([one.radius for one in seen])[:, None, None]
    apart = np.linalg.norm(offsets, axis=2)
    faces = _face_offsets(candidates)
    ellipses = np.array([one.face_axes.ravel() / one.radius for one in seen])
    return {
        "itself": np.eye(len(seen)),
        **{f"within {reach}": np.exp(-((apart / reach) ** 2)) for reach in (1, 2, 8)},
        "in front": offsets[..., 1] * np.exp(-((apart / 2) ** 2)),
        "larger": np.tanh(5 * (plane.sizes - plane.sizes[:, None])),
        "similarity": 2 * np.einsum("nd,kd->nk", embeddings, embeddings) - 1,
        "same label": likeliest == likeliest[:, None],
        "face offsets apart": np.tanh(6 * np.linalg.norm(faces - faces[:, None], axis=2)),
        "ellipses apart": np.tanh(4 * np.linalg.norm(ellipses - ellipses[:, None], axis=2)),
        **_differences("main", colours[:, MAIN] - colours[:, None, MAIN]),
        **_differences("relit", shifts - shifts[:, None]),
    }
