"""The profile and its reader. Corrections are learned in the background, so the total follows at once."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from granny_cv.capture.photos import save_photo
from granny_cv.errors import GrannyError
from granny_cv.profiles import BUILTIN, default_profile, keep_learned, load_profile, save_profile, sheet_path
from granny_cv.vision.calibration import cautions
from granny_cv.vision.drawing import profile_sheet
from granny_cv.vision.profile import Profile, Sample
from granny_cv.vision.reader import Reader
from granny_cv.vision.teaching import correct
from granny_cv.web.changes import Changes
from granny_cv.web.roll import Lesson

_UNDOABLE = 32  # lessons; each holds a photo in memory


class Learner:
    def __init__(self, profile: Profile, changes: Changes, name: str | None, *, saves: bool) -> None:
        self.reader = Reader(profile)
        self.knows_the_set = bool(name or default_profile()) and saves
        self._changes = changes
        self._name = name
        self._saves = saves
        self._learned: list[tuple[Lesson, Profile]] = []  # each with the profile as it was before it
        self._worker = ThreadPoolExecutor(1, "learner")

    @classmethod
    def open(cls, name: str | None, changes: Changes) -> Learner:
        try:
            return cls(load_profile(name), changes, name, saves=name != BUILTIN)
        except GrannyError as error:
            if name:
                raise
            # The page can teach the pieces again. Until it has, the broken file is left as it is.
            changes.warn("profile-unread", str(error))
            return cls(load_profile(BUILTIN), changes, None, saves=False)

    def revise(self, before: Sequence[Lesson], after: Sequence[Lesson]) -> None:
        """Forget the lessons that a roll no longer holds, and learn its new ones."""
        withdrawn = [lesson for lesson in before if lesson not in after]
        new = [lesson for lesson in after if lesson not in before]
        if withdrawn or new:
            self._worker.submit(self._revise, withdrawn, new)

    def add_from_play(self, samples: Sequence[Sample]) -> None:
        with suppress(RuntimeError):  # the last frame can come after `close`
            self._worker.submit(lambda: self._use_learned(self.reader.profile.with_learned(samples)))

    def forget_play(self) -> None:
        self._worker.submit(self._forget_play)

    def start_over(self, profile: Profile) -> None:
        """Take a newly calibrated profile. Returns when it is in use."""
        self._worker.submit(self._start_over, profile).result()

    def close(self) -> None:
        """Finish learning and saving."""
        self._worker.shutdown()

    def _revise(self, withdrawn: list[Lesson], new: list[Lesson]) -> None:
        profile = self.reader.profile
        first = next((at for at, (lesson, _) in enumerate(self._learned) if lesson in withdrawn), None)
        if first is not None:
            profile = self._learned[first][1]
            new = [lesson for lesson, _ in self._learned[first:] if lesson not in withdrawn] + new
            del self._learned[first:]
        for lesson in new:
            try:
                taught = correct(profile, lesson.photo.image(), lesson.piece, lesson.label)
            except GrannyError as error:
                self._changes.warn("not-learned", str(error))
                continue
            self._learned.append((lesson, profile))
            profile = taught
        del self._learned[:-_UNDOABLE]
        if profile is not self.reader.profile:
            self._use(profile, with_sheet=False)

    def _start_over(self, profile: Profile) -> None:
        self._learned.clear()
        self._saves = self._name != BUILTIN
        self._use(profile, with_sheet=True)
        self.knows_the_set = True
        for code in ("profile-unread", "picture-faint", "picture-washed-out"):
            self._changes.clear(code)
        for caution in cautions(profile):
            self._changes.warn(f"picture-{caution.fault}", "")

    def _forget_play(self) -> None:
        self._learned = [(lesson, before.without_learned()) for lesson, before in self._learned]
        self._use_learned(self.reader.profile.without_learned())

    def _use_learned(self, profile: Profile) -> None:
        self.reader = Reader(profile)
        try:
            if self._saves:
                keep_learned(profile, self._name)
        except GrannyError as error:
            self._changes.warn("profile-unsaved", str(error))

    def _use(self, profile: Profile, with_sheet: bool) -> None:
        self.reader = Reader(profile)
        if not self._saves:
            return
        try:
            path = save_profile(profile, self._name)
            if with_sheet:
                save_photo(sheet_path(path), profile_sheet(profile))
            self._changes.clear("profile-unsaved")
        except GrannyError as error:
            self._changes.warn("profile-unsaved", str(error))
