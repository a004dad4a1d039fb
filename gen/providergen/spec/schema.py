"""A schema with its references followed, its parts merged and its variants laid side by side."""

from collections.abc import Collection
from itertools import islice, takewhile
from operator import attrgetter
from typing import Any

from providergen import limits
from providergen.caching import cached_property
from providergen.document import Place
from providergen.naming import fold
from providergen.spec import keywords
from providergen.spec.definition import Definition
from providergen.spec.files import BrokenPart
from providergen.spec.forms import Form, TooManyForms, forms_of
from providergen.spec.keywords import KIND_OF_OBJECT, Bounds, Kind, Mark, Scalar, kind_of_object
from providergen.spec.leniency import mapping, sequence, text
from providergen.spec.properties import (
    Key,
    Property,
    SchemaVariant,
    flattened,
    is_json_api,
    may_be_flattened,
    required_names,
)

_HOLDING = frozenset({"properties", "items", "additionalProperties", "patternProperties"})
_SHAPING = frozenset({"properties", "required", KIND_OF_OBJECT})
_NAME_OVERRIDE = "x-speakeasy-name-override"


class Schema:
    """Everything is worked out on first use, so a broken part harms only those who read it."""

    def __init__(self, alternatives: tuple[tuple[Definition, ...], ...]) -> None:
        self._alternatives = alternatives
        if len(alternatives) > 1:
            self._alternatives = tuple(dict.fromkeys(alternatives))
        self.definition = self._alternatives[0][0]
        self.at = self.definition.at

    @classmethod
    def of(cls, definition: Definition) -> "Schema":
        return cls(((definition,),))

    @classmethod
    def _inner(cls, alternatives: list[tuple[Definition, ...]]) -> "Schema":
        """One object for a member however it is reached, so that it is worked out once."""
        known: dict[object, Schema] = alternatives[0][0].definitions.schemas
        key = tuple(alternatives)
        return known.get(key) or known.setdefault(key, cls(key))

    @cached_property
    def _expansion(self) -> list[Form] | BrokenPart | TooManyForms:
        try:
            forms = [form for parts in self._alternatives for form in forms_of(parts)]
        except (BrokenPart, TooManyForms) as problem:
            return problem
        return TooManyForms() if len(forms) > limits.VARIANTS else forms

    @cached_property
    def _forms(self) -> list[Form]:
        forms = self._expansion if isinstance(self._expansion, list) else [Form(())]
        if len(forms) == 1:
            return forms
        forms = [form for form in forms if not keywords.is_contradictory(form)] or forms
        return [form for form in forms if keywords.kinds(form) != {Kind.NULL}] or forms

    @cached_property
    def is_nullable(self) -> bool:
        forms = self._expansion if isinstance(self._expansion, list) else []
        return any(map(keywords.allows_null, forms))

    @cached_property
    def broken(self) -> BrokenPart | None:
        return self._expansion if isinstance(self._expansion, BrokenPart) else None

    @property
    def is_too_complex(self) -> bool:
        return isinstance(self._expansion, TooManyForms)

    @cached_property
    def identity(self) -> frozenset[Definition]:
        """The definitions that give it members or elements; the same wherever it is used."""
        return frozenset([part for part in self._parts if not _HOLDING.isdisjoint(part.data)])

    @cached_property
    def _parts(self) -> tuple[Definition, ...]:
        if len(self._forms) == 1:
            return self._forms[0].parts
        return tuple(dict.fromkeys(part for form in self._forms for part in form.parts))

    @property
    def name(self) -> str | None:
        return next(filter(None, (part.name for part in self._forms[0].parts)), None)

    @cached_property
    def exact_name(self) -> str | None:
        """Its name, unless it extends the schema of that name or joins it with others."""
        named = next((part for part in self._forms[0].parts if part.name), None)
        return named.name if named and Schema.of(named).identity == self.identity else None

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        found = {kind for form in self._forms for kind in keywords.kinds(form)} - {Kind.NULL}
        return frozenset(found - {Kind.INTEGER} if Kind.NUMBER in found else found)

    @cached_property
    def kind(self) -> Kind:
        """ANY for a free-form value, and for variants of different kinds."""
        if len(self.kinds) != 1:
            return Kind.ANY
        (kind,) = self.kinds
        if kind is not Kind.OBJECT:
            return kind
        named = [any(map(_declares_members, form.parts)) for form in self._forms]
        mapped = [bool(_values(form)) for form in self._forms]
        if not any(named):
            return Kind.MAP if all(mapped) else Kind.ANY
        only_mapped = any(m and not n for n, m in zip(named, mapped, strict=True))
        return Kind.ANY if only_mapped else Kind.OBJECT

    @property
    def unknown_type(self) -> Place | None:
        """Where a `type` that means nothing leaves it free-form."""
        typed = (part for part in self._parts if text(part.data.get("type")) not in ("", "any"))
        is_open = self.kinds == {Kind.ANY}
        return next((part.place("type") for part in typed), None) if is_open else None

    def narrowed(self, kind: Kind) -> "Schema":
        """Only the variants of one kind."""
        narrow = Schema(self._alternatives)
        narrow._expansion = [form for form in self._forms if kind in keywords.kinds(form)]
        narrow.kinds = frozenset({kind})
        return narrow

    def preferring(self, kind: Kind) -> "Schema":
        """Narrowed if this is one of several kinds, as the object is in "one or many"."""
        return self.narrowed(kind) if kind in self.kinds and len(self.kinds) > 1 else self

    def as_any_string(self, pattern: str = "") -> "Schema":
        """A string with its description and format, and with none of its own limits."""
        data = {"type": Kind.STRING.value, "description": self.description, "pattern": pattern}
        form = self.narrowed(Kind.STRING).format if Kind.STRING in self.kinds else ""
        data["format"] = "" if form == keywords.INT_OR_STRING else form
        return Schema.of(self.definition.definitions.at(data, self.at, synthetic=True))

    @cached_property
    def element(self) -> "Schema | None":
        """An array's items or a map's values; on an object, the values of keys it does not name."""
        find = _items if self.kind is Kind.ARRAY else _values
        found = [find(form) for form in self._forms]
        return (
            Schema._inner([parts for candidate in found for parts in candidate])
            if all(found)
            else None
        )

    @cached_property
    def properties(self) -> dict[Key, Property]:
        members = list(self.declared.values())
        wrapper = ("attributes",) if self._is_json_api(self.declared) else ()
        if wrapper or any(map(may_be_flattened, members)):
            members = self._flattened(members, wrapper)
        return {member.key: member for member in sorted(members, key=attrgetter("key"))}

    def _flattened(self, members: list[Property], wrapper: Key) -> list[Property]:
        # Flattened objects that hold one another multiply, so past a point none is flattened.
        too_dense = self.definition.definitions.too_dense_to_flatten
        if self.identity in too_dense:
            return members
        most = len(members) + limits.NESTED_ATTRIBUTES
        flat = list(islice((leaf for m in members for leaf in flattened(m, wrapper)), most + 1))
        if len(flat) <= most:
            return flat
        too_dense.add(self.identity)
        return members

    def _is_json_api(self, names: Collection[str]) -> bool:
        return self.definition.definitions.flattens_json_api and is_json_api(names)

    @cached_property
    def by_fold(self) -> dict[str, list[Property]]:
        """The members, by what all the spellings of a name share."""
        found: dict[str, list[Property]] = {}
        for key, member in self.properties.items():
            found.setdefault(fold(key[-1]), []).append(member)
        return found

    @cached_property
    def read_only_members(self) -> list[Property]:
        return [member for member in self.properties.values() if Mark.READ_ONLY in member.marks]

    @cached_property
    def declared(self) -> dict[str, Property]:
        """Worked out once for all the references that add no member or requirement."""
        key = tuple(
            tuple(part for part in form.parts if not _SHAPING.isdisjoint(part.data))
            for form in self._forms
        )
        known: dict[object, dict[str, Property]] = self.definition.definitions.members
        return known[key] if key in known else known.setdefault(key, self._declared())

    def _declared(self) -> dict[str, Property]:
        declarations: dict[str, list[tuple[Definition, ...]]] = {}
        holders: dict[str, Definition] = {}
        for form in self._forms:
            in_form: dict[str, tuple[Definition, ...]] = {}
            written = set()
            for part in form.parts:
                for name, member in part.members().items():
                    in_form[name] = (*in_form.get(name, ()), member)
                    if not part.synthetic or name not in holders:
                        holders[name] = part
                    if not member.synthetic:
                        written.add(name)
            for name, parts in in_form.items():
                if name in written:
                    declarations.setdefault(name, []).append(parts)
        for name, value in self._constants(declarations).items():
            definitions, at = self.definition.definitions, declarations[name][0][0].at
            default = definitions.at({"default": value}, at, synthetic=True)
            declarations[name] = [(*parts, default) for parts in declarations[name]]
        required, *others = self._required
        for other in others:
            required = {name: at for name, at in required.items() if name in other}
        return {
            name: Property(
                (name,),
                Schema._inner(alternatives),
                holders[name],
                required.get(name),
                in_every_variant=len(alternatives) == len(self._forms),
            )
            for name, alternatives in declarations.items()
        }

    def _constants(self, declarations: dict[str, list[tuple[Definition, ...]]]) -> dict[str, Any]:
        """The members that only say what kind of object this is, which users need not repeat."""
        constants: dict[str, Any] = dict(kind_of_object(self._shared(KIND_OF_OBJECT)))
        if self._is_json_api(declarations):
            declared = Schema._inner(declarations["type"])
            shown = {value for value, _ in declared.examples if isinstance(value, str)}
            types = declared.enum or (() if declared.has_default else tuple(shown))
            constants |= {"type": types[0]} if len(types) == 1 else {}
        return {name: value for name, value in constants.items() if name in declarations}

    @cached_property
    def _required(self) -> list[dict[str, Place]]:
        return [required_names(form) for form in self._forms]

    @cached_property
    def lists_required(self) -> bool:
        return any(self._required)

    def member(self, name: str) -> Property | None:
        return self.properties.get((name,))

    @cached_property
    def variants(self) -> list[SchemaVariant]:
        if self.kind is not Kind.OBJECT or len(self._forms) < 2:
            return []
        return [self._variant(form, number) for number, form in enumerate(self._forms, 1)]

    def _variant(self, form: Form, number: int) -> SchemaVariant:
        alone = Schema(self._alternatives)
        alone._expansion = [form]
        values = {
            key: tuple(map(str, member.schema.enum))
            for key, member in alone.properties.items()
            if member.schema.kind is Kind.STRING and member.schema.enum
        }
        tags: dict[Key, tuple[str, ...]] = {(name,): allowed for name, allowed in form.tags}
        # A variant may require a member that only its sibling declares.
        required: set[Key] = {
            key for name in required_names(form) if (key := (name,)) in self.properties
        }
        required |= {key for key, member in alone.properties.items() if member.required}
        return SchemaVariant(
            label=form.label or f"variant {number}",
            members=frozenset((self if form.mixes else alone).properties) | required,
            required=frozenset(required),
            values=values | tags,
        )

    def marked(self, mark: Mark) -> Place | None:
        return self.marks.get(mark)

    @cached_property
    def marks(self) -> dict[Mark, Place]:
        """Those that every variant has."""
        first, *others = map(keywords.marks, self._forms)
        if not others:
            return first
        return {mark: at for mark, at in first.items() if all(mark in other for other in others)}

    @cached_property
    def description(self) -> str:
        for part in self._parts:
            if description := text(part.data.get("description")):
                return description.strip()
        return ""

    @cached_property
    def stated_name(self) -> str:
        """The vendor's name for the attribute. On a named schema, the keyword names a class."""
        if not self._forms[0].part_with(_NAME_OVERRIDE):
            return ""
        own = takewhile(lambda part: not part.name, self._forms[0].parts)
        return next(filter(None, (text(part.data.get(_NAME_OVERRIDE)) for part in own)), "")

    @property
    def entities(self) -> list[str]:
        """The resources that the vendor says this object is."""
        stated = [part.data.get("x-speakeasy-entity") for part in self._parts]
        return [text(name) for names in stated for name in sequence(names) or [names] if name]

    @cached_property
    def format(self) -> str:
        return text(self._shared("format"))

    @property
    def is_binary(self) -> bool:
        """Raw bytes, in the words of any dialect."""
        if self.format == "binary" or self._shared("type") == "file":
            return True
        has_media_type = self._shared("contentMediaType") not in (None, "application/json")
        return has_media_type and not self._shared("contentEncoding")

    @property
    def holds_files(self) -> bool:
        element = self.element if self.kind is Kind.ARRAY else None
        return (element or self).is_binary

    @property
    def pattern(self) -> str:
        return text(self._shared("pattern"))

    @property
    def is_unordered(self) -> bool:
        """Whether an array's order means nothing and no item repeats."""
        if self._shared("x-kubernetes-list-type") == "set":
            return True
        return bool(self.marked(Mark.UNIQUE)) and self._shared("insertionOrder") is False

    @property
    def has_no_order(self) -> bool:
        """Whether the server may return an array's items in any order. They may repeat."""
        return self.is_unordered or self._shared("insertionOrder") is False

    def _shared(self, keyword: str) -> Any:
        first = self._forms[0].get(keyword)
        if first is None or len(self._forms) == 1:
            return first
        return first if all(form.get(keyword) == first for form in self._forms[1:]) else None

    def place_of(self, keyword: str) -> Place:
        part = self._forms[0].part_with(keyword)
        return part.place(keyword) if part else self.at

    @cached_property
    def has_default(self) -> bool:
        return self._shared("default") is not None

    @property
    def raw_default(self) -> Any:
        return self._shared("default")

    @property
    def is_closed(self) -> bool:
        """Whether an object allows no other members than those that it names."""
        return self._shared("additionalProperties") is False

    @property
    def has_empty_default(self) -> bool:
        return self._shared("default") in ("", [], {})

    @property
    def default(self) -> Scalar | None:
        """The default, if it is a scalar that can be read as the schema's type."""
        return keywords.as_kind(self._shared("default"), self.kind) if self.has_default else None

    @cached_property
    def _enum(self) -> list[Scalar | None]:
        listed = [keywords.enum(form) for form in self._forms]
        if not all(listed):
            return []
        values = [value for allowed in listed for value in allowed]
        return list(dict.fromkeys(keywords.as_kind(value, self.kind) for value in values))

    @cached_property
    def enum(self) -> tuple[Scalar, ...]:
        return () if self.has_unusable_enum else tuple(v for v in self._enum if v is not None)

    @property
    def has_unusable_enum(self) -> bool:
        return None in self._enum

    @cached_property
    def bounds(self) -> Bounds:
        """The loosest limits among the variants."""
        of_forms = [keywords.bounds(form, self.kind) for form in self._forms]
        if len(of_forms) == 1:
            return of_forms[0]
        least = [b.least for b in of_forms if b.least is not None]
        most = [b.most for b in of_forms if b.most is not None]
        return Bounds(
            min(least) if len(least) == len(of_forms) else None,
            max(most) if len(most) == len(of_forms) else None,
        )

    @property
    def examples(self) -> list[tuple[Any, Place]]:
        found = []
        for part in self._parts:
            if "example" in part.data:
                found.append((part.data["example"], part.place("example")))
            listed = enumerate(sequence(part.data.get("examples")))
            found += [(value, part.place("examples", index)) for index, value in listed]
        return found


def _declares_members(part: Definition) -> bool:
    return bool(mapping(part.data.get("properties"))) and not part.only_marks


def _items(form: Form) -> list[tuple[Definition, ...]]:
    parts = tuple(p.child("items") for p in form.parts if isinstance(p.data.get("items"), dict))
    return [parts] if parts else []


def _values(form: Form) -> list[tuple[Definition, ...]]:
    keyword = "additionalProperties"
    parts = tuple(p.child(keyword) for p in form.parts if mapping(p.data.get(keyword)))
    patterned = [sorted(part.members("patternProperties").items()) for part in form.parts]
    return ([parts] if parts else []) + [(d,) for members in patterned for _, d in members]
