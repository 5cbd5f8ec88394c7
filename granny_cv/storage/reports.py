"""A report on some rolls: a zip of their photos and labels, the set and the rules that read them."""

from __future__ import annotations

import io
import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.files import read_bytes
from granny_cv.game.scoring import Rules
from granny_cv.storage import coco
from granny_cv.storage.archives import DAMAGE, member, zipped
from granny_cv.storage.house_rules import decode_house_rules, encode_house_rules
from granny_cv.storage.labels import LABELS, MarkedPhoto, decode_labels, encode_labels, labels_in
from granny_cv.storage.profile_format import decode_profile, encode_profile
from granny_cv.storage.text_files import MOST_TEXT_BYTES, decode_json, encode_json
from granny_cv.versions import Format, Misfit, Record
from granny_cv.vision.profile import Profile

ABOUT, SET, RULES = "report.json", "set.granny", "house-rules.toml"
MOST_BYTES = 200_000_000  # packed, and unpacked
MOST_PHOTOS = 100


class About(msgspec.Struct):
    """For people to read. Opening a report needs only its version."""

    program: str
    models: str
    rolls: list[Record]


_FORMAT = Format(About, 1)


@dataclass(frozen=True)
class Report:
    """`files` is all that the zip holds, by name."""

    files: Mapping[str, bytes]

    @classmethod
    def of(cls, photos: Sequence[MarkedPhoto], profile: Profile, rules: Rules, about: About) -> Report:
        files = {photo.path.name: photo.data for photo in photos if photo.data}
        files[LABELS] = encode_labels(photos, Path())
        files[SET] = encode_profile(profile)
        files[RULES] = encode_house_rules(rules)
        files[ABOUT] = encode_json(_FORMAT.record(about))
        return cls(files)

    @property
    def sizes(self) -> dict[str, int]:
        return {name: len(data) for name, data in self.files.items()}

    @property
    def photos(self) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if name.endswith(".jpg")}

    def as_zip(self) -> bytes:
        return zipped(self.files)


@dataclass(frozen=True)
class MarkedSet:
    """Only a report has a profile and rules of its own."""

    photos: list[MarkedPhoto]
    profile: Profile | None = None
    rules: Rules | None = None


def load_marked(path: Path) -> MarkedSet:
    """A labels file, ours or COCO, or a report, or a folder that holds the files of one."""
    if os.path.isfile(path / ABOUT):
        return _unpacked(path)
    if os.path.isdir(path):
        path = _labels_file(path)
    data = read_bytes(path, MOST_BYTES)
    if path.suffix.lower() == ".zip" or data.startswith(b"PK"):
        return _packed(data, path)
    if path.suffix.lower() == ".xml":
        raise GrannyError("export-as-coco", path=path)
    record = decode_json(data, path)
    if isinstance(record, list) and any(map(coco.is_coco, record)):  # Label Studio's own list of tasks
        raise GrannyError("export-as-coco", path=path)
    return MarkedSet(coco.decode_coco(record, path) if coco.is_coco(record) else labels_in(record, path))


def _labels_file(folder: Path) -> Path:
    found = sorted(file for pattern in coco.EXPORTS for file in folder.glob(pattern))
    if os.path.exists(folder / LABELS) or not found:
        return folder / LABELS
    if len(found) > 1:
        raise GrannyError("several-labels-files", path=folder, files=", ".join(map(str, found)))
    return found[0]


def _packed(data: bytes, path: Path) -> MarkedSet:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if min((one.header_offset for one in archive.infolist()), default=0):
                raise zipfile.BadZipFile  # with the report's end cut off, zipfile has found the set's
            # Zipping an unpacked report again puts its files in a folder.
            folders = [one.parent for one in map(PurePosixPath, archive.namelist()) if one.name == ABOUT]
            if len(folders) != 1:
                raise GrannyError("not-a-report", path=path)
            _check_size(sum(one.file_size for one in archive.infolist()), path)
            return _report(path, lambda name, limit: member(archive, str(folders[0] / name), limit))
    except DAMAGE:
        raise GrannyError("report-damaged", path=path) from None


def _unpacked(folder: Path) -> MarkedSet:
    def read(name: str, limit: int) -> bytes:
        if (folder / name).is_symlink():
            raise GrannyError("report-leads-outside", path=folder)
        return read_bytes(folder / name, limit)

    return _report(folder, read)


def _report(path: Path, read: Callable[[str, int], bytes]) -> MarkedSet:
    try:
        _FORMAT.read(decode_json(read(ABOUT, MOST_TEXT_BYTES), path / ABOUT), path)
    except Misfit:
        raise GrannyError("not-a-report", path=path) from None
    listed = decode_labels(read(LABELS, MOST_TEXT_BYTES), path / LABELS)
    if len(listed) > MOST_PHOTOS:
        raise _too_large(path)
    photos, size = [], 0
    for photo in listed:
        if photo.path.parent != path or photo.path.name == "..":
            raise GrannyError("report-leads-outside", path=path)
        data = read(photo.path.name, MOST_BYTES)
        _check_size(size := size + len(data), path)
        photos.append(replace(photo, data=data))
    profile = decode_profile(read(SET, MOST_BYTES), str(path / SET))
    return MarkedSet(photos, profile, decode_house_rules(read(RULES, MOST_TEXT_BYTES), path / RULES))


def _check_size(size: int, path: Path) -> None:
    if size > MOST_BYTES:
        raise _too_large(path)


def _too_large(path: Path) -> GrannyError:
    return GrannyError("report-too-large", path=path, most=MOST_BYTES // 1000000, photos=MOST_PHOTOS)
