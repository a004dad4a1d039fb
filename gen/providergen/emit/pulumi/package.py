"""The package: its config, resources and functions."""

# The standard library indents in pure Python, which is ten times slower.
import orjson

from providergen.emit.pulumi import names
from providergen.emit.pulumi.properties import Json, Types
from providergen.emit.pulumi.values import documentation
from providergen.model import Model, Provider, Resource


def schema(model: Model) -> str:
    types = Types(model.provider.name)
    config = _config(model.provider, types)
    resources = dict(_resource(resource, types) for resource in model.resources)
    functions = dict(_function(source, types) for source in model.data_sources)
    package = {
        "name": model.provider.name,
        **model.pulumi.package,
        # `defaults` is Pulumi's key for the required variables.
        "config": {"variables": config["properties"], "defaults": config["required"]},
        "provider": {"inputProperties": config["properties"], "requiredInputs": config["required"]},
        "resources": resources,
        "functions": functions,
        "types": types.definitions(),
    }
    return orjson.dumps(package, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _config(provider: Provider, types: Types) -> Json:
    config = types.inputs("Provider", provider.attributes)
    for attribute in provider.attributes:
        variable = provider.environment.get(attribute.name)
        # With a variable behind a map, the Go SDK does not compile. The plugin reads it anyway.
        if attribute.pulumi_name and variable and attribute.type.is_scalar:
            config["properties"][attribute.pulumi_name]["defaultInfo"] = {"environment": [variable]}
    return config


def _resource(resource: Resource, types: Types) -> tuple[str, Json]:
    name = names.resource_name(resource.name)
    inputs = types.inputs(name, resource.attributes)
    outputs = types.outputs(name, resource.attributes)
    for key, found in (*inputs["properties"].items(), *outputs["properties"].items()):
        if renamed := names.csharp_name(key, name):
            found["language"] = {"csharp": {"name": renamed}}
    return types.token(name), {
        **documentation(resource.description, resource.deprecated),
        "inputProperties": inputs["properties"],
        "requiredInputs": inputs["required"],
        **outputs,
    }


def _function(source: Resource, types: Types) -> tuple[str, Json]:
    name = names.function_name(source.name)
    members = names.as_function(source).attributes
    return types.token(name), {
        **documentation(source.description, source.deprecated),
        "inputs": {"type": "object", **types.inputs(name, members)},
        "outputs": {"type": "object", **types.outputs(name, members)},
    }
