"""What hands do to the pieces, frame by frame: each frame is the pieces in view, and where the palm is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scripts.evaluation.film_set import FilmSet, Lying
from scripts.synth.paint import Rng

Moment = tuple[list[Lying], np.ndarray | None]
_OUT_OF_THE_PICTURE = 16  # radii towards the players


def tumbling(rng: Rng, film: FilmSet, landed: list[Lying]) -> Iterator[Moment]:
    """They fly in from the players' side, turning over, and the last may still roll when the rest lie."""
    start, frames = -11 * film.camera.away + rng.normal(0, 3, 2), rng.integers(3, 7, len(landed))
    for frame in range(max(frames)):
        flying = []
        for one, last in zip(landed, frames, strict=True):
            left, way = max(0, 1 - frame / last), start - one.spot
            speed = way * (left**1.5 - max(0, left - 1 / last) ** 1.5)
            side = bool(rng.integers(2)) if left else one.is_flat_up
            flying.append(replace(one, is_flat_up=side, spot=one.spot + left**1.5 * way, speed=tuple(speed)))
        yield flying, None


def scooping(film: FilmSet, lying: list[Lying], leaves: bool) -> Iterator[Moment]:
    """Unless the hand `leaves`, it throws again straight from the table."""
    middle = _middle(lying)
    yield from ((lying, palm) for palm in _reaching(film, middle))
    yield _part_way(lying, [middle] * len(lying), 0.5), middle
    yield [], middle
    yield from (([], palm) for palm in _reaching(film, middle)[::-1][: 2 if leaves else 1])


def sweeping(film: FilmSet, lying: list[Lying], swept: list[Lying]) -> Iterator[Moment]:
    start, end = _middle(lying), _middle(swept)
    yield from ((lying, palm) for palm in _reaching(film, start))
    for share in (0.25, 0.5, 0.75, 1):
        yield _part_way(lying, [one.spot for one in swept], share), start + share * (end - start)
    yield from ((swept, palm) for palm in _reaching(film, end)[::-1])


def counting_off(film: FilmSet, lying: list[Lying], swept: list[Lying]) -> Iterator[Moment]:
    """Two at a time, by the fingertips."""
    for done in range(2, len(lying) + 1, 2):
        yield swept[: done - 2] + lying[done - 2 :], lying[done - 1].spot - 6 * film.camera.away
        yield swept[:done] + lying[done:], swept[done - 1].spot - 6 * film.camera.away


def gathered(rng: Rng, film: FilmSet, lying: list[Lying]) -> list[Lying]:
    """The same pieces, the same way up, close together somewhere else."""
    [middle] = film.free_spots(1, rng.normal(0, 2, 2), 3.5)
    spots = film.free_spots(len(lying), middle, 1.5)
    return [replace(one, spot=spot) for one, spot in zip(lying, spots, strict=True)]


def _middle(pieces: list[Lying]) -> np.ndarray:
    return np.asarray(np.mean([one.spot for one in pieces], 0))


def _reaching(film: FilmSet, target: np.ndarray) -> list[np.ndarray]:
    return [target - share * _OUT_OF_THE_PICTURE * film.camera.away for share in (0.7, 0.3)]


def _part_way(pieces: list[Lying], ends: list[np.ndarray], share: float) -> list[Lying]:
    return [
        replace(
            one, spot=one.spot + share * (end - one.spot), speed=tuple((end - one.spot) / 4 * (share < 1))
        )
        for one, end in zip(pieces, ends, strict=True)
    ]
