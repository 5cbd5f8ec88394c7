"""The encoder's batches and loss."""

from __future__ import annotations

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision import outputs
from granny_cv.vision.crops import CROP_REACH, CROP_SIZE, MASK_SIZE
from scripts.synth.things import Kind
from scripts.training.contrast import contrastive
from scripts.training.photometry import recoloured, relit
from scripts.training.scene_library import (
    DEVICE,
    Pairs,
    SceneLibrary,
    any_of,
    constant,
    normal,
    on_device,
    turns,
    uniform,
)

_EACH_HOME = 8
_FLAT_SIDE, _ON_EDGE = 100, 101  # groups: a set's flat sides are one kind of thing, whatever their pictures
_IN_SIGHT = 0.22  # the share of a thing that must show
_CLEAR = 0.8  # radii from any round thing, at which a spot holds nothing


class EncoderLoss:
    def __init__(self, library: SceneLibrary, batch: int) -> None:
        records, self._library = library.records, library
        self._homes, self._empty = max(1, round(0.4 * batch / _EACH_HOME)), batch // 5
        is_flat = (records["kind"] == Kind.HALF_APPLE) & (records["tilt"] < 90)
        groups = np.where(is_flat, _FLAT_SIDE, records["identity"].astype(int) + 1)
        groups[np.abs(records["tilt"] - 90) < 28] = _ON_EDGE
        self._pairs = Pairs(library, library.is_round & (records["visible"] > _IN_SIGHT), groups)
        spots = np.flatnonzero(~library.is_round & (records["visible"] > 0.5))
        others = library.round_things[library.scene_of[spots]]
        apart = np.linalg.norm(records["centre"][others] - records["centre"][spots, None], axis=2)
        is_clear = (apart > _CLEAR * records["radius"][others]) | (records["visible"][others] < _IN_SIGHT / 2)
        self._spots = on_device(spots[is_clear.all(1)])

    def __call__(self, network: nn.Module) -> dict[str, Tensor]:
        things = self._pairs.draw(self._homes, _EACH_HOME)
        truth = self._library.about(torch.cat([things, any_of(self._spots, self._empty)]))
        count, is_nothing = len(things) + self._empty, truth["kind"] > Kind.SWEET
        is_rough = (uniform(count) < 0.2) & ~is_nothing
        shift = (normal(count, 2) * torch.where(is_rough, 0.22, 0.07)[:, None]).clamp(-0.45, 0.45)
        growth = normal(count) * torch.where(is_nothing, 0.3, torch.where(is_rough, 0.22, 0.07))
        centres, radii = truth["centre"] + shift * truth["radius"][:, None], truth["radius"] * growth.exp()
        angles = torch.where(uniform(count) < 0.2, uniform(count) * 2 * math.pi, 0.08 * normal(count))
        frame = turns(angles) * torch.stack([normal(count).sign(), torch.ones_like(radii)], 1)[:, None]
        axes = frame * radii[:, None, None] * CROP_REACH
        crops = self._library.cut(truth["scene"], centres, axes, CROP_SIZE)
        crops = relit(recoloured(crops, truth["home"]), 0.8)
        masks = self._library.cut(truth["scene"], centres, axes, MASK_SIZE, truth["owner"])[:, 0]
        with torch.autocast(DEVICE.type, torch.bfloat16, DEVICE.type == "cuda", cache_enabled=False):
            said, drawn = network(crops)
        losses = {"shape": 3 * functional.cross_entropy(said[:, outputs.SHAPE_LOGITS], _shapes(truth))}

        some = slice(len(things))
        said, truth = said[some], {name: column[some] for name, column in truth.items()}
        losses |= _geometry(said, truth, centres[some], radii[some], frame[some])
        losses["mask"] = 4 * functional.binary_cross_entropy_with_logits(drawn[some], masks[some])
        shares = torch.stack([truth["visible"], truth["legible"]], 1)
        losses["in view"] = functional.binary_cross_entropy_with_logits(
            said[:, outputs.VISIBLE : outputs.LEGIBLE + 1], shares
        )
        groups = self._pairs.groups[things]
        unlike = (truth["home"][:, None] != truth["home"]) | (groups[:, None] != groups)
        return losses | {"appearance": 0.25 * contrastive(said[:, outputs.APPEARANCE], unlike)[0].mean()}


def _shapes(truth: dict[str, Tensor]) -> Tensor:
    """The chance of each Shape. Between leaning and standing on edge, it is a little of both."""
    kind, tilt = truth["kind"], truth["tilt"]
    edge = ((32 - (tilt - 90).abs()) / 12).clamp(0, 1)
    apple, disc = kind == Kind.HALF_APPLE, kind == Kind.DISC
    flat, dome = apple * (1 - edge) * (tilt < 90), apple * (1 - edge) * (tilt >= 90)
    columns = kind > Kind.SWEET, flat, dome, apple * edge, disc * (1 - edge), disc * edge, kind == Kind.SWEET
    return torch.stack([column.float() for column in columns], 1)


def _geometry(
    said: Tensor, truth: dict[str, Tensor], centres: Tensor, radii: Tensor, frame: Tensor
) -> dict[str, Tensor]:
    def in_crop(vectors: Tensor) -> Tensor:
        return (vectors[:, None, :2] @ frame)[:, 0]

    def error(place: slice, wanted: Tensor, weight: Tensor) -> Tensor:
        return (
            functional.smooth_l1_loss(said[:, place], wanted, reduction="none", beta=0.02).sum(1) * weight
        ).mean()

    axes = frame.transpose(1, 2) @ truth["face_axes"] / radii[:, None, None]
    area = (axes[:, 0, 0] * axes[:, 1, 1] - axes[:, 0, 1] * axes[:, 1, 0]).abs()
    (xx, xy), (_, yy) = (row.unbind(1) for row in (axes @ axes.transpose(1, 2)).unbind(1))
    root = torch.stack([xx + area, yy + area, xy], 1) / (xx + yy + 2 * area).sqrt()[:, None]
    shown, legible = truth["visible"], truth["legible"].clamp(min=0.1)
    axis, up = (torch.cat([in_crop(truth[name]), truth[name][:, 2:]], 1) for name in ("axis", "up"))
    return {
        "centre": error(outputs.CENTRE, in_crop(truth["centre"] - centres) / radii[:, None], 2 * shown),
        "radius": 3 * (said[:, outputs.LOG_RADIUS] - (truth["radius"] / radii).log()).abs().mean(),
        "face": error(
            outputs.FACE_CENTRE, in_crop(truth["face_centre"] - centres) / radii[:, None], 3 * legible
        )
        + error(outputs.FACE_ELLIPSE, root - constant(1, 1, 0), 3 * legible),
        "axis": error(outputs.AXIS, axis, 0.7 * (truth["kind"] != Kind.SWEET)),
        "up": error(outputs.UP, up, 0.3 * shown),
    }
