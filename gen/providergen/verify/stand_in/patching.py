"""JSON Patch, applied to the letter. The result is checked, since specs describe steps loosely."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

import jsonpath

from providergen.document import dig, pointer_steps
from providergen.infer.patches import PatchPaths, touching
from providergen.spec import Mark
from providergen.spec.wire import schema_at, wire_path, wrapped
from providergen.traffic.conformance import Conformance, Fault, unwrapped
from providergen.traffic.routing import Match
from providergen.verify.stand_in import records
from providergen.verify.stand_in.collection import Collection


def patched(
    before: dict[str, Any], match: Match, collection: Collection, conformance: Conformance
) -> tuple[dict[str, Any], list[Fault]]:
    update = collection.lifecycle.update
    envelope = update.request.patch_envelope if update and update.request else ()
    after, steps = deepcopy(before), dig(match.call.sent, envelope)
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        return before, [Fault("patch", detail="a JSON Patch is a list of steps")]
    for step in steps:
        try:
            after = jsonpath.patch.apply([step], after, unicode_escape=False)  # type: ignore[assignment]
        except (jsonpath.JSONPatchError, jsonpath.JSONPointerError) as error:
            place = tuple(pointer_steps(str(step.get("path"))))
            return before, [Fault("patch", place, detail=f"`{step.get('op')}` fails: {error}")]
    known = _against_schemas(before, match, collection, conformance)
    faults = _against_schemas(after, match, collection, conformance)
    new = [fault for fault in faults if fault not in known]
    return after, [*_unchangeable(before, after, collection), *new]


def _unchangeable(before: Any, after: Any, collection: Collection) -> Iterator[Fault]:
    lifecycle = collection.lifecycle
    paths = PatchPaths.of(lifecycle.update)
    schemas = [payload.schema for payload in (lifecycle.created, lifecycle.returned) if payload]
    for steps in records.differences(before, after):
        names = max((wire_path(schema, steps) for schema in schemas), key=len, default=())
        members = list(filter(None, (schema_at(schema, names) for schema in schemas)))
        is_the_servers = not names or all(member.marked(Mark.READ_ONLY) for member in members)
        # What the server has put in an object goes when the object does.
        if is_the_servers and steps[1:] and dig(after, map(str, steps[:-1])) is None:
            continue
        if schemas and is_the_servers:
            yield Fault("patch", steps, detail="the spec has no such input")
        elif paths and paths.allowed and not touching(paths.allowed, names):
            yield Fault("patch", steps, detail="it is not among the paths that a patch may change")


def _against_schemas(
    body: Any, match: Match, collection: Collection, conformance: Conformance
) -> list[Fault]:
    """The create's schema judges what it declares, and the read's judges the rest."""
    lifecycle, found = collection.lifecycle, list[Fault]()
    created, stored = lifecycle.created, lifecycle.stored
    if lifecycle.create and created:
        sent = wrapped(
            records.accepted(body, created.schema, collection.subject.root), created.envelope
        )
        faults = conformance.of_request(Match(replace(match.call, sent=sent), lifecycle.create, {}))
        found += unwrapped([f for f in faults if not f.parameter], created.envelope)
    if lifecycle.read and stored and not stored.array:
        shown = wrapped(body, stored.envelope)
        faults = conformance.of_response(lifecycle.read, shown, Mark.WRITE_ONLY)
        found += (
            fault
            for fault in unwrapped(faults, stored.envelope)
            if fault.keyword != "required"
            and not (created and schema_at(created.schema, fault.steps))
        )
    return found
