"""What a server that follows the spec keeps of a request, adds to it, and shows."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from providergen.graph import identifier_of
from providergen.infer.fields import Field
from providergen.naming import words
from providergen.spec import Kind, Mark, Schema
from providergen.spec.keywords import as_kind
from providergen.spec.wire import Steps, declared, inner
from providergen.values.samples.schemas import SERVERS_TURN, invent
from providergen.verify.stand_in import observed
from providergen.vocabulary.fields import CHANGED_BY_ANY_WRITE


def accepted(value: Any, schema: Schema | None, holder: Field | None) -> Any:
    """Less the members that the request's schema lacks or marks read-only. `holder` knows which
    of those name another resource, or were seen to be taken."""
    if schema is None:
        return value
    if isinstance(value, list):
        return [accepted(item, inner(schema, 0), holder) for item in value]
    if not isinstance(value, dict) or schema.kind is not Kind.OBJECT:
        return value
    fields = {field.wire_name: field for field in holder.members} if holder else {}
    inputs = {k for k, f in fields.items() if f.is_sent_despite_read_only or observed.is_input(f)}
    return {
        key: accepted(value[key], member, fields.get(key))
        for key in value
        for member in [inner(schema, key)]
        if (member and not member.marked(Mark.READ_ONLY))
        or (key in inputs and (member or observed.is_input(fields[key])))
    }


def merged(record: Any, patch: Any, schema: Schema | None) -> Any:
    """RFC 7396. Given a schema, only its objects are merged, and a map is replaced whole."""
    if not isinstance(patch, dict) or (schema and schema.kind is not Kind.OBJECT):
        return patch
    result = dict(record) if isinstance(record, dict) else {}
    for key, value in patch.items():
        result[key] = merged(result.get(key), value, inner(schema, key) if schema else None)
    return {key: value for key, value in result.items() if value is not None}


def completed(value: Any, shown: Schema, inputs: list[Schema], revision: int) -> Any:
    """With defaults, and with what only the server can supply. `inputs` are the requests'
    schemas for this place, the create's first."""
    if shown.kind is Kind.OBJECT and isinstance(value, str | int | float):
        kind = Kind.STRING if isinstance(value, str) else Kind.INTEGER
        holder = shown.member("value") or identifier_of(shown, kind)
        value, inputs = {holder.name: value} if holder else value, []
    element = inner(shown, 0) if isinstance(value, list) else None
    if element:
        return [completed(item, element, _below(inputs, 0), revision) for item in value]
    if not isinstance(value, dict):
        fitted = as_kind(value, shown.kind) if shown.kind.is_scalar else None
        return value if fitted is None else fitted
    result = {
        key: completed(content, member, _below(inputs, key), revision) if member else content
        for key, content in value.items()
        for member in [inner(shown, key)]
    }
    if shown.kind is Kind.OBJECT:
        for name, member in _members(shown, value).items():
            sent = _below(inputs, name)
            moves = not sent and not CHANGED_BY_ANY_WRITE.isdisjoint(words(name))
            if name in result and not moves:
                continue
            stated = shown.member(name)
            applies = [_members(schema, value).get(name) for schema in inputs]
            default = next((s for s in (*applies, member) if s and s.has_default), None)
            if default:
                result[name] = _default(default)
            elif not sent or (stated and stated.required and not member.is_nullable):
                result[name] = invent(member, name, SERVERS_TURN + revision * moves)
            elif member.kind is Kind.OBJECT and "x-ms-client-flatten" in member.definition.data:
                result[name] = completed({}, member, sent, revision)
    return result


def visible(value: Any, schema: Schema | None) -> Any:
    """Less what the response's schema lacks or marks write-only."""
    if schema is None or schema.kind is Kind.ANY:
        return value
    if isinstance(value, list) != (schema.kind is Kind.ARRAY):
        return None
    if isinstance(value, list):
        return [visible(item, schema.element) for item in value]
    if isinstance(value, dict) == schema.kind.is_scalar:
        return None
    if not isinstance(value, dict):
        return value
    schemas = {key: inner(schema, key) for key in value}
    members = {key: member for key, member in schemas.items() if member}
    return {k: visible(value[k], m) for k, m in members.items() if not m.marked(Mark.WRITE_ONLY)}


def pruned(value: Any, schema: Schema | None) -> Any:
    """Less nulls and empty collections, which many servers leave out."""
    if schema and schema.kind is Kind.ANY:
        return value
    if isinstance(value, list):
        return [pruned(item, schema and inner(schema, 0)) for item in value]
    if not isinstance(value, dict):
        return value
    members = {
        key: pruned(content, schema and inner(schema, key)) for key, content in value.items()
    }
    return {key: content for key, content in members.items() if content not in (None, [], {})}


def differences(old: Any, new: Any, steps: Steps = ()) -> Iterator[Steps]:
    if isinstance(old, dict | None) and isinstance(new, dict | None) and (old or new):
        old, new = old or {}, new or {}
        for key in sorted(old.keys() | new.keys()):
            yield from differences(old.get(key), new.get(key), (*steps, key))
    elif old != new:
        yield steps


def _below(inputs: list[Schema], step: str | int) -> list[Schema]:
    members = (inner(schema, step) for schema in inputs)
    return [member for member in members if member and not member.marked(Mark.READ_ONLY)]


def _members(schema: Schema, value: dict[str, Any]) -> dict[str, Schema]:
    """Of a union, those of the variant that is nearest to the value."""
    members = declared(schema)
    if not schema.variants:
        return members
    nearest = min(
        schema.variants,
        key=lambda variant: (
            sum(k[0] in value and value[k[0]] not in v for k, v in variant.values.items()),
            len(value.keys() - {key[0] for key in variant.members}),
        ),
    )
    return {key[0]: members[key[0]] for key in sorted(nearest.members)}


def _default(schema: Schema) -> Any:
    if schema.kind.is_scalar:
        return schema.default
    return deepcopy(schema.definition.data.get("default"))
