"""Lays out a resource's operations, their bodies and the schemas inside those, left to right."""

from dataclasses import dataclass

from providergen.document.labels import label
from providergen.graph import Role
from providergen.infer.fields import Field
from providergen.lint.inspection import Inspection
from providergen.spec import Definition, Kind, Schema

_COLUMNS = ((0, 110), (150, 200), (390, 200))
"""The left edge and the width of each."""
_ROW, _HEIGHT, _LETTER = 34, 26, 6.7
_MOST = 14


@dataclass(frozen=True)
class Box:
    text: str
    title: str
    role: str
    x: int
    y: int
    width: int
    height: int = _HEIGHT


@dataclass(frozen=True)
class Picture:
    boxes: list[Box]
    edges: list[tuple[str, str]]
    """Each with its SVG path and its role."""
    width: int
    height: int
    hidden: int


def _named(spec: Inspection, schema: Schema) -> Definition:
    parts = (part for part in spec.parts(schema.definition) if part.name == schema.name)
    return min(parts, key=repr, default=schema.definition) if schema.name else schema.definition


def _role(spec: Inspection, schema: Definition) -> str:
    roles = spec.graph.roles(schema)
    is_sent = bool(roles & {Role.REQUEST, Role.PATCH})
    return ("both" if Role.RESPONSE in roles else "request") if is_sent else "response"


def _element(schema: Schema) -> Schema:
    return schema.element if schema.kind in (Kind.ARRAY, Kind.MAP) and schema.element else schema


def picture(spec: Inspection, root: Field) -> Picture:
    lifecycle = root.subject.lifecycle
    links: dict[tuple[str | Definition, Definition], str] = {}
    bodies: dict[Definition, tuple[str, Schema]] = {}
    patch = lifecycle.update.request if lifecycle.update and not lifecycle.updated else None
    for step, side, body in (
        ("create", "request", lifecycle.created),
        ("create", "response", lifecycle.reply),
        ("read", "response", lifecycle.stored),
        ("update", "request", lifecycle.updated or patch),
    ):
        if body:
            schema = body.schema if body.schema.name else _element(body.schema)
            node = _named(spec, schema)
            bodies.setdefault(node, (schema.name or f"({step} {side})", schema))
            links[step, node] = "both" if (step, node) in links else side
    inner: dict[Definition, str] = {}
    for node, (_, schema) in bodies.items():
        for member in schema.properties.values():
            nested = _element(member.schema)
            if not nested.name or nested.kind is not Kind.OBJECT:
                continue
            child = _named(spec, nested)
            if child not in bodies:
                inner[child] = nested.name
                links[node, child] = "holds"
    shown = sorted(inner, key=lambda node: (_role(spec, node) != "both", inner[node]))[:_MOST]
    columns: list[dict[str | Definition, tuple[str, str, str]]] = [
        {s: (f"{s} {op.method}", str(op), "operation") for s, op in lifecycle.operations.items()},
        {node: (name, label(node.at), _role(spec, node)) for node, (name, _) in bodies.items()},
        {node: (inner[node], label(node.at), _role(spec, node)) for node in shown},
    ]
    rows = max(map(len, columns))
    boxes = {
        key: Box(
            _fitted(text, width),
            title,
            role,
            x,
            (rows - len(column) + 2 * row) * _ROW // 2 + 2,
            width,
        )
        for column, (x, width) in zip(columns, _COLUMNS, strict=True)
        for row, (key, (text, title, role)) in enumerate(column.items())
    }
    edges = [(_curve(boxes[a], boxes[b]), role) for (a, b), role in links.items() if b in boxes]
    return Picture(
        [*boxes.values()], edges, sum(_COLUMNS[-1]) + 2, rows * _ROW, len(inner) - len(shown)
    )


def _fitted(text: str, width: int) -> str:
    room = int((width - 14) / _LETTER)
    return text if len(text) <= room else f"{text[: room // 2 - 1]}…{text[-(room // 2) :]}"


def _curve(start: Box, end: Box) -> str:
    x, y, to_y = start.x + start.width, start.y + _HEIGHT // 2, end.y + _HEIGHT // 2
    middle = (x + end.x) // 2
    return f"M{x} {y}C{middle} {y} {middle} {to_y} {end.x} {to_y}"
