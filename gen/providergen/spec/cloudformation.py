"""CloudFormation resource schemas, as the operations that their handlers stand for."""

from collections.abc import Iterator
from typing import Any

from providergen.document import Document, pointer_steps
from providergen.naming import snake
from providergen.spec.api import Api, Body, Operation, Parameter
from providergen.spec.definition import Definition, Definitions
from providergen.spec.files import Files
from providergen.spec.keywords import Mark
from providergen.spec.leniency import mapping, sequence, text
from providergen.spec.schema import Schema

_LISTS = {
    "readOnlyProperties": Mark.READ_ONLY,
    "writeOnlyProperties": Mark.WRITE_ONLY,
    "createOnlyProperties": Mark.CREATE_ONLY,
    "deprecatedProperties": Mark.DEPRECATED,
}
_HANDLERS = {"create": "POST", "read": "GET", "update": "PUT", "delete": "DELETE"}


def is_resource_schema(data: Any) -> bool:
    return isinstance(data, dict) and "::" in text(data.get("typeName")) and "properties" in data


def read(files: Files, documents: list[Document]) -> Api:
    definitions = Definitions(files)
    operations = (op for document in documents for op in _operations(document, definitions))
    return Api(
        title=text(documents[0].data["typeName"]).partition("::")[0],
        operations=tuple(operations),
        definitions=definitions,
        is_callable=False,
    )


def _operations(document: Document, definitions: Definitions) -> Iterator[Operation]:
    data, root = document.data, document.root
    parts = [*_marks(document, definitions), definitions.at(data, root)]
    schema = Schema.of(definitions.at({"allOf": parts}, root, synthetic=True))
    keys = []
    for index, pointer in enumerate(sequence(data.get("primaryIdentifier"))):
        name, at = ".".join(pointer_steps(text(pointer))[1:]), root.child(
            "primaryIdentifier", index
        )
        key = Schema.of(definitions.at({"type": "string"}, at, synthetic=True))
        keys.append(Parameter(name, "path", True, key, "", at))
    type_name = text(data["typeName"])
    body = Body(schema, "application/json")
    for handler, method in _HANDLERS.items():
        if handler not in (mapping(data.get("handlers")) or _HANDLERS):
            continue
        parameters = () if handler == "create" else tuple(keys)
        yield Operation(
            method=method,
            path="/".join(["", type_name, *(f"{{{key.name}}}" for key in parameters)]),
            at=root.child("handlers", handler),
            description=text(data.get("description")).strip(),
            parameters=parameters,
            request=body if handler in ("create", "update") else None,
            response=None if handler == "delete" else body,
            noun=snake(type_name.partition("::")[2]),
        )


def _marks(document: Document, definitions: Definitions) -> Iterator[Definition]:
    """Each listed path as a schema that marks that one place, and no other use of its type."""
    for keyword, mark in _LISTS.items():
        for index, pointer in enumerate(sequence(document.data.get(keyword))):
            marked: dict[str, Any] = {mark.value: True}
            for step in reversed(pointer_steps(text(pointer))[1:]):
                marked = {"items": marked} if step == "*" else {"properties": {step: marked}}
            if mark not in marked:
                yield definitions.at(marked, document.root.child(keyword, index), synthetic=True)
