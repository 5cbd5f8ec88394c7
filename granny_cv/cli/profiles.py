from __future__ import annotations

from typing import Annotated

import typer

from granny_cv.cli.output import show, worded
from granny_cv.errors import GrannyError, Message
from granny_cv.storage.folder import data_dir


def profiles(
    use: Annotated[str | None, typer.Option(metavar="NAME", help="Make this profile the default.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete it and its pictures.")] = None,
    forget: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Delete the crops that the first release took in play."),
    ] = None,
    restore: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Bring back the set that its last calibration replaced."),
    ] = None,
) -> None:
    """List the sets that it has learned, or choose one."""
    from granny_cv.storage import profiles as store

    if restore:
        store.restore_profile(restore)
        show(Message("restored", name=restore))
    if use:
        store.load_profile(use)  # a damaged one must not become the default
        store.set_default_profile(use)
    if delete:
        store.delete_profile(delete)
        show(Message("deleted", name=delete))
    if forget:
        store.forget_learned(forget)
        show(Message("forgot-play", name=forget))
    for name in store.list_profiles():
        try:
            profile = store.load_profile(name)
            about = Message("profile-holds", pieces=profile.piece_count, corrections=len(profile.corrections))
        except GrannyError as error:
            about = error.message
        show(f"{'*' if name == store.default_profile() else ' '} {name}: {worded(about)}")
    if store.list_profiles():
        show(Message("profiles-folder", folder=data_dir() / "profiles"))
    else:
        show(Message("no-profiles"))
