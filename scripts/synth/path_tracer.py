"""Path-trace a table, on a GPU where there is one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numba import njit

from scripts.synth import paint
from scripts.synth.layout import Placed
from scripts.synth.light_paths import Stage, path_light
from scripts.synth.meshes import Mesh
from scripts.synth.raster import compiled, draw_nearest
from scripts.synth.render import Camera
from scripts.synth.rooms import Room
from scripts.synth.surfaces import Surface
from scripts.synth.things import Finish

_PATHS = 16  # for each pixel
_LEAF, _THREADS = 4, 128  # triangles in a leaf, at most; threads in a block


def trace(
    placed: Sequence[Placed], top: Surface, camera: Camera, room: Room
) -> tuple[np.ndarray, np.ndarray]:
    """As `render.render`: the picture in linear light, and what each pixel shows."""
    image = np.zeros((camera.height, camera.width, 3), np.float32)
    _tracer()(_stage(placed, top, camera, room), image)
    return image, _shown(placed, camera)


@njit(fastmath=True)  # not cached, since the cache would miss a change in `light_paths`
def _on_the_processor(stage: Stage, image: np.ndarray) -> None:
    height, width, _ = image.shape
    for pixel in range(height * width):
        for path in range(_PATHS):
            for channel, light in enumerate(path_light(stage, pixel, width, path)):
                image[pixel // width, pixel % width, channel] += light / _PATHS


@cache
def _tracer() -> Callable[[Stage, np.ndarray], None]:
    vars(np).setdefault("row_stack", np.vstack)  # numba-cuda needs it, and numpy 2.5 has dropped it
    from numba import cuda

    if not cuda.is_available():
        return _on_the_processor
    kernel = gpu_kernel(cuda)

    def on_the_gpu(stage: Stage, image: np.ndarray) -> None:
        there = cuda.to_device(image)
        blocks = -(-image.size // 3 * _PATHS // _THREADS)
        kernel[blocks, _THREADS](Stage(*map(cuda.to_device, stage)), there)
        there.copy_to_host(image)

    return on_the_gpu


def gpu_kernel(cuda: Any) -> Any:
    @cuda.jit(fastmath=True, max_registers=128)
    def kernel(stage: Stage, image: np.ndarray) -> None:
        thread, width = cuda.grid(1), image.shape[1]
        pixel = thread // _PATHS
        if pixel < image.shape[0] * width:
            light = path_light(stage, pixel, width, thread % _PATHS)
            for channel in range(3):
                place = pixel // width, pixel % width, channel
                cuda.atomic.add(image, place, light[channel] / _PATHS)

    return kernel


def _stage(placed: Sequence[Placed], top: Surface, camera: Camera, room: Room) -> Stage:
    things = [item.thing for item in placed]
    meshes = {id(thing.mesh): thing.mesh for thing in things}
    sheets = {id(sheet): sheet for thing in things for sheet in (thing.body, thing.face)}
    boxes, corners, shading = [np.empty((0, 2, 3))], [np.empty((0, 3, 3))], [np.empty((0, 4, 5))]
    spans = {}
    for key, mesh in meshes.items():
        first_box, first_triangle = sum(map(len, boxes)), sum(map(len, corners))
        for some, more in zip((boxes, corners, shading), _hierarchy(mesh), strict=True):
            some.append(more)
        spans[key] = first_box, len(boxes[-1]) // 2, first_triangle, len(corners[-1])
    numbers = {key: number for number, key in enumerate(sheets)}
    parts = [(*spans[id(one.mesh)], numbers[id(one.body)], numbers[id(one.face)]) for one in things]
    coats = [[_coat(one.body_finish), _coat(one.face_finish)] for one in things]
    rays = np.linalg.inv(camera.matrix[:, :3]).T
    textures = np.reshape(list(sheets.values()), (-1, paint.SIZE, paint.SIZE, 3))

    def floats(values: Any, *shape: int) -> np.ndarray:
        return np.array(values, np.float32, order="C").reshape(-1, *shape)

    return Stage(
        bounds=floats([_sphere_round(item.points) for item in placed], 4),
        frames=floats(
            [np.vstack([item.rotation.T / item.thing.size, item.position]) for item in placed], 4, 3
        ),
        parts=np.array(parts, np.int64).reshape(-1, 6),
        coats=floats([*coats, [(room.table_gloss, room.table_roughness, 0)] * 2], 2, 3),
        boxes=floats(np.concatenate(boxes), 2, 3),
        corners=floats(np.concatenate(corners), 3, 3),
        shading=floats(np.concatenate(shading), 4, 5),
        textures=(textures.clip(0, 1) * 255).astype(np.uint8),
        cloth=np.ascontiguousarray(top.texture),
        table=floats(
            [top.texels_per_radius, room.table_bumps, *camera.away, min(top.far_edge, 1e6), room.fill]
        ),
        lamps=floats(room.lamps, 7),
        blind=floats(np.dstack([room.blind] * 3), len(room.blind), 3),
        sky=floats(room.sky, *room.sky.shape[1:]),
        camera=floats([camera.eye, *rays], 3),
    )


def _coat(finish: Finish) -> tuple[float, float, float]:
    """The roughness is that of the GGX lobe nearest to the finish's Blinn-Phong highlight."""
    return 1.6 * finish.gloss, min(0.6, 1.5 / (finish.sharpness + 2) ** 0.6), finish.metal


def _sphere_round(points: np.ndarray) -> list[float]:
    middle = (points.min(0) + points.max(0)) / 2
    return [*middle, np.linalg.norm(points - middle, axis=1).max() + 1e-3]


def _hierarchy(mesh: Mesh) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mesh's boxes, corners and shading, as a Stage has them."""
    points = mesh.points[mesh.triangles]
    order, boxes = _median_splits(points.min(1), points.max(1))
    corners, triangles = points[order], mesh.triangles[order]
    corners[:, 1:] -= corners[:, :1]
    shading = np.zeros((len(order), 4, 5))
    shading[:, :3] = np.hstack([mesh.normals, (mesh.texture_places() + 1) * (paint.SIZE - 1) / 2])[triangles]
    shading[:, 3, 0] = mesh.on_face[order]
    return boxes, corners, shading


@compiled
def _median_splits(lows: np.ndarray, highs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count, leaves = len(lows), 1
    while leaves * _LEAF < count:
        leaves *= 2
    order, boxes, level = np.arange(count), np.zeros((2 * leaves, 2, 3)), 1
    for node in range(1, 2 * leaves):
        level *= 2 if node == 2 * level else 1
        some = order[(node - level) * count // level : (node - level + 1) * count // level]
        for axis in range(3):
            boxes[node, 0, axis] = lows[some, axis].min() - 1e-4
            boxes[node, 1, axis] = highs[some, axis].max() + 1e-4
        longest = np.argmax(boxes[node, 1] - boxes[node, 0])
        some[:] = some[np.argsort(lows[some, longest] + highs[some, longest])]
    return order, boxes


def _shown(placed: Sequence[Placed], camera: Camera) -> np.ndarray:
    shown = np.full((camera.height, camera.width), -1, np.int16)
    if placed:
        meshes = [item.thing.mesh for item in placed]
        starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)], dtype=np.int32)
        triangles = np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
        owner, screen = shown.astype(np.int32), camera.project(np.vstack([item.points for item in placed]))
        draw_nearest(np.zeros(owner.shape, np.float32), owner, screen, triangles, -1)
        sides = np.concatenate([2 * index + mesh.on_face for index, mesh in enumerate(meshes)])
        shown[owner >= 0] = sides[owner[owner >= 0]]
    return shown
