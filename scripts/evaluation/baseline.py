"""Name faces by the embedding network and by template matching, given each piece's place.

    python -m scripts.evaluation.baseline FOLDER...

A folder holds `labels.json`, or `faces.jpg`, `domes.jpg` and `truth.json`. Both methods get the same
straightened faces, and neither gets the inventory or a second look.
"""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import typer

from granny_cv.capture.photos import load_photo
from granny_cv.game.faces import WHOLE
from granny_cv.reading import EDGE, IGNORE, Piece
from granny_cv.storage.labels import TEST, load_labels
from granny_cv.vision.calibration import from_marked, from_photos
from granny_cv.vision.gallery import TURNS, references
from granny_cv.vision.models import load_models
from granny_cv.vision.profile import Profile
from granny_cv.vision.teaching import poses_of_marks


def template(face: np.ndarray) -> np.ndarray:
    """Blurred, 28 px, in colour, without the rim, at zero mean and unit length."""
    small = cv2.GaussianBlur(cv2.resize(face, (28, 28), interpolation=cv2.INTER_AREA), (0, 0), 1)
    across = np.linspace(-1, 1, 28)
    middle = small[np.hypot(across[None], across[:, None]) < 0.8].astype(np.float32).ravel()
    middle -= middle.mean()
    return np.asarray(middle / (np.linalg.norm(middle) + 1e-6))


def marked(folder: Path) -> tuple[Profile, list[tuple[Path, list[Piece]]]]:
    if (folder / "labels.json").exists():
        photos = load_labels(folder)
        profile = from_marked((photo.load(), photo.pieces) for photo in photos if photo.role != TEST)
        return profile, [(photo.path, list(photo.pieces)) for photo in photos if photo.role == TEST]
    profile = from_photos(load_photo(folder / "faces.jpg"), load_photo(folder / "domes.jpg"))
    rolls = [
        roll for roll in json.loads((folder / "truth.json").read_text())["rolls"] if roll["expect"] == "total"
    ]
    return profile, [
        (folder / roll["file"], [Piece(p["x"], p["y"], p["radius"], p["label"]) for p in roll["pieces"]])
        for roll in rolls
    ]


def main(folders: list[Path]) -> None:
    everywhere: Counter[str] = Counter()
    models = load_models()
    for folder in folders:
        profile, photos = marked(folder)
        samples = [sample for sample in profile.samples if sample.label not in (WHOLE, IGNORE)]
        entries = references(models, samples)
        names = entries.labels
        angles = np.arange(TURNS) * 2 * np.pi / TURNS
        templates = np.array(
            [
                [template(e.estimate.face(s.image, turn)) for turn in angles]
                for s, e in zip(samples, entries, strict=True)
            ]
        )
        here: Counter[str] = Counter()
        for path, pieces in photos:
            if flat := [piece for piece in pieces if piece.label not in (WHOLE, EDGE)]:
                image, true = load_photo(path), np.array([piece.label for piece in flat])
                faces = [seen.face(image) for seen in poses_of_marks(models, image, flat)]
                by_model = names[entries.similarity(models.embedding(faces)[0]).argmax(1)] == true
                by_template = names[[(templates @ template(face)).max(1).argmax() for face in faces]] == true
                here.update(faces=len(flat), model=int(by_model.sum()), template=int(by_template.sum()))
                here.update(
                    photos=1, model_photos=int(by_model.all()), template_photos=int(by_template.all())
                )
        print(folder.name, dict(here))
        everywhere += here
    print("all", dict(everywhere))


if __name__ == "__main__":
    typer.run(main)
