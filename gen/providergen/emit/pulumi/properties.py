"""Attributes as properties, on the input side and the output side, and the types that they need."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from providergen.emit.deprecation import deprecation_message
from providergen.emit.pulumi import names, values
from providergen.emit.reuse import once_each
from providergen.model import Attribute, Flag, Type
from providergen.model.attribute import Scalar

Json = dict[str, Any]

_ANY = {"$ref": "pulumi.json#/Any"}


class PackageMember(NamedTuple):
    """A resource, a function or a type of the package. The types inside one are named after it."""

    name: str
    module: str = ""


@dataclass
class Types:
    """Collects the named types of one package while its properties are described."""

    package: str
    _objects: dict[PackageMember, Json] = field(default_factory=dict)
    _enums: dict[PackageMember, tuple[Type, tuple[Scalar, ...]]] = field(default_factory=dict)

    def token(self, named: PackageMember) -> str:
        return names.token(self.package, named.name, named.module)

    def inputs(
        self, owner: PackageMember, members: Iterable[Attribute], path: tuple[str, ...] = ()
    ) -> Json:
        settable = {name: a for name, a in _named(members).items() if a.flag.is_settable}
        return {
            "properties": {n: self._input(owner, a, (*path, a.name)) for n, a in settable.items()},
            "required": [name for name, a in settable.items() if a.flag is Flag.REQUIRED],
        }

    def outputs(
        self,
        owner: PackageMember,
        members: Iterable[Attribute],
        present: Collection[str],
        path: tuple[str, ...] = (),
    ) -> Json:
        """The API may leave out whatever it computes, except for the dotted paths in `present`."""
        properties, required = {}, []
        ways = [tuple(text.split(".")) for text in present]
        promised = {way[len(path)] for way in ways if way[:-1][: len(path)] == path}
        for name, attribute in _named(members).items():
            properties[name] = self._output(owner, attribute, present, (*path, attribute.name))
            if attribute.flag is Flag.REQUIRED or attribute.name in promised:
                required.append(name)
        return {"properties": properties, "required": required}

    def definitions(self) -> Json:
        found = {name: {"type": "object", **members} for name, members in self._objects.items()}
        taken = {named.name for named in (*self._objects, *self._enums)}
        for name, (kind, allowed) in self._enums.items():
            members = zip(names.member_names(name.name, allowed, taken), allowed, strict=True)
            found[name] = {"type": kind, "enum": [{"name": n, "value": v} for n, v in members]}
        return {self.token(name): found[name] for name in sorted(found)}

    def _input(self, owner: PackageMember, attribute: Attribute, path: tuple[str, ...]) -> Json:
        name = owner._replace(name=names.input_type_name(owner.name, path))
        kind = attribute.innermost_type
        innermost = self._reference(name)
        if kind is Type.OBJECT:
            self._objects[name] = self.inputs(owner, attribute.attributes, path)
        elif allowed := values.enum_values(attribute):
            self._enums[name] = kind, allowed
        else:
            innermost = _scalar(kind)
        found = _property(attribute, innermost)
        default = values.default(attribute)
        if default is not None:
            found["default"] = default
        return found

    def _output(
        self,
        owner: PackageMember,
        attribute: Attribute,
        present: Collection[str],
        path: tuple[str, ...],
    ) -> Json:
        """No enums here: a value that the server adds later must not break a program."""
        if attribute.innermost_type is not Type.OBJECT:
            return _plain_output(attribute)
        has_promises = any(text.startswith(".".join(path) + ".") for text in present)
        if attribute.pulumi_type and not has_promises:
            name = PackageMember(names.shared_type_name(attribute.pulumi_type))
            if name not in self._objects:
                self._objects[name] = self.outputs(name, attribute.attributes, ())
            return _property(attribute, self._reference(name))
        name = owner._replace(name=names.output_type_name(owner.name, path))
        self._objects[name] = self.outputs(owner, attribute.attributes, present, path)
        return _property(attribute, self._reference(name))

    def _reference(self, name: PackageMember) -> Json:
        return {"$ref": f"#/types/{self.token(name)}"}


def _named(attributes: Iterable[Attribute]) -> dict[str, Attribute]:
    return {a.pulumi_name: a for a in attributes if a.pulumi_name is not None}


def _scalar(kind: Type) -> Json:
    return _ANY if kind is Type.JSON else {"type": kind}


@once_each
def _plain_output(attribute: Attribute) -> Json:
    return _property(attribute, _scalar(attribute.innermost_type))


def _property(attribute: Attribute, innermost: Json) -> Json:
    found = innermost
    for collection in reversed((attribute.type, *attribute.elements)[:-1]):
        if collection is Type.MAP:
            found = {"type": "object", "additionalProperties": found}
        else:
            found = {"type": "array", "items": found}
    found = {**found, **values.documentation(attribute.description, deprecation_message(attribute))}
    if attribute.sensitive:
        found["secret"] = True
    if attribute.replace:
        found |= {"replaceOnChanges": True, "willReplaceOnChanges": True}
    return found
