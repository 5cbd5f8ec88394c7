"""Calibration at the camera, by the same steps as on the page.

Each picture is asked for by name, never by place: someone who faces the camera sees left and right reversed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from granny_cv.capture.frames import Source
from granny_cv.capture.held_photo import Image
from granny_cv.capture.still import steady_picture
from granny_cv.capture.taken_piece import taken_piece
from granny_cv.cli.camera_choice import open_view, view_settings
from granny_cv.cli.first_roll import FirstRoll
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import language_in_use, show
from granny_cv.cli.read_back import are_names_right
from granny_cv.cli.terminal_pictures import show_table
from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import PICTURES
from granny_cv.game.scoring import Rules
from granny_cv.language.numbers import number_words
from granny_cv.language.phrases import face_name, remedy
from granny_cv.reading import Piece
from granny_cv.session.calibration import Calibration
from granny_cv.storage.learner import Learner
from granny_cv.vision.calibration import CalibrationError
from granny_cv.vision.profile import Profile
from granny_cv.vision.quality import advise
from granny_cv.vision.reader import Reader

# Gives the user an instruction, and returns the camera's picture once they have followed it.
Ask = Callable[[Message], Image]


class Guide:
    def __init__(self, frames: Source) -> None:
        self._frames, self._keyboard = frames, Keyboard()

    def teach(self, pictures: Sequence[str], halves: int) -> Profile:
        show_table(steady_picture(self._frames))
        show(Message("using-camera", name=self._frames.name))
        while True:
            profile = learn(self._ask, pictures, halves)
            if are_names_right(profile, pictures, self._keyboard):
                return profile
            show(Message("names-again"))

    def try_a_roll(self, profile: str | None, rules: Rules) -> None:
        """The set is saved by now, so Ctrl-C is no failure."""
        with suppress(KeyboardInterrupt):
            show(Message("try-a-roll"))
            if self._keyboard.line(wait=True) is not None:
                roll = FirstRoll(self._frames, Learner.open(profile), rules, language_in_use())
                roll.run(self._frames, self._keyboard)
                show(Message("test-roll-done"))

    def _ask(self, instruction: Message) -> Image:
        show(Message("then-press-enter", instruction=instruction))
        if self._keyboard.line(wait=True) is None:
            raise GrannyError("needs-keyboard")
        return steady_picture(self._frames)


@contextmanager
def at_the_camera(source: str | None) -> Iterator[Guide]:
    with open_view(view_settings(source)) as frames:
        if not frames.live:
            raise GrannyError("not-live", name=frames.name)
        yield Guide(frames)


def learn(ask: Ask, pictures: Sequence[str], halves: int) -> Profile:
    calibration = Calibration(len(pictures) + halves, tuple(pictures))
    while True:
        side = "domes" if calibration.step == "domes" else "faces"
        image = ask(Message(f"lay-out-{side}", count=number_words(calibration.count, language_in_use())))
        try:
            if side == "domes":
                profile = calibration.profile(image)
                show_table(image, _numbered(Reader(profile).read(image).pieces))
                show(Message("counted-domes", count=profile.piece_count))
                return profile
            calibration = calibration.with_faces(image)
            show_table(image, _numbered(calibration.pieces))
            show(Message("counted-faces", count=len(calibration.pieces)))
            for doubt in advise(image) or ():
                show(Message("advice", remedy=remedy(doubt, language_in_use())))
            calibration = _with_names(ask, calibration, image)
        except CalibrationError as error:
            if error.side == side:
                show_table(image, _numbered(error.pieces), refused=True)
            show(error)
            if error.marks_may_mend:
                show(Message("mend-on-the-page"))
            if error.side == "faces":
                calibration = calibration.afresh()


def _numbered(pieces: Sequence[Piece]) -> list[tuple[Piece, str]]:
    return [(piece, str(number)) for number, piece in enumerate(pieces, 1)]


def _with_names(ask: Ask, calibration: Calibration, before: Image) -> Calibration:
    """It starts afresh if the pieces must be laid out again."""
    while picture := calibration.asking:
        left = [calibration.pieces[at] for at in calibration.unnamed]
        name = Message(f"the-{picture}") if picture in PICTURES else Message("the-picture", name=picture)
        for instruction in (Message("take-away", name=name), Message("take-away-again", name=name)):
            after = ask(instruction)
            if taken := taken_piece(before, after, left):
                break
            show_table(after, _as_named(calibration), refused=True)
        else:
            show(Message("start-again"))
            return calibration.afresh()
        at = calibration.pieces.index(taken)
        calibration, before = calibration.answering(at), after
        show_table(after, _as_named(calibration))
        show(Message("piece-taken", number=at + 1, name=name, left=len(calibration.unnamed)))
    return calibration


def _as_named(calibration: Calibration) -> list[tuple[Piece, str]]:
    """Each piece keeps its number until it has a name."""
    labels = map(calibration.label, range(len(calibration.pieces)))
    return [
        (piece, face_name(label, language_in_use()) if label else number)
        for (piece, number), label in zip(_numbered(calibration.pieces), labels, strict=True)
    ]
