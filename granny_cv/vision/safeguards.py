"""Limits on what the fitted evidence may conclude, for cases too rare in its data to be fitted."""

from __future__ import annotations

import numpy as np

from granny_cv.game.decoding import SURE
from granny_cv.game.tallies import TOO_FEW
from granny_cv.vision.scene import Arrival, Scene

_SLIPS = 0.7  # the share of the corrections that the other samples speak against which are slips
SAME_LOOK, _COPY, _NEARLY, _CLEARLY = 0.65, 0.8, 0.03, 0.1  # similarities
_MISREAD, _SHORT_OF_PLAIN = 0.02, 0.99 * SURE / (1 - SURE)  # odds


def safeguarded(scene: Scene, log_odds: np.ndarray) -> np.ndarray:
    """(things, outcomes): from the witnesses' summed log-odds, the chances that decoding gets."""
    any_piece = np.logaddexp.reduce(log_odds[:, :-1], 1)
    as_a_piece = _if_likest_a_token(scene, _if_it_lay_there(scene, any_piece - log_odds[:, -1]))
    limited = np.column_stack([log_odds[:, :-1], any_piece - as_a_piece])
    odds = np.exp(limited - limited.max(1, keepdims=True))
    return _allowing_for_disputes(scene, odds / odds.sum(1, keepdims=True))


def copied(scene: Scene) -> list[bool]:
    """Whether each thing is like a taught token, or of a face that something on the table copies."""
    lying = scene.similarity[np.array(scene.arrivals) >= Arrival.EARLIER].max(0, initial=0)
    return list((np.maximum(lying[scene.similarity.argmax(1)], scene.token_similarity) > _COPY).tolist())


def _if_likest_a_token(scene: Scene, as_a_piece: np.ndarray) -> np.ndarray:
    """A token that lies on a piece looks as thick as one. Its print gives it away, so it is never plain.

    It is `copied`, too, so decoding asks about it.
    """
    is_likest = scene.token_similarity > np.maximum(scene.similarity.max(1) + _CLEARLY, _COPY)
    return np.where(is_likest, np.minimum(as_a_piece, np.log(_SHORT_OF_PLAIN)), as_a_piece)


def _if_it_lay_there(scene: Scene, as_a_piece: np.ndarray) -> np.ndarray:
    came = np.array(scene.arrivals)
    # What lay there before is heard, and was fitted, only in short rolls. That must not count twice.
    as_a_piece = as_a_piece + np.log(TOO_FEW) * (came == Arrival.EARLIER)
    # However it looks, a thing that has lain beside a whole set is none of that set, unless we misread.
    return np.asarray(np.minimum(as_a_piece, np.where(came == Arrival.FIXTURE, np.log(_MISREAD), np.inf)))


def _allowing_for_disputes(scene: Scene, chances: np.ndarray) -> np.ndarray:
    """The piece that looks most like a disputed correction may be what that says, so it is asked about."""
    disputed = scene.gallery.disputed
    for sample, alike in zip(disputed, scene.similarity_to(disputed).T, strict=True):
        alike = alike * (alike > scene.similarity.max(1) - _NEARLY) * (chances[:, -1] < 0.5)
        if alike[at := alike.argmax()] > SAME_LOOK:
            moved = (1 - _SLIPS) * chances[at, :-1]
            chances[at, :-1] -= moved
            chances[at, scene.outcomes.index(sample.label)] += moved.sum()
    return chances
