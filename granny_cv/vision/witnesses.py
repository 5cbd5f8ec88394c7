"""Each witness looks at one side of a scene, and gives terms of the log-odds of each thing's outcomes.

A term is an array (things, outcomes). None names a colour or a drawing; they say how well things agree.
Their weights are fitted, and stand in the model folder's manifest under these same names.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.vision.context import context_features
from granny_cv.vision.overlay import residual
from granny_cv.vision.scene import Arrival, Scene

Terms = dict[str, np.ndarray]
Witness = Callable[[Scene], Terms]
_MOST_RIVALS, _CLOSE_CALL = 3, 0.2  # faces that are overlaid, and how far behind in similarity they may be
_USUAL_DISTANCE = 5.7  # as `Head.distances` gives it


def prior(scene: Scene) -> Terms:
    labels, share = np.array(scene.gallery.labels), scene.gallery.half_apples
    kinds = {"dome": labels == WHOLE, "half": labels == HALF, "picture": ~np.isin(labels, [WHOLE, HALF])}
    return {
        **{kind: _term(scene, share * of * scene.taught) for kind, of in kinds.items()},
        **{f"untaught {kind}": _term(scene, kinds[kind] * ~scene.taught) for kind in ("dome", "half")},
        "stand-in": _term(scene, (1 - share) * scene.taught),
        **_each_kind(scene, {"edge": _term(scene, edge=1), "unclear": _term(scene, unclear=1)}),
    }


def context(scene: Scene) -> Terms:
    """By a network that sees every thing beside the others and the samples. It has only ever seen renders."""
    chances = scene.models.context(context_features(scene))
    # Domes and plain halves are known by their look. A picture has to be taught.
    chances[:, :-3] *= scene.taught | np.isin(scene.gallery.labels, [WHOLE, HALF])
    logs = np.log(chances + 1e-5) - np.log(1 - chances[:, -1:] + 1e-5)
    is_ignore = np.arange(chances.shape[1]) == chances.shape[1] - 1
    return _each_kind(scene, {"is a piece": logs * is_ignore, "lies so": logs * ~is_ignore})


def likeness(scene: Scene) -> Terms:
    """A close match with a sample, by the embedding. An untaught dome or half goes by its look."""
    labels, (flat, dome, _) = np.array(scene.gallery.labels), np.log(scene.stances + 1e-3).T[..., None]
    is_whole, is_half = (labels == WHOLE) & ~scene.taught, (labels == HALF) & ~scene.taught
    plain = np.clip([[one.plain] for one in scene.things], -10, 10) / 3
    return {
        "close": _term(scene, 8 * np.maximum(scene.similarity - 0.75, 0)),
        "side up, untaught": _term(scene, dome * is_whole + flat * is_half),
        "plain, untaught": _term(scene, plain * is_half),
    }


def head(scene: Scene) -> Terms:
    """By the head that was fitted to this set. Among half apples it has no say in what is a token."""
    distances = np.full((2, len(scene.things), len(scene.gallery.labels)), np.nan)
    seen = [at for at, one in enumerate(scene.things) if one.features is not None]
    if seen and (fitted := scene.gallery.head):
        features = np.array([scene.things[at].features for at in seen])
        distances[:, seen] = fitted.distances(features, scene.gallery.labels)
    least = np.fmin.reduce(distances, axis=2, keepdims=True)
    behind = np.nan_to_num(least - distances).sum(0) * scene.clarity[:, None]
    nearest = np.nan_to_num(least[1], nan=_USUAL_DISTANCE)
    stand_in = 3 * (1 - scene.gallery.half_apples) * scene.taught
    return {
        "behind the best": _term(scene, 4 * behind),
        "not first": _term(scene, 2 * np.tanh(8 * behind)),
        "near a sample": _term(scene, stand_in * np.clip(_USUAL_DISTANCE - nearest, -1, 1)),
        "as near as the rest": _term(scene, stand_in * np.clip(scene.usual(nearest) - nearest, -2, 0.5)),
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


def tokens(scene: Scene) -> Terms:
    """Likeness to the things that are known to be no pieces."""
    alike = scene.similarity_to_ignored.max(1, initial=0)
    return {"like one": _term(scene, ignore=8 * np.maximum(alike - 0.5, 0))}


def size(scene: Scene) -> Terms:
    """A set's pieces are of one size, as nearly as its samples are."""
    taught = [one.radius for one in scene.gallery.taught]
    off = np.abs(scene.plane.sizes) / (0.06 + (np.log(taught).std() if taught else 0.02))
    return {"far off": _for_a_piece(scene, -np.clip(off - 2, 0, 12))}


def place(scene: Scene) -> Terms:
    """Thrown pieces land near one another, and a second sight of one lies over it."""
    apart = np.linalg.norm(scene.centres[:, None] - scene.centres, axis=2) / scene.radii
    np.fill_diagonal(apart, np.inf)
    to_the_rest = np.where(scene.standards > 0.15 * scene.standards.max(), apart, np.inf).min(1)
    astray = np.log(np.clip(np.nan_to_num(to_the_rest, posinf=0), 4, 30) / 4)
    to_middle = np.linalg.norm(scene.centres - scene.usual(scene.centres), axis=1) / scene.usual(scene.radii)
    outlying = np.log(np.clip(to_middle / max(float(scene.usual(to_middle)), 3), 1.5, 8) / 1.5)
    scores = np.array([one.detection.score for one in scene.things])
    over = (np.clip(1.6 - apart, 0, 1) * (scores > scores[:, None])).max(1)
    return {
        "astray": _for_a_piece(scene, -2 * astray),
        "outlying": _for_a_piece(scene, -2 * outlying),
        "over another": _for_a_piece(scene, -3 * over),
    }


def arrival(scene: Scene) -> Terms:
    came = np.array(scene.arrivals)
    return {
        "later": _for_a_piece(scene, -3 * (came == Arrival.LATER)),
        "earlier": _for_a_piece(scene, -3 * (came >= Arrival.EARLIER)),
    }


WITNESSES: Mapping[str, Witness] = {
    one.__name__: one for one in (prior, context, likeness, head, overlay, tokens, size, place, arrival)
}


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


def _each_kind(scene: Scene, terms: Terms) -> Terms:
    """Shape says much of half apples and little of stand-ins, so each has a weight of its own."""
    shares = {"half apples": scene.gallery.half_apples, "stand-ins": 1 - scene.gallery.half_apples}
    return {f"{name}, {kind}": term * share for name, term in terms.items() for kind, share in shares.items()}
