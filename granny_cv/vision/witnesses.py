"""Each witness looks at one side of a scene, and gives terms of the log-odds of each thing's outcomes.

A term is an array (things, outcomes). None names a colour or a drawing; they say how well things agree.
Their weights are fitted, and stand in the model folder's manifest under these same names.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE
from granny_cv.vision.colour import MAIN, paints_apart, peels, peels_apart
from granny_cv.vision.context import context_features
from granny_cv.vision.head import Comparison
from granny_cv.vision.outputs import Pose
from granny_cv.vision.overlay import mismatch
from granny_cv.vision.scene import Arrival, Scene

Terms = dict[str, np.ndarray]
Witness = Callable[[Scene], Terms]
_MOST_RIVALS, _CLOSE_CALL = 3, 0.2  # faces that are overlaid, and how far behind in similarity they may be
_USUAL_DISTANCE = 7.0  # the logarithm of one in a `Comparison`
_FURTHEST = 4.0  # that two peels can be apart
# Of its say on stand-ins. Fitted apart it would be none, since our own renders flatter the context network.
_HEAD_ON_HALF_APPLES = 0.5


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
    chances += 1e-5
    faces, (edge, unclear, ignore) = chances[:, :-3], chances[:, -3:].T
    named, piece = faces.sum(1), chances[:, :-1].sum(1)
    lies = np.log([named, edge, unclear] / piece)
    is_flat = np.array(scene.gallery.labels) != WHOLE
    faces = _evened(_evened(faces, np.ones_like(is_flat), scene.say_in_face), is_flat, scene.say_in_picture)
    terms = {
        "is a piece": _for_a_piece(scene, np.log(piece / ignore)),
        "lies so": _term(scene, lies[0, :, None], *lies[1:]),
        "shows": _term(scene, np.log(faces / named[:, None])),
    }
    terms = _each_kind(scene, terms)
    # It goes much by colour, which misleads where a face comes in several.
    terms["shows, stand-ins"] *= scene.gallery.one_paint
    terms["shows, drawn stand-ins"] = terms["shows, stand-ins"] * scene.drawn[:, None]
    return terms


def _evened(chances: np.ndarray, among: np.ndarray, say: np.ndarray) -> np.ndarray:
    """With less than the full say, the labels `among` share their chance more evenly."""
    evened = chances ** say[:, None]
    return np.where(among, evened * ((chances @ among) / (evened @ among + 1e-12))[:, None], chances)


def shape(scene: Scene) -> Terms:
    """The pose network's own word, on stand-ins and on domes and halves that have no sample."""
    labels, (flat, dome, _) = np.array(scene.gallery.labels), np.log(scene.stances + 1e-3).T[..., None]
    plain = flat - np.logaddexp(0, [[-one.plain] for one in scene.things])
    share = 1 - scene.gallery.half_apples
    return {
        "side up, untaught": _term(
            scene, (dome * (labels == WHOLE) + plain * (labels == HALF)) * ~scene.taught
        ),
        "built alike": _term(scene, share * np.log(scene.builds_alike + 0.02)),
        "on edge": _term(scene, edge=share * np.log(scene.poses[:, Pose.EDGE] + 0.01)),
    }


def paint(scene: Scene) -> Terms:
    """A stand-in has the paint of one of the faces, allowing for the light."""
    apart = paints_apart(scene.colour_shifts[:, :, MAIN] - scene.light)
    least = apart.min(1, keepdims=True, where=scene.taught, initial=apart.max())
    share = (1 - scene.gallery.half_apples) * scene.gallery.one_paint
    return {"unlike any": _term(scene, -share * least * scene.taught)}


def peel(scene: Scene) -> Terms:
    """A token that copies a flat face seldom has the same colours at its very edge."""
    gallery, labels = scene.gallery, np.array(scene.gallery.labels)
    own = peels([one.face.pixels for one in scene.things])
    apart = peels_apart(own, gallery.taught.peels[gallery.taught.labels != WHOLE]).min(1, initial=_FURTHEST)
    # No token copies a picture, so those in view show how far another light or table has put a true peel.
    pictures = ~np.isin(labels[scene.similarity.argmax(1)], [WHOLE, HALF]) & (scene.similarity.max(1) > 0.7)
    allowance = max(apart[pictures].min(), 0) if pictures.any() else 0
    is_likest = scene.similarity_to_ignored == scene.token_similarity[:, None]
    to_token = peels_apart(own, gallery.ignored.peels).min(1, where=is_likest, initial=_FURTHEST)
    lead = np.interp(scene.token_similarity, [0.6, 0.8], [0, 1]) * np.clip(to_token - apart, -2, 2)
    in_view = np.interp(scene.roundness, [0.3, 0.7], [0, 1]) * [one.estimate.visible for one in scene.things]
    say = in_view[:, None] * (labels != WHOLE) * scene.taught * gallery.half_apples
    return {
        "like the pieces'": _term(scene, say * (allowance - apart)[:, None]),
        "unlike the token's": _term(scene, say * lead[:, None]),
    }


def head(scene: Scene) -> Terms:
    """By the head that was fitted to this set. Among half apples it has no say in what is a token."""
    seen = _compared(scene)
    # It has seen no face that hides its picture, and would call each a plain half.
    clarity = scene.clarity * np.interp(scene.say_in_picture * scene.say_in_face, [0.5, 1], [0, 1])
    margins = 4 * _margins(seen) * clarity[:, None]
    to_a_face = np.log(np.fmin.reduce(seen.to_nearest[:, :-1], axis=1))
    nearest = np.nan_to_num(to_a_face, nan=_USUAL_DISTANCE)[:, None]
    nearer_an_edge = np.nan_to_num(to_a_face - np.log(seen.to_nearest[:, -1]))
    say, stand_in = 1 - (1 - _HEAD_ON_HALF_APPLES) * scene.gallery.half_apples, 1 - scene.gallery.half_apples
    as_a_face = 3 * stand_in * scene.taught
    return {
        "margin": _term(scene, say * margins),
        "margin, undrawn": _term(scene, stand_in * margins * (1 - scene.drawn[:, None])),
        "near a sample": _term(scene, as_a_face * np.clip(_USUAL_DISTANCE - nearest, -1.5, 1)),
        "as near as the rest": _term(scene, as_a_face * np.clip(scene.usual(nearest) - nearest, -2, 0.5)),
        "like a taught edge": _term(scene, edge=3 * stand_in * np.clip(3 * nearer_an_edge, -1, 1)),
    }


def _compared(scene: Scene) -> Comparison:
    """With each label, and last with the pieces that were taught on edge. NaN where the head has no word."""
    labels = [*scene.gallery.labels, EDGE]
    if not (fitted := scene.gallery.head):
        unknown = np.full((len(scene.things), len(labels)), np.nan)
        return Comparison(unknown, unknown, np.full((len(labels), len(labels)), np.nan))
    return fitted.compare([one.features for one in scene.things], labels)


def _margins(seen: Comparison) -> np.ndarray:
    """(things, labels): how far short of each label's boundary with the best, over the distance to that."""
    to_means = seen.to_mean[:, :-1]
    best = np.nan_to_num(to_means, nan=np.inf).argmin(1)
    least = np.take_along_axis(to_means, best[:, None], 1)
    return np.asarray(np.nan_to_num((least - to_means) / np.sqrt(seen.between_means[best, :-1] * least)))


def overlay(scene: Scene) -> Terms:
    """Where faces vie at the second look, each one's nearest sample is laid over the thing."""
    worse = np.zeros(scene.similarity.shape)
    for at, (thing, alike) in enumerate(zip(scene.things, scene.similarity, strict=True)):
        ranked = np.argsort(-alike)[:_MOST_RIVALS]
        rivals = [label for label in ranked if alike[label] > max(alike.max() - _CLOSE_CALL, 0.3)]
        if thing.careful and len(rivals) > 1 and alike.max() > 0.5:
            samples = [scene.gallery.taught[scene.nearest[at, label]] for label in rivals]
            left = np.array([mismatch(thing.face, sample.face) for sample in samples])
            worse[at] = left.max() - left.min()
            worse[at, rivals] = left - left.min()
    return {"residual": _term(scene, -2 * np.minimum(worse, 1.5) * scene.taught)}


def tokens(scene: Scene) -> Terms:
    """Likeness to the things that are known to be no pieces."""
    return {"like one": _term(scene, ignore=8 * np.maximum(scene.token_similarity - 0.5, 0))}


def size(scene: Scene) -> Terms:
    """A set's pieces are of one size, as nearly as its samples are."""
    taught = [one.radius for one in scene.gallery.taught]
    off = np.abs(scene.plane.sizes) / (0.06 + (np.log(taught).std() if taught else 0.02))
    return _each_kind(scene, {"far off": _for_a_piece(scene, -np.clip(off - 2, 0, 12))})


def place(scene: Scene) -> Terms:
    """Stand-ins lie together, though a half apple may roll far. A second sight of a piece lies over it."""
    apart = np.linalg.norm(scene.centres[:, None] - scene.centres, axis=2) / scene.radii
    np.fill_diagonal(apart, np.inf)
    to_middle = np.linalg.norm(scene.centres - scene.usual(scene.centres), axis=1) / scene.usual(scene.radii)
    outlying = np.log(np.clip(to_middle / max(float(scene.usual(to_middle)), 3), 1.5, 8) / 1.5)
    scores = np.array([one.detection.score for one in scene.things])
    over = (np.clip(1.6 - apart, 0, 1) * (scores > scores[:, None])).max(1)
    return {
        "outlying": _for_a_piece(scene, -2 * outlying * (1 - scene.gallery.half_apples)),
        **_each_kind(scene, {"over another": _for_a_piece(scene, -3 * over)}),
    }


def arrival(scene: Scene) -> Terms:
    came = np.array(scene.arrivals)
    return {
        "later": _for_a_piece(scene, -3 * (came == Arrival.LATER)),
        "perhaps earlier": _for_a_piece(scene, -3 * (came == Arrival.PERHAPS_EARLIER)),
        "earlier": _for_a_piece(scene, -3 * (came >= Arrival.EARLIER)),
    }


WITNESSES: Mapping[str, Witness] = {
    one.__name__: one
    for one in (prior, context, head, overlay, shape, paint, peel, tokens, size, place, arrival)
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
