"""The path tracer's inner loop. numba compiles it for the processor or for a GPU, so vectors are tuples.

Paint is a Lambertian base under a GGX coat. Lamps are sampled directly, and the room by the bounce.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numba import njit

inner = njit(cache=True, fastmath=True, error_model="numpy", _nrt=False)

Vector = tuple[float, float, float]
SKY, TABLE = -2, -1  # what a ray meets, when it meets no thing
GLOSSY_EVERY = 4  # one path in so many follows the coat's reflection
_BOUNCES, _FAR, _CLEAR = 3, 1e4, 2e-3
_LAMP_WIDTH = 0.4  # the least roughness under a lamp, over its angular radius; less would speckle


class Stage(NamedTuple):
    """A scene as arrays. Lengths are in piece radii, and the table is the plane z = 0."""

    bounds: np.ndarray  # (things, 4): a sphere round each
    frames: np.ndarray  # (things, 4, 3): the mesh's axes over its size, then its position
    parts: np.ndarray  # (things, 6): first box, leaves, first triangle, triangles; body and face textures
    coats: np.ndarray  # (things + 1, 2, 3): gloss, roughness and metal, of body and face; last, the table's
    boxes: np.ndarray  # (n, 2, 3): each mesh's bounding volume hierarchy, as a heap
    corners: np.ndarray  # (n, 3, 3): each triangle's first corner, and its two edges
    shading: np.ndarray  # (n, 4, 5): each corner's normal and texture place; then whether it is on the face
    textures: np.ndarray  # (n, side, side, 3) bytes
    cloth: np.ndarray  # (height, width, 3) bytes
    table: np.ndarray  # texels to a radius, bumpiness, the far edge as (x, y, distance), and the fill light
    lamps: np.ndarray  # (k, 7): position, angular radius and colour
    blind: np.ndarray  # (side, side, 3): the share of the first lamp that reaches each square radius
    sky: np.ndarray  # (2, height, width, 3): the room's light, soft and then sharp
    camera: np.ndarray  # (4, 3): the eye, and the ray's step for x, for y, and at pixel (0, 0)


@inner
def _at(row: np.ndarray) -> Vector:
    return float(row[0]), float(row[1]), float(row[2])


@inner
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inner
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inner
def _along(a: Vector, b: Vector, far: float) -> Vector:
    return a[0] + b[0] * far, a[1] + b[1] * far, a[2] + b[2] * far


@inner
def _times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inner
def _scaled(a: Vector, by: float) -> Vector:
    return a[0] * by, a[1] * by, a[2] * by


@inner
def _unit(a: Vector) -> Vector:
    return _scaled(a, 1 / math.sqrt(_dot(a, a) + 1e-18))


@inner
def _into(frame: np.ndarray, a: Vector) -> Vector:
    return _dot(_at(frame[0]), a), _dot(_at(frame[1]), a), _dot(_at(frame[2]), a)


@inner
def _about(axis: Vector, spread: float, turn: float, height: float) -> Vector:
    """The direction that is `height` along the axis and `spread` off it, at that share of a turn."""
    across = _unit(_cross(axis, (0.6, 0.8, 0.0) if abs(axis[2]) > 0.5 else (0.0, 0.0, 1.0)))
    angle = 2 * math.pi * turn
    way = _along(_scaled(axis, height), across, spread * math.cos(angle))
    return _unit(_along(way, _cross(axis, across), spread * math.sin(angle)))


@inner
def _random(pixel: int, path: int, pair: int) -> tuple[float, float]:
    """Two evenly spread numbers: a Kronecker sequence over a pixel's paths, shifted by a hash."""
    bits = (pixel * 9781 + pair * 6271 + 1) & 0x7FFFFFFF
    for _ in range(3):
        bits = ((bits ^ (bits >> 15)) * 0x2C1B3C6D) & 0x7FFFFFFF
    step = path ^ (bits >> 8) & 15  # shuffled, or every pair would keep step with the first
    u, v = (bits >> 16) / 32768 + step * 0.7548776662, (bits & 0xFFFF) / 65536 + step * 0.5698402910
    return u - math.floor(u), v - math.floor(v)


@inner
def _texel(image: np.ndarray, x: float, y: float) -> Vector:
    """Bilinear, and mirrored beyond the borders."""
    last_x, last_y = image.shape[1] - 1.001, image.shape[0] - 1.001
    x = abs(x - 2 * last_x * math.floor(x / (2 * last_x) + 0.5))
    y = abs(y - 2 * last_y * math.floor(y / (2 * last_y) + 0.5))
    column, row = int(x), int(y)
    right, down = x - column, y - row
    colour = _scaled(_at(image[row, column]), (1 - right) * (1 - down))
    colour = _along(colour, _at(image[row, column + 1]), right * (1 - down))
    colour = _along(colour, _at(image[row + 1, column]), (1 - right) * down)
    return _along(colour, _at(image[row + 1, column + 1]), right * down)


@inner
def _enters(box: np.ndarray, start: Vector, slopes: Vector, farthest: float) -> bool:
    near, far = 0.0, farthest
    low = _times(_along(_at(box[0]), start, -1.0), slopes)
    high = _times(_along(_at(box[1]), start, -1.0), slopes)
    near = max(max(near, min(low[0], high[0])), max(min(low[1], high[1]), min(low[2], high[2])))
    far = min(min(far, max(low[0], high[0])), min(max(low[1], high[1]), max(low[2], high[2])))
    return near <= far


@inner
def _crossing(corners: np.ndarray, start: Vector, way: Vector) -> Vector:
    """Möller and Trumbore's test: how far off the triangle is, and where in it."""
    first, second, offset = _at(corners[1]), _at(corners[2]), _along(start, _at(corners[0]), -1.0)
    p, q = _cross(way, second), _cross(offset, first)
    scale = 1 / (_dot(first, p) + 1e-20)
    u, v, far = _dot(offset, p) * scale, _dot(way, q) * scale, _dot(second, q) * scale
    return (far if u >= 0 and v >= 0 and u + v <= 1 and far > 0 else _FAR), u, v


@inner
def _first_hit(stage: Stage, start: Vector, way: Vector, any_will_do: bool) -> tuple[int, int, Vector]:
    """The thing, its triangle, and that triangle's crossing."""
    met, triangle, hit = SKY, 0, (_FAR, 0.0, 0.0)
    if way[2] < -1e-6:
        far = -start[2] / way[2]
        spot = _along(start, way, far)
        if spot[0] * stage.table[2] + spot[1] * stage.table[3] < stage.table[4] and far < _FAR:
            met, hit = TABLE, (far, 0.0, 0.0)
    for thing in range(len(stage.bounds)):
        offset, radius = _along(_at(stage.bounds[thing]), start, -1.0), stage.bounds[thing, 3]
        ahead = _dot(offset, way)
        if _dot(offset, offset) - ahead * ahead > radius * radius or not -radius < ahead < hit[0] + radius:
            continue
        frame, parts = stage.frames[thing], stage.parts[thing]
        origin, ray = _into(frame, _along(start, _at(frame[3]), -1.0)), _into(frame, way)
        slopes = 1 / (ray[0] + 1e-12), 1 / (ray[1] + 1e-12), 1 / (ray[2] + 1e-12)
        node, leaves = 1, parts[1]
        while True:
            if _enters(stage.boxes[parts[0] + node], origin, slopes, hit[0]):
                if node < leaves:
                    node *= 2
                    continue
                leaf = node - leaves
                for at in range(leaf * parts[3] // leaves, (leaf + 1) * parts[3] // leaves):
                    crossing = _crossing(stage.corners[parts[2] + at], origin, ray)
                    if crossing[0] < hit[0]:
                        met, triangle, hit = thing, parts[2] + at, crossing
                        if any_will_do:
                            return met, triangle, hit
            while node & 1:
                node >>= 1
            if not node:
                break
            node += 1
    return met, triangle, hit


@inner
def _surface(
    stage: Stage, met: int, triangle: int, hit: Vector, spot: Vector
) -> tuple[Vector, Vector, Vector]:
    """Its normal, its colour in linear light, and its coat."""
    if met == TABLE:
        cloth, scale, bumps = stage.cloth, stage.table[0], stage.table[1] / 255
        x, y = cloth.shape[1] / 2 + spot[0] * scale, cloth.shape[0] / 2 + spot[1] * scale
        colour, coat = _texel(cloth, x, y), _at(stage.coats[len(stage.bounds), 0])
        east, north = _texel(cloth, x + 1, y)[1] - colour[1], _texel(cloth, x, y + 1)[1] - colour[1]
        normal = -east * bumps, -north * bumps, 1.0
    else:
        corners, frame = stage.shading[triangle], stage.frames[met]
        side, shares = int(corners[3, 0]), (1 - hit[1] - hit[2], hit[1], hit[2])
        own = _scaled(_at(corners[0]), shares[0])
        own = _along(_along(own, _at(corners[1]), shares[1]), _at(corners[2]), shares[2])
        normal = _along(_along(_scaled(_at(frame[0]), own[0]), _at(frame[1]), own[1]), _at(frame[2]), own[2])
        x, y = _dot(_at(corners[:, 3]), shares), _dot(_at(corners[:, 4]), shares)
        colour, coat = _texel(stage.textures[stage.parts[met, 4 + side]], x, y), _at(stage.coats[met, side])
    return _unit(normal), _scaled(_times(colour, colour), 0.95 / 255**2), coat


@inner
def _reflectance(colour: Vector, coat: Vector, cosine: float) -> Vector:
    """Schlick's approximation. Only a smooth coat shines much more at a grazing angle."""
    varnish = (0.04 * coat[0] + min(coat[0], 1.0) * (1 - coat[1]) ** 2 * (1 - cosine) ** 5) * (1 - coat[2])
    return _along((varnish, varnish, varnish), colour, coat[2])


@inner
def _glint(normal: Vector, to_eye: Vector, to_lamp: Vector, roughness: float) -> float:
    """GGX's distribution and Smith's masking, times pi."""
    square, halfway = roughness * roughness, _dot(normal, _unit(_along(to_eye, to_lamp, 1.0)))
    seen, lit = max(_dot(normal, to_eye), 0.02), _dot(normal, to_lamp)
    masking = 0.5 / (2 * seen * lit * (1 - roughness) + roughness * (seen + lit))
    return masking * square / (halfway * halfway * (square - 1) + 1) ** 2


@inner
def _sky(stage: Stage, way: Vector, sharp: bool) -> Vector:
    sky = stage.sky[1 if sharp else 0]
    x = (math.atan2(way[1], way[0]) / math.pi + 1) / 2 * (sky.shape[1] - 1)
    return _texel(sky, x, math.acos(max(-1.0, min(1.0, way[2]))) / math.pi * (sky.shape[0] - 1))


@inner
def _lamplight(
    stage: Stage, lamp: int, spot: Vector, normal: Vector, u: float, v: float
) -> tuple[Vector, Vector]:
    """The way to one point of the lamp, and the light that falls on the spot from there."""
    place, width = _at(stage.lamps[lamp]), stage.lamps[lamp, 3]
    offset = _along(place, spot, -1.0)
    way = _about(_unit(offset), width * math.sqrt(u), v, 1.0)
    facing = _dot(way, normal)
    if facing <= 0 or way[2] <= 0.01 or _first_hit(stage, spot, way, True)[0] != SKY:
        return way, (0.0, 0.0, 0.0)
    light = _scaled(_at(stage.lamps[lamp, 4:]), facing * _dot(place, place) / _dot(offset, offset))
    if lamp == 0:
        under, middle = _along(spot, way, -spot[2] / way[2]), len(stage.blind) / 2
        light = _times(light, _texel(stage.blind, middle + under[0], middle + under[1]))
    return way, light


@inner
def path_light(stage: Stage, pixel: int, width: int, path: int) -> Vector:
    """What one path brings to a pixel. Their mean, over a multiple of GLOSSY_EVERY, is the picture."""
    u, v = _random(pixel, path, 0)
    way = _along(_at(stage.camera[3]), _at(stage.camera[1]), pixel % width + u - 0.5)
    start, way = _at(stage.camera[0]), _unit(_along(way, _at(stage.camera[2]), pixel // width + v - 0.5))
    light, carried, sharp = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), True
    for bounce in range(_BOUNCES + 1):
        met, triangle, hit = _first_hit(stage, start, way, False)
        if met == SKY:
            return _along(light, _times(carried, _sky(stage, way, sharp)), 1.0)
        spot, to_eye = _along(start, way, hit[0]), _scaled(way, -1.0)
        normal, colour, coat = _surface(stage, met, triangle, hit, spot)
        normal = _unit(_along(normal, to_eye, max(0.0, 0.03 - _dot(normal, to_eye))))
        start, matt = _along(_along(spot, normal, 4 * _CLEAR), to_eye, _CLEAR), _scaled(colour, 1 - coat[2])
        if bounce == _BOUNCES:  # the rest of the path, roughly
            return _along(light, _times(_times(carried, colour), _sky(stage, normal, False)), 0.4)
        light = _along(light, matt, 0.0 if bounce else stage.table[5])
        u, v = _random(pixel, path, 1 + 2 * bounce)
        for lamp in range(len(stage.lamps) if bounce < 2 else 1):
            to_lamp, falling = _lamplight(stage, lamp, start, normal, u, v)
            shade = colour if bounce else matt
            if bounce == 0 and falling[1] > 0:
                roughness = max(coat[1], _LAMP_WIDTH * stage.lamps[lamp, 3])
                shine = _reflectance(colour, coat, _dot(to_eye, _unit(_along(to_eye, to_lamp, 1.0))))
                shade = _along(shade, shine, _glint(normal, to_eye, to_lamp, roughness))
            light = _along(light, _times(_times(carried, shade), falling), 1.0)
        sharp = bounce == 0 and path % GLOSSY_EVERY == 0
        u, v = _random(pixel, path // GLOSSY_EVERY if sharp else path, 2 + 2 * bounce)
        if sharp:
            facet = _about(normal, coat[1] * math.sqrt(u / (1.3 - u)), v, 1.0)
            way = _along(way, facet, 2 * _dot(to_eye, facet))
            carried = _scaled(_reflectance(colour, coat, _dot(to_eye, normal)), GLOSSY_EVERY)
            sharp = coat[1] < (0.045 if met == TABLE else 0.15)  # a rougher coat would speckle
        else:
            way = _about(normal, math.sqrt(u), v, math.sqrt(1 - u))
            carried = _times(carried, colour) if bounce else _scaled(matt, GLOSSY_EVERY / (GLOSSY_EVERY - 1))
    return light
