"""The settings and rules in force: the saved ones, under those given for this run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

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


class Preferences:
    def __init__(self, options: Options, notices: Notices, unsaved: Unsaved) -> None:
        self._notices, self._unsaved = notices, unsaved
        self._before_draft: Settings | None = None
        self._draft: dict[str, Any] = {}
        self._to_save: dict[str, Any] = {}
        saved = load_settings()
        self._camera_is_remembered = not options.source or is_same_camera(options.source, saved.camera)
        self.settings = with_camera(saved, options.source) if options.source else saved
        if options.language:
            self.settings = replace(self.settings, language=options.language)
        self.house_text = ""
        self.house = Rules()
        try:
            if house_rules_path().exists():
                self.house_text = read_text(house_rules_path())
                self.house = load_house_rules(house_rules_path())
        except GrannyError as error:  # the page's editor is the place to mend it
            notices.add("house-rules-unread", error.message)
        if options.house_file:
            self.house_text = read_text(options.house_file)
        if options.rules:
            self.house = replace(options.rules, advanced=options.rules.advanced & self.house.advanced)
            self.settings = with_changes(self.settings, {"rules": list(options.rules.advanced)})
        self.rules = self.house.with_advanced(self.settings.rules)

    @property
    def language(self) -> str:
        return self.settings.spoken_language

    @property
    def is_draft(self) -> bool:
        return self._before_draft is not None

    @property
    def kept_settings(self) -> Settings:
        return self._before_draft or self.settings

    def change(self, changes: Mapping[str, Any]) -> None:
        """A full disk must not stop the game, so a change holds for this run whether it is saved or not."""
        if isinstance(mirror := changes.get("mirror"), bool):
            changes = {**flipping(self.settings, mirror), **changes}
        with refused_as("setting"):
            settings = with_changes(self.settings, changes)
            self.rules = self.house.with_advanced(settings.rules)
        self.settings = settings
        if self._before_draft:
            self._draft |= {name: value for name, value in changes.items() if name in _VIEW}
        self._save({name: value for name, value in changes.items() if name not in self._draft})

    def begin_draft(self) -> None:
        """From now on the camera, its mirror and its area are only tried out."""
        self._before_draft = self.settings

    def keep_draft(self) -> Settings | None:
        """Gives the settings from before it."""
        before, draft, self._before_draft, self._draft = self._before_draft, self._draft, None, {}
        self._save(draft)
        return before

    def drop_draft(self) -> None:
        self.settings = replace(self.settings, **{name: getattr(self.kept_settings, name) for name in _VIEW})
        self._before_draft, self._draft = None, {}

    def set_house_rules(self, text: str) -> None:
        with refused_as("house-rules"):
            house = parse_house_rules(text)
            self.rules = house.with_advanced(self.settings.rules)
        self.house, self.house_text = house, text
        self._notices.dismiss("house-rules-unread")
        if text.strip():
            self._unsaved.save("house-rules", partial(write_atomic, house_rules_path(), text.encode()))
        else:  # an empty file would be refused as one that was not saved
            self._unsaved.save("house-rules", partial(delete_file, house_rules_path()))

    @property
    def is_set_up(self) -> bool:
        """Someone who plays with photos and the built-in profile has no other trace of a first run."""
        return _set_up_mark().exists()

    def mark_set_up(self) -> None:
        if not self.is_set_up:
            self._unsaved.save("set-up", partial(write_atomic, _set_up_mark(), b'{"version": 1}'))

    def _save(self, changes: Mapping[str, Any]) -> None:
        def write() -> None:
            update_settings(self._to_save)
            self._to_save = {}

        self._camera_is_remembered |= "camera" in changes
        for name, value in changes.items():
            if self._camera_is_remembered or name not in _VIEW:  # else the saved view is another camera's
                self._to_save[name] = value
        if self._to_save:
            self._unsaved.save("settings", write)


def _set_up_mark() -> Path:
    return data_dir() / "set-up.json"
