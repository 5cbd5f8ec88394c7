"""`--help` with examples, and without Python's types."""

from __future__ import annotations

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from granny_cv.language.program import program

FIRST_STEPS = {
    "See it work, with no camera or game": "demo",
    "Show it your own pieces": "calibrate",
    "Count the roll in a photo": "read roll.jpg",
    "See a command's options and examples": "read --help",
}
EXAMPLES = {
    "play": {"Open the page": "play", "Let a phone join": "play --home-network"},
    "demo": {"Without sound": "demo --mute"},
    "calibrate": {
        "Step by step, at the camera": "calibrate",
        "The same, for a set that has lost its pie": "calibrate --order worm,bird,granny",
        "From two photos": "calibrate --faces faces.jpg --domes domes.jpg",
    },
    "watch": {
        "Keep each total back until Enter": "watch --hold",
        "Count a video": "watch --source rolls.mp4",
    },
    "read": {
        "Count one photo": "read roll.jpg",
        "Count a folder of photos, and save each with its pieces outlined": "read rolls --annotate checked",
        "Save the labels for CVAT or Label Studio": "read rolls --save-labels rolls/labels.coco.json",
    },
    "score": {"Four apples": "score whole whole whole whole half half worm granny"},
    "correct": {
        "List the pieces in a photo": "correct roll.jpg",
        "Say that one of them is the pie": "correct roll.jpg pie --at 412,300",
        "Take that back": "correct --undo",
    },
    "profiles": {"List the sets": "profiles", "Use the one called kitchen": "profiles --use kitchen"},
    "cameras": {"List the cameras": "cameras", "Use the second": "cameras --use 1"},
    "doctor": {"Check everything, without a sound": "doctor --mute"},
    "evaluate": {
        "Measure it, and save a picture of each mistake": "evaluate labels.json --failures mistakes"
    },
}


# Typer keeps the types of its context and its formatter private.
class Group(TyperGroup):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        _write_examples(formatter, FIRST_STEPS)


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (one for one in self.params if isinstance(one, TyperArgument))
        return ["[OPTIONS]", *(f"{one.metavar}" if one.required else f"[{one.metavar}]" for one in arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = [(one.metavar, one.help) for one in self.params if isinstance(one, TyperArgument)]
        for one in (one for one in self.get_params(ctx) if isinstance(one, TyperOption)):
            names = ", ".join([*one.opts, *one.secondary_opts])
            rows.append((f"{names} {one.metavar or ''}".strip(), one.help))
        with formatter.section("Options"):
            formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        _write_examples(formatter, EXAMPLES[str(self.name)])


def _write_examples(formatter: Any, examples: dict[str, str]) -> None:
    with formatter.section("Examples"):
        for purpose, arguments in examples.items():
            formatter.write(f"  {purpose}:\n    {program()} {arguments}\n")
