"""What the context network weighs: features of each thing, of it as each label, and of each two things.

None names a colour or a drawing; they say how well things agree. Each is scaled to about -1 to 1.
A model folder's manifest lists the names that its network was trained with.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.vision.colour import GLINT, INK, MAIN, tone_and_hue
from granny_cv.vision.detector import circles
from granny_cv.vision.gallery import References
from granny_cv.vision.models import Features
from granny_cv.vision.outputs import Pose
from granny_cv.vision.profile import CALIBRATION
from granny_cv.vision.scene import Scene

Columns = dict[str, np.ndarray]
_POSES = [pose.name.lower() for pose in Pose]
_TILTS = [45, 68, 112, 140]  # degrees


def context_features(scene: Scene) -> Features:
    groups = {
        "things": _of_things(scene) | _against_ignored(scene),
        "labels": {name: column * scene.taught for name, column in _matches(scene).items()}
        | _of_labels(scene),
        "pairs": _of_pairs(scene),
    }
    return Features(
        {group: np.stack(list(columns.values()), -1, dtype=np.float32) for group, columns in groups.items()},
        {group: list(columns) for group, columns in groups.items()},
    )


def _of_things(scene: Scene) -> Columns:
    things, colours, plane, centres, radii = (
        scene.things,
        scene.colours,
        scene.plane,
        scene.centres,
        scene.radii,
    )
    seen = [one.estimate for one in things]
    detected = circles([one.detection for one in seen])
    shares = [[*s.pose, s.detection.score, s.detection.half_apple, s.visible, s.legible] for s in seen]
    areas = np.linalg.det(np.array([one.face_axes for one in seen])) / radii**2
    to_border = np.minimum(centres, [scene.width, scene.height] - centres).min(1) / radii
    return {
        **_named("{}", [*_POSES, "detected", "half apple", "visible", "legible"], _logits(shares)),
        "plain": np.tanh([one.plain / 5 for one in things]),
        "careful": np.array([one.careful for one in things]),
        **_named(
            "{}", ["axis away", "up away", "axis up"], [[s.axis[2], s.up[2], s.axis @ s.up] for s in seen]
        ),
        **_named("tilt over {}", _TILTS, np.tanh((plane.tilts[:, None] - _TILTS) / 20)),
        "elevation": -plane.ups[:, 2],
        **_named("stance {}", ["flat", "dome", "edge"], _logits(scene.stances)),
        **_named("{} in company", ["disc", "ball"], _logits(scene.poses[:, [Pose.DISC, Pose.BALL]])),
        "face height": 4 * (_face_offsets(scene) * plane.ups[:, :2]).sum(1),
        "size": np.tanh(5 * plane.sizes),
        "resized": np.tanh(5 * np.log(radii / detected[:, 2])),
        "recentred": np.tanh(3 * np.linalg.norm(centres - detected[:, :2], axis=1) / radii),
        "face area": np.clip(2 * areas - 1, -1, 2),
        "pixels": np.clip(np.log(radii / 25), -1, 0.4),
        "to border": np.clip(to_border - 1, -1, 0.5),
        "brightness": colours[:, MAIN].mean(1) - 5,
        "ink": 2 * colours[:, INK].mean(1),
        "glint": 2 * colours[:, GLINT].mean(1),
        "tokens near": 2 * np.tanh([one.tokens_near / 1.5 for one in things]),
    }


def _against_ignored(scene: Scene) -> Columns:
    ignored, alike = scene.gallery.ignored, scene.similarity_to_ignored
    best, nearest = scene.token_similarity, alike.argmax(1) if ignored else np.zeros(len(alike), int)
    columns = {
        "any ignored": np.ones(len(alike)),
        "ignored similarity": 3 * best - 2,
        "ignored lead": np.tanh(5 * (best - scene.similarity.max(1))),
        **_differences(
            "ignored", scene.colours[:, MAIN] - scene.light - _at(ignored.colours, nearest)[:, MAIN]
        ),
    }
    return {name: column * bool(ignored) for name, column in columns.items()}


def _matches(scene: Scene) -> Columns:
    best, shifts, gallery = scene.similarity, scene.colour_shifts, scene.gallery
    ranked = np.sort(np.pad(best, [(0, 0), (1, 0)]), axis=1)
    return {
        "taught": np.ones(best.shape),
        "similarity": 3 * best - 2,
        "lead": 3 * (best - np.where(best < ranked[:, -1:], ranked[:, -1:], ranked[:, -2:-1])),
        "similarity over usual": 4 * (best - scene.usual(ranked[:, -1])),
        "mean similarity": 3 * scene.similarity_by_sample.sum(2) / np.maximum(gallery.members.sum(1), 1) - 2,
        **_differences("relit", shifts[:, :, MAIN] - scene.light),
        **_differences("main", shifts[:, :, MAIN]),
        **_differences("ink", shifts[:, :, INK]),
        **_differences("glint", shifts[:, :, GLINT]),
        **{name: _at(column, scene.nearest) for name, column in _of_samples(gallery.taught).items()},
    }


def _of_samples(samples: References) -> Columns:
    alike = samples.mutual_similarity - np.eye(len(samples))
    same = samples.labels[:, None] == samples.labels
    return _named("sample {}", _POSES, np.sqrt([one.estimate.pose for one in samples])) | {
        "sample elevation": np.array([one.estimate.up[2] for one in samples]),
        "sample plain": np.tanh([one.plain / 5 for one in samples]),
        "sample like its own": (alike * same).max(1, initial=0),
        "sample like others": (alike * ~same).max(1, initial=0),
        "sample ink": samples.colours[:, INK].mean(1) * 2,
    }


def _of_labels(scene: Scene) -> Columns:
    calibrated = {one.label for one in scene.gallery.taught if one.origin == CALIBRATION}
    kinds, labels = {"whole": {WHOLE}, "half": {HALF}, "calibrated": calibrated}, scene.gallery.labels
    return {
        kind: np.tile([one in of for one in labels], (len(scene.things), 1)) for kind, of in kinds.items()
    }


def _of_pairs(scene: Scene) -> Columns:
    embeddings = np.array([one.embeddings[0] for one in scene.things])
    offsets = (scene.centres - scene.centres[:, None]) / scene.radii[:, None, None]
    apart, faces, sizes = np.linalg.norm(offsets, axis=2), _face_offsets(scene), scene.plane.sizes
    ellipses = np.array([one.estimate.face_axes.ravel() for one in scene.things]) / scene.radii[:, None]
    likeliest, paints = scene.similarity.argmax(1), scene.colours[:, MAIN]
    return {
        "itself": np.eye(len(apart)),
        **{f"within {reach}": np.exp(-((apart / reach) ** 2)) for reach in (1, 2, 8)},
        "in front": offsets[..., 1] * np.exp(-((apart / 2) ** 2)),
        "larger": np.tanh(5 * (sizes - sizes[:, None])),
        "similarity": 2 * np.einsum("nd,kd->nk", embeddings, embeddings) - 1,
        "same label": likeliest == likeliest[:, None],
        "face offsets apart": np.tanh(6 * np.linalg.norm(faces - faces[:, None], axis=2)),
        "ellipses apart": np.tanh(4 * np.linalg.norm(ellipses - ellipses[:, None], axis=2)),
        **_differences("main", paints - paints[:, None]),
        **_differences("relit", scene.own_shifts - scene.own_shifts[:, None]),
    }


def _face_offsets(scene: Scene) -> np.ndarray:
    """From the middle of each outline to its face, in radii. Flat pieces on one table agree in it."""
    faces = np.array([one.estimate.face_centre for one in scene.things])
    return np.asarray((faces - scene.centres) / scene.radii[:, None])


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
