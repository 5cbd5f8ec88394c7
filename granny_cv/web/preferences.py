"""The settings and rules in force: the saved ones, under those given for this run."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from granny_cv.camera_settings import is_same_camera, with_camera
from granny_cv.errors import GrannyError
from granny_cv.game.house_rules import load_house_rules, parse_house_rules
from granny_cv.game.scoring import Rules
from granny_cv.settings import house_rules_path, load_settings, update_settings, with_changes
from granny_cv.storage import data_dir, delete_file, write_atomic
from granny_cv.text_files import read_text
from granny_cv.web.changes import Changes
from granny_cv.web.options import Options
from granny_cv.web.refusal import refused_as


class Preferences:
    def __init__(self, options: Options, changes: Changes) -> None:
        self._changes = changes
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
            changes.warn("house-rules-unread", str(error))
        if options.rules:
            self.house = replace(options.rules, advanced=options.rules.advanced & self.house.advanced)
            self.settings = with_changes(self.settings, {"rules": list(options.rules.advanced)})
        self.rules = self.house.with_advanced(self.settings.rules)

    @property
    def language(self) -> str:
        return self.settings.spoken_language

    def change(self, changes: Mapping[str, Any]) -> None:
        with refused_as("setting"):
            settings = with_changes(self.settings, changes)
            self.rules = self.house.with_advanced(settings.rules)
        self.settings = settings
        self._camera_is_remembered |= "camera" in changes
        if not self._camera_is_remembered:  # the saved mirror and area are another camera's
            changes = {name: value for name, value in changes.items() if name not in ("mirror", "area")}
        self._save(lambda: update_settings(changes))

    def set_house_rules(self, text: str) -> None:
        with refused_as("house-rules"):
            house = parse_house_rules(text)
            self.rules = house.with_advanced(self.settings.rules)
        self.house, self.house_text = house, text
        self._changes.clear("house-rules-unread")
        if text.strip():
            self._save(lambda: write_atomic(house_rules_path(), text.encode(errors="replace")))
        else:  # an empty file would be refused as one that was not saved
            self._save(lambda: delete_file(house_rules_path()))

    @property
    def is_set_up(self) -> bool:
        """Someone who plays with photos and the built-in profile has no other trace of a first run."""
        return _set_up_mark().exists()

    def mark_set_up(self) -> None:
        self._save(lambda: write_atomic(_set_up_mark(), json.dumps({"version": 1}).encode()))

    def _save(self, write: Callable[[], object]) -> None:
        """A full disk must not stop the game, so the change holds for this run all the same."""
        try:
            write()
            self._changes.clear("settings-unsaved")
        except GrannyError as error:
            self._changes.warn("settings-unsaved", str(error))


def _set_up_mark() -> Path:
    return data_dir() / "set-up.json"
