"""Fetch the photographs and drawings that the scene generator paints with. It needs apt-get and npm."""

from __future__ import annotations

import io
import json
import re
import subprocess
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image, ImageDraw, ImageFont

from scripts.synth.assets import GLYPH_SIZE

# Debian 12's packages and npm's @iconify-json sets, pinned so that training can be repeated.
PHOTO_PACKAGES = (
    "gnome-backgrounds=43.1-1",
    "mate-backgrounds=1.26.0-1",
    "plasma-workspace-wallpapers=4:5.27.5-2",
    "ukui-wallpapers=20.04.3-1.1",
    "lomiri-wallpapers-16.04=20.04.0-2",
    "lomiri-wallpapers-20.04=20.04.0-2",
)
TEXTURE_PACKAGE = "sweethome3d-furniture=1.8-1"
FONT_PACKAGES = ("fonts-noto-cjk=1:20220127+repack1-1", "fonts-dejavu-core=2.37-6")
ICON_SETS = {
    "noto": "1.2.9",
    "noto-v1": "1.2.5",
    "fluent-emoji-flat": "1.2.6",
    "fxemoji": "1.2.2",
    "fluent-emoji-high-contrast": "1.2.6",
    "game-icons": "1.2.4",
}
# Recolourings and near-blank shapes would make two "different" drawings the same.
SKIPPED_ICONS = re.compile(r"skin-tone|-(light|dark|medium)$|medium-|flag|square|circle|clock|thirty|moon")
# Chinese chess discs are a test set, so their characters stay unseen.
RESERVED_CHARACTERS = set("帥帅將将仕士相象馬马傌車车俥炮砲兵卒")


def unpack_debian(package: str, folder: Path) -> Path:
    target = folder / "x" / package.partition("=")[0]
    if not (target / "usr").exists():
        target.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", package], cwd=target, check=True)
        subprocess.run(["dpkg-deb", "-x", next(target.glob("*.deb")), target], check=True)
    return target


def icons(icon_set: str, folder: Path) -> Iterator[tuple[str, Image.Image]]:
    downloads = folder / "npm"
    downloads.mkdir(exist_ok=True)
    version = ICON_SETS[icon_set]
    packed = downloads / f"iconify-json-{icon_set}-{version}.tgz"
    if not packed.exists():
        subprocess.run(["npm", "pack", f"@iconify-json/{icon_set}@{version}"], cwd=downloads, check=True)
    with tarfile.open(packed) as archive:
        listing = archive.extractfile("package/icons.json")
        assert listing is not None
        catalogue = json.load(listing)
    for name, icon in catalogue["icons"].items():
        if SKIPPED_ICONS.search(name):
            continue
        width, height = (icon.get(side, catalogue.get(side, 16)) for side in ("width", "height"))
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{icon["body"]}</svg>'
        try:
            png = resvg_py.svg_to_bytes(svg, width=GLYPH_SIZE, height=GLYPH_SIZE, skip_system_fonts=True)
        except ValueError:
            continue
        yield name, Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def lettering(fonts: list[Path]) -> Iterator[tuple[str, Image.Image]]:
    rng = np.random.default_rng(0)
    eastern = [ImageFont.truetype(font, 120) for font in fonts if font.suffix == ".ttc"]
    western = [ImageFont.truetype(font, 56) for font in fonts if font.suffix == ".ttf"]
    for index in range(2400):
        if index % 3:
            text, choices = chr(0x4E00 + int(rng.integers(0x2800 if index % 2 else 0x500))), eastern
        else:
            words = [
                "".join(rng.choice(list("ABCDEFGHKMRSaeghknrstuy2357"), rng.integers(1, 7))) for _ in "ab"
            ]
            text, choices = "\n".join(words[: rng.integers(1, 3)]), western
        if text not in RESERVED_CHARACTERS:
            sheet = Image.new("RGBA", (320, 200))
            font = choices[rng.integers(len(choices))]
            ImageDraw.Draw(sheet).multiline_text((8, 0), text, font=font, fill="black", align="center")
            yield f"text-{text}", sheet


def centred(drawing: Image.Image) -> Image.Image:
    drawing = drawing.crop(drawing.getchannel("A").getbbox())
    scale = (GLYPH_SIZE - 4) / max(drawing.size)
    size = max(1, round(drawing.width * scale)), max(1, round(drawing.height * scale))
    sheet = Image.new("RGBA", (GLYPH_SIZE, GLYPH_SIZE))
    corner = (GLYPH_SIZE - size[0]) // 2, (GLYPH_SIZE - size[1]) // 2
    sheet.paste(drawing.resize(size, Image.Resampling.LANCZOS), corner)
    return sheet


def save_glyphs(folder: Path) -> None:
    fonts = sorted(font for name in FONT_PACKAGES for font in unpack_debian(name, folder).rglob("*.tt[fc]"))
    sources = {name: icons(name, folder) for name in ICON_SETS} | {"text": lettering(fonts)}
    pixels, index = [], []
    for source, drawings in sources.items():
        for name, drawing in drawings:
            glyph = np.asarray(centred(drawing))
            if glyph[..., 3].mean() > 20:
                pixels.append(glyph[..., [2, 1, 0, 3]])
                # By name, so that one subject drawn by two icon sets falls on one side of the split.
                share = zlib.crc32(name.replace("-", "").encode()) % 10
                index.append(
                    {"source": source, "name": name, "split": {0: "test", 1: "tune"}.get(share, "train")}
                )
    np.save(folder / "glyphs.npy", np.stack(pixels))
    (folder / "glyphs.json").write_text(json.dumps(index))


def pictures(folder: Path) -> Iterator[tuple[str, Image.Image]]:
    for package in PHOTO_PACKAGES:
        for path in sorted(unpack_debian(package, folder).rglob("*")):
            if (
                path.suffix in (".jpg", ".png", ".webp")
                and not path.is_symlink()
                and "screenshot" not in path.name
            ):
                yield "photo", Image.open(path)
    for library in sorted(unpack_debian(TEXTURE_PACKAGE, folder).rglob("*.sh3f")):
        with zipfile.ZipFile(library) as archive:
            for name in archive.namelist():
                if name.lower().endswith((".jpg", ".jpeg")):
                    wooden = re.search("wood|oak|pine|bois|madera|legno|walnut|teak|cherry|beech", name, re.I)
                    yield "wood" if wooden else "texture", Image.open(io.BytesIO(archive.read(name)))


def save_pictures(folder: Path) -> None:
    seen = set()
    for kind, picture in pictures(folder):
        if min(picture.size) < 200:
            continue
        picture.thumbnail((1400, 1400))
        key = zlib.crc32(picture.convert("L").resize((8, 8)).tobytes())
        if key not in seen:
            seen.add(key)
            (folder / kind).mkdir(exist_ok=True)
            picture.convert("RGB").save(folder / kind / f"{len(seen):04}.jpg", quality=93)


def fetch(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_pictures(folder.resolve())
    save_glyphs(folder.resolve())
