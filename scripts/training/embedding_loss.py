"""Batches and loss for the embedding network: one face, turned one way, must look the same on any table."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.crops import FACE_REACH, FACE_SIZE, crop_batch, cut, turn
from scripts.synth.paint import Rng
from scripts.synth.things import Kind
from scripts.synth.tokens import HALF_ID, WHOLE_ID
from scripts.training.scene_library import SceneLibrary, at_dusk, decoded, relighting, repainting

BATCH = 160
SHARPNESS, SAME = 16.0, 0.55  # the softmax's scale, and the similarity that parts same from different


def _handled(rng: Rng, crop: np.ndarray) -> np.ndarray:
    """Real faces are stained and unevenly lit, and their ink catches the light. No two renders differ so."""
    if rng.random() < 0.45:
        return crop

    def field(cells: int, channels: int = 1) -> np.ndarray:
        noise = rng.standard_normal((cells, cells, channels), np.float32)
        return cv2.resize(noise, crop.shape[:2], interpolation=cv2.INTER_CUBIC).reshape(*crop.shape[:2], -1)

    face = crop * np.exp(
        rng.uniform(0, 0.14) * field(3) + rng.uniform(0, 0.05) * field(int(rng.integers(6, 20)))
    )
    face *= np.exp(rng.normal(0, 0.025, 3))
    if rng.random() < 0.5:
        paper = np.percentile(face[10:-10:3, 10:-10:3], 80, axis=(0, 1))
        glint = rng.uniform(0, 0.45) + rng.uniform(0, 0.3) * field(int(rng.choice([2, 4, 12, 20])))
        face += np.maximum(paper * rng.uniform(1, 1.12) - face, 0) * glint.clip(0, 0.9)
    if rng.random() < 0.25:
        face = cv2.GaussianBlur(face, (0, 0), rng.uniform(0.6, 1.6))
    return cv2.convertScaleAbs(face)


def examples(rng: Rng, library: SceneLibrary) -> tuple[list[np.ndarray], np.ndarray]:
    """Crops, each with its set, identity, view, and whether it is a plain half (-1 if that is moot)."""
    crops: list[np.ndarray] = []
    labels: list[tuple[int, int, int, int]] = []
    while len(crops) < BATCH:
        group, views = library.any_set(rng)
        if any(group == label[0] for label in labels) or not library.hardness.wanted(rng, group):
            continue
        paint, mirror = repainting(rng, 0.3), [rng.choice([-1, 1]), 1]
        # Drawings that stand the same way up are the hardest to tell apart.
        angles = rng.uniform(0, 2 * np.pi, 64 if rng.random() < 0.5 else 1) * np.ones(64)
        for view, scene in enumerate(views):
            image, truth = at_dusk(rng, decoded(scene.jpeg), 0.12), scene.truth
            colours = relighting(rng, 0.6) @ paint
            squash = np.abs(np.linalg.det(truth["face_axes"])) / np.maximum(truth["radius"], 1) ** 2
            usable = (
                (truth["identity"] >= 0)
                & (truth["kind"] < Kind.CLUTTER)
                & (truth["legible"] > 0.7)
                & (squash > 0.13)
            )
            on_edge = truth[(abs(truth["tilt"] - 90) < 20) & (truth["kind"] == Kind.HALF_APPLE)]
            for thing in on_edge[(on_edge["axis"][:, 2] > 0.15) & (on_edge["visible"] > 0.8)][:1]:
                # From behind, a piece on edge is much like a dome, and must not match one.
                axes = thing["radius"] * turn(rng.uniform(0, 2 * np.pi))
                crops.append(cv2.transform(cut(image, thing["centre"], axes, FACE_SIZE, FACE_REACH), colours))
                labels.append((group, 100 + view, view, -1))
            taken = set()
            for thing in rng.permutation(truth[usable]):
                grazed = abs(thing["axis"][2]) < 0.4 and thing["tilt"] < 90  # rare, and hard
                if thing["identity"] in taken and not grazed and rng.random() < 0.85:
                    continue
                taken.add(thing["identity"])
                slip = thing["radius"] * rng.choice([0.015, 0.03, 0.05])
                axes = (thing["face_axes"] + rng.normal(0, 0.8 * slip, (2, 2))) * np.exp(rng.normal(0, 0.035))
                axes = axes @ turn(angles[thing["identity"]] + rng.uniform(-0.12, 0.12)) * mirror
                crop = cut(image, thing["face_centre"] + rng.normal(0, slip, 2), axes, FACE_SIZE, FACE_REACH)
                crops.append(_handled(rng, cv2.transform(crop, colours)))
                is_face = thing["identity"] < WHOLE_ID and not thing["blank"] and thing["kind"] != Kind.SWEET
                labels.append((group, thing["identity"], view, thing["plain"] if is_face else -1))
    return crops[:BATCH], np.array(labels[:BATCH], np.int64)


def loss(network: nn.Module, rng: Rng, library: SceneLibrary) -> dict[str, Tensor]:
    crops, labels = examples(rng, library)
    embeddings, plainness = network(
        torch.from_numpy(crop_batch(crops)).contiguous(memory_format=torch.channels_last)
    )
    group, identity, view, plain = torch.from_numpy(labels).unbind(1)
    one_set = group[:, None] == group
    same = one_set & (identity[:, None] == identity)
    pairs = same & (view[:, None] != view)
    logits = SHARPNESS * (embeddings @ embeddings.T - SAME)
    # Two sets may well have the same paint or the same blank face.
    featureless = plain != 0
    weight = torch.where(one_set, 1.0, torch.where(featureless[:, None] & featureless, -3.0, -0.5))
    # A half token may carry the plain half's very print. Telling those apart is the context network's job.
    copies = (identity == HALF_ID)[:, None] & (plain == 1)
    weight = torch.where(copies | copies.T, -3.0, weight)
    rivals = (logits + weight).masked_fill(same, -1e4).logsumexp(1, keepdim=True)
    faces = plain >= 0
    misranked = (functional.softplus(rivals - logits) * pairs).sum(1).detach()
    sets = group.unique().tolist()
    losses = [misranked[group == each].sum() / (pairs[group == each].sum() + 5) for each in sets]
    library.hardness.note(sets, np.array(losses) ** 0.7)
    return {
        "rank": functional.softplus(rivals - logits)[pairs].mean(),
        "same": 0.5 * functional.softplus(-logits)[pairs].mean(),
        "different": 0.5 * functional.softplus(rivals).mean(),
        "plain": functional.binary_cross_entropy_with_logits(plainness[faces], plain[faces].float()),
    }
