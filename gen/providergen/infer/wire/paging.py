"""The parameter that asks a list for its next page, and where a page says what follows."""

from collections.abc import Iterator
from typing import NamedTuple

from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.settings import OperationDraft, infers
from providergen.model import Operation, Paging
from providergen.model.wire import USUAL_PAGE_MARKERS
from providergen.naming import fold, words
from providergen.spec import Kind, Schema, SpecOperation
from providergen.vocabulary.fields import TIME_WORDS
from providergen.vocabulary.paging import (
    COUNTS_FROM_ZERO,
    CURSOR_PARAMETERS,
    CURSOR_WORDS,
    FORWARD_WORDS,
    LAST_ID_PARAMETERS,
    LIST_METADATA_FIELDS,
    NOT_A_NEXT_CURSOR,
    OFFSET_PARAMETERS,
    PAGE_PARAMETERS,
    PAGE_SIZE_PARAMETERS,
    POSITION_PARAMETERS,
    POSSIBLE_OFFSET_PARAMETERS,
)


class ListInput(NamedTuple):
    name: str
    schema: Schema
    location: str
    description: str


def is_for_paging(name: str) -> bool:
    return fold(name) in POSITION_PARAMETERS


@infers(Operation)
def paging(call: OperationDraft) -> Decision | None:
    if not call.is_list:
        return None
    inputs = list_inputs(call.operation)
    size = next((inputs[name].name for name in inputs if name in PAGE_SIZE_PARAMETERS), "")
    ways = [(style, inputs[key]) for style, key in _styles(inputs, bool(size))]
    if not ways:
        return guess(Paging(size=size), "It limits a page.", call.operation.at) if size else None
    style, best = ways[0]
    markers = _cursor_names(call.operation, best.name) if style == "cursor" else None
    found = Paging(style, best.name, best.location, size, markers)
    others = [Paging(way[0], way[1].name, way[1].location) for way in ways if way != ways[0]]
    return guess(found, "The list takes this parameter.", best.schema.at, others)


@infers(Operation)
def beside_list(call: OperationDraft) -> Decision | None:
    """Texts such as `kind` and `selfLink`. Go knows page numbers and markers by their names."""
    response = call.operation.response
    if not call.is_list or not response or response.schema.kind is not Kind.OBJECT:
        return None
    paths = [
        ".".join(path)
        for path, schema in members_within(response.schema, 3)
        if schema.kind is Kind.STRING
        and fold(path[-1]) in LIST_METADATA_FIELDS
        and not any("error" in fold(step) for step in path)
    ]
    return guess(
        tuple(paths), "These describe the list, and report no failure.", response.schema.at
    )


def list_inputs(operation: SpecOperation) -> dict[str, ListInput]:
    """By folded name."""
    queries = [p for p in operation.parameters if p.location == "query"]
    found = {fold(p.name): ListInput(p.name, p.schema, "query", p.description) for p in queries}
    for query in queries:
        if query.json_content and not query.json_content.broken:
            for (key,), schema in members_within(query.json_content, 1):
                inside = ListInput(f"{query.name}.{key}", schema, "query_json", schema.description)
                found.setdefault(fold(key), inside)
    if operation.request and operation.method == "POST":
        for path, schema in members_within(operation.request.schema, 2):
            if len(path) == 1 or fold(path[0]).startswith("pag"):
                member = ListInput(".".join(path), schema, "body", schema.description)
                found.setdefault(fold(path[-1]), member)
    return found


def _styles(inputs: dict[str, ListInput], has_size: bool) -> Iterator[tuple[str, str]]:
    """The surest first."""
    for key, (_, schema, _, said) in inputs.items():
        is_opaque = schema.kind is not Kind.INTEGER and not schema.format.startswith("date")
        is_named = key in CURSOR_PARAMETERS or (key in PAGE_PARAMETERS and not schema.has_default)
        is_offset_name = key in POSSIBLE_OFFSET_PARAMETERS | OFFSET_PARAMETERS
        is_described = is_offset_name and ("cursor" in words(said) or "token" in words(said))
        if is_opaque and (is_named or is_described) and schema.kind is not Kind.NUMBER:
            yield "cursor", key
    yield from (("last_id", key) for key in inputs if key in LAST_ID_PARAMETERS)
    for key in (key for key in inputs if key in PAGE_PARAMETERS):
        schema = inputs[key].schema
        is_from_zero = schema.default in (0, "0") or (
            not schema.has_default and _says_zero(inputs[key].description)
        )
        yield "page_from_zero" if is_from_zero else "page", key
    for key, (_, schema, _, said) in inputs.items():
        is_count = schema.kind is Kind.INTEGER and TIME_WORDS.isdisjoint(words(said))
        if key in OFFSET_PARAMETERS or (
            key in POSSIBLE_OFFSET_PARAMETERS and is_count and has_size
        ):
            is_from_one = 1 in (schema.default, schema.bounds.least) or "1-based" in said
            yield "offset_from_one" if is_from_one else "offset", key
    yield from (("cursor", key) for key in inputs if key in CURSOR_PARAMETERS - {"after"})


def _says_zero(description: str) -> bool:
    return any(phrase in description.lower() for phrase in COUNTS_FROM_ZERO)


def _cursor_names(operation: SpecOperation, parameter: str) -> tuple[str, ...]:
    """A member that the response declares as the next cursor, and then the usual names."""
    own = parameter.rpartition(".")[2]
    members = list(members_within(operation.response.schema, 4)) if operation.response else []
    said = f"{' '.join(p.description for p in operation.parameters if p.name == parameter)}"
    declared = [
        ".".join(path)
        for path, schema in members
        if schema.kind in (Kind.STRING, Kind.INTEGER)
        and (f"`{'.'.join(path)}`" in said or _is_next(path, schema, own))
    ]
    usual = USUAL_PAGE_MARKERS.next or ()
    return tuple(dict.fromkeys((*declared, f"next_{own}", *usual, "end_cursor", own)))


def _is_next(path: tuple[str, ...], schema: Schema, parameter: str) -> bool:
    parts = {word for step in path for word in words(step)}
    if parts & NOT_A_NEXT_CURSOR:
        return False
    is_cursor = bool(parts & {*CURSOR_WORDS, *words(parameter)})
    says_next = "next" in words(schema.description) and "cursor" in words(schema.description)
    return says_next or (is_cursor and bool(parts & FORWARD_WORDS))


def members_within(schema: Schema, depth: int) -> Iterator[tuple[tuple[str, ...], Schema]]:
    """Each member of an object, and of the objects in it, with its path."""
    for key, member in schema.properties.items():
        yield key, member.schema
        if depth > 1 and member.schema.kind is Kind.OBJECT:
            yield from (
                ((*key, *path), inner) for path, inner in members_within(member.schema, depth - 1)
            )
