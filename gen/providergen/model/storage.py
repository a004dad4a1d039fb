"""model.json."""

import json
from pathlib import Path
from typing import Any

from providergen.document import read
from providergen.model.attribute import Attribute
from providergen.model.provider import FORMAT, Model
from providergen.model.settings import unusual_members

# ASCII, because one emoji would make Python store each of many million characters in four bytes.
_compact = json.JSONEncoder(default=unusual_members).encode
_ONE_ITEM_PER_LINE = frozenset(
    {"reasons", "arguments", "variants", "constraints", "auth", "updates", "pings"}
)
_ONE_MEMBER_PER_LINE = frozenset(
    {"provider", "resources", "data_sources", "attributes", "operations"}
    | {"ephemeral_resources", "actions"}
    | {"create", "read", "update", "delete", "wire"}
)
_SPREAD = _ONE_ITEM_PER_LINE | _ONE_MEMBER_PER_LINE


def dumps(model: Model) -> str:
    """A line for each attribute, reason and setting, so that a small change is a small diff."""
    layout = _Layout()
    layout.object(model, "\n")
    return "".join([*layout.pieces, "\n"])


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


class _Layout:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        # Most reasons and short values recur thousands of times, and the model keeps each alive.
        self._texts: dict[int, str] = {}
        self._spans: dict[tuple[int, str], slice] = {}

    def _inline(self, value: Any) -> str:
        return self._texts.get(id(value)) or self._texts.setdefault(id(value), _compact(value))

    def object(self, value: Any, margin: str) -> None:
        """`margin` starts with a line break."""
        inner, before, add, known = margin + " ", "{", self.pieces.append, self._texts.get
        members = value if isinstance(value, dict) else unusual_members(value)
        for key, member in members.items():
            if key not in _SPREAD or not member:
                add(f'{before}{inner}"{key}": {known(id(member)) or self._inline(member)}')
            elif key in _ONE_ITEM_PER_LINE:
                items = f",{inner} ".join(map(self._inline, member))
                add(f'{before}{inner}"{key}": [{inner} {items}{inner}]')
            else:
                add(f'{before}{inner}"{key}": ')
                (self._array if isinstance(member, tuple) else self.object)(member, inner)
            before = ","
        add(margin + "}")

    def _array(self, items: Any, margin: str) -> None:
        inner, before = margin + " ", "["
        for item in items:
            self.pieces.append(before + inner)
            if span := self._spans.get((id(item), inner)):
                self.pieces += self.pieces[span]
            else:
                start = len(self.pieces)
                (self._attribute if isinstance(item, Attribute) else self.object)(item, inner)
                self._spans[id(item), inner] = slice(start, len(self.pieces))
            before = ","
        self.pieces.append(margin + "]")

    def _attribute(self, attribute: Attribute, margin: str) -> None:
        """One line, then one for each reason, and then its members."""
        facts = unusual_members(attribute)
        del facts["reasons"]
        if attribute.attributes:
            del facts["attributes"]
        reasons = ",".join([f"{margin} {self._inline(reason)}" for reason in attribute.reasons])
        self.pieces.append(f'{_compact(facts)[:-1]}, "reasons": [{reasons}]')
        if attribute.attributes:
            self.pieces.append(', "attributes": ')
            self._array(attribute.attributes, margin)
        self.pieces.append("}")
