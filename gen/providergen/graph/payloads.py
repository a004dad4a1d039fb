"""Finds the resource, or the list of them, inside a body's envelope."""

from typing import Any, NamedTuple

from providergen.naming import ID_WORDS, fold, is_id, singular, snake
from providergen.spec import Body, Encoding, Example, Kind, Property, Schema
from providergen.vocabulary.envelopes import CALL_METADATA_FIELDS, GROUP_FIELDS, WRAPPER_FIELDS
from providergen.vocabulary.paging import PAGE_FIELDS
from providergen.vocabulary.secrets import is_plain_name

_IDENTIFIERS = (*ID_WORDS, "name")
_DEEPEST_ENTITY = 3


class Payload(NamedTuple):
    body: Body
    schema: Schema
    """Of one resource, also where the body lists many."""
    envelope: tuple[str, ...] = ()
    array: Schema | None = None

    @property
    def names(self) -> set[str]:
        return set(self.schema.by_fold)

    @property
    def siblings(self) -> list[Property]:
        """What the body has beside its envelope, such as the id."""
        members = (
            self.body.schema.preferring(Kind.OBJECT).properties.values() if self.envelope else ()
        )
        return [member for member in members if member.key != self.envelope[:1]]

    @property
    def handed_out(self) -> list[Property]:
        """The text beside the envelope that may be a secret, such as a new key's token."""
        texts = [member for member in self.siblings if member.schema.kind is Kind.STRING]
        unknown = [m for m in texts if fold(m.name) not in CALL_METADATA_FIELDS | self.names]
        return [m for m in unknown if not m.schema.enum and not is_plain_name(m.name)]

    @property
    def examples(self) -> list[Example]:
        """The body's examples, cut down to the resources in them."""
        found = []
        for value, at in self.body.examples:
            for key in self.envelope:
                value, at = value.get(key) if isinstance(value, dict) else None, at.child(key)
            items: list[Any] = value if isinstance(value, list) else []
            found += [Example(item, at.child(i)) for i, item in enumerate(items)] or [
                Example(value, at)
            ]
        return [example for example in found if isinstance(example.value, dict)]


def is_wrapper(name: str) -> bool:
    return fold(name) in WRAPPER_FIELDS


def is_group_name(name: str) -> bool:
    """Whether an object of this name only groups the fields of whatever holds it."""
    return fold(name) in GROUP_FIELDS


def _content(schema: Schema) -> list[Property]:
    """The members that could be what an envelope holds; none if it is a resource itself."""
    if not schema.by_fold.keys().isdisjoint(_IDENTIFIERS):
        return []
    members = schema.properties.values()
    if any(len(member.key) > 1 for member in members):
        return []
    return [member for member in members if fold(member.name) not in CALL_METADATA_FIELDS]


def _wrapped(content: list[Property], noun: str, kind: Kind) -> Property | None:
    """The only member, or else the only one named for the resource, of this kind if need be."""
    if len(content) < 2:
        return content[0] if content else None
    named = [
        m for m in content if fold(m.name) in WRAPPER_FIELDS or singular(snake(m.name)) == noun
    ]
    of_kind = [member for member in named if member.schema.kind is kind]
    return next((found[0] for found in (named, of_kind) if len(found) == 1), None)


def _is_about_the_page(member: Property, depth: int = 0) -> bool:
    if member.schema.kind is Kind.OBJECT:
        members = member.schema.properties.values()
        return depth < 2 and any(_is_about_the_page(inner, depth + 1) for inner in members)
    words = snake(member.name).split("_")
    return member.schema.kind is not Kind.ARRAY and not PAGE_FIELDS.isdisjoint(words)


def _rows_of_a_page(schema: Schema) -> Property | None:
    """The only list of objects, whatever its name, where most of the rest is about paging."""
    items = [(member, member.schema.element) for member in _content(schema)]
    rows = [m for m, i in items if m.schema.kind is Kind.ARRAY and i and i.kind is Kind.OBJECT]
    if len(rows) != 1:
        return None
    others = len(schema.properties) - 1
    paging = sum(map(_is_about_the_page, schema.properties.values()))
    return rows[0] if 2 * paging > others else None


def listed(body: Body | None, noun: str) -> Payload | None:
    """The objects that a response lists, if that is what it does."""
    if body is None:
        return None
    schema, envelope = body.schema, list[str]()
    while schema.kind is Kind.OBJECT and len(envelope) < 2:
        inner = _wrapped(_content(schema), noun, Kind.ARRAY) or _rows_of_a_page(schema)
        if not inner:
            return None
        schema = inner.schema
        envelope.append(inner.name)
    item = schema.element if schema.kind is Kind.ARRAY else None
    return (
        Payload(body, item, tuple(envelope), schema) if item and item.kind is Kind.OBJECT else None
    )


def list_within(parent: Payload, noun: str) -> Payload | None:
    """The member of an object that lists its children of one kind."""
    for member in parent.schema.properties.values():
        name, item = singular(snake(member.name)), member.schema.element
        is_named = f"_{name}".endswith(f"_{noun}") or noun.endswith(f"_{name}")
        if is_named and member.schema.kind is Kind.ARRAY and item and item.kind is Kind.OBJECT:
            return Payload(parent.body, item, (*parent.envelope, *member.key), member.schema)
    return None


def sole_list(schema: Schema) -> Property | None:
    """The member of a body that holds a list and nothing else."""
    members = list(schema.properties.values())
    return members[0] if len(members) == 1 and members[0].schema.kind is Kind.ARRAY else None


def same_sole_list(sent: Schema, shown: Schema) -> tuple[Property, Property] | None:
    """One list in two bodies that hold nothing else, even as `users` and `group_users`."""
    mine, theirs = sole_list(sent), sole_list(shown)
    if not mine or not theirs or not fold(theirs.name).endswith(fold(mine.name)):
        return None
    return mine, theirs


def _holder_of(sent: Schema, shown: Schema, noun: str) -> Property | None:
    """The wrapper in which alone the request's fields come back, whatever is beside it."""
    fields = {name for name in sent.by_fold if name not in ID_WORDS}
    if not fields.isdisjoint(shown.by_fold):
        return None
    holders = [
        member
        for member in shown.properties.values()
        if (is_wrapper(member.name) or snake(member.name) == noun)
        and member.schema.kind is Kind.OBJECT
        and not fields.isdisjoint(member.schema.by_fold)
    ]
    return holders[0] if len(holders) == 1 else None


def returned(body: Body | None, noun: str, request: Body | None = None) -> Payload | None:
    """The one object in a response. What the request sends beside other fields is no envelope."""
    if body is None:
        return None
    schema, envelope = body.schema.preferring(Kind.OBJECT), list[str]()
    sent = request.schema.preferring(Kind.OBJECT).properties if request else {}
    holder = _holder_of(request.schema.preferring(Kind.OBJECT), schema, noun) if request else None
    if holder:
        return Payload(body, holder.schema, holder.key)
    while len(envelope) < 2 and (inner := _wrapped(_content(schema), noun, Kind.OBJECT)):
        is_sent = inner.key in sent and sent[inner.key].schema.kind is Kind.OBJECT
        is_named = (
            fold(inner.name) in WRAPPER_FIELDS - {"value", "values", "content"}
            or snake(inner.name) == noun
        )
        if inner.schema.kind is Kind.ANY and is_named and inner.key not in sent and request:
            # The spec describes the envelope, and not what it holds.
            return Payload(body, inner.schema, (*envelope, inner.name))
        if inner.schema.kind is not Kind.OBJECT or (is_sent and len(sent) > 1):
            break
        if envelope and inner.name not in WRAPPER_FIELDS and singular(snake(inner.name)) != noun:
            break
        schema = inner.schema
        envelope.append(inner.name)
    return Payload(body, schema, tuple(envelope)) if schema.kind is Kind.OBJECT else None


def _without_repeats(members: list[Property]) -> list[Property]:
    """An envelope may have optional copies of its own fields beside it."""
    required = [member for member in members if member.required]
    inside = required[0].schema.by_fold if len(required) == 1 else {}
    return [m for m in members if m.required or fold(m.name) not in inside]


def sent(body: Body | None, noun: str, response: Payload | None) -> Payload | None:
    """The one object in a request."""
    if body is None or body.encoding is Encoding.JSON_PATCH:
        return None
    if body.is_file:
        return Payload(body, body.file_holder)
    schema = body.schema.preferring(Kind.OBJECT)
    if schema.kind is not Kind.OBJECT:
        return None
    members = _without_repeats(list(schema.properties.values()))
    if len(members) != 1 or members[0].schema.kind is not Kind.OBJECT or len(members[0].key) > 1:
        return Payload(body, schema)
    (only,) = members
    inner = Payload(body, only.schema, only.key)
    if response and only.key in response.schema.properties:
        return Payload(body, schema)
    resembles = bool(response and inner.names & response.names)
    return (
        inner
        if resembles or only.name in WRAPPER_FIELDS or snake(only.name) == noun
        else Payload(body, schema)
    )


def at(body: Body | None, envelope: tuple[str, ...] | None) -> Payload | None:
    """The object under the keys that the config gives, if the spec has those keys."""
    if body is None or envelope is None:
        return None
    schema = body.schema.preferring(Kind.OBJECT)
    for key in envelope:
        member = schema.member(key)
        if not member:
            return None
        schema = member.schema
    return Payload(body, schema, envelope) if schema.kind in (Kind.OBJECT, Kind.ANY) else None


def entity_within(body: Body | None, name: str) -> Payload | None:
    """The one object below a body's top that the spec says is the resource of this name."""
    level = [Payload(body, body.schema.preferring(Kind.OBJECT))] if body and name else []
    for _ in range(_DEEPEST_ENTITY + 1):
        marked = [wrapper for wrapper in level if name in map(snake, wrapper.schema.entities)]
        if marked:
            return marked[0] if len(marked) == 1 and marked[0].envelope else None
        level = [
            Payload(wrapper.body, member.schema, (*wrapper.envelope, *member.key))
            for wrapper in level
            for member in wrapper.schema.properties.values()
            if member.schema.kind is Kind.OBJECT
        ]
    return None


def elements_at(body: Body | None, keys: tuple[str, ...] | None) -> Payload | None:
    """The objects in the array under these keys, if the spec has one there."""
    holder = at(body, keys[:-1]) if keys else None
    member = holder.schema.member(keys[-1]) if holder and keys else None
    array = member.schema if member else body.schema if body and keys == () else None
    if not body or not array or array.kind is not Kind.ARRAY or not array.element:
        return None
    return Payload(body, array.element, keys or (), array)


def sent_in_array(body: Body | None) -> Payload | None:
    """The element of a request that is an array of objects."""
    if body is None or body.encoding is not Encoding.JSON or body.schema.kind is not Kind.ARRAY:
        return None
    item = body.schema.element
    return Payload(body, item, (), body.schema) if item and item.kind is Kind.OBJECT else None


def beside_siblings(whole: Payload, known: list[Payload]) -> Payload | None:
    """The resource in a request such as `{"rule": {...}, "rule_id": ...}`.

    `known` is the resource as the other operations carry it. A member that they have too is one
    of its fields, and a request with such a member, other than an id, is no envelope.
    """
    names = {name for payload in known for name in payload.names}
    members = [m for m in whole.schema.properties.values() if not is_id(m.name)]
    if whole.envelope or any(fold(m.name) in names or len(m.key) > 1 for m in members):
        return None
    inner = [Payload(whole.body, m.schema, m.key) for m in members if m.schema.kind is Kind.OBJECT]
    alike = [payload for payload in inner if 2 * len(payload.names & names) > len(payload.names)]
    return alike[0] if len(alike) == 1 else None


def is_undescribed(body: Body) -> bool:
    """JSON of no stated shape. Java's frameworks declare such a body as a binary string."""
    schema = body.schema
    is_stream = schema.kind is Kind.STRING and schema.format == "binary"
    is_open = schema.kind is Kind.ANY and schema.kinds <= {Kind.OBJECT, Kind.ANY}
    return body.encoding is Encoding.JSON and not schema.broken and (is_stream or is_open)


def likeness(a: set[str], b: set[str]) -> float:
    """The share of the smaller set of names that the other has too."""
    return len(a & b) / min(len(a), len(b)) if a and b else 0
