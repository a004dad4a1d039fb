"""Finds the resource or attribute that a user names."""

from typing import NamedTuple

from providergen.findings import suggestion, unusable
from providergen.model import Attribute, Model, Resource
from providergen.model.sections import TYPE_KINDS
from providergen.naming import fold


class TypedAddress(NamedTuple):
    section: str
    """Such as `resources`, as in the config."""
    resource: Resource
    path: str = ""
    attribute: Attribute | None = None

    def __str__(self) -> str:
        prefix = TYPE_KINDS[self.section].prefix.rstrip(".")
        return ".".join(filter(None, (prefix, self.resource.name, self.path)))

    @property
    def members(self) -> tuple[Attribute, ...]:
        return (self.attribute or self.resource).attributes

    def child(self, member: Attribute) -> "TypedAddress":
        path = f"{self.path}.{member.name}".lstrip(".")
        return TypedAddress(self.section, self.resource, path, member)


def addresses(model: Model) -> dict[str, TypedAddress]:
    found = [
        TypedAddress(section, one) for section in TYPE_KINDS for one in getattr(model, section)
    ]
    return {str(address): address for address in found}


def is_within(address: TypedAddress, outer: TypedAddress | None) -> bool:
    """With no `outer`, everything is."""
    return outer is None or f"{address}.".startswith(f"{outer}.")


def find(model: Model, typed: str) -> TypedAddress:
    """The provider's prefix may be there, and an attribute may go by its wire name."""
    known, steps = addresses(model), typed.split(".")
    prefixes = [kind.prefix for kind in TYPE_KINDS.values() if kind.prefix]
    has_prefix = len(steps) > 1 and f"{steps[0]}." in prefixes
    if has_prefix and steps[0] in known:
        # A resource may be named `action`.
        has_prefix = f"{steps[0]}.{steps[1]}" in known
    prefix = f"{steps[0]}." if has_prefix else ""
    name, *steps = steps[1:] if prefix else steps
    short = name.removeprefix(f"{model.provider.name}_")
    starts = [prefix] if prefix else ["", *prefixes]
    spellings = (start + n for start in starts for n in (name, short))
    address = next((known[spelling] for spelling in spellings if spelling in known), None)
    if address is None:
        names = ", ".join(resource.name for resource in model.resources[:20])
        hint = suggestion(prefix + short, known) or f" The resources include: {names}."
        raise unusable("usage", f'there is no resource or data source "{name}".{hint}')
    for step in steps:
        members = address.members
        spelt = (m for m in members if fold(step) in (fold(m.name), fold(m.wire_name or m.name)))
        member = next((m for m in members if m.name == step), None) or next(spelt, None)
        if member is None:
            hint = suggestion(step, (m.name for m in members))
            raise unusable("usage", f'{address} has no attribute "{step}".{hint}')
        address = address.child(member)
    return address
