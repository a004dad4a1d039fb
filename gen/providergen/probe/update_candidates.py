"""What an update must send, what it must leave out, and which call it must be."""

from collections.abc import Iterator
from typing import Any

from providergen.graph import Route
from providergen.infer.fields import Field
from providergen.model import Operation, Type
from providergen.naming import fold, is_id
from providergen.observations.learner import Settings
from providergen.observations.records import Record
from providergen.observations.verdicts import Step
from providergen.probe.life_cycle import FailedStep
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import Input
from providergen.sandbox.prober import Prober
from providergen.vocabulary.fields import CHANGED_BY_ANY_WRITE

_MOST_SENT_ALONG = 8


def ways_to_update(prober: Prober, failure: FailedStep) -> Iterator[Record]:
    update, refusal = failure.resource.operations["update"], failure.refusal
    is_about_the_call = refusal or failure.mended is not None or failure.step is Step.UPDATE
    if not update or not is_about_the_call:
        return
    yield from asked_for(prober, failure)
    is_erased = failure.mended is not None or any(e not in failure.picks for e in failure.inputs)
    # Once an update has worked, a failure is likelier to come from a value than from the call.
    is_first = not prober.has_updated
    found: list[Settings] = []
    is_invalid = refusal is not None and refusal.status < 500
    if _sends_values(update) and not update.field_mask and (is_invalid or is_erased or is_first):
        found += _whole_or_part(prober, failure, update)
    if is_erased and _sends_values(update):
        found.append(_along([input_.field for input_ in failure.mended or failure.inputs]))
    calls = [] if is_erased else list(other_calls(prober, failure.inputs))
    others: list[Settings] = []
    if not is_first:
        others += [{(): {"updates": [call]}} for call in calls]
    elif prober.is_last_field_to_update:
        others += [{(): {"update": {"method": c["method"], "path": c["path"]}}} for c in calls]
    found = found + others if refusal else others + found
    if refusal and is_first:
        found += _other_ids(prober, refusal)
        found += _sent_along_blindly(prober, failure) if _sends_values(update) else ()
    yield from (Record(settings=settings) for settings in found)


def asked_for(prober: Prober, failure: FailedStep) -> Iterator[Record]:
    """What the engine had to add, or what the refusal names."""
    update, refusal = failure.resource.operations["update"], failure.refusal
    if not update or not _sends_values(update):
        return
    found: list[Settings] = []
    if failure.mended and len(failure.mended) == 1 and len(prober.taken) > 2:
        found.append(_along([failure.mended[0].field]))
    members = prober.probed.root.members
    named = [field for field in members if field.sides and refusal and refusal.names_field(field)]
    unfilled = [field for field in named if _is_for_the_update_alone(field)]
    for field in unfilled:
        found += _under_its_key(prober, field)
    others = [field for field in named if field not in unfilled]
    if others and update.send_back:
        found.append({(): {"read_only": sorted({*update.read_only, *map(_dotted, others)})}})
    if others:
        found.append(_along(others))
    yield from (Record(settings=settings) for settings in found)


def _sends_values(update: Operation) -> bool:
    return update.encoding != "json_patch"


def other_calls(prober: Prober, inputs: frozenset[Input]) -> Iterator[dict[str, Any]]:
    """Each other call on the object's own path whose body has these inputs, as an entry of
    `updates`. A call below that path may do anything, so only inference chooses one."""
    subject = prober.probed.root.subject
    lifecycle, described = subject.lifecycle, prober.probed.described.operations
    in_use = {(own.method, own.path) for own in (described["create"], described["update"]) if own}
    for operation in subject.context.graph.api.operations:
        is_own = Route.of(operation.path).template == lifecycle.item_route.template
        if not is_own or operation.method not in ("PUT", "PATCH", "POST") or not operation.request:
            continue
        names = operation.request.schema.by_fold
        takes = sorted(e.field.wire_name for e in inputs if fold(e.field.wire_name) in names)
        if takes and (operation.method, operation.path) not in in_use:
            yield {"method": operation.method, "path": operation.path, "takes": takes}


def _along(fields: list[Field]) -> Settings:
    return {field.wire_path: {"in_every_update": True} for field in fields}


def _whole_or_part(prober: Prober, failure: FailedStep, update: Operation) -> Iterator[Settings]:
    root, identity = prober.probed.root, prober.probed.resource.identity
    with_id = _along(
        [f for f in root.members if f.is_identifier and f.path in identity and f.sides]
    )
    everything: Settings = {(): {"whole_body": True, "send_back": True}}
    if with_id and failure.refusal and not update.send_back:
        yield with_id
    if not update.send_back:
        yield everything
    if update.send_back or not update.whole_body:
        yield {(): {"whole_body": True, "send_back": False}}
    if with_id:
        yield with_id | everything
    if failure.refusal:
        others = [_dotted(field) for field in root.members if field.returned and not field.update]
        yield {(): everything[()] | {"read_only": others}}
    if update.whole_body:
        yield {(): {"whole_body": False, "send_back": False}}


def _other_ids(prober: Prober, refusal: Refusal) -> Iterator[Settings]:
    """The read may take two ids, and the update only one."""
    if refusal.status in (400, 404, 422):
        for field in prober.probed.root.members:
            aliases = prober.probed.aliases_to(field)
            if aliases and is_id(field.wire_name) and len(field.words) == 1:
                yield {(): {"aliases": aliases}}


def _sent_along_blindly(prober: Prober, failure: FailedStep) -> Iterator[Settings]:
    """For a refusal that names nothing: one field at a time, the likeliest first."""
    shown = failure.remote.shown if failure.remote else {}
    members = [field for field in prober.probed.root.members if field.sides]
    for field in filter(_is_for_the_update_alone, members):
        yield from _under_its_key(prober, field)
    scalars = [f for f in members if f.shape.type.is_scalar and shown.get(f.name) is not None]
    scalars.sort(key=lambda f: (not _is_version(f), not is_id(f.wire_name), not f.is_settable))
    yield from (_along([field]) for field in scalars[:_MOST_SENT_ALONG])


def _under_its_key(prober: Prober, wanted: Field) -> Iterator[Settings]:
    """The update may want the object's name or id under a key of its own."""
    probed = prober.probed
    sources = [probed.name_input.field] if probed.name_input else []
    sources += [field for field in probed.root.members if field.is_identifier and field.sides]
    for source in dict.fromkeys(sources):
        if source.shape.type is wanted.shape.type and not source.update:
            yield {source.wire_path: {"wire_names": {"update": wanted.wire_name}} | _always()}
    # Where the update has both, the one that the read shows is sent back under the other.
    for source in sources[:1]:
        if source.update and wanted.shape.type is Type.STRING:
            yield {wanted.wire_path: {"read_path": list(source.key)} | _always()}


def _always() -> dict[str, Any]:
    return {"in_every_update": True}


def _is_for_the_update_alone(field: Field) -> bool:
    return field.is_for_update_alone and not field.returned and field.shape.type.is_scalar


def _is_version(field: Field) -> bool:
    return not {"version", *CHANGED_BY_ANY_WRITE}.isdisjoint(field.words)


def _dotted(field: Field) -> str:
    return ".".join(field.read_key)
