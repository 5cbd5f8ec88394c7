"""The settings and house rules: those in force, and those being tried out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.files import delete_file, write_atomic
from granny_cv.game.scoring import Rules
from granny_cv.session.notices import Notices
from granny_cv.session.options import Options
from granny_cv.session.refusal import refused_as
from granny_cv.storage.camera_settings import flipping, is_same_camera, with_camera
from granny_cv.storage.folder import data_dir
from granny_cv.storage.house_rules import load_house_rules, parse_house_rules
from granny_cv.storage.settings import (
    Settings,
    house_rules_path,
    load_settings,
    update_settings,
    with_changes,
)
from granny_cv.storage.text_files import read_text
from granny_cv.storage.unsaved import Unsaved

_VIEW = ("camera", "mirror", "area")


@dataclass(frozen=True)
class Choices:
    settings: Settings
    house: Rules
    house_text: str

    @property
    def rules(self) -> Rules:
        return self.house.with_advanced(self.settings.rules)


class Preferences:
    """`kept` is what was saved, under what was given for this run. `now` has the draft's changes too."""

    def __init__(self, options: Options, notices: Notices, unsaved: Unsaved) -> None:
        self._notices, self._unsaved = notices, unsaved
        self._saves_house_rules = not options.house_file  # rules from another file hold for this run only
        self._changed: set[str] = set()
        self._to_save: dict[str, Any] = {}
        saved = load_settings()
        self._camera_is_remembered = not options.source or is_same_camera(options.source, saved.camera)
        settings = with_camera(saved, options.source) if options.source else saved
        settings = replace(settings, language=options.language or settings.language)
        house, text = Rules(), ""
        try:
            if house_rules_path().exists():
                text = read_text(house_rules_path())
                house = load_house_rules(house_rules_path())
        except GrannyError as error:  # the page's editor is the place to mend it
            notices.add("house-rules-unread", error.message)
        if options.house_file:
            text = read_text(options.house_file)
        if options.rules:
            house = replace(options.rules, advanced=options.rules.advanced & house.advanced)
            settings = with_changes(settings, {"rules": list(options.rules.advanced)})
        self.kept = self.now = Choices(settings, house, text)

    @property
    def language(self) -> str:
        return self.now.settings.spoken_language

    def change(self, changes: Mapping[str, Any]) -> None:
        if isinstance(mirror := changes.get("mirror"), bool):
            changes = {**flipping(self.now.settings, mirror), **changes}
        with refused_as("setting"):
            self._try_out(replace(self.now, settings=with_changes(self.now.settings, changes)))
        self._changed |= changes.keys()

    def keep_language(self, language: str) -> None:
        """At once, whatever becomes of the draft."""
        self.change({"language": language})
        self.kept = replace(self.kept, settings=replace(self.kept.settings, language=self.language))
        self._save_settings({"language"})

    def choose_camera(self, source: str) -> None:
        """Going back to the one that was kept brings back its mirror and play area."""
        if source != self.now.settings.camera:
            chosen = msgspec.to_builtins(with_camera(self.kept.settings, source))
            self.change({name: chosen[name] for name in _VIEW})

    def set_house_rules(self, text: str) -> None:
        with refused_as("house-rules"):
            self._try_out(replace(self.now, house=parse_house_rules(text), house_text=text))

    def keep_draft(self) -> None:
        """A full disk must not stop the game, so a change holds for this run whether it is saved or not."""
        before, self.kept = self.kept, self.now
        self._save_settings(self._changed)
        if (text := self.now.house_text) != before.house_text and self._saves_house_rules:
            self._notices.dismiss("house-rules-unread")
            path = house_rules_path()  # an empty file would be refused as one that was not saved
            write = partial(write_atomic, path, text.encode()) if text.strip() else partial(delete_file, path)
            self._unsaved.save("house-rules", write)
        if not self.is_set_up:
            self._unsaved.save("set-up", partial(write_atomic, _set_up_mark(), b'{"version": 1}'))

    def drop_draft(self) -> None:
        self.now, self._changed = self.kept, set()

    @property
    def is_set_up(self) -> bool:
        """Someone who plays with photos and the built-in profile has no other trace of a first run."""
        return _set_up_mark().exists()

    def _try_out(self, choices: Choices) -> None:
        _ = choices.rules  # a switch and a house rule may cancel in a ring
        self.now = choices

    def _save_settings(self, changed: set[str]) -> None:
        def write() -> None:
            update_settings(self._to_save)
            self._to_save = {}

        self._changed, values = self._changed - changed, msgspec.to_builtins(self.now.settings)
        self._camera_is_remembered |= "camera" in changed
        for name in changed:
            if self._camera_is_remembered or name not in _VIEW:  # else the saved view is another camera's
                self._to_save[name] = values[name]
        if self._to_save:
            self._unsaved.save("settings", write)


def _set_up_mark() -> Path:
    return data_dir() / "set-up.json"
