"""The objects in a spec's examples, pooled across operations by the schema that they show."""

from collections.abc import Iterable
from functools import cached_property

from providergen.document import dig
from providergen.spec import Api, Body, Definition, Encoding, Example, Kind, Schema

Pool = dict[tuple[Definition, bool], list[Example]]
_CONTAINERS = (dict, list)


def inside(holders: Iterable[Example], key: tuple[str, ...], is_map: bool = False) -> list[Example]:
    """The objects that these hold under a key, alone or in a collection."""
    found = []
    for value, at in holders:
        inner = dig(value, key)
        if inner is None:
            continue
        at = at.child(*key)
        if isinstance(inner, list):
            found += [Example(item, at.child(index)) for index, item in enumerate(inner)]
        elif is_map and isinstance(inner, dict):
            found += [Example(inner[name], at.child(name)) for name in sorted(inner)]
        else:
            found.append(Example(inner, at))
    return [example for example in found if isinstance(example.value, dict)]


def holding(examples: Iterable[Example], key: tuple[str, ...]) -> list[Example]:
    if len(key) == 1:
        return [example for example in examples if example.value.get(key[0]) is not None]
    return [example for example in examples if dig(example.value, key) is not None]


class ExamplePool:
    def __init__(self, api: Api) -> None:
        self._api = api

    def sent(self, definition: Definition, as_body: bool) -> list[Example]:
        """The two are kept apart: inside another request, a resource is only referred to."""
        return self._sent.get((definition, as_body), [])

    def returned(self, definition: Definition) -> list[Example]:
        pool = self._returned
        return [*pool.get((definition, True), []), *pool.get((definition, False), [])]

    @cached_property
    def _sent(self) -> Pool:
        requests = (op.request for op in self._api.operations if op.request)
        return _pooled(body for body in requests if body.encoding is not Encoding.JSON_PATCH)

    @cached_property
    def _returned(self) -> Pool:
        return _pooled(op.response for op in self._api.operations if op.response)


def _pooled(bodies: Iterable[Body]) -> Pool:
    pool: Pool = {}
    seen = set()
    for body in bodies:
        for example in body.stated_examples:
            if example.at not in seen:
                seen.add(example.at)
                _collect(body.schema, example, pool, as_body=True)
    return pool


def _collect(schema: Schema, example: Example, pool: Pool, as_body: bool) -> None:
    value, at = example
    if isinstance(value, list) and schema.kind is Kind.ARRAY and schema.element:
        for index, item in enumerate(value):
            _collect(schema.element, Example(item, at.child(index)), pool, as_body)
    elif isinstance(value, dict) and schema.kind is Kind.OBJECT:
        for definition in schema.identity:
            pool.setdefault((definition, as_body), []).append(example)
        is_envelope = as_body and len(schema.properties) == 1
        for key, member in schema.properties.items():
            inner = value.get(key[0]) if len(key) == 1 else dig(value, key)
            if isinstance(inner, _CONTAINERS):
                _collect(member.schema, Example(inner, at.child(*key)), pool, is_envelope)
