"""What a rendered picture truly shows, thing by thing."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from scripts.synth.layout import Placed
from scripts.synth.render import Camera
from scripts.synth.things import Kind

TRUTH = np.dtype(
    [
        ("kind", "i1"),
        ("identity", "i1"),  # of the side that is up, within its set; -1 for none
        ("plain", "?"),
        ("blank", "?"),  # it has no drawing, so another set may hold its like
        ("centre", "f4", 2),  # of the whole outline, hidden parts too
        ("radius", "f4"),
        ("face_centre", "f4", 2),
        ("face_axes", "f4", (2, 2)),  # maps the upright face's unit circle to pixels; a circle for a dome
        ("tilt", "f4"),
        ("axis", "f4", 3),  # out of the flat side: right, down and away, as seen along the ray to the piece
        ("up", "f4", 3),  # out of the table, likewise
        ("visible", "f4"),  # share of the outline in view
        ("legible", "f4"),  # share of the face's middle in view; `visible` for a dome
    ]
)
_SPIRAL = np.arange(40)
_MIDDLE = (0.75 * np.sqrt(_SPIRAL / 40) * np.array([np.cos(2.4 * _SPIRAL), np.sin(2.4 * _SPIRAL)])).T


def describe(placed: Sequence[Placed], camera: Camera, shown: np.ndarray) -> np.ndarray:
    """One TRUTH record for each thing."""
    records = np.zeros(len(placed), TRUTH)
    areas = np.bincount(shown[shown >= 0] // 2, minlength=len(placed))
    for index, (item, record) in enumerate(zip(placed, records, strict=True)):
        thing = item.thing
        record["kind"], record["identity"] = thing.kind, -1
        if thing.kind == Kind.HAND:  # a fingertip or a knuckle can look round
            record["centre"], record["radius"] = camera.project(item.points[:1])[0, :2], camera.radius
            record["visible"] = 1
            continue
        moments = cv2.moments(
            cv2.convexHull(camera.project(item.points[thing.mesh.solid])[:, :2].astype(np.float32))
        )
        area = max(moments["m00"], 1e-3)
        record["centre"] = moments["m10"] / area, moments["m01"] / area
        record["visible"] = min(1, areas[index] / area / 0.97)
        spokes = item.rotation.T * thing.size
        middle, *ends = camera.project(
            item.position + np.array([0 * spokes[0], spokes[0], -spokes[0], -spokes[1], spokes[1]])
        )
        radius = camera.radius * camera.distance * middle[2] * thing.size
        axes = np.column_stack([ends[0][:2] - ends[1][:2], ends[2][:2] - ends[3][:2]]) / 2
        ray = (item.position - camera.eye) / np.linalg.norm(item.position - camera.eye)
        right = camera.axes[0] - ray * (camera.axes[0] @ ray)
        right /= np.linalg.norm(right)
        down = ray[[1, 2, 0]] * right[[2, 0, 1]] - ray[[2, 0, 1]] * right[[1, 2, 0]]  # np.cross is slow
        along_ray = np.array([right, down, ray])
        record["radius"], record["tilt"], record["plain"] = radius, item.tilt, thing.plain
        record["blank"] = thing.blank
        record["axis"], record["up"] = along_ray @ item.rotation[:, 2], along_ray[:, 2]
        if thing.kind == Kind.SWEET or item.tilt > 115:
            turn = np.arctan2(axes[1, 0], axes[0, 0])
            record["face_axes"] = radius * np.array(
                [[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]
            )
            record["face_centre"], record["legible"] = record["centre"], record["visible"]
            record["identity"] = thing.face_id if thing.kind == Kind.SWEET else thing.body_id
        else:
            x, y = np.round(_MIDDLE @ axes.T + middle[:2]).astype(int).T
            inside = (x >= 0) & (y >= 0) & (x < camera.width) & (y < camera.height)
            clear = (shown[y[inside], x[inside]] // 2 == index).sum() / len(x)
            record["face_centre"], record["face_axes"] = middle[:2], axes
            record["legible"], record["identity"] = clear * (record["axis"][2] < -0.08), thing.face_id
    return records
