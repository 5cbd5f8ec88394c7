"""One profile in use: its reader, and what the players teach it. Call it from one thread at a time."""

from __future__ import annotations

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


class Learner:
    """A change is made anew to the profile as it is on disk, so another command's changes are kept too.

    `name` is fixed at the start, whichever profile becomes the default later. With None, nothing is saved.
    """

    def __init__(self, profile: Profile, name: str | None = None) -> None:
        self.reader = cached_reader(profile) if name else Reader(profile)
        self.name = name
        self.fault: GrannyError | None = None  # why some changes are not saved yet
        self._saved = profile
        self._edits: list[_Edit] = []  # since it was saved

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
        draft.reader, draft._saved, draft._edits = self.reader.uncached(), self.reader.profile, []
        draft.name = draft.fault = None
        return draft

    def adopt(self, draft: Learner, name: str | None) -> None:
        self.name = name
        self._change(*draft._edits)

    def revise(self, withdrawn: Sequence[Lesson], new: Sequence[Lesson]) -> Revision:
        """A lesson from before a restart has no photo. It can be withdrawn, but not learned again."""
        gone = {lesson.id for lesson in withdrawn} & {one.lesson for one in self.reader.profile.samples}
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
        for lesson, sample in samples.items():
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
        self.reader = self.reader.with_profile(_edited(self._saved, self._edits))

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

    def _change(self, *edits: _Edit) -> None:
        self.reader = self.reader.with_profile(_edited(self.reader.profile, edits))
        self._edits = [*self._edits, *edits]
        self.save()

    def _write(self, name: str) -> None:
        path, is_replaced = profile_path(name), self.is_replaced
        stored = load_profile(name) if path.exists() and not is_replaced else self._saved
        profile = _edited(stored, self._edits)
        replace_profile(profile, name) if is_replaced else save_profile(profile, name)
        studied = {_key(one): one for one in self.reader.profile.samples}
        self._saved = replace(profile, samples=tuple(studied.get(_key(one), one) for one in profile.samples))
        self.reader, self._edits = self.reader.with_profile(self._saved), []
        with suppress(GrannyError):  # the next change draws it again
            save_sheet(profile, path)


def saving_name(name: str | None) -> str | None:
    return None if name == BUILTIN else name or default_profile() or FIRST_NAME


def _edited(profile: Profile, edits: Sequence[_Edit]) -> Profile:
    for edit in edits:
        profile = edit.apply(profile)
    return profile


def _key(sample: Sample) -> tuple[str, str, bytes]:
    return sample.label, sample.origin, sample.image.tobytes()
