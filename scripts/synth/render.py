"""A camera, a room's light, and the picture (in linear light) that they make of a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from scripts.synth import paint
from scripts.synth.assets import Assets
from scripts.synth.layout import Placed, turned
from scripts.synth.paint import Rng
from scripts.synth.raster import SHADOW_CELLS, draw_heights, draw_nearest, shade_things
from scripts.synth.surfaces import Surface


@dataclass(frozen=True)
class Camera:
    """Looks at the table's origin, where a piece is `radius` pixels in radius. Angles are in degrees."""

    width: int
    height: int
    radius: float
    distance: float
    elevation: float
    heading: float = 0.0
    roll: float = 0.0

    @cached_property
    def axes(self) -> np.ndarray:
        """Rows: the picture's right, the picture's down, and forward."""
        sin, cos = np.sin(np.radians(self.elevation)), np.cos(np.radians(self.elevation))
        level = np.array([[1, 0, 0], [0, -sin, -cos], [0, cos, -sin]])
        return np.asarray(
            turned((0, 0, 1), np.radians(self.roll)) @ level @ turned((0, 0, 1), np.radians(self.heading))
        )

    @cached_property
    def away(self) -> np.ndarray:
        """The way along the table that leads up the picture."""
        return np.array([np.sin(np.radians(self.heading)), np.cos(np.radians(self.heading))])

    @cached_property
    def eye(self) -> np.ndarray:
        return np.asarray(-self.distance * self.axes[2])

    @cached_property
    def matrix(self) -> np.ndarray:
        focal = self.radius * self.distance
        lens = np.array([[focal, 0, (self.width - 1) / 2], [0, focal, (self.height - 1) / 2], [0, 0, 1]])
        return np.asarray(lens @ np.column_stack([self.axes, -self.axes @ self.eye]))

    @cached_property
    def to_table(self) -> np.ndarray:
        return np.linalg.inv(self.matrix[:, [0, 1, 3]])

    def project(self, points: np.ndarray) -> np.ndarray:
        """Pixel x, pixel y and nearness (one over depth) of each point."""
        seen = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        nearness = 1 / np.maximum(seen[:, 2], 1.0)
        return np.column_stack([seen[:, 0] * nearness, seen[:, 1] * nearness, nearness])

    def table_spot(self, across: float, down: float) -> np.ndarray:
        """The point of the table seen at these shares of the picture."""
        x, y, w = self.to_table @ [across * self.width, down * self.height, 1]
        return np.array([x, y]) / max(w, 1e-4)


@dataclass(frozen=True)
class Lighting:
    lamps: np.ndarray  # (k, 6) direction and colour: a key, a fill, then the sky
    softness: np.ndarray  # (k,) the blur of each lamp's shadow, in radii
    room: np.ndarray
    patches: np.ndarray  # a coarse map of uneven light over the picture
    contact: float  # how much darker it is close under things; below 0, the sky's shadows fade
    bounce: float = 1.0  # scales the light that the table throws back on things


def lighting(rng: Rng, assets: Assets) -> Lighting:
    heading = np.concatenate([rng.uniform(0, 6.3, 2), rng.uniform(0, 6.3) + np.arange(6) * 2 * np.pi / 5])
    rise = np.radians([rng.uniform(20, 85), rng.uniform(25, 80), *rng.uniform(32, 52, 5), 86])
    ways = np.column_stack([np.cos(heading) * np.cos(rise), np.sin(heading) * np.cos(rise), np.sin(rise)])
    # In a bright room a dome has no dark halo, and a network must not come to count on one.
    airy = rng.random() < 0.75
    key = rng.uniform(0.05, 0.6) if airy else rng.uniform(0.3, 0.92)
    sky = rng.uniform(0.5, 1.5, 6)
    power = np.array([key, (1 - key) * rng.uniform(0, 0.6), *(sky / sky.sum() * (1 - key))])
    warmth = np.array([rng.normal(0, 0.08), rng.normal(0, 0.12), *[rng.normal(0, 0.08)] * 6])
    colours = power[:, None] / (power @ ways[:, 2]) * np.exp(warmth[:, None] * [-1, 0, 1])
    room = cv2.resize(assets.picture(rng, "photo")[::8, ::8], (40, 40), interpolation=cv2.INTER_AREA) / 255
    room = (0.3 * room + 0.7 * room.mean(2, keepdims=True) + 0.05) ** 3
    room /= room.mean()
    for top, left in rng.integers(2, 36, (rng.integers(9), 2)):  # lamps and windows
        room[top : top + rng.integers(2, 8), left : left + rng.integers(2, 8)] = rng.uniform(3, 18)
    if rng.random() < 0.5:  # satin paint shows one window, as a soft spot
        top, left = rng.integers(7, 26, 2)
        room[top : top + rng.integers(5, 10), left : left + rng.integers(5, 10)] = rng.uniform(12, 45)
        room = cv2.GaussianBlur(room, (0, 0), rng.uniform(1, 3.5))
    patches = np.exp(paint.cloud(rng, 36, 48, 3, 3) * rng.uniform(0, 0.22))
    if rng.random() < 0.2:  # somebody's shadow
        patches *= 1 - rng.uniform(0.2, 0.65) * np.clip(
            paint.cloud(rng, 36, 48, 3, 4) * rng.uniform(2, 8), 0, 1
        )
    if rng.random() < 0.1:  # sun through a blind
        rows, columns = np.mgrid[:144, :192]
        slant = rng.uniform(0, np.pi)
        bands = np.sin((rows * np.sin(slant) + columns * np.cos(slant)) / rng.uniform(3, 14) + slant * 9)
        shade = np.clip(bands * rng.uniform(2, 10) + rng.normal(0, 1), 0, 1) * rng.uniform(0.4, 0.8)
        patches = cv2.resize(patches, (192, 144)) * (1 - shade)
    softness = np.array([rng.uniform(0.03, 0.15 if airy else 0.4), rng.uniform(0.1, 0.5), *[0.42] * 6])
    return Lighting(
        np.hstack([ways, colours]),
        softness,
        room.astype(np.float32),
        patches,
        rng.uniform(-1, -0.55) if airy else rng.uniform(0, 0.6),
    )


def _shadow_maps(
    points: np.ndarray, triangles: np.ndarray, lamps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    corner = np.maximum(points[:, :2].min(0, initial=0) - 7, -40)
    columns, rows = ((np.minimum(points[:, :2].max(0, initial=0) + 7, 40) - corner) * SHADOW_CELLS).astype(
        int
    )
    heights = np.zeros((len(lamps), rows, columns), np.float32)
    for height, (x, y, z) in zip(heights, lamps[:, :3], strict=True):
        cast = np.array(
            [[SHADOW_CELLS, 0, 0], [0, SHADOW_CELLS, 0], [-x / z * SHADOW_CELLS, -y / z * SHADOW_CELLS, 1]]
        )
        draw_heights(height, points @ cast - [*corner * SHADOW_CELLS, 0], triangles)
    return heights, corner


def _table(
    camera: Camera, top: Surface, light: Lighting, heights: np.ndarray, corner: np.ndarray
) -> np.ndarray:
    def seen(image: np.ndarray, scale: float, origin: np.ndarray, border: int) -> np.ndarray:
        to_image = np.array([[scale, 0, origin[0]], [0, scale, origin[1]], [0, 0, 1]]) @ camera.to_table
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            image, to_image, (camera.width, camera.height), flags=flags, borderMode=border
        )

    # High things, such as hands, cast fainter shadows.
    shades = [
        cv2.GaussianBlur((height > 0.01) / (1 + 0.012 * height * height), (0, 0), softness * SHADOW_CELLS)
        for height, softness in zip(heights, light.softness, strict=True)
    ]
    falling = (light.lamps[:, 3:] * light.lamps[:, 2:3]).astype(np.float32)
    depths = np.array([0.93, *[0.93 * (1 + min(light.contact, 0))] * (len(shades) - 1)], np.float32)
    shadow = np.tensordot(np.stack(shades), falling * depths[:, None], (0, 0))
    shadow += max(light.contact, 0) * shades[-1][..., None] * (falling.sum(0) - shadow)
    lost = seen(shadow, SHADOW_CELLS, -corner * SHADOW_CELLS, 0)
    middle = np.array(top.texture.shape[1::-1]) / 2
    colour = seen(top.texture, top.texels_per_radius, middle, cv2.BORDER_REFLECT).astype(np.float32)
    image = cv2.multiply(
        cv2.multiply(colour, colour, scale=255.0**-2), cv2.subtract(np.append(falling.sum(0), 0.0), lost)
    )
    if top.gloss > 0.05:
        spots = np.array([[camera.table_spot(x / 11, y / 8) for x in range(12)] for y in range(9)])
        rays = np.dstack([spots - camera.eye[:2], np.full(spots.shape[:2], camera.eye[2])])
        rays /= np.linalg.norm(rays, axis=2, keepdims=True)
        glare = 1.2 * np.exp((rays @ light.lamps[0, :3] - 1) * 30) + 0.6 * (1 - rays[..., 2]) ** 4
        glare = cv2.resize(
            (top.gloss * glare).astype(np.float32), image.shape[1::-1], interpolation=cv2.INTER_CUBIC
        )
        image += cv2.multiply(cv2.merge([glare] * 3), 1 - 0.7 * lost)
    if top.room is not None:
        _show_room(image, camera, top.room, top.far_edge)
    return image


def _show_room(image: np.ndarray, camera: Camera, room: np.ndarray, far_edge: float) -> None:
    """Paint over all that lies more than `far_edge` radii beyond the table's origin."""
    a, b, c = (np.array([*camera.away, -far_edge]) @ camera.to_table).tolist()
    beyond = a * np.arange(camera.width) + b * np.arange(camera.height)[:, None] + c > 0
    image[beyond] = (cv2.resize(room, (camera.width, camera.height))[beyond] / np.float32(255)) ** 2


def render(
    placed: Sequence[Placed], top: Surface, camera: Camera, light: Lighting
) -> tuple[np.ndarray, np.ndarray]:
    """The picture, and what each pixel shows: -1, or twice the thing's index, plus one on its face."""
    vertices, triangles, material = [np.empty((0, 8))], [np.empty((0, 3), np.int32)], [np.empty(0, np.int64)]
    start = 0
    for index, item in enumerate(placed):
        mesh = item.thing.mesh
        texture = (mesh.texture_places() + 1) * (paint.SIZE - 1) / 2
        vertices.append(np.hstack([item.points, mesh.normals @ item.rotation.T, texture]))
        triangles.append(mesh.triangles + np.int32(start))
        material.append(2 * index + mesh.on_face)
        start += len(mesh.points)
    corners, faces = np.vstack(vertices), np.vstack(triangles)
    heights, origin = _shadow_maps(corners[:, :3], faces, light.lamps)
    image = _table(camera, top, light, heights, origin)
    shown = np.full(image.shape[:2], -1, np.int16)
    if placed:
        screen = camera.project(corners[:, :3]) * [2, 2, 1] + [0.5, 0.5, 0]
        owner = np.full((2 * camera.height, 2 * camera.width), -1, np.int32)
        draw_nearest(np.zeros(owner.shape, np.float32), owner, screen, faces, -1)
        things = [item.thing for item in placed]
        textures = np.stack([side for thing in things for side in (thing.body, thing.face)]).astype(
            np.float32, copy=False
        )
        finishes = np.array(
            [(f.gloss, f.sharpness, f.metal) for t in things for f in (t.body_finish, t.face_finish)]
        )
        colour = (top.texture[::16, ::16].mean((0, 1)) / 255) ** 2
        bounce, materials = 0.04 + 0.9 * colour - 0.15 * min(light.contact, 0), np.concatenate(material)
        shade_things(
            image, shown, owner, screen, corners, faces, materials, textures, finishes,
            light.lamps, heights, origin, camera.eye, bounce * light.bounce, light.room,
        )  # fmt: skip
    patches = cv2.resize(light.patches.astype(np.float32), image.shape[1::-1])
    return cv2.multiply(image, cv2.merge([patches] * 3)), shown
