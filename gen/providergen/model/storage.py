"""model.json."""

import json
from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from providergen.document import read
from providergen.model.provider import FORMAT, Model

_compact = json.JSONEncoder(ensure_ascii=False, default=lambda value: _members(value)).encode
_ONE_ITEM_PER_LINE = frozenset({"reasons", "arguments", "variants", "constraints", "auth"})
_ONE_MEMBER_PER_LINE = frozenset(
    {"provider", "resources", "data_sources", "attributes", "operations"}
    | {"create", "read", "update", "delete"}
)


def dumps(model: Model) -> str:
    """One fact per line, so that a small change to the spec is a small diff."""
    return "".join(_object(_members(model), "")) + "\n"


def load(path: str | Path) -> Model:
    from pydantic import TypeAdapter, ValidationError

    document = read(path)
    stored = document.data.get("format") if isinstance(document.data, dict) else None
    if stored != FORMAT:
        newer = isinstance(stored, int) and stored > FORMAT
        cause = "was written by a newer providergen" if newer else "is not a model.json"
        raise document.root.child("format").error("model", f"this file {cause}.")
    try:
        return TypeAdapter(Model).validate_python(document.data)
    except ValidationError as error:
        first = error.errors()[0]
        message = f"{first['loc'][-1]}: {first['msg']}."
        raise document.root.child(*first["loc"]).error("model", message) from error


@cache
def _defaults(kind: type) -> dict[str, Any]:
    return {
        f.name: f.default if f.default_factory is MISSING else f.default_factory()
        for f in fields(kind)
    }


def _members(value: Any) -> dict[str, Any]:
    """A field that holds its default is left out."""
    if not is_dataclass(value):
        return dict(value)
    kind: type = type(value)
    defaults = _defaults(kind).items()
    return {name: found for name, usual in defaults if (found := getattr(value, name)) != usual}


def _object(members: dict[str, Any], margin: str) -> Iterator[str]:
    inner, opening = margin + " ", "{"
    for key, value in members.items():
        yield f'{opening}\n{inner}"{key}": '
        opening = ","
        if value and key in _ONE_ITEM_PER_LINE:
            items = ",\n".join(f"{inner} {_compact(item)}" for item in value)
            yield f"[\n{items}\n{inner}]"
        elif not value or key not in _ONE_MEMBER_PER_LINE:
            yield _compact(value)
        elif isinstance(value, tuple):
            for index, item in enumerate(value):
                yield f"{',' if index else '['}\n{inner} "
                yield "".join(_object(_members(item), inner + " "))
            yield f"\n{inner}]"
        else:
            yield "".join(_object(_members(value), inner))
    yield f"\n{margin}}}"
