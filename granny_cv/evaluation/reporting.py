"""Makes a report of some rolls, from which their misreads can be shown again on another computer."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from granny_cv import __version__
from granny_cv.capture.held_photo import to_jpeg
from granny_cv.errors import GrannyError
from granny_cv.evaluation.trials import compare
from granny_cv.game.decoding import decode
from granny_cv.game.questions import usual_radius
from granny_cv.game.rolls import Roll, Version
from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import judge
from granny_cv.reading import IGNORE, Area, Piece, Reading
from granny_cv.storage.labels import TEST, Frame, MarkedPhoto
from granny_cv.storage.reports import About, Report
from granny_cv.versions import Record
from granny_cv.vision.reader import Findings, Reader

_MARGINS = (4, 10)  # radii from a piece's middle. The wider is used only if the misread needs it
_WHOLE_PIECE = 1.5  # radii
_JPEG_BLOCK = 16  # a crop on the blocks' grid is compressed again with almost no loss


def make_report(
    rolls: Iterable[Roll],
    reader: Reader,
    rules: Rules,
    lessons: Collection[str] = (),
    area: Area | None = None,
) -> Report:
    """`lessons` are the ids of what these rolls taught, which the report's set has yet to learn.

    Rolls with no photo are left out. It reads each photo again, so it takes a moment.
    """
    shown = sorted((roll for roll in rolls if roll.now.photo), key=lambda roll: roll.number)
    if not shown:
        raise GrannyError("report-needs-photo")
    before = (one for one in reader.profile.samples if not one.lesson or one.lesson not in lessons)
    reader = reader.with_profile(replace(reader.profile, samples=tuple(before)))
    entries = [
        _entry(roll, Path(f"roll-{number:02}.jpg"), reader, rules, area or Area())
        for number, roll in enumerate(shown, 1)
    ]
    # A lesson's id means something only on this computer.
    profile = replace(
        reader.profile, samples=tuple(replace(one, lesson="") for one in reader.profile.samples)
    )
    about = About(
        __version__, f"{reader.models.folder.name} {reader.models.version}", [e[1] for e in entries]
    )
    return Report.of([photo for photo, _ in entries], profile, rules, about)


def _entry(roll: Roll, path: Path, reader: Reader, rules: Rules, area: Area) -> tuple[MarkedPhoto, Record]:
    as_read = next(version.reading for version in roll.versions if version.photo is roll.now.photo)
    marked, image = _marked(roll.now, path), roll.now.photo.image()
    things = [*marked.pieces, *as_read.pieces, *(spare for spare in as_read.spares if spare.guesses)]
    tries = []
    for margin in _MARGINS:
        left, top, right, bottom = _box(things, as_read, margin, area)
        frame = Frame(left, top, as_read.width, as_read.height)
        photo = replace(marked, frame=frame, data=to_jpeg(image[top:bottom, left:right], quality=95))
        found = reader.examine(reader.inspect(photo.load()))
        again = compare(decode(found.reading, rules), as_read.pieces, True, rules)
        shows_again = all(then == now for then, now in again.pairs)
        record = {"file": path.name, "origin": roll.now.origin, "shows_again": shows_again}
        record["at_the_table"] = _said(as_read, rules, frame)
        record["from_this_photo"] = _said(again.said.reading, rules, frame, found)
        tries.append((photo, record))
        if shows_again:
            return tries[-1]
    return tries[0]


def _marked(version: Version, path: Path) -> MarkedPhoto:
    """A piece that was added with no place is left out, and so the marks are not complete."""
    told = [lesson for lesson in version.lessons if lesson.photo is version.photo]
    checked = {(lesson.piece.x, lesson.piece.y) for lesson in told}
    pieces = [piece for piece in version.reading.pieces if (piece.x, piece.y) not in version.unseen]
    is_complete = len(pieces) == len(version.reading.pieces)
    pieces += [lesson.piece.named(IGNORE) for lesson in told if lesson.label == IGNORE]
    unchecked = frozenset(at for at, piece in enumerate(pieces) if (piece.x, piece.y) not in checked)
    return MarkedPhoto(path, TEST, is_complete, tuple(one.named(one.label) for one in pieces), unchecked)


def _box(things: list[Piece], reading: Reading, margin: float, area: Area) -> list[int]:
    """Left, top, right and bottom. It leaves the play area only to show a piece whole."""
    size, radius = np.array([reading.width, reading.height]), usual_radius(reading)
    low, high = size * [area.left, area.top], size * [area.right, area.bottom]
    if things:
        places = np.array([(one.x, one.y) for one in things])
        first, last = places.min(0), places.max(0)
        low = low.clip(first - margin * radius, first - _WHOLE_PIECE * radius)
        high = high.clip(last + _WHOLE_PIECE * radius, last + margin * radius)
    corners = [low.clip(0, size - _JPEG_BLOCK) // _JPEG_BLOCK, np.ceil(high / _JPEG_BLOCK)]
    return [int(side) for corner in corners for side in corner * _JPEG_BLOCK]


def _said(reading: Reading, rules: Rules, frame: Frame, found: Findings | None = None) -> Record:
    def thing(piece: Piece) -> Record:
        record = {"x": round(piece.x - frame.left, 1), "y": round(piece.y - frame.top, 1)}
        chances = {name: round(p, 4) for name, p in piece.evidence.chances} if piece.evidence else {}
        heard = {"witnesses": found.explanation(piece)} if found else {}
        return record | {"label": piece.label, "doubt": piece.doubt, "chances": chances} | heard

    verdict = judge(reading, rules)
    return {
        "status": verdict.status,
        "total": verdict.score.total if verdict.score else None,
        "pieces": list(map(thing, reading.pieces)),
        "spares": list(map(thing, reading.spares)),
    }
