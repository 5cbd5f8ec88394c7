"""Write the printable sheet of the project's own faces, and the built-in profile that knows them.

python -m scripts.make_calibration
"""

from __future__ import annotations

import io
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from granny_cv.bundled import calibration_dir
from granny_cv.game.faces import PICTURES
from granny_cv.storage.profiles import save_profile
from granny_cv.vision.crops import cut
from granny_cv.vision.profile import SAMPLE_RADIUS, SAMPLE_SIZE, Profile, Sample
from scripts.synth.games import LABELS
from scripts.synth.own_set import face_png, own_game

DOTS_A_MM = 10
PAGE = (210, 279)  # mm: fits both A4 and US Letter
DIAMETERS = (18, 22, 26, 30)
INSTRUCTIONS = """Print at 100%, not "fit to page": the line below must be 100 mm long.
Cut out the size that covers the flat side of your pieces, and glue it on.

To calibrate, lay the pieces out as in any one block here: pictures in the row
at the top of the photo (worm, bird, pie, Granny), plain halves below."""


def printable_sheet() -> Image.Image:
    def dots(x: float, y: float) -> tuple[int, int]:
        return round(x * DOTS_A_MM), round(y * DOTS_A_MM)

    page = Image.new("RGB", dots(*PAGE), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(40)
    pen.text(
        dots(15, 12), "granny-cv: faces for a mended or home-made set", "black", ImageFont.load_default(64)
    )
    pen.multiline_text(dots(15, 24), INSTRUCTIONS, "black", font, spacing=14)
    pen.line([dots(15, 56), dots(115, 56)], "black", 5)
    for diameter, (left, top) in zip(DIAMETERS, [(15, 68), (102, 68), (15, 128), (15, 196)], strict=True):
        pen.text(dots(left, top - 6), f"{diameter} mm", "black", font)
        for index, label in enumerate(LABELS):
            x, y = left + index % 4 * (diameter + 2), top + index // 4 * (diameter + 2)
            face = Image.open(io.BytesIO(face_png(label, diameter * DOTS_A_MM)))
            page.paste(face, dots(x, y), face)
            pen.ellipse([dots(x, y), dots(x + diameter, y + diameter)], outline="grey", width=2)
    return page


def built_in_profile() -> Profile:
    """Only the pictures: with no sample of a dome or a plain half, the reader knows anybody's by shape."""
    rng = np.random.default_rng(1)
    game = own_game(rng)
    game = replace(game, camera=replace(game.camera, elevation=75))
    photo = game.photo(rng, game.laid_out(rng, "flat"))
    image = photo.image()
    samples = []
    for mark in (mark for mark in photo.pieces if mark["label"] in PICTURES):
        centre, axes = np.array([mark["x"], mark["y"]]), np.eye(2) * mark["radius"]
        crop = cut(image, centre, axes, SAMPLE_SIZE, SAMPLE_SIZE / 2 / SAMPLE_RADIUS)
        samples.append(
            Sample(mark["label"], crop, 1 / 64)
        )  # the size that makes the reader look at its usual scale
    return Profile(tuple(samples))


if __name__ == "__main__":
    printable_sheet().save(calibration_dir() / "printable-faces.pdf", resolution=25.4 * DOTS_A_MM, quality=88)
    save_profile(built_in_profile(), str(calibration_dir() / "builtin.granny"))
