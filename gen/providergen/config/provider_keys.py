"""The keys that add to the provider block, and those that declare what a spec lacks."""

import re
from typing import Annotated

from pydantic import AfterValidator, model_validator

from providergen.config.section import Section, key
from providergen.config.wire_keys import Names
from providergen.model import Type

_TYPE = re.compile(
    r"(?:(?:list|set|map)\()?object\)?|json|(?:(?:list|set|map)\()*(?:string|integer|number|boolean)\)*"
)


def types_in(written: str) -> tuple[Type, ...]:
    """Outermost first."""
    return tuple(map(Type, written.rstrip(")").split("(")))


def _checked_type(written: str) -> str:
    if not _TYPE.fullmatch(written) or written.count("(") != written.count(")"):
        raise ValueError("expected a type such as string, object, list(object) or map(integer)")
    return written


def _checked_names(attributes: dict[str, "ProviderAttribute"]) -> dict[str, "ProviderAttribute"]:
    for name in attributes:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise ValueError(f'"{name}" is no name: use lower-case letters, digits and _')
    return attributes


TypeName = Annotated[str, AfterValidator(_checked_type)]


class ProviderAttribute(Section):
    sets: str | None = key(
        None, "The generated setting that it sets, such as `endpoint` or `token`."
    )
    variables: Names | None = key(None, "Further environment variables to read the setting from.")
    declare: TypeName | None = key(
        None, "The type of an attribute that only hooks and hand-written resources use."
    )
    block: bool = key(False, "The declared object or list of objects is a block.")
    sensitive: bool = key(False, "The value is masked.")
    description: str | None = key(None, "Its description.")
    attributes: "ProviderAttributes" = key({}, "The members of a declared object.")

    @model_validator(mode="after")
    def _is_one_thing(self) -> "ProviderAttribute":
        types = types_in(self.declare) if self.declare else ()
        if self.declare and (self.sets or self.variables):
            raise ValueError("a declared attribute is no setting, so it has no sets or variables")
        if (self.block or self.attributes) and Type.OBJECT not in types:
            raise ValueError("block and attributes need `declare: object` or a list of objects")
        if self.block and Type.MAP in types:
            raise ValueError("a map cannot be a block")
        for name, member in self.attributes.items():
            if not member.declare or (member.block and not self.block):
                raise ValueError(f"{name} needs `declare`, and can be a block only inside a block")
        return self


ProviderAttributes = Annotated[dict[str, ProviderAttribute], AfterValidator(_checked_names)]
