"""The examples on a registry page that import, list or move a resource."""

from typing import NamedTuple

from providergen.emit.examples import hcl
from providergen.model import Attribute, Flag, Resource, Type, walk


class IdentityPart(NamedTuple):
    name: str
    attribute: Attribute
    is_required: bool

    @property
    def type_name(self) -> str:
        return "Number" if self.attribute.type is Type.INTEGER else self.attribute.type.title()

    @property
    def placeholder(self) -> object:
        if self.attribute.type is Type.STRING:
            return f"<{self.name}>"
        return True if self.attribute.type is Type.BOOLEAN else 1


def identity_parts(resource: Resource) -> list[IdentityPart]:
    """Empty unless it can be imported by identity."""
    schema = resource.identity_schema
    if not schema or not set(resource.identity) <= set(schema.attributes.values()):
        return []
    paths, attributes = schema.attributes.items(), dict(walk(resource.attributes))
    return [IdentityPart(name, attributes[path], path in resource.identity) for name, path in paths]


def list_parts(resource: Resource) -> list[IdentityPart]:
    return [part for part in identity_parts(resource) if part.name in resource.list_arguments]


def to_fill_in(resource: Resource) -> list[str]:
    """The required attributes that a generated configuration leaves null."""
    known = {part.attribute.name for part in identity_parts(resource)}
    required = (a for a in resource.attributes if a.flag is Flag.REQUIRED and a.name not in known)
    return [a.name for a in required if a.sensitive or "read" not in a.carried_by]


def import_block(type_name: str, resource: Resource) -> str:
    identity = {part.name: part.placeholder for part in identity_parts(resource)}
    values = {"to": hcl.Expression(f"{type_name}.example"), "identity": identity}
    return hcl.text(hcl.block("import", values)) if identity else ""


def list_block(provider: str, resource: Resource) -> str:
    lines = hcl.block(
        f'list "{provider}_{resource.name}" "example"', {"provider": hcl.Expression(provider)}
    )
    arguments = {part.name: part.placeholder for part in list_parts(resource)}
    if arguments:
        config = [hcl.Line(f"  {line.text}") for line in hcl.block("config", arguments)]
        lines[-1:-1] = [hcl.Line(""), *config]
    return hcl.text(lines)


def moved_block(provider: str, resource: Resource) -> str:
    """For the latest of its former names."""
    if not resource.former_names:
        return ""
    former = resource.former_names[-1]
    values = {
        "from": hcl.Expression(f"{former}.example"),
        "to": hcl.Expression(f"{provider}_{resource.name}.example"),
    }
    return hcl.text(hcl.block("moved", values))
