"""Copies schemas into one document, with every `$ref` leading to one of its components."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count
from typing import Any

from providergen.document import Place, pointer_steps
from providergen.spec.bundle_keywords import plain_keywords
from providergen.spec.definition import Definition
from providergen.spec.files import BrokenPart
from providergen.spec.leniency import is_true, sequence, text


class Components:
    def __init__(self, root: Place, is_modern: bool) -> None:
        """`root` only spells pointers; they point into the bundle."""
        self.pointers: dict[Definition, str] = {}
        self._home = root.child("components", "schemas")
        self._is_modern = is_modern
        self._names: dict[Definition, str] = {}
        self._schemas: dict[str, dict[str, Any]] = {}
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        self._waiting: deque[Definition] = deque()

    def ref(self, definition: Definition, name: str | None = None) -> str:
        """Makes it a component, under its own name unless that is taken."""
        if definition not in self._names:
            steps = pointer_steps(definition.at.pointer)
            wanted = name or definition.name or "_".join(steps[-3:]).replace("_properties_", "_")
            wanted = re.sub(r"[^A-Za-z0-9._-]+", "_", wanted) or "Schema"
            choices = (f"{wanted}{n if n > 1 else ''}" for n in self._numbers[wanted])
            free = self._names[definition] = next(c for c in choices if c not in self._schemas)
            self._schemas[free] = {}
            self._waiting.append(definition)
            self.pointers[definition] = self._home.child(free).pointer
        return f"#{self.pointers[definition]}"

    def finish(self) -> dict[str, dict[str, Any]]:
        while self._waiting:
            definition = self._waiting.popleft()
            name = self._names[definition]
            self._schemas[name] = self.copy(definition, self._home.child(name))
        return dict(sorted(self._schemas.items()))

    def copy(self, definition: Definition, to: Place) -> dict[str, Any]:
        self.pointers.setdefault(definition, to.pointer)
        data, schema = definition.data, plain_keywords(definition, self._is_modern)
        schema |= self._members(definition, to)
        for keyword in ("items", "additionalProperties", "not"):
            if isinstance(data.get(keyword), dict | Definition):
                schema[keyword] = self.copy(definition.child(keyword), to.child(keyword))
        if isinstance(data.get("additionalProperties"), bool):
            schema["additionalProperties"] = data["additionalProperties"]
        if schema.get("type") == "array":
            schema.setdefault("items", {})
        schema |= self._patterned(definition, to)
        for keyword in ("allOf", "oneOf", "anyOf"):
            if parts := definition.each(keyword):
                schema[keyword] = [self.copy(p, to.child(keyword, i)) for i, p in enumerate(parts)]
        schema |= self._discriminator(definition)
        target = None if _is_broken(definition) else definition.target()
        if not target:
            return schema
        ref = {"$ref": self.ref(target)}
        if self._is_modern or not schema:
            return ref | schema
        # OpenAPI 3.0 ignores what stands beside a $ref.
        return schema | {"allOf": [*schema.get("allOf", ()), ref]}

    def _members(self, definition: Definition, to: Place) -> dict[str, Any]:
        members = definition.members()
        broken = {name for name, member in members.items() if _is_broken(member)}
        required = [text(name) for name in sequence(definition.data.get("required"))]
        required += [name for name, m in members.items() if is_true(m.data.get("required"))]
        found = {
            "properties": {
                name: self.copy(member, to.child("properties", name))
                for name, member in members.items()
                if name not in broken
            },
            "required": [name for name in dict.fromkeys(required) if name and name not in broken],
        }
        return {keyword: value for keyword, value in found.items() if value}

    def _patterned(self, definition: Definition, to: Place) -> dict[str, Any]:
        keyword = "patternProperties"
        members = definition.members(keyword)
        if not members:
            return {}
        if self._is_modern:
            return {keyword: {k: self.copy(m, to.child(keyword, k)) for k, m in members.items()}}
        to = to.child("additionalProperties", "anyOf")
        values = [self.copy(member, to.child(i)) for i, member in enumerate(members.values())]
        return {"additionalProperties": {"anyOf": values}}

    def _discriminator(self, definition: Definition) -> dict[str, Any]:
        discriminator = definition.discriminator
        name = discriminator.property_name if discriminator else None
        if not discriminator or not name:
            return {}
        tags = {tag: self.ref(subtype) for tag, subtype in discriminator.tags.items()}
        for subtype in discriminator.subtypes:
            ref = self.ref(subtype)
            if tag := text(subtype.data.get("x-ms-discriminator-value")):
                tags[tag] = ref
        return {"discriminator": {"propertyName": name} | ({"mapping": tags} if tags else {})}


def _is_broken(definition: Definition) -> bool:
    """Whether its `$ref` leads nowhere, or round in a circle."""
    if "$ref" not in definition.data:
        return False
    try:
        definition.definitions.files.follow(definition.data, definition.at)
    except BrokenPart:
        return True
    return False
