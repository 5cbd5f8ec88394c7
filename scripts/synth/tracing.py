"""Shadows by tracing rays, which are sharp where a thing touches the table and soften with its height.

That is much of what tells a thin token from a half apple, and blurred shadow maps lose it.
Rays are marched through a relief: the highest and lowest point of whatever lies over each cell of the table.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from scripts.synth.raster import compiled, draw_nearest, inlined

_CELLS = 16.0  # to a piece radius
_CEILING, _HIGHEST = 16.0, 3.5  # radii: above everything, and where a ray has left all that matters
_TOP, _BOTTOM, _CLEARANCE = range(3)
# Sixteen points spread over a ball, one for each pixel of a four by four tile.
_TURNS = np.arange(16) * 7 % 16
_LEVELS = (_TURNS + 0.5) / 8 - 1
_BALL = np.column_stack(
    [np.sqrt(1 - _LEVELS**2) * wave(2.4 * _TURNS) for wave in (np.cos, np.sin)] + [_LEVELS]
)


class Relief(NamedTuple):
    cells: np.ndarray  # (rows, columns, 3): top, bottom, and radii to the nearest thing
    triangles: np.ndarray  # (rows, columns): the topmost
    corner: np.ndarray


def relief(points: np.ndarray, triangles: np.ndarray) -> Relief:
    corner = np.maximum(points[:, :2].min(0) - 1, -24)
    columns, rows = np.maximum((np.minimum(points[:, :2].max(0) + 1, 24) - corner) * _CELLS, 2).astype(int)
    top, depth = np.zeros((2, rows, columns), np.float32)
    owner, on_grid = np.full((rows, columns), -1, np.int32), (points - [*corner, 0]) * [_CELLS, _CELLS, 1]
    draw_nearest(top, owner, on_grid, triangles, 1)
    draw_nearest(depth, np.empty((0, 0), np.int32), on_grid * [1, 1, -1] + [0, 0, _CEILING], triangles, -1)
    clearance = cv2.distanceTransform((owner < 0).view(np.uint8), cv2.DIST_L2, 3) / np.float32(_CELLS)
    return Relief(cv2.merge([top, _CEILING - depth, clearance]), owner, corner)


@inlined
def _struck(over: Relief, x: float, y: float, z: float, dx: float, dy: float, dz: float) -> int:
    """The triangle on top of what the ray meets, or -1."""
    rows, columns = over.triangles.shape
    along, level = 0.02, 1 / np.sqrt(dx * dx + dy * dy + 1e-4)
    while z + along * dz < _HIGHEST and along < 7:
        column, row = (x + along * dx - over.corner[0]) * _CELLS, (y + along * dy - over.corner[1]) * _CELLS
        i, j = min(max(int(row + 0.5), 0), rows - 1), min(max(int(column + 0.5), 0), columns - 1)
        if over.cells[i, j, _BOTTOM] < z + along * dz < over.cells[i, j, _TOP]:
            return over.triangles[i, j]
        along += max(0.04 + 0.2 * along, over.cells[i, j, _CLEARANCE] * level)
    return -1


@inlined
def _towards(lamps: np.ndarray, lamp: int, spread: float, turn: int) -> tuple[float, float, float]:
    """A way to some point of a wide lamp. Neighbouring turns go to points far apart."""
    x = lamps[lamp, 0] + spread * _BALL[turn % len(_BALL), 0]
    y = lamps[lamp, 1] + spread * _BALL[turn % len(_BALL), 1]
    z = max(0.06, lamps[lamp, 2] + spread * _BALL[turn % len(_BALL), 2])
    scale = 1 / np.sqrt(x * x + y * y + z * z)
    return x * scale, y * scale, z * scale


@compiled
def shadowing(
    shown: np.ndarray,  # (h, w), as `shade_things` leaves it
    surfaces: np.ndarray,  # (h, w, 6) position and normal of what is shown
    over: Relief,
    colours: np.ndarray,  # (triangles, 3) linear
    lamps: np.ndarray,
    spreads: np.ndarray,  # (k,) each lamp's angular radius
    table: np.ndarray,  # its linear colour
    bounce: np.ndarray,  # what `shade_things` took the table to throw back
) -> np.ndarray:
    """(h, w, 3): the light that reaches each pixel, over what it was given without shadows."""
    shares, given, reached = np.ones((*shown.shape, 3), np.float32), np.empty(3), np.empty(3)
    for row in range(shown.shape[0]):
        for column in range(shown.shape[1]):
            x, y, z = surfaces[row, column, 0], surfaces[row, column, 1], surfaces[row, column, 2]
            nx, ny, nz = surfaces[row, column, 3], surfaces[row, column, 4], surfaces[row, column, 5]
            turn, lift = row % 4 * 4 + column % 4, 0.0 if shown[row, column] < 0 else 0.055 - 0.035 * nz**4
            from_below = 0.0 if shown[row, column] < 0 else (0.58 - 0.42 * nz) * min(1.0, 0.35 + 0.5 * z)
            x, y, z = x + lift * nx, y + lift * ny, max(z + lift * nz, 0.005)
            lit = 0.0
            if nz < 0.95:  # how well lit the table is where this faces it
                for lamp in range(0, len(lamps), 2):
                    across = nx + _BALL[(turn + lamp) % 16, 0], ny + _BALL[(turn + lamp) % 16, 1]
                    dx, dy, dz = _towards(lamps, lamp, spreads[lamp], turn)
                    clear = (
                        _struck(over, x + across[0] * z * 1.3, y + across[1] * z * 1.3, 0.005, dx, dy, dz) < 0
                    )
                    lit += (1.0 if clear else 0.2) * 2 / len(lamps)
            for channel in range(3):
                given[channel] = bounce[channel] * from_below + 1e-3
                reached[channel] = table[channel] * (0.5 - 0.5 * nz) * lit + 1e-3
            for lamp in range(len(lamps)):
                facing = max(0.0, nx * lamps[lamp, 0] + ny * lamps[lamp, 1] + nz * lamps[lamp, 2])
                # On the table, each soft lamp is traced from one pixel in four, and smoothing spreads it.
                weight = 1.0 if lamp == 0 or z > 0.01 else 4.0 * (row % 2 * 2 + column % 2 == lamp % 4)
                for channel in range(3):
                    given[channel] += facing * lamps[lamp, 3 + channel]
                    reached[channel] += facing * lamps[lamp, 3 + channel] * (1 - weight)
                if weight == 0:
                    continue
                dx, dy, dz = _towards(lamps, lamp, spreads[lamp], turn + 5 * lamp)
                grazing = nx * dx + ny * dy + nz * dz < 0.15
                struck = -1 if grazing and z > 0.01 else _struck(over, x, y, z, dx, dy, dz)
                wrapped = facing + 0.2 * spreads[lamp] * max(0.0, 1 - 2 * abs(nx * dx + ny * dy + nz * dz))
                for channel in range(3):
                    thrown_back = 1.0 if struck < 0 else 0.04 + 0.4 * colours[struck, channel]
                    falling = (wrapped if z > 0.01 else facing) * lamps[lamp, 3 + channel]
                    reached[channel] += weight * falling * thrown_back
            for channel in range(3):
                shares[row, column, channel] = min(reached[channel] / given[channel], 3.0)
    return np.maximum(_smoothed(shares, shown), np.float32(0.03))


@compiled
def _smoothed(shares: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """Over the four pixels each way in which the rays' turns repeat, but not from one surface to another."""
    rows, columns = shown.shape
    for down in (0, 1):
        before, shares = shares, np.empty_like(shares)
        for row in range(rows):
            for column in range(columns):
                blue = green = red = total = 0.0
                for step in range(-2, 3):
                    i, j = row + step * down, column + step * (1 - down)
                    if 0 <= i < rows and 0 <= j < columns and shown[i, j] == shown[row, column]:
                        weight = 0.5 if abs(step) == 2 else 1.0
                        blue, green = blue + weight * before[i, j, 0], green + weight * before[i, j, 1]
                        red, total = red + weight * before[i, j, 2], total + weight
                shares[row, column, 0], shares[row, column, 1] = blue / total, green / total
                shares[row, column, 2] = red / total
    return shares


@compiled
def surfaces_shown(
    shown: np.ndarray,
    to_table: np.ndarray,
    owner: np.ndarray,
    screen: np.ndarray,
    vertices: np.ndarray,
    triangles: np.ndarray,
    material: np.ndarray,
) -> np.ndarray:
    """(h, w, 6): each pixel's position and normal. The other arguments are as for `shade_things`."""
    found = np.zeros((*shown.shape, 6), np.float32)
    for row in range(shown.shape[0]):
        for column in range(shown.shape[1]):
            far = 1 / max(to_table[2, 0] * column + to_table[2, 1] * row + to_table[2, 2], 1e-4)
            for k in range(2):
                found[row, column, k] = (
                    to_table[k, 0] * column + to_table[k, 1] * row + to_table[k, 2]
                ) * far
            found[row, column, 5] = 1
            if shown[row, column] < 0:
                continue
            for sub in range(4):
                y, x = 2 * row + sub // 2, 2 * column + sub % 2
                index = owner[y, x]
                if index >= 0 and material[index] == shown[row, column]:
                    a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
                    ax, ay = screen[a, 0], screen[a, 1]
                    bx, by, cx, cy = (
                        screen[b, 0] - ax,
                        screen[b, 1] - ay,
                        screen[c, 0] - ax,
                        screen[c, 1] - ay,
                    )
                    area = bx * cy - cx * by
                    u, v = ((x - ax) * cy - cx * (y - ay)) / area, (bx * (y - ay) - (x - ax) * by) / area
                    for k in range(6):
                        found[row, column, k] = (
                            vertices[a, k] * (1 - u - v) + vertices[b, k] * u + vertices[c, k] * v
                        )
                    break
    return found
