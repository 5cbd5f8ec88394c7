"""Tell a set that somebody laid out from tokens that happen to lie there, by their places.

Tokens can have the pieces' paint and shape, and stand-ins can be as flat as tokens. But tokens lie in heaps,
or far apart. Some of a heap always lie in rows, so rows vouch only for things that lie clear of their like.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from granny_cv.game.faces import PICTURES
from granny_cv.vision.encoder import Candidate

Things = Sequence[Candidate]

_SLANTS = np.radians(np.arange(-60, 61, 3))  # of rows on the table; a low camera shows them as slighter
# Lengths are in radii, along the table.
_OVERLAPPING, _TOUCHING, _BESIDE, _NEAR, _FARTHEST_ROW = 1.6, 2.1, 2.3, 8.0, 12.0
_NEAT, _ROUGH = 1.3, 2.6  # how far a row's pieces may stray across it
_SAME_THING = 0.75  # radii in the picture, between two sights of one thing
_LEAST_SQUASH = 0.35  # of the table by a low camera: that of 20 degrees
_SAME_SIZE = 0.3  # the logarithm of a ratio of radii
_FLATTER = 0.4  # less chance of being a half apple, which makes a thing another kind of thing


def is_laid_out(group: Things, around: Things, count: int) -> bool:
    """Whether `group` could be all or part of a set of `count`. `around` is every round thing in view."""
    places, beside = _on_the_table(group, group), _beside_their_like(group, around, _BESIDE)
    if beside.mean() > 0.5:
        return False
    if _in_rows(places, _NEAT, count):
        return True
    nearest = _gaps(places).min(1)
    is_crowded = (beside | (nearest < _TOUCHING)).mean() > 0.25 or nearest.min() < _OVERLAPPING
    is_rough = _in_rows(places, _ROUGH, count)
    if is_crowded or _has_strays(group, places, beside, _NEAT if is_rough else _ROUGH, count):
        return False
    # Rows may be forgotten only by half apples, and only where there is little to mistake for them.
    is_unmistakable = np.median(_solidity(group)) > 0.5 and 2 * _their_like(group, around).sum() < len(group)
    return is_rough or bool(is_unmistakable and _together(places))


def is_part_of_a_set(group: Things, around: Things, count: int) -> bool:
    """Among many tokens a few always lie in rows. Part of a set is most of it, and lies clear of them."""
    if not lie_in_rows(group, count):
        return False
    crowded = _gaps(_on_the_table(group, group)).min(1) < _TOUCHING
    return 2 * int((~crowded & ~_beside_their_like(group, around, _BESIDE)).sum()) > count


def lie_in_rows(group: Things, count: int) -> bool:
    return bool(group) and _in_rows(_on_the_table(group, group), _ROUGH, count)


def heaped(things: Things, around: Things) -> np.ndarray:
    """For each, whether it lies on or under a thing like itself, as no piece that is laid out does."""
    radii = np.array([one.radius for one in things])[:, None]
    squashes = np.maximum(_LEAST_SQUASH, [-one.up[2] for one in things])[:, None]
    right, down = (_centres(things).T[..., None] - _centres(around).T[:, None]) / radii
    overlaps = (np.hypot(right, down) > _SAME_THING) & (np.hypot(right, down / squashes) < _OVERLAPPING)
    return np.asarray((overlaps & _could_pass(around, radii, _solidity(things)[:, None])).any(1))


def _could_pass(things: Things, radius: float | np.ndarray, solidity: float | np.ndarray) -> np.ndarray:
    """For a thing of that size and shape. Beside half apples, a print or a flat token could not."""
    sizes = np.log(np.array([one.radius for one in things]) / radius)
    return np.asarray((np.abs(sizes) < _SAME_SIZE) & (_solidity(things) > solidity - _FLATTER))


def _their_like(group: Things, around: Things) -> np.ndarray:
    """Which of the things `around` are not members, but could pass for them."""
    radius = float(np.median([one.radius for one in group]))
    in_picture = np.linalg.norm(_centres(group)[:, None] - _centres(around), axis=2) / radius
    alike = _could_pass(around, radius, float(np.median(_solidity(group))))
    return np.asarray(alike & (in_picture > _SAME_THING).all(0))


def _beside_their_like(group: Things, around: Things, reach: float) -> np.ndarray:
    apart = np.linalg.norm(_on_the_table(group, group)[:, None] - _on_the_table(around, group), axis=2)
    return np.asarray(((apart < reach) & _their_like(group, around)).any(1))


def _has_strays(
    group: Things, places: np.ndarray, beside: np.ndarray, most_ragged: float, count: int
) -> bool:
    """Whether most lie in rows, and the rest are out of them and doubtful in some other way too."""
    nearest, solidity = _gaps(places).min(1), _solidity(group)
    doubtful = beside | (nearest > 1.5 * np.median(nearest)) | (solidity < np.median(solidity) - _FLATTER)
    strays = (some for size in (1, 2) for some in combinations(np.flatnonzero(doubtful), size))
    rests = (np.delete(places, some, 0) for some in strays)
    return any(len(rest) > 4 and _in_rows(rest, most_ragged, count) for rest in rests)


def _solidity(things: Things) -> np.ndarray:
    return np.array([one.half_apple for one in things])


def _centres(things: Things) -> np.ndarray:
    return np.array([one.centre for one in things]).reshape(-1, 2)


def _on_the_table(things: Things, group: Things) -> np.ndarray:
    """(n, 2): as if seen from above, by the size and slant of `group`."""
    squash = max(_LEAST_SQUASH, float(np.median([-one.up[2] for one in group])))
    radius = float(np.median([one.radius for one in group]))
    return np.asarray(_centres(things) / [radius, radius * squash])


def _gaps(places: np.ndarray) -> np.ndarray:
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    return np.where(np.eye(len(places), dtype=bool), np.inf, apart)


def _together(places: np.ndarray) -> bool:
    """Whether short steps lead from each to every other."""
    near, reached = _gaps(places) < _NEAR, np.arange(len(places)) == 0
    for _ in places:
        reached |= near[reached].any(0)
    return bool(reached.all())


def _in_rows(places: np.ndarray, most_ragged: float, count: int) -> bool:
    """Two rows side by side, evenly spaced, and no longer than a set of `count` makes. They may have gaps."""
    if len(places) < 3 or _gaps(places).min() < _OVERLAPPING:
        return False
    longest = max(len(PICTURES), count - len(PICTURES))
    for slant in _SLANTS:
        along, across = (places @ [[np.cos(slant), np.sin(slant)], [-np.sin(slant), np.cos(slant)]]).T
        order = np.argsort(across)
        is_one_row = np.ptp(across) < most_ragged and len(places) <= longest
        rows = [order] if is_one_row else np.split(order, [np.diff(across[order]).argmax() + 1])
        if any(len(row) > longest or np.ptp(across[row]) >= most_ragged for row in rows):
            continue
        steps = np.concatenate([np.diff(np.sort(along[row])) for row in rows])
        step = np.median(steps)
        is_even = steps.min() > 0.55 * step and step < _NEAR
        if is_even and np.ptp(along) < (longest - 0.3) * step and np.ptp(across) < _FARTHEST_ROW:
            return True
    return False
