"""The package: its config, resources and functions."""

import re

# The standard library indents in pure Python, which is ten times slower.
import orjson

from providergen.emit.deprecation import deprecation_message
from providergen.emit.pulumi import names
from providergen.emit.pulumi.properties import Json, PackageMember, Types
from providergen.emit.pulumi.values import documentation
from providergen.model import Attribute, Flag, Model, Resource


def schema(model: Model) -> str:
    types = Types(model.provider.name)
    # No `defaultInfo`: an SDK would copy the variable's value into state. The plugin reads it.
    config = types.inputs(PackageMember("Provider"), model.provider.attributes)
    resources = dict(_resource(resource, types) for resource in model.resources)
    functions = dict(_function(source, types) for source in model.data_sources)
    package = {
        "name": model.provider.name,
        **_about(model),
        **model.pulumi.package,
        # `defaults` is Pulumi's key for the required variables.
        "config": {"variables": config["properties"], "defaults": config["required"]},
        "provider": {"inputProperties": config["properties"], "requiredInputs": config["required"]},
        "resources": resources,
        "functions": functions,
        "types": types.definitions(),
    }
    return orjson.dumps(package, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _about(model: Model) -> Json:
    """What registries and the SDKs' own packages show, unless the config says otherwise."""
    title = " ".join(model.pulumi.title.split()) or model.provider.name
    # The SDKs' generators put these in strings without escaping them.
    title = re.sub(r"[^\w .,&()/+-]", "", title).strip() or model.provider.name
    return {
        "displayName": title,
        "description": f"A Pulumi package for managing {title} resources.",
        "publisher": model.terraform.address.split("/")[-2],
        # That of the engine, of which the plugin is built.
        "license": "Apache-2.0",
        "keywords": ["pulumi", model.provider.name, "kind/native"],
    }


def _resource(resource: Resource, types: Types) -> tuple[str, Json]:
    name = PackageMember(names.resource_name(resource.name), resource.pulumi_module)
    inputs = types.inputs(name, resource.attributes)
    outputs = types.outputs(name, resource.attributes, resource.identity)
    for properties in inputs["properties"], outputs["properties"]:
        for key, found in properties.items():
            if renamed := names.csharp_name(key, name.name):
                properties[key] = found | {"language": {"csharp": {"name": renamed}}}
    # A stack from before the modules then keeps its resources.
    aliases = [{"type": types.token(PackageMember(name.name))}]
    return types.token(name), {
        **documentation(resource.description, deprecation_message(resource)),
        "inputProperties": inputs["properties"],
        "requiredInputs": inputs["required"],
        **outputs,
        **({"aliases": aliases} if name.module else {}),
    }


def _function(source: Resource, types: Types) -> tuple[str, Json]:
    name = PackageMember(names.function_name(source.name), source.pulumi_module)
    members = names.as_function(source).attributes
    present = [*_items(source), *source.identity]
    return types.token(name), {
        **documentation(source.description, deprecation_message(source)),
        "inputs": {"type": "object", **types.inputs(name, members)},
        "outputs": {"type": "object", **types.outputs(name, members, present)},
        # A plain function cannot return a secret: Go's SDK fails, and the others unwrap it.
        **({"plain": False} if any(map(_holds_secret, members)) else {}),
    }


def _items(source: Resource) -> list[str]:
    """The attribute that holds a list's items, which is set even if there are none."""
    read = source.operations.get("read")
    if not read or not read.returns_list:
        return []
    computed = (a for a in source.attributes if a.flag is Flag.COMPUTED and a.elements)
    return [a.name for a in computed if not a.wire_name or (a.wire_name,) == read.response_envelope]


def _holds_secret(attribute: Attribute) -> bool:
    is_secret = attribute.sensitive or bool(attribute.echo.unread_keys)
    return is_secret or any(map(_holds_secret, attribute.attributes))
