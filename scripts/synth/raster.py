"""The compiled inner loops: a depth-buffer rasteriser, and shading under several soft lights."""

from __future__ import annotations

import numpy as np
from numba import njit

compiled = njit(cache=True, fastmath=True, error_model="numpy")
inlined = njit(inline="always", fastmath=True, error_model="numpy")
SHADOW_CELLS = 8.0  # shadow map cells to a piece radius


@compiled
def draw_nearest(
    depth: np.ndarray, owner: np.ndarray, points: np.ndarray, triangles: np.ndarray, winding: int
) -> None:
    """Keep the greatest third coordinate at each cell and, if `owner` is not empty, its triangle.

    Triangles that wind the other way face away, and are skipped.
    """
    rows, columns = depth.shape
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, ay, bx, by, cx, cy = (
            points[a, 0],
            points[a, 1],
            points[b, 0],
            points[b, 1],
            points[c, 0],
            points[c, 1],
        )
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if area * winding < 1e-9:
            continue
        top, bottom = max(0, int(np.ceil(min(ay, by, cy)))), min(rows - 1, int(np.floor(max(ay, by, cy))))
        left, right = max(0, int(np.ceil(min(ax, bx, cx)))), min(columns - 1, int(np.floor(max(ax, bx, cx))))
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                if u >= -1e-6 and v >= -1e-6 and u + v <= 1 + 1e-6:
                    z = points[a, 2] * (1 - u - v) + points[b, 2] * u + points[c, 2] * v
                    if z > depth[y, x]:
                        depth[y, x] = z
                        if owner.size:
                            owner[y, x] = index


def draw_heights(heights: np.ndarray, points: np.ndarray, triangles: np.ndarray) -> None:
    draw_nearest(heights, np.empty((0, 0), np.int32), points, triangles, 1)


@inlined
def _sample(image: np.ndarray, x: float, y: float) -> tuple[float, float, float]:
    x, y = min(max(x, 0.0), image.shape[1] - 1.001), min(max(y, 0.0), image.shape[0] - 1.001)
    i, j = int(y), int(x)
    v, u = y - i, x - j
    a, b, c, d = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
    return (
        a * image[i, j, 0] + b * image[i, j + 1, 0] + c * image[i + 1, j, 0] + d * image[i + 1, j + 1, 0],
        a * image[i, j, 1] + b * image[i, j + 1, 1] + c * image[i + 1, j, 1] + d * image[i + 1, j + 1, 1],
        a * image[i, j, 2] + b * image[i, j + 1, 2] + c * image[i + 1, j, 2] + d * image[i + 1, j + 1, 2],
    )


@inlined
def _unshadowed(heights: np.ndarray, light: int, x: float, y: float, z: float) -> float:
    x, y = min(max(x, 0.0), heights.shape[2] - 1.001), min(max(y, 0.0), heights.shape[1] - 1.001)
    i, j = int(y), int(x)
    v, u = y - i, x - j
    upper = heights[light, i, j] * (1 - u) + heights[light, i, j + 1] * u
    lower = heights[light, i + 1, j] * (1 - u) + heights[light, i + 1, j + 1] * u
    return min(1.0, max(0.0, 1 - (upper * (1 - v) + lower * v - z - 0.05) * 2.5))


@compiled
def shade_things(
    image: np.ndarray,  # (h, w, 3) linear light: the table on entry, the whole scene on return
    seen: np.ndarray,  # (h, w) filled with 2 * thing + on_face, where a thing is seen
    owner: np.ndarray,  # (2h, 2w) triangle at each subpixel, or -1
    screen: np.ndarray,  # (n, 3) subpixel coordinates
    vertices: np.ndarray,  # (n, 8) position, normal, texture coordinates
    triangles: np.ndarray,
    material: np.ndarray,  # (m,) 2 * thing + on_face
    textures: np.ndarray,  # (materials, s, s, 3)
    finishes: np.ndarray,  # (materials, 3) gloss, sharpness, metal
    lights: np.ndarray,  # (k, 6) direction, colour; the first two give highlights
    heights: np.ndarray,  # (k, rows, columns) shadow maps
    corner: np.ndarray,  # the shadow maps' origin on the table
    eye: np.ndarray,
    bounce: np.ndarray,  # light that the table throws back up
    room: np.ndarray,  # what polished things mirror
) -> None:
    value = np.empty(8)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            blue = green = red = covered = lb = lg = lr = sb = sg = sr = metal = 0.0
            which = -1
            for sub in range(4):
                y, x = 2 * row + sub // 2, 2 * column + sub % 2
                index = owner[y, x]
                if index < 0:
                    continue
                a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
                ax, ay = screen[a, 0], screen[a, 1]
                bx, by, cx, cy = screen[b, 0] - ax, screen[b, 1] - ay, screen[c, 0] - ax, screen[c, 1] - ay
                area = bx * cy - cx * by
                u, v = ((x - ax) * cy - cx * (y - ay)) / area, (bx * (y - ay) - (x - ax) * by) / area
                for k in range(8):
                    value[k] = vertices[a, k] * (1 - u - v) + vertices[b, k] * u + vertices[c, k] * v
                if material[index] != which:  # light varies little within a pixel
                    which = material[index]
                    px, py, pz, nx, ny, nz = value[0], value[1], value[2], value[3], value[4], value[5]
                    scale = 1 / np.sqrt(nx * nx + ny * ny + nz * nz + 1e-9)
                    nx, ny, nz = nx * scale, ny * scale, nz * scale
                    ex, ey, ez = eye[0] - px, eye[1] - py, eye[2] - pz
                    scale = 1 / np.sqrt(ex * ex + ey * ey + ez * ez)
                    ex, ey, ez = ex * scale, ey * scale, ez * scale
                    facing = max(0.0, nx * ex + ny * ey + nz * ez)
                    rx, ry, rz = 2 * facing * nx - ex, 2 * facing * ny - ey, 2 * facing * nz - ez
                    gloss, sharpness, metal = finishes[which, 0], finishes[which, 1], finishes[which, 2]
                    below = (0.58 - 0.42 * nz) * min(1.0, 0.35 + 0.5 * pz)
                    lb, lg, lr = bounce[0] * below, bounce[1] * below, bounce[2] * below
                    sb, sg, sr = _sample(room, (rx + 1) * room.shape[1] / 2, (ry + 1) * room.shape[0] / 2)
                    if rz < 0:
                        sb, sg, sr = bounce[0] * 0.6, bounce[1] * 0.6, bounce[2] * 0.6
                    mirror = gloss * (0.04 + 0.5 * (1 - facing) ** 4) + 0.6 * metal
                    sb, sg, sr = sb * mirror, sg * mirror, sr * mirror
                    for k in range(len(lights)):
                        dx, dy, dz = lights[k, 0], lights[k, 1], lights[k, 2]
                        share = nx * dx + ny * dy + nz * dz
                        if share <= 0:
                            continue
                        qz = pz + 0.12 * nz
                        qx, qy = px + 0.12 * nx - qz * dx / dz, py + 0.12 * ny - qz * dy / dz
                        lit = _unshadowed(
                            heights, k, (qx - corner[0]) * SHADOW_CELLS, (qy - corner[1]) * SHADOW_CELLS, qz
                        )
                        share *= lit
                        lb, lg, lr = (
                            lb + share * lights[k, 3],
                            lg + share * lights[k, 4],
                            lr + share * lights[k, 5],
                        )
                        if k < 2:
                            off = (1 - (rx * dx + ry * dy + rz * dz)) * sharpness
                            shine = (
                                lit
                                * gloss
                                * (0.1 + 0.022 * sharpness)
                                * (1 + 3 * metal)
                                / (1 + 0.4 * off) ** 4
                            )
                            sb, sg, sr = (
                                sb + shine * lights[k, 3],
                                sg + shine * lights[k, 4],
                                sr + shine * lights[k, 5],
                            )
                tb, tg, tr = _sample(textures[which], value[6], value[7])
                tb, tg, tr, matte = tb * tb, tg * tg, tr * tr, 1 - 0.65 * metal
                blue += tb * lb * matte + sb * (1 - metal + metal * tb)
                green += tg * lg * matte + sg * (1 - metal + metal * tg)
                red += tr * lr * matte + sr * (1 - metal + metal * tr)
                covered += 1
                if covered <= 2 and sub > 0:
                    seen[row, column] = which
            if covered:
                left = 1 - covered / 4
                image[row, column, 0] = image[row, column, 0] * left + blue / 4
                image[row, column, 1] = image[row, column, 1] * left + green / 4
                image[row, column, 2] = image[row, column, 2] * left + red / 4
