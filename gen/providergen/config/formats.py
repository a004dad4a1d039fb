"""The forms that a key's text may have to take."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool

from providergen.model import Type


def provider_name_fault(name: str) -> str | None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        return "a provider's name has lower-case letters, digits and inner dashes, a letter first"
    return f'Pulumi reserves the name "{name}"' if name in ("pulumi", "input") else None


def _checked(fault: Callable[[str], str | None]) -> AfterValidator:
    def check(value: str) -> str:
        if message := fault(value):
            raise ValueError(message)
        return value

    return AfterValidator(check)


def _matching(pattern: str, message: str) -> AfterValidator:
    return _checked(lambda value: None if re.fullmatch(pattern, value) else message)


Name = Annotated[
    str,
    _matching(r"[a-z][a-z0-9_]*", "a name has lower-case letters, digits and _, a letter first"),
]
ProviderName = Annotated[str, _checked(provider_name_fault)]
ImportPath = Annotated[
    str,
    _matching(
        r"(?a)[A-Za-z0-9][\w.~-]*(/(?!vendor(/|$))\w[\w.~-]*)*",
        "not a Go import path outside vendor/, such as example.com/acme/terraform-provider-acme",
    ),
]
ModuleName = Annotated[
    str, _matching(r"[a-z][a-z0-9]*", "a module's name is lower-case letters and digits")
]
ProviderAddress = Annotated[
    str, _matching(r"[a-z0-9.-]+(/[a-z0-9-]+){2}", "an address is HOST/NAMESPACE/NAME")
]


_TYPE = re.compile(
    r"(?:(?:list|set|map)\()?object\)?|json|(?:(?:list|set|map)\()*(?:string|integer|number|boolean)\)*"
)


def types_in(written: str) -> tuple[Type, ...]:
    """Outermost first."""
    return tuple(map(Type, written.rstrip(")").split("(")))


def _type_fault(written: str) -> str | None:
    if _TYPE.fullmatch(written) and written.count("(") == written.count(")"):
        return None
    return "expected a type such as string, object, list(object) or map(integer)"


TypeName = Annotated[str, _checked(_type_fault)]
Deprecation = StrictBool | Annotated[str, Field(min_length=1)] | None
FormerTypeName = Annotated[
    str, _matching(r"[a-z][a-z0-9_-]*", "a type's name has lower-case letters, digits, _ and -")
]
