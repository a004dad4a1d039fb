"""A program in Pulumi YAML for each resource, with the values of its Terraform example."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import yaml

from providergen.document.dumping import Dumper
from providergen.emit.examples import hcl
from providergen.emit.examples.configuration import Configuration
from providergen.emit.examples.links import Links
from providergen.emit.pulumi import names
from providergen.emit.pulumi.properties import Json
from providergen.model import Attribute, Model, Resource, Type
from providergen.naming import camel, shortened
from providergen.values.samples.nesting import JsonValue

# Pulumi reads YAML 1.2, and PyYAML quotes only what YAML 1.1 would misread.
_PLAIN = re.compile(r"(?![yYnN]\Z)[A-Za-z$][ -~]*")


class _ProgramDumper(Dumper):
    def text(self, text: str) -> yaml.ScalarNode:
        style = None if _PLAIN.fullmatch(text) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_ProgramDumper.add_representer(str, _ProgramDumper.text)


def examples(model: Model) -> dict[str, str]:
    links, files = Links(model.resources), {}
    for resource in model.resources:
        program = _Program(Configuration(model.provider.name, links, resource.name))
        files[f"examples/{shortened(resource.name)}/Pulumi.yaml"] = program.text(resource)
    return files


@dataclass
class _Program:
    configuration: Configuration
    config: Json = field(default_factory=dict)
    resources: Json = field(default_factory=dict)

    def text(self, resource: Resource) -> str:
        self._declare("example", resource, self.configuration.values(resource, {"name"}))
        project = {"name": "example", "runtime": "yaml", "config": self.config}
        project = {key: value for key, value in project.items() if value}
        body = project | {"resources": self.resources}
        return yaml.dump(
            body, Dumper=_ProgramDumper, sort_keys=False, allow_unicode=True, width=1000
        )

    def _declare(self, label: str, resource: Resource, values: Json) -> None:
        name = names.resource_name(resource.name)
        token = names.token(self.configuration.provider, name, resource.pulumi_module)
        properties = self._members(resource.attributes, values)
        self.resources[label] = {"type": token} | ({"properties": properties} if properties else {})

    def _members(self, attributes: Iterable[Attribute], values: Json) -> Json:
        by_name = {attribute.name: attribute for attribute in attributes}
        found = {}
        for name, value in values.items():
            # In place of a write-only attribute, Pulumi has only its sibling.
            attribute = by_name[by_name[name].write_only_for or name]
            if attribute.pulumi_name:
                layers = (attribute.type, *attribute.elements)
                found[attribute.pulumi_name] = self._value(attribute, layers, value)
        return found

    def _value(self, attribute: Attribute, layers: tuple[Type, ...], value: Any) -> Any:
        if isinstance(value, hcl.Variable):
            return self._setting(value.name, attribute)
        if isinstance(value, hcl.Reference):
            return self._reference(value, attribute)
        if isinstance(value, dict) and layers[0] is Type.OBJECT:
            return self._members(attribute.attributes, value)
        if isinstance(value, dict) and layers[0] is Type.MAP:
            return {_literal(k): self._value(attribute, layers[1:], v) for k, v in value.items()}
        if isinstance(value, list) and layers[0].is_collection:
            return [self._value(attribute, layers[1:], element) for element in value]
        return _literal(value.value if isinstance(value, JsonValue) else value)

    def _setting(self, name: str, attribute: Attribute) -> str:
        kind = Type.INTEGER if attribute.innermost_type is Type.INTEGER else Type.STRING
        secrecy = {"secret": True} if attribute.sensitive else {}
        self.config[camel(name)] = {"type": kind.value, **secrecy}
        return f"${{{camel(name)}}}"

    def _reference(self, reference: hcl.Reference, attribute: Attribute) -> str:
        name = reference.type_name.removeprefix(f"{self.configuration.provider}_")
        other, values = next(pair for pair in self.configuration.others if pair[0].name == name)
        way, members = [], other.attributes
        for step in reference.attribute.split("."):
            way.append(next(member for member in members if member.name == step))
            members = way[-1].attributes
        source = way[-1]
        # Pulumi's own id is a string, which its type check does not let pass for a number.
        is_text = source.pulumi_name is None or source.type is Type.STRING
        if is_text and attribute.innermost_type is not Type.STRING:
            return self._setting(f"{name}_{source.name}", attribute)
        label = camel(f"the_{name}")
        if label not in self.resources:
            self._declare(label, other, values)
        return f"${{{label}.{'.'.join(step.pulumi_name or 'id' for step in way)}}}"


def _literal(value: Any) -> Any:
    """A dollar sign would start an interpolation."""
    if isinstance(value, dict):
        return {_literal(key): _literal(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_literal(element) for element in value]
    return value.replace("$", "$$") if isinstance(value, str) else value
