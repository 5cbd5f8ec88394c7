"""What Settings shows. It has the draft's changes."""

from __future__ import annotations

from granny_cv.language.phrases import face_name
from granny_cv.language.recordable import recordable_calls
from granny_cv.reading import EDGE, IGNORE, Area
from granny_cv.referee.keys import BUZZER_KEYS
from granny_cv.session.play import Session
from granny_cv.session.samples import Source, photo_of, source_of
from granny_cv.storage.profiles import has_replaced
from granny_cv.web.views.parts import Named, Part


class SettingsView(Part, frozen=True):
    """The camera is left out, since a stream's address may hold a password."""

    mirror: bool
    area: Area | None
    language: str | None
    rules: tuple[str, ...]
    mode: str
    delay: float
    chime: bool
    show: bool
    buzzers: bool
    house_rules: str
    house_advanced: list[str]


class SampleView(Part, frozen=True):
    photo: str
    source: Source


class FaceSetting(Named, frozen=True):
    halves: int | None
    samples: list[SampleView]


class CallView(Part, frozen=True):
    call: str
    text: str
    recorded: bool


class EveningView(Part, frozen=True):
    read: int
    asked: int
    corrected: int


class DraftView(Part, frozen=True):
    faces: list[FaceSetting]
    tokens: list[SampleView]
    edges: list[SampleView]
    set_is_edited: bool
    set_is_new: bool
    has_earlier_set: bool
    calls: list[CallView]
    buzzer_keys: str
    evening: EveningView


def settings_view(session: Session) -> SettingsView:
    choices = session.preferences.now
    shown = (name for name in SettingsView.__struct_fields__ if not name.startswith("house_"))
    return SettingsView(
        **{name: getattr(choices.settings, name) for name in shown},
        house_rules=choices.house_text,
        house_advanced=sorted(choices.house.advanced),
    )


def draft_view(session: Session) -> DraftView:
    learner, own, language = session.learners.latest, session.learners.own.learner, session.state.language
    profile, rules, tally = learner.reader.profile, session.preferences.now.rules, session.evening.tally
    recorded = session.voice.recorded_calls(language)

    def samples(label: str) -> list[SampleView]:
        return [
            SampleView(photo_of(one).url, source_of(one)) for one in profile.samples if one.label == label
        ]

    return DraftView(
        faces=[
            FaceSetting(label, face_name(label, language), rules.value(label), samples(label))
            for label in dict.fromkeys((*rules.faces(profile.labels), *profile.labels))
        ],
        tokens=samples(IGNORE),
        edges=samples(EDGE),
        set_is_edited=learner is not own and learner.is_edited,
        set_is_new=session.learners.has_new_set,
        has_earlier_set=bool(own.name and has_replaced(own.name)),
        calls=[CallView(call, text, call in recorded) for call, text in recordable_calls(language).items()],
        buzzer_keys=" ".join(BUZZER_KEYS.upper()),
        evening=EveningView(tally["read"], tally["asked"], tally["corrected"]),
    )
