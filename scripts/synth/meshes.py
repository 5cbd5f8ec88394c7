"""Shapes turned on a lathe. Lengths are in piece radii; a printed face lies at z = 0 and looks up +z."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

Outline = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Mesh:
    points: np.ndarray  # (n, 3)
    normals: np.ndarray  # (n, 3)
    triangles: np.ndarray  # (m, 3)
    on_face: np.ndarray  # (m,) whether the triangle carries the face's picture
    stem_points: int = 0  # the last so many points are a stem, which is no part of the outline

    @property
    def solid(self) -> slice:
        return slice(len(self.points) - self.stem_points)

    def texture_places(self) -> np.ndarray:
        """(n, 2), from -1 to 1. A stem takes its colour from a corner, which a round face leaves free."""
        places = (
            self.points[:, :2] * [1, -1] / max(1.0, float(np.abs(self.points[self.solid, :2]).max()) / 1.15)
        )
        places[self.solid.stop :] = -1
        return np.asarray(places)


def lathe(
    profile: Sequence[tuple[float, float]],
    face_rows: int = 0,
    steps: int = 28,
    outline: Outline | None = None,
) -> Mesh:
    """Turn (radius, z) rows, listed from the top's centre outward and down, about the z axis."""
    radius, height = np.array(profile).T
    angle = np.arange(steps) * 2 * np.pi / steps
    reach = 1 + (outline(angle) - 1)[None] * (radius[:, None] / radius.max()) ** 2 if outline else 1.0
    spoke = np.maximum(radius, 1e-3)[:, None] * reach * np.ones(steps)
    points = np.stack([spoke * np.cos(angle), spoke * np.sin(angle), height[:, None] * np.ones(steps)], -1)
    return _skin(points, face_rows)


def _skin(points: np.ndarray, face_rows: int) -> Mesh:
    """Over rings of points (rows, steps, 3)."""
    rows, steps, _ = points.shape
    normals = np.cross(np.gradient(points, axis=0), np.roll(points, -1, 1) - np.roll(points, 1, 1))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-12
    grid = np.arange(rows * steps).reshape(-1, steps)
    beside = np.roll(grid, -1, 1)
    pairs = [
        np.stack([grid[:-1], grid[1:], beside[1:]], -1),
        np.stack([grid[:-1], beside[1:], beside[:-1]], -1),
    ]
    triangles = np.concatenate(pairs, 1).reshape(-1, 3).astype(np.int32)
    on_face = np.arange(len(triangles)) < face_rows * 2 * steps
    return Mesh(points.reshape(-1, 3), normals.reshape(-1, 3), triangles, on_face)


def stretched(mesh: Mesh, scale: Sequence[float] | np.ndarray) -> Mesh:
    normals = mesh.normals / scale
    return replace(
        mesh, points=mesh.points * scale, normals=normals / np.linalg.norm(normals, axis=1)[:, None]
    )


def joined(*parts: Mesh) -> Mesh:
    starts = np.cumsum([0, *(len(part.points) for part in parts[:-1])])
    return Mesh(
        np.vstack([part.points for part in parts]),
        np.vstack([part.normals for part in parts]),
        np.vstack([part.triangles + np.int32(start) for part, start in zip(parts, starts, strict=True)]),
        np.concatenate([part.on_face for part in parts]),
    )


def with_stem(rng: np.random.Generator, mesh: Mesh, on_dome: bool = False) -> Mesh:
    """The stem stands out of the rim, in the plane of the cut, or out of the top of the dome."""
    thickness, length = rng.uniform(0.05, 0.11), rng.uniform(0.3, 0.65)
    stem, lean = capsule(thickness, thickness * rng.uniform(0.9, 1.4), length), rng.normal(0, 0.25)
    if on_dome:
        frame, root = np.diag([1, -1, -1]), np.array([0, 0, mesh.points[:, 2].min() + 0.6 * length])
    else:
        frame = np.array([[np.cos(lean), -np.sin(lean), 0], [0, 0, -1], [np.sin(lean), np.cos(lean), 0]])
        root = np.array([0, 0.85, max(-1.2 * thickness, mesh.points[:, 2].min() / 2)])
    stem = replace(stem, points=stem.points @ frame + root, normals=stem.normals @ frame)
    return replace(joined(mesh, stem), stem_points=len(stem.points))


def half_apple(rng: np.random.Generator) -> Mesh:
    depth, bevel = rng.uniform(0.5, 1.08), rng.uniform(0.01, 0.07)
    wall = rng.uniform(0, 0.3) * (rng.random() < 0.3)
    fullness = rng.uniform(0.75, 1.1)
    rows = [(0, 0), (0.55, 0), (0.98 - bevel, 0), (1 - bevel, 0), (1, -bevel)]
    for turn in np.linspace(0.08, np.pi / 2, 8):
        rows.append((max(np.cos(turn), 0) ** fullness, -bevel - wall - (depth - bevel - wall) * np.sin(turn)))
    return lathe(rows, 3, 36, apple_outline(rng, 0.6))


def carved_half(rng: np.random.Generator) -> Mesh:
    """A half apple as a workshop might make it: with a sanded rim, a flat to rest on, or a dimple."""
    depth, bevel = rng.uniform(0.48, 1.15), rng.uniform(0.01, 0.15)
    wall, fullness = rng.uniform(0, 0.25) * (rng.random() < 0.3), rng.uniform(0.65, 1.2)
    foot, dimple = (rng.uniform(0, most) * (rng.random() < 0.25) for most in (0.1, 0.2))
    rows = [
        (0, 0),
        (0.55, 0),
        (0.98 - bevel, 0),
        (1 - bevel, 0),
        (1 - 0.3 * bevel, -0.3 * bevel),
        (1, -bevel),
    ]
    for turn in np.linspace(0.1, np.pi / 2, 9):
        radius = max(np.cos(turn), 0) ** fullness
        drop = min(np.sin(turn), 1 - foot) - dimple * np.exp(-((radius / 0.25) ** 2))
        rows.append((radius, -bevel - wall - (depth - bevel - wall) * drop))
    return lathe(rows, 3, 36, apple_outline(rng, 0.6))


def turned_half(rng: np.random.Generator) -> Mesh:
    """An apple turned about its stalk, with a dimple at each end, and then sawn in two."""
    dimples, widths = rng.uniform([0.06, 0], [0.36, 0.28]), rng.uniform(0.2, 0.5, 2)
    shoulders, length = rng.uniform(0, 0.13), rng.uniform(0.86, 1.12)
    depth, bevel = rng.uniform(0.68, 1.15) if rng.random() < 0.5 else 1.0, rng.uniform(0.01, 0.09)
    angle, drops = np.arange(48) * np.pi / 24, np.array([0, 0.08, 0.17, 0.28, *np.linspace(0.42, 1.57, 8)])
    level = np.cos(drops)[:, None]
    ways = np.stack(
        np.broadcast_arrays(level * np.cos(angle), level * np.sin(angle), -np.sin(drops)[:, None]), -1
    )
    ends = np.arccos(ways[..., 1:2] * [1, -1])  # the angles from the stalk and from the calyx
    reach = 1 - (dimples * np.exp(-((ends / widths) ** 2))).sum(-1) + shoulders * np.sin(2 * ends[..., 0])
    dome = ways * reach[..., None] * [1, length, depth]
    dome /= np.sqrt((dome[0, :, :2] ** 2).sum(1).mean())
    dome[..., 2] = np.maximum(dome[..., 2], dome[..., 2].min() * rng.choice([1, 1, 0.96])) - bevel
    face = dome[0] * [1, 1, 0] * np.array([1e-3, 0.55, 0.98 - bevel, 1 - bevel])[:, None, None]
    return _skin(np.concatenate([face, dome]), 3)


def apple_outline(rng: np.random.Generator, dented: float) -> Outline:
    """`dented` is the chance of dents at the stalk and the calyx."""
    dents = rng.uniform(0, [0.26, 0.15]) * (rng.random() < dented)
    width, oval, taper = rng.uniform(0.18, 0.4), rng.normal(0, 0.025), rng.uniform(0, 0.04)

    def outline(angle: np.ndarray) -> np.ndarray:
        stalk, calyx = (np.exp(-(((angle - at) / width) ** 2)) for at in (np.pi / 2, 3 * np.pi / 2))
        reach = 1 - dents[0] * stalk - dents[1] * calyx + oval * np.cos(2 * angle) - taper * np.sin(3 * angle)
        return np.asarray(reach / reach.mean())

    return outline


def disc(thickness: float, bevel: float = 0.02, outline: Outline | None = None) -> Mesh:
    bevel = min(bevel, thickness / 2.5)
    top = [(0, 0), (0.97 - bevel, 0), (1 - bevel, 0), (1 - 0.3 * bevel, -0.3 * bevel)]
    side = [(1, -bevel), (1, bevel - thickness), (1 - bevel, -thickness), (0, -thickness)]
    return lathe(top + side, 3, 28, outline)


def halved(mesh: Mesh) -> Mesh:
    return replace(mesh, points=np.minimum(mesh.points, [0.02, 9, 9]))


@cache
def crown_cap(hollow_up: bool) -> Mesh:
    def crimps(angle: np.ndarray) -> np.ndarray:
        return np.asarray(1 + 0.035 * np.cos(21 * angle))

    if hollow_up:
        rows = [(0, -0.3), (0.6, -0.3), (0.68, -0.26), (0.76, -0.31), (0.83, -0.2), (0.97, 0), (1, -0.03)]
        return lathe([*rows, (0.85, -0.36), (0, -0.38)], 3, 42, crimps)
    return lathe([(0, 0), (0.7, 0), (0.8, -0.03), (0.86, -0.14), (1, -0.36), (0, -0.37)], 3, 42, crimps)


def screw_cap(rng: np.random.Generator, height: float) -> tuple[Mesh, Mesh]:
    """One cap, top up and hollow side up."""
    bevel, wall, top = rng.uniform(0.03, 0.16), rng.uniform(0.06, 0.14), rng.uniform(0.9, 1)
    seal, lip, inner = rng.uniform(0.55, 0.72), rng.uniform(0, 0.3), 1 - wall
    outside = [(0, 0), (top - bevel - 0.03, 0), (top - bevel, 0), (top - 0.3 * bevel, -0.3 * bevel)]
    outside += [(top, -bevel), (top, -0.72 * height), (1, -0.78 * height), (1, 0.02 - height), (1, -height)]
    floor = [
        (0, 0.07),
        (seal - 0.04, 0.07),
        (seal, 0.07 + lip),
        (seal + 0.05, 0.07 + lip),
        (seal + 0.08, 0.07),
    ]
    thread = [(inner - 0.06 - 0.05 * (at % 2), height * (0.25 + 0.15 * at)) for at in range(5)]
    inside = [(radius, -z) for radius, z in (*floor, *thread, (inner, height))]
    rows = outside + inside[::-1]
    return lathe(rows, 3), lathe([(radius, -height - z) for radius, z in rows[::-1]], len(floor))


def nut(rng: np.random.Generator, length: float, point: float, roughness: float) -> Mesh:
    """A lumpy egg on its side, with its point towards +y."""
    mesh = ball()
    waves = np.sin(mesh.points @ rng.normal(0, 3, (3, 6)) + rng.uniform(0, 6.3, 6))
    taper = 1 - point * mesh.points[:, 1:2] * [1, 0, 1]
    lumpy = replace(mesh, points=mesh.points * taper * (1 + 0.35 * roughness * waves.mean(1, keepdims=True)))
    lumpy = replace(lumpy, normals=mesh.normals + roughness * rng.standard_normal(mesh.normals.shape))
    return stretched(lumpy, (1 / length, length, rng.uniform(0.7, 1) / length))


@cache
def ball(steps: int = 20) -> Mesh:
    turns = np.linspace(0, np.pi, steps // 2 + 1)
    return lathe(list(zip(np.sin(turns), np.cos(turns), strict=True)), 0, steps)


def capsule(radius: float, end_radius: float, length: float) -> Mesh:
    """From the origin along +z."""
    turns = np.linspace(0, np.pi / 2, 4)
    top = [(end_radius * np.sin(turn), length + end_radius * np.cos(turn)) for turn in turns]
    return lathe(top + [(radius * np.cos(turn), -radius * np.sin(turn)) for turn in turns], 0, 10)


def vessel(rng: np.random.Generator) -> Mesh:
    """A cup, bowl or basket."""
    radius, height, taper = rng.uniform(1.8, 3.6), rng.uniform(1.2, 6), rng.uniform(0.6, 1)
    ribs = rng.uniform(0, 0.08) * (rng.random() < 0.5)
    wall = [
        (radius * (taper + (1 - taper) * share) + ribs * (index % 3), height * (share - 1))
        for index, share in enumerate(np.linspace(0.05, 1, 13))
    ]
    return lathe([(0, -0.95 * height), *[(r - 0.2, z) for r, z in wall], *wall[::-1], (0, -height)])


def block(size: Sequence[float] | np.ndarray) -> Mesh:
    """A box, a die or a card."""
    rows = [(0, 0), (0.94, 0), (0.97, 0), (1, -0.04), (1, -0.1), (1, -1), (0, -1)]
    return _squared(lathe(rows, 2, 32), size)


def tray(size: Sequence[float] | np.ndarray) -> Mesh:
    """An open box."""
    inside = [(0, -0.97), (0.93, -0.97), (0.95, -0.96), (0.955, -0.9), (0.955, -0.03), (0.96, 0)]
    return _squared(lathe([*inside, (0.995, 0), (1, -0.03), (1, -1), (0, -1)], 0, 32), size)


def pawn(height: float) -> Mesh:
    head = [(0.55 * np.sin(turn), 0.55 * (np.cos(turn) - 1)) for turn in np.linspace(0, 2.6, 6)]
    return lathe([*head, (0.45, -0.75 * height), (0.9, -0.9 * height), (0.9, -height), (0, -height)], 0, 16)


def _squared(cube: Mesh, size: Sequence[float] | np.ndarray) -> Mesh:
    points = cube.points.copy()
    flat = np.abs(points[:, :2])
    points[:, :2] *= (np.hypot(*flat.T) / (flat**12).sum(1) ** (1 / 12))[:, None]
    return stretched(replace(cube, points=points), size)
