"""The settings that observations give, which the config overrules."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from providergen.config.section import Section
from providergen.config.wire_keys import stated
from providergen.document import Place, pointer_to
from providergen.graph import Lifecycle
from providergen.infer.context import ApiContext
from providergen.infer.evidence import Strength
from providergen.infer.fields import Field
from providergen.infer.wire.decision import Decision
from providergen.model import Attribute, Operation, Wire
from providergen.model.settings import ObservedFor, observable
from providergen.observations.settings import ResourceSettings
from providergen.spec import Encoding

HABIT = "A guess: each resource that was tried on the server does this."
_FOR_DATA_SOURCES = observable(ObservedFor.DATA_SOURCE, Attribute, Operation, Wire)


class SettingSource(NamedTuple):
    """Somewhere that settings are given."""

    entry: Section
    at: Place
    rule: str
    strength: Strength
    why: Callable[[str], str]
    """The reason for a key."""
    is_for_one_call: bool = False

    def decision(self, key: str) -> Decision:
        value, at = getattr(self.entry, key), self.at.child(key)
        others = [not value] if isinstance(value, bool) and self.strength is Strength.HINT else []
        return Decision(value, self.why(key), at, self.strength, tuple(others), self.rule)


def observed_sources(context: ApiContext, lifecycle: Lifecycle) -> list[SettingSource]:
    """The API's habits, and then what this resource was seen to do."""
    seen = context.observations
    if not seen:
        return []
    habits, root = stated(seen.habits, Operation), seen.document.root
    if lifecycle.stored and lifecycle.stored.envelope and not lifecycle.stored.array:
        habits.pop("response_envelope", None)
    request = lifecycle.update.request if lifecycle.update else None
    if request and request.encoding in (Encoding.JSON_PATCH, Encoding.MERGE_PATCH):
        habits = {key: value for key, value in habits.items() if key == "response_envelope"}
    guessed = ResourceSettings.model_validate(habits)
    found = [SettingSource(guessed, root.child("habits"), "habit", Strength.HINT, lambda _: HABIT)]

    def seen_for(create: str, values: dict[str, Any]) -> SettingSource:
        entry, at = ResourceSettings.model_validate(values), root.child("settings", create)
        return SettingSource(entry, at, "seen", Strength.TRAFFIC, partial(seen.cited, create, ()))

    create = _observed_as(context, lifecycle)
    if own := seen.settings.get(create):
        found.append(seen_for(create, _applying(own, lifecycle)))
    # A data source that lists a resource has its paging.
    listed = "" if lifecycle.create else str(context.creates_by_list.get(lifecycle.read))
    if paging := getattr(seen.settings.get(listed), "paging", None):
        found.append(seen_for(listed, {"paging": paging}))
    return found


def observed_setting(context: ApiContext, lifecycle: Lifecycle, key: str) -> Any:
    """None unless the resource was seen to need it."""
    seen, create = context.observations, lifecycle.create
    return getattr(seen.settings.get(str(create)), key, None) if seen else None


def _observed_as(context: ApiContext, lifecycle: Lifecycle) -> str:
    """Observations go by the create. A data source has those of the resource that it reads."""
    return str(lifecycle.create or context.creates_by_read.get(lifecycle.read))


def _applying(settings: Section, lifecycle: Lifecycle) -> dict[str, Any]:
    given = settings.model_dump(exclude_unset=True)
    return {
        key: value for key, value in given.items() if lifecycle.create or key in _FOR_DATA_SOURCES
    }


def learnt(field: Field) -> dict[str, Any]:
    """A field's settings, by the keys of an override."""
    context, lifecycle = field.subject.context, field.subject.lifecycle
    seen = context.observations
    if not seen or not field.sides:
        return {}
    given = seen.field_settings.get(_observed_as(context, lifecycle), {}).get(field.wire_path)
    return _applying(given, lifecycle) if given else {}


def learnt_decisions(field: Field) -> dict[str, Decision]:
    """The same, each with the calls that showed it."""
    seen, values = field.subject.context.observations, learnt(field)
    if not seen or not values:
        return {}
    create = _observed_as(field.subject.context, field.subject.lifecycle)
    at = seen.document.root.child("settings", create, pointer_to(field.wire_path))
    why = partial(seen.cited, create, field.wire_path)
    return {
        key: Decision(value, why(key), at.child(key), Strength.TRAFFIC, rule="seen")
        for key, value in values.items()
    }
