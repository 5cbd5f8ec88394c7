"""Each witness looks at one side of a scene, and gives terms of the log-odds of each thing's outcomes.

A term is an array (things, outcomes). None names a colour or a drawing; they say how well things agree.
Their weights are fitted, and stand in the model folder's manifest under these same names.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.vision.colour import INK, MAIN, tone_and_hue
from granny_cv.vision.detector import circles
from granny_cv.vision.outputs import SOLID, Pose
from granny_cv.vision.overlay import residual
from granny_cv.vision.scene import Arrival, Scene

Terms = dict[str, np.ndarray]
Witness = Callable[[Scene], Terms]
_MOST_RIVALS, _CLOSE_CALL = 3, 0.2  # faces that are overlaid, and how far behind in similarity they may be


def _term(
    scene: Scene, faces: ArrayLike = 0, edge: ArrayLike = 0, unclear: ArrayLike = 0, ignore: ArrayLike = 0
) -> np.ndarray:
    """`faces` is for each thing and label, and the rest for each thing."""
    term = np.empty((len(scene.things), len(scene.outcomes)))
    term[:, :-3], term[:, -3], term[:, -2], term[:, -1] = faces, edge, unclear, ignore
    return term


def _for_a_piece(scene: Scene, values: ArrayLike) -> np.ndarray:
    """It says whether a thing is a piece, and nothing of how it lies."""
    return _term(scene, ignore=np.negative(values))


def by_kind_of_set(name: str, term: np.ndarray, half_apples: float | np.ndarray) -> Terms:
    """Shape says much of half apples and little of stand-ins, so each has a weight of its own."""
    return {f"{name}, half apples": term * half_apples, f"{name}, stand-ins": term * (1 - half_apples)}


def _each_kind(scene: Scene, terms: Terms) -> Terms:
    parts = (by_kind_of_set(name, term, scene.gallery.half_apples) for name, term in terms.items())
    return {name: term for part in parts for name, term in part.items()}


def _log_odds(one: ArrayLike, other: ArrayLike) -> np.ndarray:
    """No network is believed beyond about a thousand to one."""
    return np.asarray(np.log(np.add(one, 1e-3) / np.add(other, 1e-3)))


def _kinds(scene: Scene) -> dict[str, np.ndarray]:
    """From 0 to 1 for each label. Tokens copy domes and plain halves, so a match with those proves less."""
    labels, share = np.array(scene.gallery.labels), scene.gallery.half_apples
    whole, half = labels == WHOLE, labels == HALF
    return {
        "dome": share * whole,
        "half": share * half,
        "picture": share * ~(whole | half),
        "stand-in": np.full(len(labels), 1 - share),
    }


def prior(scene: Scene) -> Terms:
    """How often each outcome comes."""
    inventory, labels, kinds = scene.gallery.inventory, scene.gallery.labels, _kinds(scene)
    count = sum(inventory.values()) if inventory else 0
    shares = [inventory.get(one, count) / (2 * count) if inventory else 1 / len(labels) for one in labels]
    return {
        "share": _term(scene, np.log(np.add(shares, 1e-3))),
        **{kind: _term(scene, share * scene.taught) for kind, share in kinds.items()},
        **{f"untaught {kind}": _term(scene, share * ~scene.taught) for kind, share in kinds.items()},
        **_each_kind(scene, {"edge": _term(scene, edge=1), "unclear": _term(scene, unclear=1)}),
        "second look": _for_a_piece(scene, [float(one.careful) for one in scene.things]),
    }


def shape(scene: Scene) -> Terms:
    seen, (flat, _, edge) = [one.estimate for one in scene.things], scene.stances.T
    score, half_apple = np.array([(t.detection.score, t.detection.half_apple) for t in scene.things]).T
    nothing, solid, disc, ball = scene.builds.T
    their_sides = scene.gallery.poses[:, SOLID] + 1e-6
    sides = np.log(scene.stances @ (their_sides / their_sides.max(1, keepdims=True)).T ** 2 + 1e-3)
    as_samples, solidity = np.log(scene.builds_alike + 0.003), _log_odds(solid, disc + ball)
    _, their_solid, their_disc, their_ball = scene.gallery.builds.T
    beside_samples = np.minimum(solidity[:, None] - _log_odds(their_solid, their_disc + their_ball), 1)
    on_edge = np.array([one.pose[Pose.EDGE] for one in seen])
    return _each_kind(
        scene,
        {
            "detected": _for_a_piece(scene, _log_odds(score, 1 - score)),
            "something": _for_a_piece(scene, _log_odds(1 - nothing, nothing)),
            "solid from afar": _for_a_piece(scene, _log_odds(half_apple, 1 - half_apple)),
            "solid": _for_a_piece(scene, solidity),
            "solid beside the rest": _for_a_piece(scene, np.minimum(solidity - scene.usual(solidity), 1)),
            "solid beside its samples": _term(scene, beside_samples, *[beside_samples.mean(1)] * 2),
            "side up": _term(scene, sides, np.log(edge + 1e-3), np.log(flat + 1e-3)),
            "as its samples": _term(scene, as_samples, unclear=as_samples.max(1)),
            "on edge": _term(scene, edge=_log_odds(on_edge, 1 - on_edge - nothing)),
            "tilted": _term(scene, edge=3 * np.sin(np.radians(scene.plane.tilts)) ** 2),
        },
    )


def view(scene: Scene) -> Terms:
    """A face that is partly hidden, or seen as a sliver, can pass for another."""
    seen = [one.estimate for one in scene.things]
    longest, shortest = np.linalg.svd([one.face_axes for one in seen], compute_uv=False).T
    sliver, flat = np.clip(1 - 2 * shortest / longest, 0, 1), 1 - _kinds(scene)["dome"]
    moved = np.linalg.norm(scene.centres - circles([one.detection for one in seen])[:, :2], axis=1)
    return {
        "illegible": _term(scene, 3 * (scene.clarity - 1)[:, None] * flat),
        "hidden": _for_a_piece(scene, [3 * (one.visible - 1) for one in seen]),
        "sliver": _term(scene, -3 * sliver[:, None] * flat),
        "off centre": _for_a_piece(scene, -3 * np.tanh(3 * moved / scene.radii)),
    }


def likeness(scene: Scene) -> Terms:
    """By the embedding, which keeps a drawing's layout."""
    alike, weight = scene.similarity, scene.clarity[:, None] * scene.taught
    best, kinds = alike.max(1), _kinds(scene)
    plain = np.clip([one.plain for one in scene.things], -10, 10)[:, None] / 3 * kinds["half"]
    return {
        **{kind: _term(scene, 8 * (alike - 0.7) * weight * share) for kind, share in kinds.items()},
        "behind the best": _term(scene, 3 * np.tanh(4 * (alike - best[:, None])) * weight),
        "behind the usual": _term(scene, 8 * np.minimum(alike - scene.usual(best), 0) * weight),
        "too close for an edge": _term(scene, edge=-8 * np.maximum(best - 0.5, 0)),
        "plain": _term(scene, plain * scene.taught),
        "plain, untaught": _term(scene, plain * ~scene.taught),
    }


def head(scene: Scene) -> Terms:
    """By the head that was fitted to this set."""
    distances = np.full((2, len(scene.things), len(scene.gallery.labels)), np.nan)
    if fitted := scene.gallery.head:
        distances = fitted.distances(np.array([one.features for one in scene.things]), scene.gallery.labels)
    least = np.fmin.reduce(distances, axis=2, keepdims=True)
    to_mean, to_nearest = np.nan_to_num(least - distances) * scene.clarity[:, None]
    nearest = np.nan_to_num(least[1, :, 0])
    strange = np.clip(scene.usual(nearest) - nearest, -2, 0.5)[:, None] * scene.taught
    return {
        "behind the best": _term(scene, 4 * np.tanh(2 * (to_mean + to_nearest))),
        "not first": _term(scene, 2 * np.tanh(10 * (to_mean + to_nearest))),
        **_each_kind(scene, {"strange": _term(scene, 3 * strange)}),
    }


def overlay(scene: Scene) -> Terms:
    """Where faces vie at the second look, each one's nearest sample is laid over the thing."""
    worse = np.zeros(scene.similarity.shape)
    for at, (thing, alike) in enumerate(zip(scene.things, scene.similarity, strict=True)):
        ranked = np.argsort(-alike)[:_MOST_RIVALS]
        rivals = [label for label in ranked if alike[label] > max(alike.max() - _CLOSE_CALL, 0.3)]
        if thing.careful and len(rivals) > 1 and alike.max() > 0.5:
            samples = [scene.gallery.taught[scene.nearest[at, label]] for label in rivals]
            left = np.log([residual(thing.face, sample.face) for sample in samples])
            worse[at] = left.max() - left.min()
            worse[at, rivals] = left - left.min()
    return {"residual": _term(scene, -2 * np.minimum(worse, 1.5) * scene.taught)}


def colour(scene: Scene) -> Terms:
    """Beside each label's nearest sample, allowing for the light that the other pieces are in."""
    shifts = scene.colour_shifts if scene.gallery.taught else np.zeros((*scene.similarity.shape, 3, 3))
    terms = {}
    for name, shift in (("paint", shifts[:, :, MAIN] - scene.light), ("ink", shifts[:, :, INK])):
        tone, hue = tone_and_hue(shift)
        for aspect, apart in (("tone", np.tanh(2 * np.abs(tone))), ("hue", np.tanh(5 * hue))):
            close = 3 * (0.3 - apart) * scene.taught
            terms[f"{name} {aspect}"] = _term(scene, close)
            terms[f"{name} {aspect}, behind the best"] = _term(scene, close - close.max(1, keepdims=True))
    return terms


def tokens(scene: Scene) -> Terms:
    """Likeness to the things that are known to be no pieces, and to those that lie flat here or in a pile."""
    ignored, solid = scene.gallery.ignored, scene.builds[:, 1]
    alike = scene.similarity_to(ignored).max(1, initial=0)
    lead = (alike - scene.similarity.max(1)) * bool(ignored)
    tone, hue = tone_and_hue(scene.colours[:, None] - scene.colours)
    kin = np.exp(-((tone / 0.15) ** 2 + (hue / 0.06) ** 2).mean(2)) * (1 - np.eye(len(solid)))
    by_its_kin = np.log((kin @ (1 - solid) + 0.1) / (kin @ solid + 0.1)) * scene.gallery.half_apples
    piled = 3 * np.tanh([one.tokens_near / 1.5 for one in scene.things]) * scene.gallery.half_apples
    return {
        "like one": _term(scene, ignore=8 * np.maximum(alike - 0.5, 0)),
        "more like one": _term(scene, ignore=2 * np.tanh(6 * lead) * (alike > 0.5)),
        "coloured like flat things": _term(scene, ignore=by_its_kin),
        "in a pile": _term(scene, ignore=piled),
    }


def size(scene: Scene) -> Terms:
    """A set's pieces are of one size, as nearly as its samples are."""
    taught = [one.radius for one in scene.gallery.taught]
    off = np.abs(scene.plane.sizes) / (0.06 + (np.log(taught).std() if taught else 0.02))
    steps = {"a little off": np.minimum(off, 2), "far off": np.clip(off - 2, 0, 8)}
    return _each_kind(scene, {name: _for_a_piece(scene, -step) for name, step in steps.items()})


def place(scene: Scene) -> Terms:
    """Thrown pieces land near one another, and a second sight of one lies over it."""
    apart = np.linalg.norm(scene.centres[:, None] - scene.centres, axis=2) / scene.radii
    np.fill_diagonal(apart, np.inf)
    standards = scene.standards
    to_the_rest = np.where(standards > 0.15 * standards.max(), apart, np.inf).min(1)
    astray = np.log(np.clip(np.nan_to_num(to_the_rest, posinf=0), 4, 30) / 4)
    to_middle = np.linalg.norm(scene.centres - scene.usual(scene.centres), axis=1) / scene.usual(scene.radii)
    outlying = np.log(np.clip(to_middle / max(float(scene.usual(to_middle)), 3), 1.5, 8) / 1.5)
    scores = np.array([one.detection.score for one in scene.things])
    over = (np.clip(1.6 - apart, 0, 1) * (scores > scores[:, None])).max(1)
    far = {"astray": _for_a_piece(scene, -2 * astray), "outlying": _for_a_piece(scene, -2 * outlying)}
    return {**_each_kind(scene, far), "over another": _for_a_piece(scene, -3 * over)}


def arrival(scene: Scene) -> Terms:
    came = np.array(scene.arrivals)
    return {
        "later": _for_a_piece(scene, -3 * (came == Arrival.LATER)),
        "earlier": _for_a_piece(scene, -3 * (came >= Arrival.EARLIER)),
        "fixture": _for_a_piece(scene, -3 * (came == Arrival.FIXTURE)),
    }


WITNESSES: Mapping[str, Witness] = {
    one.__name__: one
    for one in (prior, shape, view, likeness, head, overlay, colour, tokens, size, place, arrival)
}
