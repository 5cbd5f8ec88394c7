"""Every training scene in the device's memory, so that batches are cut there with no loader.

A training step is recorded as a CUDA graph. So nothing here may depend on a tensor's values for its shape,
or copy anything to the device after its first use.
"""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from scripts.synth.things import Kind
from scripts.synth.training_scenes import VIEWS, TrainingScene

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
MOST_THINGS = 56  # round ones, in a scene


@cache
def constant(*values: float | tuple[float, ...]) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=DEVICE)


def uniform(*shape: int) -> Tensor:
    return torch.rand(shape, device=DEVICE)


def normal(*shape: int) -> Tensor:
    return torch.randn(shape, device=DEVICE)


def below(counts: Tensor) -> Tensor:
    """A whole number under each count."""
    return (uniform(*counts.shape) * counts).long().minimum(counts - 1)


def any_of(choices: Tensor, count: int) -> Tensor:
    return choices[torch.randint(len(choices), (count,), device=DEVICE)]


def turns(angles: Tensor) -> Tensor:
    cos, sin = angles.cos(), angles.sin()
    return torch.stack([cos, -sin, sin, cos], -1).unflatten(-1, (2, 2))


def on_device(array: np.ndarray) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(array)).to(DEVICE)


class SceneLibrary:
    """`records` are the truth about every thing, and `truth` is the same by field, on the device.

    There, `scene` and `home` number each thing's scene and set, and `owner` is its value in the owners' map.
    """

    def __init__(self, shards: Sequence[Path]) -> None:
        scenes: list[TrainingScene] = [one for shard in shards for one in pickle.loads(shard.read_bytes())]
        sizes = np.array(
            [np.frombuffer(one.owners[16:24], ">u4") for one in scenes], np.int64
        )  # PNG's header
        starts = np.cumsum([0, *sizes.prod(1)])
        self._pixels = torch.empty(starts[-1], dtype=torch.int32, device=DEVICE)

        def load(at: int) -> None:
            image, owners = (
                np.asarray(cv2.imdecode(np.frombuffer(file, np.uint8), -1)) for file in scenes[at][:2]
            )
            packed = cv2.merge([image, owners]).view(np.int32).ravel()
            self._pixels[starts[at] : starts[at + 1]] = torch.from_numpy(packed)

        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            list(pool.map(load, range(len(scenes))))
        self.sizes, self._starts = on_device(sizes), on_device(starts)
        self.records = np.concatenate([one.truth for one in scenes])
        counts = [len(one.truth) for one in scenes]
        self.scene_of = np.repeat(np.arange(len(scenes)), counts)
        self.truth = {name: on_device(self.records[name]) for name in self.records.dtype.names or ()} | {
            "scene": on_device(self.scene_of),
            "home": on_device(self.scene_of // VIEWS),
            "owner": on_device(np.concatenate([np.arange(count) + 1 for count in counts])),
        }
        self.is_round = self.records["kind"] <= Kind.SWEET
        ends = np.cumsum(counts)
        self.round_things = np.full((len(scenes), MOST_THINGS), -1)
        for row, start, end in zip(self.round_things, ends - counts, ends, strict=True):
            some = start + np.flatnonzero(self.is_round[start:end])[-MOST_THINGS:]
            row[: len(some)] = some

    def about(self, things: Tensor) -> dict[str, Tensor]:
        return {name: column[things] for name, column in self.truth.items()}

    def cut(
        self, scenes: Tensor, centres: Tensor, axes: Tensor, size: int, owners: Tensor | None = None
    ) -> Tensor:
        """(n, 3, size, size) from 0 to 1 or, given `owners`, (n, 1, size, size): each one's mask.

        `axes` (n, 2, 2) lead from the middle to the crop's right and lower borders.
        """
        across = (torch.arange(size, device=DEVICE) * 2 + 1 - size) / size
        places = (
            centres[..., None, None] + axes[..., :1, None] * across + axes[..., 1:, None] * across[:, None]
        )
        sizes = self.sizes[scenes][..., None, None]
        places = places.clamp(min=0).minimum(sizes - 1.001)
        corner, width = places.long(), sizes[:, 0]
        right, down = (places - corner)[..., None].unbind(1)
        first = self._starts[scenes][:, None, None] + corner[:, 1] * width + corner[:, 0]

        def at(pixels: Tensor) -> Tensor:
            packed = self._pixels[pixels][..., None].view(torch.uint8)
            return (
                packed[..., :3] if owners is None else packed[..., 3:] == owners[:, None, None, None]
            ).float()

        upper, lower = (at(row).lerp(at(row + 1), right) for row in (first, first + width))
        return upper.lerp(lower, down).permute(0, 3, 1, 2) * (1 / 255 if owners is None else 1)


class Pairs:
    """Draws things a set at a time, each with a fellow: one of its `group`, most often in another scene."""

    def __init__(self, library: SceneLibrary, eligible: np.ndarray, group: np.ndarray) -> None:
        things = np.flatnonzero(eligible)
        keys = library.scene_of[things] // VIEWS * 1000 + group[things]
        order = np.argsort(keys, kind="stable")
        _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        self._things, self.groups = on_device(things[order]), on_device(group.astype(np.int64))
        self._fellows = on_device(np.repeat(np.column_stack([starts, counts]), counts, 0))
        self._homes = on_device(np.column_stack(np.unique(keys[order] // 1000, True, return_counts=True)[1:]))

    def draw(self, homes: int, each: int) -> Tensor:
        """(2, homes * each), flattened: the things, and then their fellows."""
        start, count = any_of(self._homes, homes).repeat_interleave(each, 0).unbind(1)
        anchors = start + below(count)
        start, count = self._fellows[anchors].unbind(1)
        return self._things[torch.cat([anchors, start + below(count)])]
