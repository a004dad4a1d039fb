"""Tokens, each from one resource's name and one attribute's path, so nothing else can change it.
Only a shared type is named after a schema.

No name ends in an underscore, so adding one steps clear of whatever Pulumi or an SDK claims.
"""

import re
import zlib
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

from providergen.model import Resource
from providergen.model.attribute import Scalar
from providergen.naming import pascal, snake

# Pulumi's own names, the Python SDK's modules, functions' names, and resources' argument classes.
_CLAIMED_BY_RESOURCES = re.compile(
    r"pulumi|provider|index|config|outputs|typing|get.+|.+args", re.I
)
# The Python SDK has its own argument `opts`, and checks results with these built-ins.
_CLAIMED_IN_FUNCTIONS = {"opts", "isinstance", "bool", "dict", "float", "int", "list", "str"}
# What the SDKs append to a type's name to name its companions.
_SUFFIXES = ("Args", "ArgsDict", "Array", "Input", "Map", "Output", "Ptr", "Result")
_ONLY_SUFFIXES = re.compile(f"({'|'.join(_SUFFIXES)})+")


def token(package: str, name: str, module: str = "") -> str:
    return f"{package}:{module or 'index'}:{name}"


def resource_name(name: str) -> str:
    return _escaped(pascal(name), _CLAIMED_BY_RESOURCES.fullmatch(pascal(name)))


def function_name(name: str) -> str:
    """Every function `getFoo` has a twin `getFooOutput` in the SDKs."""
    return _escaped(f"get{pascal(name)}", pascal(name).endswith("Output"))


def function_property_name(name: str) -> str:
    return _escaped(name, name in _CLAIMED_IN_FUNCTIONS)


def as_function(source: Resource) -> Resource:
    """The data source, with the names that its attributes have as arguments and results."""
    if all(a.pulumi_name not in _CLAIMED_IN_FUNCTIONS for a in source.attributes):
        return source
    members = (
        (
            replace(a, pulumi_name=function_property_name(a.pulumi_name))
            if a.pulumi_name in _CLAIMED_IN_FUNCTIONS
            else a
        )
        for a in source.attributes
    )
    return replace(source, attributes=tuple(members))


def input_type_name(owner: str, path: Sequence[str]) -> str:
    """Such as `Router_Location`."""
    name = "_".join([owner[0].upper() + owner[1:], *map(pascal, path)])
    return _escaped(name, name.endswith(_SUFFIXES))


def output_type_name(owner: str, path: Sequence[str]) -> str:
    return f"{input_type_name(owner, path)}_Result"


def shared_type_name(schema: str) -> str:
    """With no path in it, it is not the name of any place."""
    return f"{schema}_Result"


def member_names(enum: str, values: Sequence[Scalar], types: Container[str]) -> list[str]:
    """Names for an enum's values, distinct in any case."""
    plain = [pascal(snake(_spelt(value))) for value in values]
    uses = Counter(name.lower() for name in plain)
    names = []
    for name, value in zip(plain, values, strict=True):
        if uses[name.lower()] > 1:
            # A checksum, as a number would pass to another value when the list changes.
            names.append(f"{name}_{zlib.crc32(str(value).encode()):08x}")
        else:
            # Go joins the two names, unless the member's holds an underscore.
            joined = (enum + name[: end + 1] for end in range(len(name)))
            taken = _ONLY_SUFFIXES.fullmatch(name) or any(start in types for start in joined)
            names.append(_escaped(name, taken))
    return names


def csharp_name(name: str, resource: str) -> str | None:
    """Another name for a property that C# would call the same as its class."""
    title = name[0].upper() + name[1:]
    return f"{title}_" if title in (resource, f"{resource}Args") else None


def _spelt(value: Scalar) -> str:
    return value if isinstance(value, str) else str(value).replace(".", " point ")


def _escaped(name: str, claimed: object) -> str:
    return f"{name}_" if claimed else name
