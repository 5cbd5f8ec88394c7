"""Which set the reader is using: the family's, a draft of it, or the demo's."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from granny_cv.errors import GrannyError
from granny_cv.session.background_learner import BackgroundLearner
from granny_cv.session.notices import Notices
from granny_cv.storage.learner import Learner, saving_name
from granny_cv.storage.profiles import BUILTIN
from granny_cv.vision.calibration import cautions
from granny_cv.vision.profile import Profile

_ABOUT_THE_OLD_SET = ("profile-unread", "flipped", "picture-washed-out", "picture-faint")


class Learners:
    def __init__(self, profile: str | None, notices: Notices, on_done: Callable[[bool], object]) -> None:
        self._wanted, self._notices, self._on_done = profile, notices, on_done
        self.own = BackgroundLearner(self._open(), on_done)
        self.demo: BackgroundLearner | None = None
        self._draft: BackgroundLearner | None = None

    @property
    def latest(self) -> Learner:
        """The family's set as Settings shows it."""
        return (self._draft or self.own).learner

    @property
    def draft(self) -> BackgroundLearner:
        self._draft = self._draft or BackgroundLearner(self.own.call(Learner.draft), self._on_done)
        return self._draft

    @property
    def has_new_set(self) -> bool:
        return bool(self._draft and self._draft.learner.is_replaced)

    def set_demo(self, profile: Profile | None) -> None:
        """The demo has a profile of its own, so that it teaches the family's nothing."""
        if self.demo:
            self.demo.close()
        self.demo = BackgroundLearner(Learner(profile), self._on_done) if profile else None

    def keep_draft(self) -> None:
        if not self._draft:
            return
        draft, self._draft = self._draft, None
        draft.close()
        name = self.own.learner.name
        if draft.learner.is_replaced:
            name = name or saving_name(self._wanted)
            for code in _ABOUT_THE_OLD_SET:
                self._notices.forget(code)
            for caution in cautions(draft.learner.reader.profile):
                self._notices.add(f"picture-{caution.fault}")
        self.own.change(partial(Learner.adopt, draft=draft.learner, name=name))

    def drop_draft(self) -> None:
        if self._draft:
            self._draft.close()
        self._draft = None

    def close(self) -> None:
        self.drop_draft()
        self.set_demo(None)
        self.own.close()

    def _open(self) -> Learner:
        try:
            return Learner.open(self._wanted)
        except GrannyError as error:
            if self._wanted:
                raise
            # The page can teach the pieces again. Until it has, the broken file is left as it is.
            self._notices.add("profile-unread", error.message)
            return Learner.open(BUILTIN)
