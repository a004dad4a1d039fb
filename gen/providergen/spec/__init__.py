"""Files in any dialect to one normalised API. Nothing outside this package knows the dialect."""

from providergen.spec.api import (
    Api,
    Body,
    Encoding,
    Example,
    Link,
    Parameter,
    SecurityScheme,
    SpecOperation,
)
from providergen.spec.definition import Definition
from providergen.spec.files import BrokenPart
from providergen.spec.keywords import Bounds, Kind, Mark, Scalar
from providergen.spec.loading import load
from providergen.spec.openapi import PATH_PARAMETER
from providergen.spec.properties import Property, SchemaVariant
from providergen.spec.schema import Schema

__all__ = [
    "PATH_PARAMETER",
    "Api",
    "Body",
    "Bounds",
    "BrokenPart",
    "Definition",
    "Encoding",
    "Example",
    "Kind",
    "Link",
    "Mark",
    "Parameter",
    "Property",
    "Scalar",
    "Schema",
    "SchemaVariant",
    "SecurityScheme",
    "SpecOperation",
    "load",
]
