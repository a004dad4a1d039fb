"""How a resource is called: each setting for the wire that is not as usual, and why."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from providergen.infer.evidence import Strength
from providergen.model import Attribute, Operation, Reason, Resource, Wire
from providergen.model.settings import as_in_config, settings_of
from providergen.pipeline import Build

_JSON = "application/json"


class WireSetting(NamedTuple):
    name: str
    """The config's key, after the call that it is for, as in `list.paging`."""
    value: str
    reasons: list[Reason]
    """The one that decides is the last."""

    @property
    def strength(self) -> Strength | None:
        return Strength[self.reasons[-1].strength.upper()] if self.reasons else None


def further_calls(resource: Resource) -> Iterator[str]:
    for update in resource.updates:
        yield f"  update {update} {_purpose(update)}"
    if first := resource.before_delete:
        when = "if a delete is refused" if first.after else "before a delete"
        yield f"  first  {first} {_purpose(first)}".rstrip() + f", {when}"
    for label, operation in _lookups(resource).items():
        yield f"  {label.removesuffix('_read'):<7}{operation}"


def _purpose(call: Operation) -> str:
    phrases = [f"for {', '.join(call.takes)}"] if call.takes else []
    phrases += [f"to set {name} to {value}" for name, value in call.sets.items()]
    phrases += [f"to add to {part.attribute}" for part in call.adds]
    phrases += [f"to remove from {part.attribute}" for part in call.removes]
    return " and ".join(phrases)


def resource_settings(resource: Resource) -> list[WireSetting]:
    values = [*_values(resource.wire, Wire()), ("state", resource.states, None)]
    if first := resource.before_delete:
        named = {"sets": first.sets} if first.sets else {"method": first.method, "path": first.path}
        values.append(("before_delete", named, None))
    if delete := resource.operations.get("delete"):
        named = {"method": delete.method, "path": delete.path}
        values.append(("delete", named, named))
    calls = {step: op for step, op in resource.operations.items() if op} | _lookups(resource)
    calls |= {f"updates[{update}]": update for update in resource.updates}
    for label, call in calls.items():
        usual = Operation(call.method, call.path, media_type=call.media_type and _JSON)
        values += _values(call, usual, f"{label}.")
    return _worth_showing(values, resource.reasons)


def attribute_settings(attribute: Attribute) -> list[WireSetting]:
    values: list[tuple[str, Any, Any]] = [("server_adds", attribute.echo.server_adds, False)]
    for name, declared in settings_of(Attribute).items():
        value = getattr(attribute, name)
        values.append((name, value, {} if isinstance(value, dict) else declared.default))
    return _worth_showing(values, attribute.reasons)


def setting_lines(built: Build, settings: list[WireSetting]) -> Iterator[str]:
    if settings:
        yield from ("", "On the wire")
    for setting in settings:
        certainty = "" if setting.strength is None else f" ({setting.strength.certainty})"
        yield f"  {setting.name}: {setting.value}{certainty}"
        for reason in reversed(setting.reasons):
            file, line = built.position(reason)
            yield f"    {'overruled: ' if reason.overruled else ''}{reason.message} {file}:{line}"
        yield from candidate_lines(setting, "    ")


def candidate_lines(setting: WireSetting, indent: str) -> list[str]:
    candidates = setting.reasons[-1].candidates if setting.reasons else ()
    return [f"{indent}Other candidates: {' or '.join(candidates)}"] if candidates else []


def _lookups(resource: Resource) -> dict[str, Operation]:
    named = {"list": resource.listing, "parent_read": resource.parent_read}
    return {label: op for label, op in (named | {"job_read": resource.job_read}).items() if op}


def _values(settings: Any, usual: Any, prefix: str = "") -> list[tuple[str, Any, Any]]:
    """Each setting's name, its value and its usual value."""
    kind: type = type(settings)
    return [(prefix + n, getattr(settings, n), getattr(usual, n)) for n in settings_of(kind)]


def _worth_showing(
    values: Sequence[tuple[str, Any, Any]], reasons: Sequence[Reason]
) -> list[WireSetting]:
    """Those that are unusual, or that something has a reason for."""
    found = []
    for name, value, usual in values:
        own = [reason for reason in reasons if reason.about == name]
        if own or value != usual:
            found.append(WireSetting(name, as_in_config(value, usual), own))
    return found
