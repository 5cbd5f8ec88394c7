from __future__ import annotations

from typing import Annotated

import typer

from granny_cv.cli.output import show
from granny_cv.errors import GrannyError
from granny_cv.storage import data_dir


def profiles(
    use: Annotated[str | None, typer.Option(metavar="NAME", help="Make this profile the default.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete it and its pictures.")] = None,
    forget: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Forget what it learned in play. What you taught stays."),
    ] = None,
) -> None:
    """List the sets that it has learned, or choose one."""
    from granny_cv import profiles as store

    if use:
        store.load_profile(use)  # a damaged one must not become the default
        store.set_default_profile(use)
    if delete:
        store.delete_profile(delete)
        show(f"Deleted {delete}.")
    if forget:
        store.keep_learned(store.load_profile(forget).without_learned(), forget)
        show(f"Forgot what {forget} learned in play.")
    for name in store.list_profiles():
        try:
            profile = store.load_profile(name)
            about = f"{profile.piece_count} pieces; corrections: {len(profile.corrections)}"
            about += f"; learned in play: {len(profile.learned)}" if profile.learned else ""
        except GrannyError as error:
            about = str(error)
        show(f"{'*' if name == store.default_profile() else ' '} {name}: {about}")
    if store.list_profiles():
        show(f"* marks the one in use. They are kept in {data_dir() / 'profiles'}")
    else:
        show("There are no profiles yet. Make one with: granny-cv calibrate")
