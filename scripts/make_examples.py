"""Render the test fixtures and the demo's photos and clip, with the project's own faces.

python -m scripts.make_examples
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from granny_cv.bundled import demo_dir
from scripts.synth import meshes, paint
from scripts.synth.games import Game
from scripts.synth.layout import Placed, Table, hand, resting_tilt, turned
from scripts.synth.own_set import own_game, with_lookalike_tokens
from scripts.synth.paint import Rng
from scripts.synth.render import Camera
from scripts.synth.things import Finish, Kind, Thing

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "images"
FPS = 12
# How the worm, bird, pie, Granny and four halves land: flat side up, dome up, on edge, or off the table.
SIDES = {"f": "flat", "d": "dome", "e": "edge"}
ROLLS = {
    "roll-01": "fddfffdd",
    "roll-02": "fffdfffd",
    "roll-03": "ddddfddd",
    "roll-all-up": "ffffffff",
    "roll-edge": "fddfffde",
    "roll-seven": "fddfffd-",
    "roll-empty": "--------",
}
FULL_TABLE_ROLLS = {
    name: ROLLS[name] for name in ("roll-01", "roll-02", "roll-03", "roll-seven", "roll-empty")
}


def rolled(game: Game, seed: int, sides: str) -> list[Placed]:
    """The pieces, then all else. One seed gives one set of places, whichever way the pieces land."""
    rng, table = np.random.default_rng(seed), Table(np.random.default_rng(seed))
    spots: list[np.ndarray] = []
    while len(spots) < len(sides):
        spot = rng.uniform([-7.5, -4.5], [7.5, 5])
        if all(np.linalg.norm(spot - other) > 2.5 for other in spots):
            spots.append(spot)
    for piece, spot, side in zip(game.pieces, spots, sides, strict=True):
        if side in SIDES:
            table.put(
                piece,
                spot,
                90 if side == "e" else min(resting_tilt(rng, SIDES[side]), 9 if side == "f" else 180),
            )
    for spot in np.array([[12, 5], [13.5, 7.5], [-12, -3]]):
        table.put(game.tokens.whole, spot)
    return table.placed + (game.lying.placed if game.lying else [])


def write_photos(game: Game, rng: Rng, folder: Path, rolls: dict[str, str]) -> list[dict[str, object]]:
    layouts = {"faces": game.laid_out(rng, "flat"), "domes": game.laid_out(rng, "dome")}
    layouts |= {name: rolled(game, seed, sides) for seed, (name, sides) in enumerate(rolls.items())}
    if "roll-edge" in rolls:  # the piece on edge rerolled, with the rest where they were
        layouts["roll-edge-mended"] = rolled(game, list(rolls).index("roll-edge"), "fddfffdd")
    images: list[dict[str, object]] = []
    for name, placed in layouts.items():
        photo = game.photo(rng, placed)
        (folder / f"{name}.jpg").write_bytes(photo.jpeg)
        marks = [{key: mark[key] for key in ("x", "y", "radius", "label")} for mark in photo.pieces]
        role = "test" if name.startswith("roll") else "enrol"
        images.append({"file": f"{name}.jpg", "role": role, "complete": True, "pieces": marks})
    return images


def with_full_table(game: Game) -> Game:
    """The box, the basket and three players' piles, clear of where `rolled` puts things."""
    rng, matte = np.random.default_rng(3), Finish(0.1, 20)
    table, card, wicker = Table(rng), paint.hsv(0.58, 0.45, 0.6), paint.hsv(0.09, 0.55, 0.7)
    box, basket = (
        Thing(Kind.CLUTTER, mesh, paint.coat(rng, colour, 0.04), paint.coat(rng, colour, 0.04), matte, matte)
        for mesh, colour in ((meshes.tray([5, 4.5, 1.8]), card), (meshes.vessel(rng), wicker))
    )
    table.box(box, game.tokens.handful(rng, 46), np.array([-17.0, 8]))
    table.put(basket, np.array([19.0, 10]))
    for spot in ([-15.5, -7], [15.5, -4], [2, 12.5]):
        table.pile(game.tokens.handful(rng, 12), np.array(spot), 1.7)
    return replace(game, lying=table)


def write_stand_in_photos(game: Game, rng: Rng, folder: Path) -> None:
    """The pie is lost, and a blue bottle cap takes its place: print up for the pie, hollow up for a dome."""
    tin, shiny = paint.coat(rng, paint.hsv(0.1, 0.1, 0.8), 0.03), Finish(0.8, 40, 0.4)
    printed = paint.over(paint.coat(rng, paint.hsv(0.6, 0.8, 0.6)), tin, paint.ring(0.25, 0.45))

    def with_cap(placed: list[Placed]) -> list[Placed]:
        hollow_up = placed[2].tilt > 90
        cap = Thing(Kind.DISC, meshes.crown_cap(hollow_up), tin if hollow_up else printed, tin, shiny, shiny)
        return [*placed[:2], Placed(cap, np.eye(3), np.array([*placed[2].position[:2], 0.38])), *placed[3:]]

    folder.mkdir(exist_ok=True)
    layouts = {"faces": game.laid_out(rng, "flat"), "domes": game.laid_out(rng, "dome")}
    layouts |= {"print-up": rolled(game, 1, "fffdfffd"), "hollow-up": rolled(game, 0, "fddfffdd")}
    for name, placed in layouts.items():
        (folder / f"{name}.jpg").write_bytes(game.photo(rng, with_cap(placed)).jpeg)


def tumbling(rng: Rng, placed: list[Placed], which: range) -> Iterator[list[Placed]]:
    axes = rng.normal(size=(len(placed), 3))
    for left in np.linspace(1, 0, 8, endpoint=False):
        frame = list(placed)
        for index in which:
            item = placed[index]
            position = item.position + left**1.5 * (np.array([-4, 9, 2]) - 0.6 * item.position)
            position[2] += 1.5 * left * abs(np.sin(9 * left + index))
            spin = turned(tuple(axes[index] / np.linalg.norm(axes[index])), 7 * left)
            frame[index] = Placed(item.thing, spin @ item.rotation, position)
        yield frame


def reaching(before: list[Placed], after: list[Placed], target: np.ndarray) -> Iterator[list[Placed]]:
    for step, away in enumerate([18, 11, 5, 1, 0, 1, 5, 11, 18]):
        palm = np.array([target[0] + 2 + 0.8 * away, target[1] + 1 + 0.6 * away, 3])
        yield (before if step < 4 else after) + hand(np.random.default_rng(2), palm, np.pi + 0.64)


def story(game: Game, rng: Rng) -> Iterator[tuple[list[Placed], float]]:
    """Frames, and the seconds that each is held: 4, then a piece on edge and 1 1/2, then Granny Apples."""
    first, edge, last = (
        rolled(game, seed, sides) for seed, sides in ((20, "fddfffdd"), (21, "fffdfffe"), (22, "f" * 8))
    )
    mended, bare = [*edge[:7], *rolled(game, 21, "fffdfffd")[7:]], first[8:]
    yield bare, 0.6
    for landed, thrown, left, taken_from in (
        (first, range(8), bare, np.zeros(2)),
        (edge, range(8), edge[:7] + bare, edge[7].position),
        (mended, range(7, 8), bare, np.zeros(2)),
        (last, range(8), None, np.zeros(2)),
    ):
        yield from ((frame, 0) for frame in tumbling(rng, landed, thrown))
        yield landed, 2.5
        if left is not None:
            yield from ((frame, 0) for frame in reaching(landed, left, taken_from))


def write_clip(game: Game, rng: Rng, path: Path) -> None:
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, (game.camera.width, game.camera.height)
    )
    for placed, seconds in story(game, rng):
        frame = game.photo(rng, placed).image()
        for _ in range(max(1, round(seconds * FPS))):
            writer.write(frame)
    writer.release()


def main() -> None:
    rng = np.random.default_rng(0)
    game = own_game(rng)
    full = with_lookalike_tokens(rng, replace(game, camera=Camera(1280, 720, 25, 46, 60)))
    for folder, its_game, rolls in (
        (FIXTURES, game, ROLLS),
        (FIXTURES.parent / "full-table", with_full_table(full), FULL_TABLE_ROLLS),
    ):
        folder.mkdir(exist_ok=True)
        labels = {"labels_by": "the renderer", "images": write_photos(its_game, rng, folder, rolls)}
        (folder / "labels.json").write_text(json.dumps(labels) + "\n")
    small = replace(game, camera=Camera(768, 432, 24, 32, 60), webcam=replace(game.webcam, noise=0.3))
    write_stand_in_photos(small, rng, FIXTURES.parent / "stand-in")
    demo = with_full_table(replace(small, camera=Camera(960, 540, 21, 42, 60)))
    write_photos(demo, rng, demo_dir(), {})
    write_clip(demo, rng, demo_dir() / "clip.mp4")


if __name__ == "__main__":
    main()
