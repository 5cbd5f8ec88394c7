"""The face network's batches and loss."""

from __future__ import annotations

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision import outputs
from granny_cv.vision.crops import FACE_INPUT_SIZE, FACE_REACH, FACE_SIZE
from scripts.synth.things import Kind
from scripts.synth.tokens import WHOLE_ID
from scripts.training.contrast import contrastive
from scripts.training.photometry import recoloured, relit
from scripts.training.scene_library import DEVICE, Pairs, SceneLibrary, constant, normal, turns, uniform

_EACH_HOME = 10
_MOST_TURN = math.radians(10)  # between a face and the nearest turn of its sample


class FaceLoss:
    def __init__(self, library: SceneLibrary, batch: int) -> None:
        records, self._library, self._homes = library.records, library, max(1, batch // 2 // _EACH_HOME)
        eligible = library.is_round & (records["identity"] >= 0) & (records["legible"] > 0.55)
        eligible &= np.abs(records["tilt"] - 90) > 30
        # Tokens, domes and fruit are many, and have little to teach about pictures.
        eligible &= (records["identity"] < WHOLE_ID) | (np.random.default_rng(0).random(len(records)) < 0.35)
        self._pairs = Pairs(library, eligible, records["identity"])

    def __call__(self, network: nn.Module) -> dict[str, Tensor]:
        truth = self._library.about(self._pairs.draw(self._homes, _EACH_HOME))
        home, identity, count = truth["home"], truth["identity"], len(truth["home"])
        angles = (uniform(count // 2) * 2 * math.pi).repeat(2) + (uniform(count) - 0.5) * 1.4 * _MOST_TURN
        mirror = torch.stack([normal(64).sign()[home % 64], torch.ones_like(angles)], 1)
        error = torch.where(uniform(count) < 0.15, 0.06, 0.025) * truth["radius"]  # the encoder's
        axes = truth["face_axes"] @ (turns(angles) * mirror[:, None]) * (0.03 * normal(count, 1, 1)).exp()
        axes = axes + 0.8 * error[:, None, None] * normal(count, 2, 2)
        centres = truth["face_centre"] + error[:, None] * normal(count, 2)
        faces = self._library.cut(truth["scene"], centres, axes * FACE_REACH, FACE_SIZE)
        faces = relit(recoloured(faces, home), 0.6)
        faces = functional.interpolate(faces, FACE_INPUT_SIZE, mode="bilinear")
        with torch.autocast(DEVICE.type, torch.bfloat16, DEVICE.type == "cuda", cache_enabled=False):
            [said] = network(faces, pooled=False)

        plain, is_piece = truth["plain"], identity < WHOLE_ID
        drawn = is_piece & ~plain & ~truth["blank"] & (truth["kind"] != Kind.SWEET)
        # Two sets may well have the same plain face, and a half token may copy the plain half.
        differ = (identity[:, None] != identity) & ~(plain[:, None] & plain)
        unlike = torch.where(home[:, None] == home, differ, drawn[:, None] | drawn)
        losses, fellow = contrastive(said[:, outputs.EMBEDDING], unlike)
        is_flat_side = is_piece & (truth["kind"] == Kind.HALF_APPLE)
        plainness = functional.binary_cross_entropy_with_logits(
            said[:, outputs.PLAIN], plain.float(), pos_weight=constant(1.5), reduction="none"
        )
        return {
            "embedding": losses.mean(),
            "plain": 2 * (plainness * is_flat_side).mean(),
            "reliability": 5 * functional.mse_loss(said[:, outputs.RELIABILITY], fellow.detach()),
        }
