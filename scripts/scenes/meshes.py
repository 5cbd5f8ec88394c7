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
    normals = np.cross(np.gradient(points, axis=0), np.roll(points, -1, 1) - np.roll(points, 1, 1))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-12
    grid = np.arange(len(radius) * steps).reshape(-1, steps)
    beside = np.roll(grid, -1, 1)
    pairs = [
        np.stack([grid[:-1], grid[1:], beside[1:]], -1),
        np.stack([grid[:-1], beside[1:], beside[:-1]], -1),
    ]
    triangles = np.concatenate(pairs, 1).reshape(-1, 3).astype(np.int32)
    on_face = np.arange(len(triangles)) < face_rows * 2 * steps
    return Mesh(points.reshape(-1, 3), normals.reshape(-1, 3), triangles, on_face)


def stretched(mesh: Mesh, scale: Sequence[float]) -> Mesh:
    normals = mesh.normals / scale
    return replace(
        mesh, points=mesh.points * scale, normals=normals / np.linalg.norm(normals, axis=1)[:, None]
    )


def half_apple(rng: np.random.Generator) -> Mesh:
    depth, bevel = rng.uniform(0.5, 1.08), rng.uniform(0.01, 0.07)
    wall = rng.uniform(0, 0.3) * (rng.random() < 0.3)
    fullness = rng.uniform(0.75, 1.1)
    rows = [(0, 0), (0.55, 0), (0.98 - bevel, 0), (1 - bevel, 0), (1, -bevel)]
    for turn in np.linspace(0.08, np.pi / 2, 8):
        rows.append((max(np.cos(turn), 0) ** fullness, -bevel - wall - (depth - bevel - wall) * np.sin(turn)))
    dents = rng.uniform(0, [0.26, 0.15]) * (rng.random() < 0.6)
    width, oval, taper = rng.uniform(0.18, 0.4), rng.normal(0, 0.025), rng.uniform(0, 0.04)

    def outline(angle: np.ndarray) -> np.ndarray:
        stalk, calyx = (np.exp(-(((angle - at) / width) ** 2)) for at in (np.pi / 2, 3 * np.pi / 2))
        reach = 1 - dents[0] * stalk - dents[1] * calyx + oval * np.cos(2 * angle) - taper * np.sin(3 * angle)
        return np.asarray(reach / reach.mean())

    return lathe(rows, 3, 36, outline)


def disc(thickness: float, bevel: float = 0.02) -> Mesh:
    bevel = min(bevel, thickness / 2.5)
    top = [(0, 0), (0.97 - bevel, 0), (1 - bevel, 0), (1 - 0.3 * bevel, -0.3 * bevel)]
    side = [(1, -bevel), (1, bevel - thickness), (1 - bevel, -thickness), (0, -thickness)]
    return lathe(top + side, 3)


def half_disc(thickness: float) -> Mesh:
    mesh = disc(thickness)
    return replace(mesh, points=np.minimum(mesh.points, [0.02, 9, 9]))


@cache
def crown_cap(hollow_up: bool) -> Mesh:
    def crimps(angle: np.ndarray) -> np.ndarray:
        return np.asarray(1 + 0.035 * np.cos(21 * angle))

    if hollow_up:
        rows = [(0, -0.3), (0.6, -0.3), (0.68, -0.26), (0.76, -0.31), (0.83, -0.2), (0.97, 0), (1, -0.03)]
        return lathe([*rows, (0.85, -0.36), (0, -0.38)], 3, 42, crimps)
    return lathe([(0, 0), (0.7, 0), (0.8, -0.03), (0.86, -0.14), (1, -0.36), (0, -0.37)], 3, 42, crimps)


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


def block(size: Sequence[float]) -> Mesh:
    """A box, a die or a card."""
    rows = [(0, 0), (0.94, 0), (0.97, 0), (1, -0.04), (1, -0.1), (1, -1), (0, -1)]
    cube = lathe(rows, 2, 32)
    points = cube.points.copy()
    flat = np.abs(points[:, :2])
    points[:, :2] *= (np.hypot(*flat.T) / (flat**12).sum(1) ** (1 / 12))[:, None]
    return stretched(replace(cube, points=points), size)
