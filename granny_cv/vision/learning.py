"""Take samples in today's light from a roll that was read beyond doubt.

Each must match what the user taught, never only what was learned before it, so no name can drift.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from granny_cv.vision.detector import CONFIDENT, Detection
from granny_cv.vision.gallery import sample_of
from granny_cv.vision.profile import PLAY, Sample
from granny_cv.vision.reader import Findings, Reader
from granny_cv.vision.things import Inspection
from granny_cv.vision.tokens import spare_pieces, token_samples

_MOST_A_ROLL = 2  # of pieces, and as many of tokens
_TOKENS_TRIED = 4
_LEAST_MATCH, _LEAST_LEAD = 0.68, 0.12  # in similarity to the user's samples
_NOTHING_NEW = 0.92
_IN_FULL_VIEW = 0.9


def samples_from_play(
    reader: Reader, picture: Inspection, found: Findings, lay_before: Sequence[Detection]
) -> list[Sample]:
    """`lay_before` are the things that were on the table before this throw."""
    return _pieces(reader, picture, found) + _tokens(reader, picture, found, lay_before)


def _pieces(reader: Reader, picture: Inspection, found: Findings) -> list[Sample]:
    taught, novel = reader.gallery.taught, {}
    assert found.testimony
    scene = found.testimony.scene
    for piece in found.reading.pieces:
        thing, own = found.thing(piece), taught.labels == piece.label
        seen, alike = thing.estimate, taught.similarity(thing.embeddings).max(0)
        known = scene.similarity[found.index(piece), scene.outcomes.index(piece.label)]
        vouched = alike[own].max(initial=0) > max(_LEAST_MATCH, alike[~own].max(initial=0) + _LEAST_LEAD)
        if vouched and min(seen.visible, seen.legible) > _IN_FULL_VIEW and known < _NOTHING_NEW:
            novel[piece.label] = known, seen
    least_known = sorted(novel, key=lambda label: novel[label][0])[:_MOST_A_ROLL]
    return [sample_of(picture.image, novel[label][1], label, PLAY) for label in least_known]


def _tokens(
    reader: Reader, picture: Inspection, found: Findings, lay_before: Sequence[Detection]
) -> list[Sample]:
    places = np.array([(piece.x, piece.y) for piece in found.reading.pieces])
    apart = [one for one in lay_before if np.hypot(*(places - [one.x, one.y]).T).min() > 1.5 * one.radius]
    deceptive = [one for one in apart if one.score > CONFIDENT and reader.gallery.promising(one)]
    things = picture.poses(sorted(deceptive, key=lambda one: -one.half_apple)[:_TOKENS_TRIED])
    things = [one for one in things if reader.gallery.piece_shaped(one)]
    spare = spare_pieces(reader.models, picture.image, things, reader.gallery.taught)
    tokens = [one for one, is_spare in zip(things, spare, strict=True) if not is_spare]
    return token_samples(reader.models, picture.image, tokens, reader.gallery.ignored, PLAY, _MOST_A_ROLL)
