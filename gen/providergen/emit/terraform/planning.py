"""How a resource's attribute is planned: its default and its plan modifiers."""

import json
from typing import NamedTuple

from providergen.emit.terraform.framework import VALUES
from providergen.emit.terraform.syntax import is_inexact, literal, quote
from providergen.model import Attribute, Flag, Type, walk


class Position(NamedTuple):
    """What the attributes around an attribute mean for its plan."""

    nested: bool = False
    keeps_state: bool = True
    replaced_with_parent: bool = False
    in_set: bool = False

    def inside(self, parent: Attribute) -> "Position":
        replaced = self.replaced_with_parent or parent.replace
        # Elements are paired with state by index, so after an edit one would take its neighbour's.
        editable = parent.type.is_collection and not replaced
        # A computed parent is kept or unknown as a whole, and its members' modifiers do nothing.
        keeps_state = self.keeps_state and parent.flag.is_settable and not editable
        in_set = self.in_set or parent.terraform_types[0] is Type.SET
        return Position(True, keeps_state, replaced, in_set)


def default(attribute: Attribute) -> str | None:
    if attribute.default is None or attribute.flag is not Flag.OPTIONAL_COMPUTED:
        return None
    if attribute.type is Type.JSON:
        text: str | None = quote(json.dumps(attribute.default, ensure_ascii=False))
    else:
        text = literal(attribute.default, attribute.type)
    if text and attribute.type is Type.NUMBER and is_inexact(text):
        return f"decimal.Default({quote(text)})"
    value = VALUES[attribute.type]
    return f"{value.lower()}default.Static{value}({text})" if text else None


def modifiers(attribute: Attribute, position: Position) -> list[str]:
    """In the order in which they have to run."""
    value = VALUES[attribute.terraform_types[0]]
    package = f"{value.lower()}planmodifier"
    # With a default, removing the argument is a change like any other, and nothing is unknown.
    left_to_server = attribute.flag.is_computed and not default(attribute)
    calls = []
    if attribute.stable and left_to_server and position.keeps_state and not attribute.block:
        # A parent can appear in an update, when null in state says nothing about its members.
        state = "NonNullState" if position.nested else "State"
        calls.append(f"{package}.Use{state}ForUnknown()")
    if attribute.replace and attribute.flag.is_settable and not position.replaced_with_parent:
        if any(member.flag.is_computed for _, member in walk(attribute.attributes)):
            calls.append(f"replace.{value}()")
        elif left_to_server:
            calls.append(f"{package}.RequiresReplaceIfConfigured()")
        else:
            calls.append(f"{package}.RequiresReplace()")
    return calls
