"""Find the set in a calibration photo, where it is laid out in two rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from granny_cv.errors import Message
from granny_cv.vision.calibration.arrangement import heaped, is_laid_out, is_part_of_a_set, lie_in_rows
from granny_cv.vision.calibration.marks import Marks, candidates_at, mended, unnamed
from granny_cv.vision.calibration.refusal import PHOTO, CalibrationError, Side
from granny_cv.vision.colour import rim_colours, tone_and_hue
from granny_cv.vision.detector import BEST_RADIUS, USUAL_SIDE, circles, detect, detect_at_best_scale
from granny_cv.vision.encoder import Candidate, encode, suppress_duplicates
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Shape
from granny_cv.vision.quality import all_blurred, brightness, out_of_focus
from granny_cv.vision.registration import (
    PLAINLY_UNCHANGED,
    UNCHANGED,
    Snapshot,
    alignment,
    residuals_at,
    resizing,
)

_TOO_DARK = 40  # grey levels
_TOO_SMALL = 10  # pixels of radius
_MOST_DISORDER = 11.0
_GROUPS_TRIED = 3  # of each size; among many more, some tokens would lie in rows by chance
_IN_A_HEAP = 0.25  # what is left of the merit of a thing that overlaps its like
_CONVINCING = 2.5  # mean log odds of being a piece, which no set of discs reaches
_TIDY = 4.0  # the most disorder in rows that vouch for a doubtful piece
_IN_BOTH = (6.0, 1.5)  # log odds against a thing that is plainly, or only just, the same in both photos
_UNTURNED = 3.0  # the most log odds against one, once no set is to be found without it
_LYING, _PLAINLY = [Shape.FLAT, Shape.DOME, Shape.DISC, Shape.BALL], 0.9  # a bottle cap may stand in
_SLANTS = np.radians(np.arange(-30, 31, 3))  # of the rows


class CalibrationPhoto:
    """One of the two photos. `other` is the other one, if it has been taken yet."""

    def __init__(self, models: Models, image: np.ndarray, other: np.ndarray | None = None) -> None:
        self.models, self.image = models, image
        self._candidates: dict[float, list[Candidate]] = {}
        self._round_things: dict[float, list[Candidate]] = {}
        self._snapshots = None if other is None else (Snapshot(other), Snapshot(image))
        if self._snapshots:
            found = circles([one.detection for one in self.candidates()])
            self._homography = alignment(*self._snapshots, resizing(*self._snapshots), found)

    def candidates(self, zoom: float = 1) -> list[Candidate]:
        if zoom not in self._candidates:
            found = detect_at_best_scale(self.models, self.image, USUAL_SIDE * zoom)
            self._candidates[zoom] = encode(self.models, self.image, found)
        return self._candidates[zoom]

    def round_things(self, zoom: float = 1) -> list[Candidate]:
        if zoom not in self._round_things:
            self._round_things[zoom] = self._looked_at_closely(zoom)
        return self._round_things[zoom]

    def _looked_at_closely(self, zoom: float) -> list[Candidate]:
        likely = suppress_duplicates(
            seen for seen in self.candidates(zoom) if seen.chances[Shape.NOTHING] < 0.9
        )
        closer = encode(self.models, self.image, [seen.recentred() for seen in likely], augmented=True)
        return suppress_duplicates(
            seen for seen in closer if seen.chances[Shape.NOTHING] < 0.7 and seen.visible > 0.5
        )

    def around(self, zoom: float = 1) -> list[Candidate]:
        """Every round thing, however little of it shows."""
        return suppress_duplicates(
            seen for seen in self.candidates(zoom) if seen.chances[Shape.NOTHING] < 0.7
        )

    def in_both(self, things: Sequence[Candidate]) -> np.ndarray:
        return self._residuals(things) < UNCHANGED

    def merits(self, things: Sequence[Candidate], most_against: float = math.inf) -> np.ndarray:
        against = np.interp(self._residuals(things), (PLAINLY_UNCHANGED, UNCHANGED), _IN_BOTH, right=0)
        return np.asarray(np.array([_merit(one) for one in things]) - np.minimum(against, most_against))

    def _residuals(self, things: Sequence[Candidate]) -> np.ndarray:
        if not self._snapshots:
            return np.ones(len(things))
        return residuals_at(*self._snapshots, self._homography, circles([one.detection for one in things]))


def pieces_in_layout(
    photo: CalibrationPhoto, side: Side, count: int, top: int = 0, marks: Marks | None = None
) -> list[Candidate]:
    """The pieces, in no order, or a CalibrationError. `top` of them, if any, are expected in an upper row."""
    if brightness(photo.image) < _TOO_DARK:
        raise CalibrationError(Message("photo-dark", photo=PHOTO[side]), "dark", side)
    pieces = [] if marks and marks.approved else _search(photo, count, top)
    pieces = _without_shadows(pieces) if side == "faces" else pieces  # a dark dome is too like a shadow
    only_tokens = not (marks and marks.approved) and _are_only_tokens(photo, pieces, count)
    pieces = [] if only_tokens else pieces
    if marks:
        marked = mended(photo.models, photo.image, side, marks.approved or unnamed(pieces), marks)
        pieces = candidates_at(photo.models, photo.image, marked)
    # Large pieces can bear a blur that would hide small ones.
    if all_blurred(photo.image) and (len(pieces) != count or out_of_focus(photo.image, unnamed(pieces))):
        raise CalibrationError(Message("photo-blurred", photo=PHOTO[side]), "blurred", side)
    if pieces and np.median([seen.radius for seen in pieces]) < _TOO_SMALL:
        raise CalibrationError(Message("pieces-small", photo=PHOTO[side]), "small", side)
    if only_tokens and not marks:
        raise CalibrationError(Message("only-tokens", photo=PHOTO[side], count=count), "tokens", side)
    if len(pieces) != count:
        message = Message("piece-count", found=len(pieces), photo=PHOTO[side], count=count)
        raise CalibrationError(message, "count", side, unnamed(pieces))
    return pieces


def _search(photo: CalibrationPhoto, count: int, top: int) -> list[Candidate]:
    pieces = _at_the_best_zoom(photo, count, top)
    if count / 2 <= len(pieces) < count or (len(pieces) == count and top and not in_rows(pieces, top)):
        pieces = _by_paint_and_place(photo, pieces, count, top or count // 2) or pieces
    if len(pieces) < count:  # a piece that was not turned over is then refused as that, by `check_sides`
        things = photo.round_things()
        with_unturned = _the_set(things, photo.merits(things, _UNTURNED), photo.around(), count, top)
        pieces = with_unturned if len(with_unturned) == count else pieces
    return pieces


def _without_shadows(pieces: list[Candidate]) -> list[Candidate]:
    """The search knows how many to find, so a shadow can fill a gap. Beside plain half apples it shows."""
    usual = np.median([one.detection.score for one in pieces] or [0])
    lying = [one for one in pieces if one.shape[_LYING].sum() > 0.5 and one.detection.score > 0.45 * usual]
    plainly = sum(one.shape[Shape.FLAT : Shape.DOME + 1].sum() > _PLAINLY for one in pieces)
    return lying if plainly >= len(pieces) - 2 else pieces


def _are_only_tokens(photo: CalibrationPhoto, found: list[Candidate], count: int) -> bool:
    among_many = len(photo.round_things()) >= max(count, 2 * len(found))
    return len(found) < count and among_many and not is_part_of_a_set(found, photo.around(), count)


def _at_the_best_zoom(photo: CalibrationPhoto, count: int, top: int) -> list[Candidate]:
    """A set of little merit may be the dots of a cloth, which can hide the pieces at one scale."""
    tries = []
    for zoom in (1, 1.6, 0.55):
        things = photo.round_things(zoom)
        tries.append(found := _the_set(things, photo.merits(things), photo.around(zoom), count, top))
        confirmed = len(tries) == 2 and len(tries[0]) == len(found) > count / 2
        if (len(found) == count or confirmed) and photo.merits(found).mean() > _CONVINCING:
            break
    whole_sets = [found for found in tries if len(found) == count]
    if whole_sets:
        return max(whole_sets, key=lambda found: photo.merits(found).sum())
    return min(tries, key=lambda found: (not lie_in_rows(found, count), abs(len(found) - count)))


def _merit(seen: Candidate) -> float:
    """Log odds of being a piece. A disc may be a stand-in, so it counts for a little."""
    shape = seen.chances
    piece = (
        shape[Shape.FLAT]
        + shape[Shape.DOME]
        + 0.5 * (shape[Shape.BALL] + shape[Shape.EDGE])
        + 0.2 * shape[Shape.DISC]
    )
    return min(4.0, math.log((piece + 0.02) / (shape[Shape.NOTHING] + 0.05 * shape[Shape.DISC])))


def _the_set(
    things: list[Candidate], merits: np.ndarray, around: list[Candidate], count: int, top: int
) -> list[Candidate]:
    """The likeliest `count` things of one size that lie together; fewer or more if the photo says so."""
    # A heap must not crowd stand-ins off the shortlist.
    merits = np.where(heaped(things, around) & (merits > 0), _IN_A_HEAP * merits, merits)
    ranked = _shortlist(things, merits, count, least=0)
    for size in range(min(count, len(ranked)), 0, -1):
        groups = np.array(list(combinations(ranked, size)))
        faults = _disorder(things, groups, top if size == count else 0)
        for best in np.argsort(faults - merits[groups].sum(1))[:_GROUPS_TRIED]:
            chosen = [things[index] for index in groups[best]]
            if faults[best] < _MOST_DISORDER and is_laid_out(chosen, around, count):
                others = [things[at] for at in ranked if at not in groups[best] and merits[at] > 3.9]
                return chosen + [seen for seen in others if size == count and _belongs(seen, chosen)]
    return []


def _shortlist(things: list[Candidate], merits: np.ndarray, count: int, least: float) -> list[int]:
    """Few enough to try every choice of them. Those far from the likeliest give way to those among them."""
    if not things:
        return []
    places = np.array([seen.centre for seen in things])
    likeliest = np.argsort(-merits)[:count]
    away = np.linalg.norm(places - np.median(places[likeliest], axis=0), axis=1) / things[likeliest[0]].radius
    order = np.argsort(0.25 * np.maximum(away - 7, 0) - merits)
    return [int(index) for index in order if merits[index] > least][: count + 6]


def _by_paint_and_place(
    photo: CalibrationPhoto, likely: list[Candidate], count: int, top: int
) -> list[Candidate]:
    """In flat light a piece is much like a print. One in the others' paint, and in their rows, will do."""
    image, radius = photo.image, float(np.median([seen.radius for seen in likely]))
    found = [
        one
        for zoom in (1.0, 1.5)
        for one in detect(photo.models, image, zoom * BEST_RADIUS * max(image.shape[:2]) / radius)
        if min(math.dist((one.x, one.y), seen.centre) for seen in likely) < 7 * radius
        and abs(math.log(one.radius / radius)) < 0.3
    ]
    found.sort(key=lambda one: -one.score * (0.2 + one.half_apple))
    things = suppress_duplicates([*likely, *encode(photo.models, image, found[: 6 * count], augmented=True)])
    paints = rim_colours([seen.face(image) for seen in things])
    tone, hue = tone_and_hue(paints[:, None] - paints[: len(likely)])
    fellows = ((np.abs(tone) < 0.25) & (hue < 0.07) & (np.eye(len(things), len(likely)) == 0)).sum(1)
    merits = photo.merits(things) + 1.5 * np.minimum(fellows, 2)
    ranked = _shortlist(things, merits, count, least=-1.5)
    if len(ranked) < count:
        return []
    groups = np.array(list(combinations(ranked, count)))
    faults = _disorder(things, groups, top)
    best = (merits[groups].sum(1) - 2 * faults).argmax()
    chosen = [things[index] for index in groups[best]]
    return chosen if faults[best] < _TIDY and is_laid_out(chosen, photo.around(), count) else []


def _disorder(things: list[Candidate], groups: np.ndarray, top: int) -> np.ndarray:
    """For each group of indices, how unlike a laid-out set it is, in log odds."""
    places = np.array([seen.centre for seen in things])[groups]
    radii = np.array([seen.radius for seen in things])[groups]
    radius = np.median(radii, axis=1, keepdims=True)
    apart = np.linalg.norm(places[:, :, None] - places[:, None], axis=3) / radius[..., None]
    nearest = np.where(apart > 0, apart, np.inf).min(2, initial=99)
    odd_size = np.maximum(np.abs(np.log(radii / radius)) - 0.12, 0) * 25
    # A disc among the pieces is a stand-in. Discs that lie apart, even together, are tokens.
    solid = np.array([seen.half_apple > 0.5 for seen in things])[groups]
    core = solid | (solid.mean(1, keepdims=True) < 0.6)
    to_core = np.where((apart > 0) & core[:, None], apart, np.inf).min(2, initial=99)
    astray = np.maximum(to_core / np.median(nearest, axis=1, keepdims=True) - 1.7, 0) * np.where(core, 6, 20)
    overlapping = np.maximum(1.5 - nearest, 0) * 8
    faults = (odd_size + astray + overlapping).sum(1)
    if 0 < top < groups.shape[1]:
        down = np.sort(places @ np.array([np.sin(_SLANTS), np.cos(_SLANTS)]), axis=1)
        ragged = (np.ptp(down[:, :top], axis=1) + np.ptp(down[:, top:], axis=1)).min(1) / radius[:, 0]
        faults += np.clip(2 * (ragged - 1.2), 0, 5)
    return np.asarray(faults)


def _belongs(seen: Candidate, chosen: list[Candidate]) -> bool:
    """Whether this is plainly one more of the same. Beside rows, it must lie in one of them."""
    if lie_in_rows(chosen, len(chosen)) and not lie_in_rows([*chosen, seen], len(chosen) + 1):
        return False
    near = min(math.dist(seen.centre, other.centre) for other in chosen) / seen.radius
    size = abs(math.log(seen.radius / float(np.median([other.radius for other in chosen]))))
    return 1.8 < near < 6 and size < 0.12 and seen.detection.score > 0.75


def in_rows(pieces: list[Candidate], top: int) -> list[Candidate] | None:
    """The `top` pieces of the upper row from left to right, then the rest. None if there are no rows."""
    places = np.array([seen.centre for seen in pieces])
    best: tuple[float, np.ndarray] | None = None
    for slant in _SLANTS:
        down = places @ [np.sin(slant), np.cos(slant)]
        order = np.argsort(down)
        rows = [down[row] for row in (order[:top], order[top:]) if len(row)]
        ragged = max(np.ptp(row) for row in rows)
        gap = rows[1].min() - rows[0].max() if len(rows) == 2 else 2 * pieces[0].radius
        if gap > 0.6 * ragged and (best is None or gap - ragged > best[0]):
            best = gap - ragged, order
    if best is None:
        return None
    return [
        pieces[index]
        for row in (best[1][:top], best[1][top:])
        for index in sorted(row, key=lambda i: places[i, 0])
    ]
