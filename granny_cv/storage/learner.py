"""One profile in use: its reader, and what the players teach it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from granny_cv.errors import GrannyError, Message
from granny_cv.game.rolls import Lesson
from granny_cv.reading import IGNORE, UNCLEAR
from granny_cv.storage.folder import changing
from granny_cv.storage.head_cache import cached_reader
from granny_cv.storage.profiles import (
    BUILTIN,
    FIRST_NAME,
    default_profile,
    load_profile,
    profile_path,
    replace_profile,
    save_profile,
    save_sheet,
)
from granny_cv.vision.profile import CORRECTION, Profile, Sample
from granny_cv.vision.reader import Reader
from granny_cv.vision.teaching import contradicted, sample_to_learn, unheeded


@dataclass(frozen=True)
class _Edit:
    apply: Callable[[Profile], Profile]
    replaces: bool = False  # the whole set


@dataclass(frozen=True)
class Revision:
    """`contradiction` is a lesson against calibration, with the name that calibration has for that face."""

    excuses: tuple[Message, ...]  # why some lessons did not take
    contradiction: tuple[Lesson, str] | None = None


@dataclass(frozen=True)
class Taught:
    samples: dict[Lesson, Sample]
    excuses: tuple[Message, ...]  # why the other lessons gave none


class Learner:
    """A change is made anew to the profile as it is on disk, so another command's changes are kept too.

    Changes are quick, and are made from one thread. `study` and `review` are slow, and may run in another.
    `name` is fixed at the start, whichever profile becomes the default later. With None, nothing is saved.
    """

    def __init__(self, profile: Profile, name: str | None = None) -> None:
        self.reader = cached_reader(profile) if name else Reader(profile)
        self.name = name
        self.fault: GrannyError | None = None  # why some changes are not saved yet
        self.profile = self._saved = self._drawn = profile  # the reader's follows it, at each `study`
        self._edits: list[_Edit] = []  # since it was saved
        self._studying = threading.Lock()

    @classmethod
    def open(cls, name: str | None) -> Learner:
        return cls(load_profile(name), saving_name(name))

    @property
    def is_edited(self) -> bool:
        return bool(self._edits)

    @property
    def is_replaced(self) -> bool:
        """By a set that is not saved yet."""
        return any(edit.replaces for edit in self._edits)

    @property
    def knows_the_set(self) -> bool:
        return self.is_replaced or bool(self.name and profile_path(self.name).exists())

    def draft(self) -> Learner:
        """A copy that saves nothing. `adopt` takes its changes over."""
        draft = copy(self)
        draft.reader, draft._saved, draft._edits = self.reader.uncached(), self.profile, []
        draft.name, draft.fault, draft._studying = None, None, threading.Lock()
        return draft

    def adopt(self, draft: Learner, name: str | None) -> None:
        self.name = name
        self._change(*draft._edits)
        self.study()  # the very next roll is read with it

    def teach(self, withdrawn: Sequence[Lesson], new: Sequence[Lesson]) -> Taught:
        """A lesson from before a restart has no photo. It can be withdrawn, but not learned again."""
        gone = {lesson.id for lesson in withdrawn} & {one.lesson for one in self.profile.samples}
        samples, excuses = {}, []
        for lesson in (lesson for lesson in new if lesson.photo and lesson.label != UNCLEAR):
            try:
                sample = sample_to_learn(self.reader.models, lesson.photo.image(), lesson.piece, lesson.label)
                samples[lesson] = replace(sample, lesson=lesson.id)
            except GrannyError as error:
                excuses.append(error.message)
        learned = tuple(samples.values())

        def revised(profile: Profile) -> Profile:
            profile = replace(
                profile, samples=tuple(one for one in profile.samples if one.lesson not in gone)
            )
            return profile.with_samples(learned)

        if gone or samples:
            self._change(_Edit(revised))
        return Taught(samples, tuple(excuses))

    def study(self) -> None:
        """Bring the reader up to date."""
        with self._studying:
            if (profile := self.profile) is not self.reader.profile:
                self.reader = self.reader.with_profile(profile)

    def review(self, taught: Taught) -> Revision:
        """What the reader makes of those lessons."""
        self.study()
        excuses = list(taught.excuses)
        for lesson, sample in taught.samples.items():
            if other := contradicted(self.reader, sample):
                return Revision(tuple(excuses), (lesson, other))
            excuses += filter(None, [unheeded(self.reader, sample)])
        return Revision(tuple(excuses))

    def swap_names(self, one: str, other: str) -> None:
        self._change(_Edit(lambda profile: profile.with_names_swapped(one, other)))

    def rename_sample(self, sample: Sample, label: str | None) -> None:
        """With None, it is removed."""
        origin = CORRECTION if IGNORE in (label, sample.label) else sample.origin
        new = [replace(sample, label=label, origin=origin)] if label else []

        def renamed(profile: Profile) -> Profile:
            samples = (
                one for old in profile.samples for one in (new if _key(old) == _key(sample) else [old])
            )
            return replace(profile, samples=tuple(samples))

        self._change(_Edit(renamed))

    def start_over(self, profile: Profile) -> None:
        """Take another set. The one that it replaces can be brought back."""
        self._change(_Edit(lambda _: profile, replaces=True))

    def undo(self) -> None:
        """Take back the last change that is not saved."""
        self._edits = self._edits[:-1]
        self.profile = _edited(self._saved, self._edits)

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

    def draw_sheet(self) -> None:
        if self.name and (saved := self._saved) is not self._drawn:
            with suppress(GrannyError):  # the next change draws it again
                save_sheet(saved, profile_path(self.name))
            self._drawn = saved

    def _change(self, *edits: _Edit) -> None:
        self.profile = _edited(self.profile, edits)
        self._edits = [*self._edits, *edits]
        self.save()

    def _write(self, name: str) -> None:
        path, is_replaced = profile_path(name), self.is_replaced
        stored = load_profile(name) if path.exists() and not is_replaced else self._saved
        profile = _edited(stored, self._edits)
        replace_profile(profile, name) if is_replaced else save_profile(profile, name)
        studied = {_key(one): one for one in self.profile.samples}
        self._saved = replace(profile, samples=tuple(studied.get(_key(one), one) for one in profile.samples))
        self.profile, self._edits = self._saved, []


def saving_name(name: str | None) -> str | None:
    return None if name == BUILTIN else name or default_profile() or FIRST_NAME


def _edited(profile: Profile, edits: Sequence[_Edit]) -> Profile:
    for edit in edits:
        profile = edit.apply(profile)
    return profile


def _key(sample: Sample) -> tuple[str, str, bytes]:
    return sample.label, sample.origin, sample.image.tobytes()
