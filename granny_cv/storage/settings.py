"""What the program remembers between evenings: `settings.json` in the data folder."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from granny_cv.errors import GrannyError, Message
from granny_cv.game.scoring import ADVANCED_RULES, Rules
from granny_cv.language.catalogue import LANGUAGES
from granny_cv.language.system import system_language
from granny_cv.names import plain_name, suggestion
from granny_cv.reading import Area
from granny_cv.storage.folder import changing, data_dir
from granny_cv.storage.house_rules import load_house_rules
from granny_cv.storage.text_files import encode_json, read_json, replace_json
from granny_cv.versions import Format, Misfit, NewerFormat, Record

VERSION = 2  # it adds the three switches
MODES = ("referee", "announce")
LONGEST_DELAY = 60


def _one_of(words: Iterable[str]) -> Meta:
    return Meta(pattern=rf"^({'|'.join(words)})\Z")


_Language = Annotated[str, _one_of(LANGUAGES)]
_Rule = Annotated[str, _one_of(ADVANCED_RULES)]
_Mode = Annotated[str, _one_of(MODES)]
_Delay = Annotated[float, Meta(ge=0, le=LONGEST_DELAY)]


@dataclass(frozen=True)
class Settings:
    profile: str | None = None  # the default profile's name
    camera: str | None = None  # anything that `open_source` takes, such as `Camera.source`
    mirror: bool = False  # the camera mirrors its picture, so turn it back
    area: Area | None = None
    language: _Language | None = None  # None follows the system
    rules: tuple[_Rule, ...] = ()  # the advanced rules that are on
    mode: _Mode = "referee"
    delay: _Delay = 3.0  # seconds before announce mode speaks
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
    try:
        return _read(stored, path)
    except Misfit:
        raise GrannyError("not-settings", path=path) from None
    except NewerFormat:
        raise
    except GrannyError as error:
        raise GrannyError("in-file", path=path, error=error) from None


def save_settings(settings: Settings) -> None:
    replace_json(settings_path(), encode_json(_FORMAT.record(settings)), VERSION)


def update_settings(changes: Mapping[str, Any]) -> Settings:
    """Check some changes, given as JSON values, and save them over what is stored now."""
    with changing():
        settings = with_changes(load_settings(), changes)
        save_settings(settings)
    return settings


def with_changes(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """`settings` with some JSON values checked and put in."""
    return _read(asdict(settings) | _as_meant(changes), settings_path())


def rules_in_force(
    settings: Settings, advanced: Iterable[str] | None = None, house_file: Path | None = None
) -> Rules:
    """The house rules and the saved switches. `house_file` and `advanced` each stand in for theirs."""
    if house_file is None and house_rules_path().exists():
        house_file = house_rules_path()
    house = load_house_rules(house_file) if house_file else Rules()
    return house.with_advanced(settings.rules if advanced is None else advanced)


def _read(record: object, path: Path) -> Settings:
    try:
        settings = _FORMAT.read(record, path)
    except Misfit as misfit:
        if not misfit.place:
            raise
        raise _must_be(str(misfit.place[0])) from None
    if (area := settings.area) and not (
        0 <= area.left < area.right <= 1 and 0 <= area.top < area.bottom <= 1
    ):
        raise _must_be("area")
    return replace(settings, rules=tuple(rule for rule in ADVANCED_RULES if rule in settings.rules))


def _as_meant(typed: Mapping[str, Any]) -> Record:
    """Values as people type them. A misspelt name is refused, since it would silently change nothing."""
    names, record = [field.name for field in fields(Settings)], dict(typed)
    for name, value in typed.items():
        match name, value:
            case _ if name not in names:
                raise GrannyError("no-such-setting", name=name, hint=suggestion(name, names))
            case "profile" | "camera", str():
                record[name] = value.replace("\xa0", " ").strip() or None
            case "camera", int() if str(value).isdigit():
                record[name] = str(value)
            case "language" | "mode", str():
                record[name] = plain_name(value)
            case "area", dict() if set(value) != set(asdict(Area())):
                raise _must_be(name)
    return record


def _must_be(name: str) -> GrannyError:
    # The value is not shown, since a camera's address may hold a password.
    return GrannyError("setting-must-be", name=name, wanted=_WANTED[name])


_FORMAT = Format(Settings, VERSION, lambda record, _: _as_meant(record))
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
