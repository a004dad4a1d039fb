"""The values that model.go.j2 prints."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from providergen.emit.reuse import once_each
from providergen.emit.terraform.framework import VALUES, attr_type, is_nested
from providergen.emit.terraform.packages import Package
from providergen.emit.terraform.syntax import exported
from providergen.model import Attribute, Type


class StructField(NamedTuple):
    name: str
    attribute: str
    value: str
    type: str
    remark: str


class Struct(NamedTuple):
    name: str
    subject: str
    fields: list[StructField]


def structs(package: Package) -> Iterator[Struct]:
    """The package's model, then one for each nested object."""
    subject = f"the attributes of the {package.subject}"
    return _structs(package.prefix, subject, package.attributes, "")


def _structs(name: str, subject: str, members: Sequence[Attribute], path: str) -> Iterator[Struct]:
    yield Struct(
        name, subject, [_field(m, name) if is_nested(m) else _plain_field(m) for m in members]
    )
    for member in filter(is_nested, members):
        place = path + member.name
        subject = (
            f"the {place} attribute" if member.type is Type.OBJECT else f"an element of {place}"
        )
        yield from _structs(_nested(name, member), subject, member.attributes, f"{place}.")


def _nested(parent: str, member: Attribute) -> str:
    """No exported name has an underscore, so two paths never give one name."""
    return f"{parent}_{exported(member.name)}"


@once_each
def _plain_field(member: Attribute) -> StructField:
    return _field(member, "")


def _field(member: Attribute, parent: str) -> StructField:
    struct, remark = "", "is " + member.flag.replace("_", " and ")
    if is_nested(member):
        struct = _nested(parent, member)
        remark += f". It holds [{struct}Model]" + (
            " elements" if member.elements or member.wrapped_in else ""
        )
    # Framework values and not pointers or slices, which cannot be unknown.
    kinds = member.terraform_types
    value = "jsontypes.Normalized" if member.type is Type.JSON else f"types.{VALUES[kinds[0]]}"
    return StructField(exported(member.name), member.name, value, attr_type(kinds, struct), remark)
