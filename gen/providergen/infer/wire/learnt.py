"""The settings that observations give, which the config overrules."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from providergen.config.section import Section
from providergen.config.wire_keys import stated
from providergen.document import Place
from providergen.graph import Lifecycle
from providergen.infer.fields import Field, Survey
from providergen.model import Attribute, Operation, Reason, Wire
from providergen.model.settings import ObservedFor, observable
from providergen.observations.file import pointer
from providergen.observations.settings import Habits, ResourceSettings
from providergen.spec import Encoding

HABIT = "A guess: each resource that was tried on the server does this."
_FOR_DATA_SOURCES = observable(ObservedFor.DATA_SOURCE, Attribute, Operation, Wire)


class SettingSource(NamedTuple):
    """Somewhere that settings are given."""

    entry: Section
    at: Place
    rule: str
    strength: str
    why: Callable[[str], str]
    """The reason for a key."""
    is_for_one_call: bool = False


def observed_sources(survey: Survey, lifecycle: Lifecycle) -> list[SettingSource]:
    """The API's habits, and then what this resource was seen to do."""
    if not (seen := survey.observations):
        return []
    habits, root = stated(seen.habits, Operation), seen.document.root
    if lifecycle.stored and lifecycle.stored.envelope and not lifecycle.stored.array:
        habits.pop("response_envelope", None)
    request = lifecycle.update.request if lifecycle.update else None
    if request and request.encoding in (Encoding.JSON_PATCH, Encoding.MERGE_PATCH):
        habits = {key: value for key, value in habits.items() if key == "response_envelope"}
    guessed = ResourceSettings.model_validate(habits)
    found = [SettingSource(guessed, root.child("habits"), "habit", "hint", lambda _: HABIT)]
    if own := seen.settings.get(create := _observed_as(survey, lifecycle)):
        own = ResourceSettings.model_validate(_applying(own, lifecycle))
        why = partial(seen.cited, create, ())
        found.append(SettingSource(own, root.child("settings", create), "seen", "traffic", why))
    return found


def _observed_as(survey: Survey, lifecycle: Lifecycle) -> str:
    """Observations go by the create. A data source has those of the resource that it reads."""
    return str(lifecycle.create or survey.creates_by_read.get(lifecycle.read))


def _applying(settings: Section, lifecycle: Lifecycle) -> dict[str, Any]:
    given = settings.model_dump(exclude_unset=True)
    return {
        key: value for key, value in given.items() if lifecycle.create or key in _FOR_DATA_SOURCES
    }


def habits_of(field: Field) -> Habits | None:
    seen = field.subject.survey.observations
    return seen.habits if seen else None


def learnt(field: Field) -> dict[str, Any]:
    """A field's settings, by the keys of an override."""
    survey, lifecycle = field.subject.survey, field.subject.lifecycle
    if not (seen := survey.observations) or not field.sides:
        return {}
    given = seen.field_settings.get(_observed_as(survey, lifecycle), {}).get(field.wire_path)
    return _applying(given, lifecycle) if given else {}


def learnt_reasons(field: Field) -> list[Reason]:
    if not (seen := field.subject.survey.observations):
        return []
    create = _observed_as(field.subject.survey, field.subject.lifecycle)
    at = seen.document.root.child("settings", create, pointer(field.wire_path))
    overridden = field.override.model_fields_set if field.override else set()
    why, file = partial(seen.cited, create, field.wire_path), seen.document.relative_name
    return [
        Reason("seen", key, "setting", "traffic", why(key), at.child(key).pointer, file)
        for key in learnt(field)
        if key not in overridden
    ]
