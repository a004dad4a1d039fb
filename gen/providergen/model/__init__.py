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
    Login,
    Model,
    Operation,
    Provider,
    Resource,
    States,
)
from providergen.model.storage import dumps, load
from providergen.model.wire import Answer, Failure, FieldMask, Job, Paging, Wire

__all__ = [
    "FORMAT",
    "Answer",
    "Argument",
    "Attribute",
    "Auth",
    "Certainty",
    "Checks",
    "Constraint",
    "Echo",
    "Failure",
    "FieldMask",
    "Flag",
    "GoModule",
    "Job",
    "Login",
    "Model",
    "Operation",
    "Paging",
    "Provider",
    "Reason",
    "Resource",
    "States",
    "Type",
    "Variant",
    "Wire",
    "dumps",
    "load",
    "walk",
]
