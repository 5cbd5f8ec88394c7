"""Batches and loss for the detector."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from granny_cv.vision.crops import DETECTOR_STRIDE, detector_input
from granny_cv.vision.outputs import Map
from scripts.synth.paint import Rng
from scripts.synth.things import Kind
from scripts.synth.training_scenes import SCENE_WIDTH
from scripts.training.scene_library import SceneLibrary, at_dusk, decoded, relighting, repainting

WIDTH, HEIGHT, BATCH = 160, 128, 16
_COLUMNS, _ROWS = np.meshgrid(np.arange(WIDTH // DETECTOR_STRIDE), np.arange(HEIGHT // DETECTOR_STRIDE))
NEAR, COUNTED = len(Map), len(Map) + 1  # extra target channels: weights of the regression and of the centres


def _window(rng: Rng, image: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """A scaled, perhaps mirrored window on the picture, and the map from its pixels to the window's."""
    size = np.array(image.shape[1::-1])
    scaled = np.maximum(np.round(size * scale), 8).astype(int)
    # Shrunk as the reader shrinks: by halves, then what is left.
    while image.shape[1] >= 2 * scaled[0]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    image = cv2.resize(image, scaled.tolist(), interpolation=cv2.INTER_LINEAR)
    shift = np.round((np.array([WIDTH, HEIGHT]) - scaled) * rng.random(2))
    move = np.array([[1, 0, shift[0]], [0, 1, shift[1]]])
    if rng.random() < 0.5:
        move[0] = [-1, 0, WIDTH - 1 - shift[0]]
    window = cv2.warpAffine(
        image, move, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST, borderValue=cv2.mean(image)
    )
    x, y = scaled / size
    return window, move @ [[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]]


def example(rng: Rng, library: SceneLibrary) -> tuple[int, np.ndarray, np.ndarray]:
    """A scene's number (-1 for a photograph with nothing on it), a window on it, and the target maps."""
    target = np.zeros((len(Map) + 2, *_ROWS.shape), np.float32)
    target[COUNTED] = 1
    if rng.random() < 0.06:
        photo = library.assets.picture(rng, str(rng.choice(["photo", "texture"])))
        top, left = (rng.integers(max(1, side - 400)) for side in photo.shape[:2])
        return -1, _window(rng, photo[top : top + 400, left : left + 400], rng.uniform(0.4, 1))[0], target
    number, scene = library.any_scene(rng)
    while not library.hardness.wanted(rng, number):
        number, scene = library.any_scene(rng)
    image = at_dusk(rng, decoded(scene.jpeg), 0.05)
    radius = np.exp(
        rng.uniform(np.log(7.5), np.log(17)) if rng.random() < 0.86 else rng.uniform(np.log(5), np.log(36))
    )
    scale = radius / (image.shape[1] / SCENE_WIDTH)
    window, move = _window(rng, image, scale)
    to_cells = (move - [[0, 0, (DETECTOR_STRIDE - 1) / 2]] * 2) / DETECTOR_STRIDE
    for thing in scene.truth[scene.truth["kind"] < Kind.CLUTTER]:
        x, y = to_cells @ [*thing["centre"], 1]
        reach = thing["radius"] * scale / DETECTOR_STRIDE
        if not (-reach < x < _ROWS.shape[1] + reach and -reach < y < _ROWS.shape[0] + reach):
            continue
        apart = (_COLUMNS - x) ** 2 + (_ROWS - y) ** 2
        if thing["visible"] < 0.25 or apart.min() > 0.51:
            target[COUNTED][apart < (0.6 * reach) ** 2] = 0
            continue
        bump = np.exp((apart.min() - apart) / (2 * max(0.6, 0.27 * reach) ** 2))
        own = (bump > target[Map.CENTRE]) & (bump > 0.2)
        target[Map.CENTRE] = np.maximum(target[Map.CENTRE], bump)
        target[Map.RIGHT][own], target[Map.DOWN][own] = x - _COLUMNS[own], y - _ROWS[own]
        target[Map.LOG_RADIUS][own], target[Map.HALF_APPLE][own] = (
            np.log(reach),
            thing["kind"] == Kind.HALF_APPLE,
        )
        target[NEAR][own] = bump[own] / bump.sum()
    colours = relighting(rng) @ repainting(rng, 0.2)
    return number, cv2.transform(window, colours), target


def loss(network: nn.Module, rng: Rng, library: SceneLibrary) -> dict[str, Tensor]:
    numbers, images, targets = zip(*(example(rng, library) for _ in range(BATCH)), strict=True)
    inputs = torch.from_numpy(np.stack([detector_input(image) for image in images]))
    said = network(inputs.contiguous(memory_format=torch.channels_last)).contiguous().unbind(1)
    true = torch.from_numpy(np.stack(targets)).unbind(1)
    peak = (true[Map.CENTRE] == 1).float()
    chance = said[Map.CENTRE].sigmoid()
    focus = peak * (1 - chance) ** 2 + (1 - true[Map.CENTRE]) ** 4 * chance**2 * true[COUNTED]
    count = peak.sum().clamp(min=30)
    misplaced = (
        sum((said[map_] - true[map_]).abs() for map_ in (Map.RIGHT, Map.DOWN)) / true[Map.LOG_RADIUS].exp()
    )
    missized = (said[Map.LOG_RADIUS] - true[Map.LOG_RADIUS]).abs()
    mistaken = cross_entropy(said[Map.HALF_APPLE], true[Map.HALF_APPLE], reduction="none")
    missed = (cross_entropy(said[Map.CENTRE], peak, reduction="none") * focus).sum((1, 2))
    library.hardness.note(numbers, (missed / (peak.sum((1, 2)) + 3)).detach().numpy() ** 1.5)
    return {
        "centre": 1.5 * missed.sum() / count,
        "place": ((misplaced + 2 * missized) * true[NEAR]).sum() / count,
        "kind": 1.2 * (mistaken * true[NEAR]).sum() / count,
    }
