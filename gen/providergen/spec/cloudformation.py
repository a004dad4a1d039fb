"""CloudFormation resource schemas, as the operations that their handlers stand for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from providergen.document import Document, Place, pointer_steps
from providergen.naming import snake
from providergen.spec.api import Api, Body, EntityStep, Parameter, SpecOperation
from providergen.spec.definition import Definition, Definitions
from providergen.spec.files import Files
from providergen.spec.keywords import Mark
from providergen.spec.leniency import mapping, sequence, text
from providergen.spec.schema import Schema

_MARKS = {
    "readOnlyProperties": Mark.READ_ONLY,
    "writeOnlyProperties": Mark.WRITE_ONLY,
    "createOnlyProperties": Mark.CREATE_ONLY,
    "conditionalCreateOnlyProperties": Mark.SOMETIMES_CREATE_ONLY,
    "deprecatedProperties": Mark.DEPRECATED,
    "propertyTransform": Mark.TRANSFORMED,
}
_METHODS = {"create": "POST", "read": "GET", "update": "PUT", "delete": "DELETE"}


def is_resource_schema(data: Any) -> bool:
    return isinstance(data, dict) and "::" in text(data.get("typeName")) and "properties" in data


def read(files: Files, documents: list[Document]) -> Api:
    definitions, operations, findings = Definitions(files), list[SpecOperation](), []
    seen = set()
    for document in documents:
        type_name = text(document.data["typeName"])
        fault = "another file has this type" if type_name in seen else _fault(document.data)
        if fault:
            message = f"{type_name} is left out, because {fault}."
            findings.append(document.root.child("typeName").warning("unusable-type", message))
        else:
            seen.add(type_name)
            operations += _operations(document, definitions)
    vendors = Counter(text(document.data["typeName"]).partition("::")[0] for document in documents)
    return Api(
        title=vendors.most_common(1)[0][0],
        operations=tuple(operations),
        definitions=definitions,
        is_cloud_control=True,
        findings=findings,
    )


def _fault(data: dict[str, Any]) -> str | None:
    """Why Cloud Control cannot serve the type."""
    if not all(part.isalnum() for part in text(data["typeName"]).split("::")):
        return "its name has more than letters and digits between the colons"
    if mapping(data.get("handlers")).keys().isdisjoint(("create", "read", "list")):
        return "it has no `handlers`, without which Cloud Control cannot manage it"
    if not sequence(data.get("primaryIdentifier")):
        return "it has no `primaryIdentifier`"
    return None


def _operations(document: Document, definitions: Definitions) -> Iterator[SpecOperation]:
    data, root = document.data, document.root
    whole = {"allOf": [*_marks(document, definitions), definitions.at(data, root)]}
    body = Body(Schema.of(definitions.at(whole, root, synthetic=True)), "application/json")
    keys = tuple(_keys(document, definitions))
    type_name, handlers = text(data["typeName"]), mapping(data.get("handlers"))
    noun = snake(type_name.partition("::")[2])
    on_type = SpecOperation(
        method="GET",
        path=f"/{type_name}",
        at=root,
        description=text(data.get("description")).strip(),
        noun=noun,
        tag=type_name.split("::")[1],
        primary_identifier=tuple(key.name for key in keys),
    )
    for handler, method in _METHODS.items():
        if handler not in handlers:
            continue
        parameters = () if handler == "create" else keys
        steps = (handler, "lookup") if handler == "read" else (handler,)
        yield replace(
            on_type,
            method=method,
            path="/".join([on_type.path, *(f"{{{key.name}}}" for key in parameters)]),
            at=root.child("handlers", handler),
            parameters=parameters,
            request=body if handler in ("create", "update") else None,
            response=None if handler == "delete" else body,
            timeout_minutes=_timeout_minutes(mapping(handlers[handler])),
            entities=tuple(EntityStep(noun, step, 0) for step in steps),
        )
    if "list" in handlers:
        at = root.child("handlers", "list")
        page = _identifiers(definitions.at(data, root), on_type.primary_identifier, at)
        yield replace(
            on_type,
            at=at,
            description=f"Lists the identifier of each {type_name}.",
            parameters=tuple(_filters(mapping(handlers["list"]), at, definitions)),
            response=Body(page, "application/json"),
            entities=(EntityStep(f"{noun}_list", "lookup", 0),),
        )


def _timeout_minutes(handler: dict[str, Any]) -> int:
    """Within the range that CloudFormation allows, and else its default."""
    stated = handler.get("timeoutInMinutes")
    return stated if type(stated) is int and 2 <= stated <= 2160 else 120


def _identifiers(resource: Definition, paths: tuple[str, ...], at: Place) -> Schema:
    """The items of a list, whose handler promises no other property."""
    names = {path.partition(".")[0] for path in paths}
    members = {name: member for name, member in resource.members().items() if name in names}
    page = {"type": "array", "items": {"type": "object", "properties": members}}
    return Schema.of(resource.definitions.at(page, at, synthetic=True))


def _keys(document: Document, definitions: Definitions) -> Iterator[Parameter]:
    for index, pointer in enumerate(sequence(document.data.get("primaryIdentifier"))):
        at = document.root.child("primaryIdentifier", index)
        name = ".".join(pointer_steps(text(pointer))[1:])
        yield Parameter(name, "path", True, _string(at, definitions), "", at, filled_by=name)


def _filters(handler: dict[str, Any], at: Place, definitions: Definitions) -> Iterator[Parameter]:
    """The properties that a list takes, such as the id of a parent."""
    model = mapping(handler.get("handlerSchema"))
    required = list(map(text, sequence(model.get("required"))))
    for name in dict.fromkeys([*mapping(model.get("properties")), *required]):
        place = at.child("handlerSchema", "properties", name)
        yield Parameter(name, "query", name in required, _string(place, definitions), "", place)


def _string(at: Place, definitions: Definitions) -> Schema:
    return Schema.of(definitions.at({"type": "string"}, at, synthetic=True))


def _marks(document: Document, definitions: Definitions) -> Iterator[Definition]:
    """Each listed path as a schema that marks that one place, and no other use of its type."""
    for pointer, mark, at in _marked_paths(document):
        marked: dict[str, Any] = {mark.value: True}
        for step in reversed(pointer_steps(pointer)[1:]):
            marked = {"items": marked} if step == "*" else {"properties": {step: marked}}
        if mark not in marked:
            yield definitions.at(marked, at, synthetic=True)


def _marked_paths(document: Document) -> Iterator[tuple[str, Mark, Place]]:
    data, root = document.data, document.root
    for keyword, mark in _MARKS.items():
        listed = data.get(keyword)
        if isinstance(listed, dict):
            yield from ((pointer, mark, root.child(keyword, pointer)) for pointer in listed)
        else:
            for index, pointer in enumerate(sequence(listed)):
                yield text(pointer), mark, root.child(keyword, index)
    # No update can give an object another identifier.
    for index, pointer in enumerate(sequence(data.get("primaryIdentifier"))):
        if pointer not in sequence(data.get("readOnlyProperties")):
            yield text(pointer), Mark.CREATE_ONLY, root.child("primaryIdentifier", index)
