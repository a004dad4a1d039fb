"""Models written out by hand, for testing an emitter apart from inference."""

from providergen.model import (
    Attribute,
    Certainty,
    Flag,
    GoModule,
    Model,
    Provider,
    Resource,
    Type,
)
from providergen.naming import camel


def attribute(name, types="string", flag="optional", *members, **fields):
    """`types` is outermost first, such as "list object"."""
    outermost, *elements = map(Type, types.split())
    usual = {
        "wire_name": name,
        "pulumi_name": camel(name),
        "replace": False,
        "sensitive": False,
        "certainty": Certainty.STATED,
        "replace_certainty": Certainty.STATED,
        "sensitive_certainty": Certainty.STATED,
    }
    return Attribute(
        name=name,
        type=outermost,
        elements=tuple(elements),
        flag=Flag(flag),
        attributes=members,
        reasons=(),
        **usual | fields,
    )


def resource(name, *attributes, **fields):
    return Resource(name=name, attributes=attributes, **{"operations": {}} | fields)


def model(*resources, data_sources=(), **provider):
    return Model(
        format=1,
        generator_version="0",
        spec_digest="",
        config_digest="",
        provider=Provider(**{"name": "demo"} | provider),
        terraform=GoModule("example.com/demo", "example.com/acme/demo"),
        resources=resources,
        data_sources=tuple(data_sources),
    )
