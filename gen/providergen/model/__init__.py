"""The frozen description of a provider that every target is emitted from."""

from providergen.model.attribute import (
    Attribute,
    Certainty,
    Checks,
    Echo,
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
    Constraint,
    GoModule,
    Model,
    Operation,
    Paging,
    Provider,
    Resource,
    States,
)
from providergen.model.storage import dumps, load

__all__ = [
    "FORMAT",
    "Argument",
    "Attribute",
    "Auth",
    "Certainty",
    "Checks",
    "Constraint",
    "Echo",
    "Flag",
    "GoModule",
    "Model",
    "Operation",
    "Paging",
    "Provider",
    "Reason",
    "Resource",
    "States",
    "Type",
    "Variant",
    "dumps",
    "load",
    "walk",
]
