"""One profile in use: its reader, and what the players teach it. Call it from one thread at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from granny_cv.errors import GrannyError, Message
from granny_cv.game.rolls import Lesson
from granny_cv.reading import EDGE, UNCLEAR
from granny_cv.storage.folder import changing
from granny_cv.storage.head_cache import cached_reader
from granny_cv.storage.profiles import (
    BUILTIN,
    FIRST_NAME,
    default_profile,
    load_profile,
    profile_path,
    save_profile,
    save_sheet,
)
from granny_cv.vision.profile import Profile, Sample
from granny_cv.vision.reader import Reader
from granny_cv.vision.teaching import contradicted, sample_to_learn, unheeded

Edit = Callable[[Profile], Profile]
_UNDOABLE = 32  # lessons; each holds a photo in memory


@dataclass(frozen=True)
class Revision:
    """`contradiction` is a lesson against calibration, with the name that calibration has for that face."""

    excuses: tuple[Message, ...]  # why some lessons did not take
    contradiction: tuple[Lesson, str] | None = None


class Learner:
    """A change is made anew to the profile as it is on disk, so another command's changes are kept too.

    `name` is fixed at the start, whichever profile becomes the default later. With None, nothing is saved.
    """

    def __init__(self, profile: Profile, name: str | None = None) -> None:
        self.reader = cached_reader(profile) if name else Reader(profile)
        self.name = name
        self.fault: GrannyError | None = None  # why some changes are not saved yet
        self._saved = profile
        self._edits: list[Edit] = []
        self._replaced = False  # by a calibration that is not saved yet
        self._samples: dict[Lesson, Sample] = {}

    @classmethod
    def open(cls, name: str | None) -> Learner:
        return cls(load_profile(name), saving_name(name))

    @property
    def knows_the_set(self) -> bool:
        return self._replaced or bool(self.name and profile_path(self.name).exists())

    def revise(self, withdrawn: Sequence[Lesson], new: Sequence[Lesson]) -> Revision:
        gone = {_key(self._samples.pop(lesson)) for lesson in withdrawn if lesson in self._samples}
        samples, excuses = {}, []
        for lesson in (lesson for lesson in new if lesson.label not in (EDGE, UNCLEAR)):
            try:
                image = lesson.photo.image()
                samples[lesson] = sample_to_learn(self.reader.models, image, lesson.piece, lesson.label)
            except GrannyError as error:
                excuses.append(error.message)
        self._samples = dict([*self._samples.items(), *samples.items()][-_UNDOABLE:])

        def revised(profile: Profile) -> Profile:
            profile = replace(profile, samples=tuple(one for one in profile.samples if _key(one) not in gone))
            return profile.with_samples(samples.values())

        if gone or samples:
            self._change(revised)
        for lesson, sample in samples.items():
            if other := contradicted(self.reader, sample):
                return Revision(tuple(excuses), (lesson, other))
            excuses += filter(None, [unheeded(self.reader, sample)])
        return Revision(tuple(excuses))

    def swap_names(self, one: str, other: str) -> None:
        self._change(lambda profile: profile.with_names_swapped(one, other))

    def start_over(self, profile: Profile, name: str | None) -> None:
        """Take a newly calibrated profile."""
        self.name, self._edits, self._samples, self._replaced = name, [], {}, True
        self._change(lambda _: profile)

    def save(self) -> None:
        """It is harmless to call this again and again, until `fault` is gone."""
        if not self._edits or not self.name:
            return
        try:
            with changing():
                self._write(self.name)
            self.fault = None
        except GrannyError as error:
            self.fault = error

    def _change(self, edit: Edit) -> None:
        self.reader = self.reader.with_profile(edit(self.reader.profile))
        if self.name:
            self._edits.append(edit)
            self.save()

    def _write(self, name: str) -> None:
        path = profile_path(name)
        profile = load_profile(name) if path.exists() and not self._replaced else self._saved
        for edit in self._edits:
            profile = edit(profile)
        save_profile(profile, name)
        studied = {_key(one): one for one in self.reader.profile.samples}
        self._saved = replace(profile, samples=tuple(studied.get(_key(one), one) for one in profile.samples))
        self.reader, self._edits, self._replaced = self.reader.with_profile(self._saved), [], False
        with suppress(GrannyError):  # the next change draws it again
            save_sheet(profile, path)


def saving_name(name: str | None) -> str | None:
    return None if name == BUILTIN else name or default_profile() or FIRST_NAME


def _key(sample: Sample) -> tuple[str, str, bytes]:
    return sample.label, sample.origin, sample.image.tobytes()
