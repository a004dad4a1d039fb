"""Copies of a bundle's schemas, one for each way in which each is used."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from providergen.split.outputs import Outputs, below

Json = dict[str, Any]
HOME = "#/components/schemas/"
_COMPOSING = ("allOf", "oneOf", "anyOf")


class Use(NamedTuple):
    side: str
    """`Request` or `Response`."""
    outputs: Outputs = frozenset()
    owner: str = ""
    """The resource whose request it is, if any."""
    depth: int = 0


@dataclass(eq=False)
class Copy:
    """It stands where a `$ref`'s text would, until every copy has its name."""

    source: str
    use: Use
    schema: Json = field(default_factory=dict)


class Copies:
    def __init__(self, schemas: dict[str, Json]) -> None:
        self._schemas = schemas
        self._made: dict[tuple[str, Use], Copy] = {}
        self._waiting: deque[Copy] = deque()
        self._heirs: dict[str, list[str]] = {}
        for name, schema in schemas.items():
            for base in filter(None, map(_target, schema.get("allOf", ()))):
                self._heirs.setdefault(base, []).append(name)

    def of(self, name: str, use: Use) -> Copy:
        key = name, use._replace(depth=0)
        if key not in self._made:
            self._made[key] = Copy(name, use._replace(depth=use.depth + 1))
            self._waiting.append(self._made[key])
        return self._made[key]

    def finish(self) -> list[Copy]:
        while self._waiting:
            copy = self._waiting.popleft()
            copy.schema = self.rewritten(self._schemas[copy.source], copy.use, copy.source)
        return list(self._made.values())

    def rewritten(
        self, schema: Json, use: Use, name: str = "", around: Outputs = frozenset()
    ) -> Json:
        """Without the members that this use cannot have, and referring to copies."""
        absent = use.outputs | around | self._marked(schema, use.side)
        found = dict(schema)
        if target := _target(schema):
            found["$ref"] = self.of(target, use)
        if "properties" in schema:
            found["properties"] = {
                key: self.rewritten(member, use._replace(outputs=below(use.outputs, key)))
                for key, member in schema["properties"].items()
                if (key,) not in absent
            }
        if "required" in schema:
            found["required"] = [key for key in schema["required"] if (key,) not in absent]
        if "patternProperties" in schema:
            patterned = schema["patternProperties"].items()
            found["patternProperties"] = {key: self.rewritten(s, use) for key, s in patterned}
        for keyword in ("items", "additionalProperties", "not"):
            if isinstance(schema.get(keyword), dict):
                found[keyword] = self.rewritten(schema[keyword], use)
        for keyword in filter(schema.__contains__, _COMPOSING):
            found[keyword] = [self.rewritten(part, use, around=absent) for part in schema[keyword]]
        if "discriminator" in schema:
            tags = {tag: self.of(named, use) for tag, named in self._tags(schema, name).items()}
            found["discriminator"] = schema["discriminator"] | ({"mapping": tags} if tags else {})
        if isinstance(schema.get("example"), dict):
            found["example"] = {k: v for k, v in schema["example"].items() if (k,) not in absent}
        return {k: v for k, v in found.items() if v or k not in ("required", "properties")}

    def _parts(self, schema: Json, keywords: tuple[str, ...]) -> Iterator[Json]:
        waiting, seen = [schema], set()
        while waiting:
            part = waiting.pop()
            if id(part) in seen:
                continue
            seen.add(id(part))
            yield part
            waiting += [option for keyword in keywords for option in part.get(keyword, ())]
            if target := _target(part):
                waiting.append(self._schemas[target])

    def _marked(self, schema: Json, side: str) -> Outputs:
        mark = "readOnly" if side == "Request" else "writeOnly"
        return frozenset(
            (key,)
            for part in self._parts(schema, ("allOf",))
            for key, member in part.get("properties", {}).items()
            if any(part.get(mark) for part in self._parts(member, ("allOf",)))
        )

    def _tags(self, schema: Json, name: str) -> dict[str, str]:
        """A tag with no mapping is a schema's name, so it needs one before that name changes."""
        stated = schema["discriminator"].get("mapping", {})
        tags = {tag: ref.removeprefix(HOME) for tag, ref in stated.items()}
        options = [_target(part) for key in ("oneOf", "anyOf") for part in schema.get(key, ())]
        heirs = list(self._heirs.get(name, ()))
        seen, mapped = set(heirs), set(tags.values())
        for heir in heirs:
            further = [other for other in self._heirs.get(heir, ()) if other not in seen]
            heirs += further
            seen.update(further)
        unmapped = (target for target in options or heirs if target and target not in mapped)
        return {target: target for target in unmapped} | tags

    def has_members(self, name: str) -> bool:
        """False for a scalar or an enum, or a collection of them: one schema suits both sides."""
        waiting, seen = [self._schemas[name]], set()
        while waiting:
            for part in self._parts(waiting.pop(), _COMPOSING):
                if id(part) not in seen:
                    seen.add(id(part))
                    parts = [part.get("items"), part.get("additionalProperties"), part.get("not")]
                    waiting += [inner for inner in parts if isinstance(inner, dict)]
                    if part.keys() & {"properties", "patternProperties", "discriminator"}:
                        return True
        return False


def _target(schema: Json) -> str:
    return str(schema.get("$ref", "")).removeprefix(HOME)


def alike(copies: list[Copy], kinds: dict[Copy, object]) -> list[list[Copy]]:
    """The copies of each kind in groups that say the same, and refer to the same groups."""
    size = 0
    while True:
        numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds.values()))}
        if len(numbers) == size:
            break
        size, known = len(numbers), {copy: numbers[kinds[copy]] for copy in copies}
        kinds = {c: (known[c], json.dumps(c.schema, default=known.__getitem__)) for c in copies}
    groups: dict[object, list[Copy]] = {}
    for copy in copies:
        groups.setdefault(kinds[copy], []).append(copy)
    return list(groups.values())
