"""What the program remembers between evenings: `settings.json` in the data folder."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from granny_cv.errors import GrannyError, Message
from granny_cv.files import write_atomic
from granny_cv.game.scoring import ADVANCED_RULES, Rules
from granny_cv.language.catalogue import LANGUAGES
from granny_cv.language.system import system_language
from granny_cv.names import suggestion
from granny_cv.reading import Area
from granny_cv.storage.folder import changing, data_dir
from granny_cv.storage.house_rules import load_house_rules
from granny_cv.storage.text_files import read_json
from granny_cv.versions import check_version

VERSION = 2  # it adds the three switches
MODES = ("referee", "announce")
LONGEST_DELAY = 60


@dataclass(frozen=True)
class Settings:
    profile: str | None = None  # the default profile's name
    camera: str | None = None  # anything that `open_source` takes, such as `Camera.source`
    mirror: bool = False  # the camera mirrors its picture, so turn it back
    area: Area | None = None
    language: str | None = None  # None follows the system
    rules: tuple[str, ...] = ()  # the advanced rules that are on
    mode: str = "referee"
    delay: float = 3.0  # seconds before announce mode speaks
    chime: bool = False  # when a roll is ready
    show: bool = False  # sounds for the faces, and full-screen celebrations
    buzzers: bool = False

    @property
    def spoken_language(self) -> str:
        return self.language or system_language()


def settings_path() -> Path:
    return data_dir() / "settings.json"


def house_rules_path() -> Path:
    return data_dir() / "house-rules.toml"


def load_settings() -> Settings:
    path = settings_path()
    if not path.exists():
        return Settings()
    try:
        stored = read_json(path)
    except GrannyError as error:
        raise GrannyError("settings-unread", error=error) from None
    if not isinstance(stored, dict):
        raise GrannyError("not-settings", path=path)
    check_version(stored.pop("version", VERSION), VERSION, str(path))
    try:
        return with_changes(Settings(), stored)
    except GrannyError as error:
        raise GrannyError("in-file", path=path, error=error) from None


def save_settings(settings: Settings) -> None:
    text = json.dumps({"version": VERSION, **asdict(settings)}, indent=2)
    with changing():
        write_atomic(settings_path(), f"{text}\n".encode())


def update_settings(changes: Mapping[str, Any]) -> Settings:
    """Check some changes, given as JSON values, and save them over what is stored now."""
    with changing():
        settings = with_changes(load_settings(), changes)
        save_settings(settings)
    return settings


def with_changes(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """`settings` with some JSON values checked and put in."""
    return replace(settings, **{name: _checked(name, value) for name, value in changes.items()})


def rules_in_force(
    settings: Settings, advanced: Iterable[str] | None = None, house_file: Path | None = None
) -> Rules:
    """The house rules and the saved switches. `house_file` and `advanced` each stand in for theirs."""
    if house_file is None and house_rules_path().exists():
        house_file = house_rules_path()
    house = load_house_rules(house_file) if house_file else Rules()
    return house.with_advanced(settings.rules if advanced is None else advanced)


def _checked(name: str, value: Any) -> Any:
    match name, value:
        case ("profile" | "camera" | "area" | "language", None) | (
            "mirror" | "chime" | "show" | "buzzers",
            bool(),
        ):
            return value
        case "profile" | "camera", str():
            return value.replace("\xa0", " ").strip() or None
        case "camera", int() if _is_number(value) and value >= 0:
            return str(value)
        case "language", str() if value.strip().lower() in LANGUAGES:
            return value.strip().lower()
        case "mode", str() if value.strip().lower() in MODES:
            return value.strip().lower()
        case "delay", _ if _is_number(value) and 0 <= value <= LONGEST_DELAY:
            return float(value)
        case "rules", list() | tuple() if all(rule in ADVANCED_RULES for rule in value):
            return tuple(rule for rule in ADVANCED_RULES if rule in value)
        case "area", dict() if set(value) == {side.name for side in fields(Area)}:
            area = Area(**value)
            if all(map(_is_number, value.values())) and (
                0 <= area.left < area.right <= 1 and 0 <= area.top < area.bottom <= 1
            ):
                return area
    if name not in _WANTED:
        raise GrannyError("no-such-setting", name=name, hint=suggestion(name, _WANTED))
    # The value is not shown, since a camera's address may hold a password.
    raise GrannyError("setting-must-be", name=name, wanted=_WANTED[name])


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


_WANTED = {
    "profile": Message("wanted-profile"),
    "camera": Message("wanted-camera"),
    **dict.fromkeys(("mirror", "chime", "show", "buzzers"), Message("wanted-switch")),
    "area": Message("wanted-area"),
    "language": Message("wanted-language", choices=json.dumps(LANGUAGES)),
    "rules": Message("wanted-list", choices=json.dumps(ADVANCED_RULES)),
    "mode": Message("wanted-one-of", choices=json.dumps(MODES)),
    "delay": Message("wanted-seconds", most=LONGEST_DELAY),
}
