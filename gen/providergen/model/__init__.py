"""The frozen description of a provider that every target is emitted from."""

from providergen.model.attribute import (
    Attribute,
    Certainty,
    Checks,
    Flag,
    Reason,
    Type,
    Variant,
    walk,
)
from providergen.model.provider import (
    FORMAT,
    Argument,
    Auth,
    GoModule,
    Model,
    Operation,
    Provider,
    Resource,
)
from providergen.model.storage import dumps, load

__all__ = [
    "FORMAT",
    "Argument",
    "Attribute",
    "Auth",
    "Certainty",
    "Checks",
    "Flag",
    "GoModule",
    "Model",
    "Operation",
    "Provider",
    "Reason",
    "Resource",
    "Type",
    "Variant",
    "dumps",
    "load",
    "walk",
]
