"""Where the server was seen to depart from its spec, the stand-in does too."""

from collections.abc import Iterator
from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.infer.wire.responses import observed
from providergen.observations.records import Fact
from providergen.traffic.conformance import Fault
from providergen.values.samples.schemas import SERVERS_TURN, invent
from providergen.verify.stand_in.places import JsonObject, fields_in, pop, put


def is_input(field: Field) -> bool:
    return any(observed(field, fact) for fact in (Fact.ACCEPTED, Fact.NORMALISED, Fact.UPDATED))


def excuses(field: Field, fault: Fault) -> bool:
    if fault.keyword == "required":
        return observed(field, Fact.OMITTED)
    return fault.keyword == "readOnly" and is_input(field)


def create_faults(root: Field, sent: JsonObject) -> Iterator[Fault]:
    for field, holder, _ in fields_in(root, sent):
        if observed(field, Fact.REQUIRED) and dig(holder, field.key) is None:
            yield Fault("seen", field.wire_path, detail="the server was seen to require it")


def update_faults(root: Field, after: JsonObject, before: JsonObject) -> Iterator[Fault]:
    for field, new, old in fields_in(root, after, before):
        is_changed = dig(new, field.key) not in (None, dig(old, field.key))
        if is_changed and observed(field, Fact.UPDATE_REFUSED):
            yield Fault("seen", field.wire_path, detail="the server was seen to refuse a change")


def after_create(root: Field, body: JsonObject) -> None:
    for field, holder, _ in fields_in(root, body):
        is_ignored = observed(field, Fact.IGNORED) and not is_input(field)
        if not field.binding and (is_ignored or observed(field, Fact.CREATE_IGNORED)):
            pop(holder, field.key)
        is_stated = field.shape.schema.has_default and not observed(field, Fact.WRONG_DEFAULT)
        if observed(field, Fact.FILLED_IN) and not is_stated and dig(holder, field.key) is None:
            put(holder, field.key, invent(field.shape.schema, field.wire_name, SERVERS_TURN))


def after_update(root: Field, after: JsonObject, before: JsonObject) -> None:
    for field, new, old in fields_in(root, after, before):
        is_kept = observed(field, Fact.NOT_REMOVABLE) and not dig(new, field.key)
        is_fixed = observed(field, Fact.UPDATE_IGNORED) and not observed(field, Fact.UPDATED)
        if is_kept or is_fixed:
            put(new, field.key, dig(old, field.key))


def hide(root: Field, shown: Any) -> None:
    for field, holder, _ in fields_in(root, shown):
        if observed(field, Fact.NEVER_RETURNED):
            pop(holder, field.key)
