"""Checks a value against a schema of the spec, and traces each violation to its line."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from jsonschema import Draft4Validator, Draft202012Validator, ValidationError, validators

from providergen.document import value_at
from providergen.patterns.keywords import KEYWORDS
from providergen.spec import Api, Definition, Mark, Schema
from providergen.spec.bundle import Bundle

Json = dict[str, Any]
Errors = Iterator[ValidationError]


class Violation(NamedTuple):
    schema: Definition
    keyword: str
    path: tuple[str | int, ...]
    value: Any
    missing: str = ""


class Validation:
    def __init__(self, api: Api, definitions: Iterable[Definition]) -> None:
        bundle = Bundle(api)
        self._document = bundle.document
        pointers = {definition: bundle.pointer(definition) for definition in definitions}
        self._copies = {d: self._at(pointer) for d, pointer in pointers.items() if pointer}
        self._origins = {id(copy): definition for definition, copy in self._copies.items()}
        is_modern = self._document["openapi"].startswith("3.1")
        base = Draft202012Validator if is_modern else Draft4Validator
        keywords = {
            "$ref": self._ref,
            "required": _required,
            **KEYWORDS,
            # That variants overlap is no fault of the example.
            "oneOf": base.VALIDATORS["anyOf"],
        }
        self._validator = validators.extend(base, keywords)({})  # type: ignore[no-untyped-call]

    def violations(self, value: Any, schema: Definition, *absent: Mark) -> list[Violation]:
        """A required member with one of the marks in `absent` may be left out."""
        try:
            errors = list(self._validator.descend(value, self._copies.get(schema, {})))
        except (RecursionError, OverflowError):  # a schema built from itself; a vast multipleOf
            return []
        return [found for error in errors for found in self._causes(error, schema, absent)]

    def _causes(
        self, error: ValidationError, root: Definition, absent: tuple[Mark, ...]
    ) -> list[Violation]:
        path, keyword = tuple(error.absolute_path), str(error.validator)
        if isinstance(error.instance, dict) and "$ref" in error.instance:
            return []  # It stands for another example, which documentation tools put in its place.
        if error.context:
            branches: dict[object, list[Violation]] = {}
            for inner in error.context:
                causes = self._causes(inner, root, absent)
                branches.setdefault(inner.relative_schema_path[0], []).extend(causes)
            best, *others = sorted(branches.values(), key=lambda v: _distance(v, len(path)))
            # If it lacks what every variant requires, no one variant is to blame.
            if not others or not all(_lacks_members(v, path) for v in (best, *others)):
                return best
            if _distance(best, len(path))[:2] != _distance(others[0], len(path))[:2]:
                return best
        origin, here = self._origins.get(id(error.schema)), _schema_at(root, path)
        missing = error.message if keyword == "required" else ""
        member = here.member(missing) if here and missing else None
        if (
            origin is None
            or (missing and not member)
            or (member and any(map(member.marked, absent)))
        ):
            return []  # A required name that no schema declares has a rule of its own.
        if error.instance is None and (
            Schema.of(origin).is_nullable or (here and here.is_nullable)
        ):
            return []
        return [Violation(origin, keyword, path, error.instance, missing)]

    def _at(self, pointer: str) -> Any:
        found = value_at(self._document, pointer)
        return {} if found is None else found

    def _ref(self, validator: Any, ref: str, value: Any, _: Json) -> Errors:
        yield from validator.descend(value, self._at(ref.removeprefix("#")))


def _schema_at(root: Definition, path: tuple[str | int, ...]) -> Schema | None:
    schema: Schema | None = Schema.of(root)
    for step in path:
        member = schema.member(step) if schema and isinstance(step, str) else None
        schema = member.schema if member else schema and schema.element
    return schema


def _distance(found: list[Violation], depth: int) -> tuple[int, int, int]:
    """How unlikely it is that the example means this variant: a wrong type, then a wrong tag."""
    types = sum(v.keyword == "type" and len(v.path) == depth for v in found)
    tags = sum(v.keyword == "enum" and len(v.path) == depth + 1 for v in found)
    return types, tags, len(found)


def _lacks_members(found: list[Violation], path: tuple[str | int, ...]) -> bool:
    return any(violation.missing and violation.path == path for violation in found)


def _required(_: Any, names: list[str], value: Any, __: Json) -> Errors:
    if isinstance(value, dict):
        yield from (ValidationError(name) for name in names if name not in value)
