"""The members of an object: which are required, and which are flattened into their holder."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from providergen.document import Place
from providergen.spec.definition import Definition
from providergen.spec.forms import Form
from providergen.spec.keywords import Kind, Mark
from providergen.spec.leniency import is_true, mapping, sequence, text

if TYPE_CHECKING:
    from providergen.spec.schema import Schema

Key = tuple[str, ...]
_FLATTEN_DEPTH = 3
_OF_JSON_API = frozenset({"attributes", "id", "lid", "links", "meta", "relationships", "type"})


class Property(NamedTuple):
    key: Key
    """Its name, after the names of any flattened objects around it on the wire."""
    schema: "Schema"
    declared_in: Definition
    required: Place | None
    """Where the spec requires it, if every variant does."""
    in_every_variant: bool = True
    wrappers: tuple["Schema", ...] = ()

    @property
    def name(self) -> str:
        return self.key[-1]

    @property
    def at(self) -> Place:
        return self.schema.at

    def marked(self, mark: Mark) -> Place | None:
        return self.marks.get(mark)

    @property
    def marks(self) -> dict[Mark, Place]:
        if not self.wrappers:
            return self.schema.marks
        holders = (*reversed(self.wrappers), self.schema)
        return {mark: at for holder in holders for mark, at in holder.marks.items()}


class SchemaVariant(NamedTuple):
    label: str
    members: frozenset[Key]
    required: frozenset[Key]
    values: dict[Key, tuple[str, ...]]
    """The values that this variant allows in its string members, where it lists them."""


def required_names(form: Form) -> dict[str, Place]:
    found = {}
    for part in reversed(form.parts):
        for index, name in enumerate(sequence(part.data.get("required"))):
            found[text(name)] = part.place("required", index)
        for name, data in mapping(part.data.get("properties")).items():
            if isinstance(data, dict) and "required" in data and is_true(data["required"]):
                found[text(name)] = part.place("properties", text(name), "required")
    return found


def is_json_api(names: Collection[str]) -> bool:
    """Whether these are the members of a JSON:API resource object."""
    return "type" in names and "attributes" in names and _OF_JSON_API.issuperset(names)


def may_be_flattened(member: Property) -> bool:
    return "x-ms-client-flatten" in member.schema.definition.data


def flattened(member: Property, wrapper_key: Key = ()) -> Iterator[Property]:
    """`wrapper_key` is that of a member which is flattened though it is not marked so."""
    schema = member.schema
    is_marked = may_be_flattened(member) and schema.marked(Mark.FLATTEN)
    flatten = is_marked or member.key == wrapper_key
    repeats = flatten and any(schema.identity == wrapper.identity for wrapper in member.wrappers)
    if not flatten or repeats or schema.kind is not Kind.OBJECT or len(member.key) > _FLATTEN_DEPTH:
        yield member
        return
    inner = (
        child._replace(
            key=member.key + child.key,
            # The outermost wrapper holds the whole resource, so it is sent whether required or not.
            required=child.required if member.required or not member.wrappers else None,
            in_every_variant=member.in_every_variant and child.in_every_variant,
            wrappers=(*member.wrappers, schema),
        )
        for child in schema.declared.values()
    )
    yield from (leaf for child in inner for leaf in flattened(child))
