"""A schema object as it is written, before anything is merged into it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from providergen.document import Document, Place, dig, pointer_steps
from providergen.spec.files import BrokenPart, Files
from providergen.spec.leniency import mapping, sequence, text

_NAMED_SCHEMAS = (("components", "schemas"), ("definitions",), ("$defs",))
_COMPOSING = frozenset({"$ref", "allOf", "oneOf", "anyOf", "discriminator"})
_HOLDING = _COMPOSING | {"properties", "items", "additionalProperties", "patternProperties"}


class Definitions:
    """Hands out one Definition per schema object, so that they compare by identity."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.flattens_json_api = True
        self.schemas: dict[object, Any] = {}
        self.members: dict[object, Any] = {}
        self.too_dense_to_flatten: set[frozenset[Definition]] = set()
        self.options: dict[tuple[Definition, str], tuple[list[Definition], set[Definition]]] = {}
        self._known: dict[tuple[Place, int], Definition] = {}
        self._heirs: dict[Document, dict[Definition, list[Definition]]] = {}

    def at(self, data: Any, at: Place, synthetic: bool = False) -> "Definition":
        """A synthetic definition is not in the file; all its parts cite the place it came from."""
        if isinstance(data, Definition):
            return data
        key = at, id(data) if synthetic else 0
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = Definition(self, mapping(data), at, synthetic)
        return known

    def heirs(self, base: "Definition") -> list["Definition"]:
        """The named schemas in the same file whose `allOf` includes this one."""
        document = base.at.document
        if document not in self._heirs:
            index = self._heirs[document] = {}
            for named in self._named(document):
                for part in named.each("allOf"):
                    with suppress(BrokenPart):
                        index.setdefault(part.target() or part, []).append(named)
        return self._heirs[document].get(base, [])

    def _named(self, document: Document) -> Iterator["Definition"]:
        for steps in _NAMED_SCHEMAS:
            section = dig(document.data, steps)
            for name in sorted(mapping(section)):
                yield self.at(section[name], document.root.child(*steps, name))


class Definition:
    __slots__ = ("_discriminator", "_members", "at", "cache", "data", "definitions", "synthetic")

    def __init__(
        self, definitions: Definitions, data: dict[str, Any], at: Place, synthetic: bool
    ) -> None:
        self.definitions, self.data, self.at, self.synthetic = definitions, data, at, synthetic
        self.cache: Any = None
        self._discriminator: Discriminator | None = None
        self._members: dict[str, dict[str, Definition]] = {}

    def __repr__(self) -> str:
        return f"Definition({self.at.document.relative_name}#{self.at.pointer})"

    @property
    def name(self) -> str | None:
        """What the spec calls it, if it is a component or a file of its own."""
        if self.synthetic:
            return None
        document, pointer = self.at
        if not pointer:
            return document.relative_name.rpartition("/")[2].partition(".")[0] or None
        section = pointer.rpartition("/")[0]
        is_named = not section or section.endswith(("/schemas", "/definitions", "/$defs"))
        return pointer_steps(pointer)[-1] if is_named else None

    @property
    def holds_others(self) -> bool:
        return not _HOLDING.isdisjoint(self.data)

    @property
    def is_composed(self) -> bool:
        """Whether a value must satisfy other schemas too."""
        return not _COMPOSING.isdisjoint(self.data)

    @property
    def only_marks(self) -> bool:
        """It leads the way to a mark on a field that another part declares, and declares none."""
        if not self.synthetic:
            return False
        members = mapping(self.data.get("properties")).values()
        return not any(isinstance(member, Definition) for member in members)

    def place(self, *keys: str | int) -> Place:
        return self.at if self.synthetic else self.at.child(*keys)

    def child(self, keyword: str) -> "Definition":
        return self.definitions.at(self.data[keyword], self.place(keyword), self.synthetic)

    def each(self, keyword: str) -> list["Definition"]:
        if keyword not in self.data:
            return []
        return [
            self.definitions.at(data, self.place(keyword, index), self.synthetic)
            for index, data in enumerate(sequence(self.data.get(keyword)))
        ]

    def members(self, keyword: str = "properties") -> dict[str, "Definition"]:
        if keyword not in self.data:
            return {}
        if keyword not in self._members:
            content, home = self.data[keyword], self.place(keyword)
            # No dialect allows a `$ref` in place of the members, but bundlers resolve one.
            with suppress(BrokenPart):
                content, home = self.definitions.files.follow(content, home)
            named = ((text(name), data) for name, data in mapping(content).items())
            self._members[keyword] = {
                name: self.definitions.at(
                    data, home if self.synthetic else home.child(name), self.synthetic
                )
                for name, data in named
            }
        return self._members[keyword]

    def target(self) -> "Definition | None":
        ref = self.data.get("$ref")
        if not isinstance(ref, str):
            return None
        if self.synthetic:
            return self.lookup(ref, self.at)
        return self.definitions.at(*self.definitions.files.referred(ref, self.at))

    def lookup(self, ref: str, at: Place) -> "Definition":
        return self.definitions.at(*self.definitions.files.resolve(ref, at))

    @property
    def discriminator(self) -> "Discriminator | None":
        if self._discriminator is None and "discriminator" in self.data:
            self._discriminator = Discriminator(self)
        return self._discriminator

    def contents(self) -> list[tuple[str, "Definition"]]:
        """The schemas that this one holds or is built from, each with the keyword that says so."""
        if not self.holds_others:
            return []
        data = self.data
        try:
            target = self.target()
        except BrokenPart:
            target = None
        found = [("$ref", target)] if target else []
        for keyword in ("properties", "patternProperties"):
            if keyword in data:
                found += [(keyword, member) for member in self.members(keyword).values()]
        for keyword in ("items", "additionalProperties"):
            if keyword in data and isinstance(data[keyword], dict):
                found.append((keyword, self.child(keyword)))
        for keyword in ("allOf", "oneOf", "anyOf"):
            if keyword in data:
                found += [(keyword, part) for part in self.each(keyword)]
        if self.discriminator:
            found += [("discriminator", subtype) for subtype in self.discriminator.subtypes]
        return found


class Discriminator:
    """A base may have thousands of subtypes that each lead back to it, so nothing is redone."""

    def __init__(self, union: Definition) -> None:
        self._union = union
        stated = union.data["discriminator"]
        self.property_name = text(stated) or text(mapping(stated).get("propertyName"))
        self._mapping = mapping(mapping(stated).get("mapping"))

    @cached_property
    def tags(self) -> dict[str, Definition]:
        """The mapping, less the entries that lead nowhere."""
        union, tags = self._union, {}
        for tag, ref in sorted(self._mapping.items()):
            ref = text(ref)
            with suppress(BrokenPart):
                ref = ref if "/" in ref or "#" in ref else f"#/components/schemas/{ref}"
                tags[text(tag)] = union.lookup(ref, union.place("discriminator", "mapping", tag))
        return tags

    @cached_property
    def tags_by_subtype(self) -> dict[Definition, list[str]]:
        found: dict[Definition, list[str]] = {}
        for tag, subtype in self.tags.items():
            found.setdefault(subtype, []).append(tag)
        return found

    @cached_property
    def subtypes(self) -> list[Definition]:
        """What it chooses between, where no `oneOf` or `anyOf` lists that."""
        if "oneOf" in self._union.data or "anyOf" in self._union.data:
            return []
        heirs = self._union.definitions.heirs
        found = list(dict.fromkeys([*self.tags.values(), *heirs(self._union)]))
        seen = set(found)
        for subtype in found:
            if "discriminator" not in subtype.data:
                found += [heir for heir in heirs(subtype) if heir not in seen]
                seen.update(heirs(subtype))
        return found
