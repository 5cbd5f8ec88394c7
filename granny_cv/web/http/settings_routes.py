"""The files that Settings gives and takes: recordings, and the set."""

from __future__ import annotations

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.errors import GrannyError, Message
from granny_cv.language.recordable import recordable_calls
from granny_cv.session.refusal import Refusal
from granny_cv.storage.profile_format import MOST_BYTES, decode_profile, encode_profile
from granny_cv.storage.profiles import SUFFIX
from granny_cv.storage.recordings import check_recording
from granny_cv.versions import NewerFormat
from granny_cv.web.http.settings_actions import edit_the_set
from granny_cv.web.http.site import Site, download, in_background

_LARGEST_RECORDING = 1_200_000


def settings_routes(site: Site) -> list[Route]:
    session, uploads = site.session, site.uploads

    async def recording(request: Request) -> Response:
        call, language = request.path_params["call"], site.language
        if call not in recordable_calls(language):
            raise HTTPException(404)
        if request.method not in ("POST", "DELETE"):
            if not (kept := await in_background(session.voice.recording, call, language)):
                raise HTTPException(404)
            return Response(kept, media_type="audio/wav")
        sound = await uploads.body(request, "audio/wav") if request.method == "POST" else None
        if sound is not None:
            check_recording(sound)

        def record() -> None:
            session.draft.open()
            session.voice.record(call, language, sound)

        await in_background(session.loop.call, record)
        return site.state(request)

    async def the_set(request: Request) -> Response:
        if request.method != "POST":
            return download(
                await in_background(encode_profile, session.learners.latest.reader.profile),
                f"my-pieces{SUFFIX}",
            )
        async with uploads.held(request) as data:
            try:
                profile = await in_background(decode_profile, data, Message("that-file"))
            except NewerFormat as error:
                raise Refusal("set-file", error.message) from None
            except GrannyError:
                raise Refusal("not-a-set") from None
        await in_background(edit_the_set, session, lambda learner: learner.start_over(profile))
        return site.state(request)

    return [
        Route(
            "/voice/{call}", recording, methods=["GET", "POST", "DELETE"], max_body_size=_LARGEST_RECORDING
        ),
        Route("/api/set", the_set, methods=["GET", "POST"], max_body_size=MOST_BYTES),
    ]
